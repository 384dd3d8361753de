// Brings a figure's markup up to date without disturbing focus, typing, drags or canvases.

import { Idiomorph } from "idiomorph";
import { focusNear } from "./focus.js";

/** Text boxes that hold typing which has not been sent. */
export const typedIn = new WeakSet();

const parser = document.createElement("template");

/** What the student has done to a control is not in its markup, so equal markup may still have to replace it. */
const CONTROLS = "input, select, option, textarea";
const hasControls = (node) => Boolean(node.matches?.(CONTROLS) || node.querySelector?.(CONTROLS));

/** `isPending(name)` is true while the page has a newer value for that input than this markup shows. */
export function morph(body, markup, isPending) {
  const isOwn = (node) => node.classList?.contains("canvas");
  parser.innerHTML = markup; // given text, Idiomorph would make a whole document for each draw
  Idiomorph.morph(body, parser.content, {
    morphStyle: "innerHTML",
    callbacks: {
      beforeNodeMorphed(old, next) {
        if (!isOwn(old) || !isOwn(next)) return !old.isEqualNode(next) || hasControls(old);
        old.setAttribute("aria-label", next.getAttribute("aria-label"));
        return false;
      },
      beforeNodeRemoved: (node) => !node.classList?.contains("monitor"),
      beforeAttributeUpdated(attribute, node) {
        if (attribute === "style") return !node.classList.contains("stage");
        if (["value", "checked", "open", "selected"].includes(attribute)) {
          const input = node.closest("select") ?? node;
          return !(typedIn.has(input) && input === focusNear(body)) && !isPending(input.dataset.send);
        }
        return true;
      },
    },
  });
}

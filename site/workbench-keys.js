// The workbench by keyboard: undo, menus that wait to be confirmed, and focus after a model is added.

import { typedIn } from "./morph.js";

export function watchKeys(figure, signal) {
  addEventListener("keydown", (event) => undoKeys(event, figure), { signal });
  confirmMenus(figure.body);
  figure.body.addEventListener("click", ({ target }) => {
    // The list of models closes under the focus.
    target.closest(".wb-kinds button")?.closest("details").querySelector("summary").focus();
  });
}

function undoKeys(event, figure) {
  const isTyping = event.target.matches("textarea, [type=text], [contenteditable], dialog *");
  if (event.key?.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey) || isTyping) return;
  event.preventDefault();
  figure.send(event.shiftKey ? "redo" : "undo");
}

/**
 * Arrow keys and letters change a closed menu at once, and each option on the way would replace the data or
 * the target. So such a change counts on Enter or on leaving the menu, and Escape takes it back.
 */
function confirmMenus(body) {
  let stepped; // the menu that the present key press is in
  let waiting; // { menu, before }
  const on = (type, act) => body.addEventListener(type, (event) => event.target.matches("select") && act(event), true);

  function finish(accept) {
    if (!waiting) return;
    const { menu, before } = waiting;
    waiting = stepped = undefined;
    typedIn.delete(menu);
    if (!accept) menu.value = before;
    else if (menu.value !== before) menu.dispatchEvent(new Event("change", { bubbles: true }));
  }

  on("keydown", (event) => {
    const { key, target: menu } = event;
    if (key === "Enter" || key === "Escape") {
      if (waiting) event.preventDefault();
      stepped = undefined;
      finish(key === "Enter");
    } else if (key !== " " && key !== "Tab" && !event.altKey) stepped = { menu, before: menu.value };
  });
  for (const type of ["keyup", "pointerdown"]) on(type, () => (stepped = undefined));
  on("change", (event) => {
    if (stepped?.menu !== event.target) return (waiting = void typedIn.delete(event.target));
    event.stopPropagation();
    waiting ??= stepped;
    typedIn.add(event.target);
  });
  on("focusout", () => {
    finish(true);
    stepped = undefined;
  });
}

// A lesson's exercises: the editor, the check, the hints, and the plot of the student's result.

import { restrict } from "../sharing/embed.js";
import { Figure } from "../figures/figure.js";
import { readFragment } from "../shell/links.js";
import { startPython } from "../python/client.js";
import { hintsIn } from "./hints.js";
import { Pad } from "./pad.js";
import { handIn, standing } from "./progress.js";
import { LIMITS } from "./runner.js";

export function attach(page) {
  const isEmbed = "embed" in document.documentElement.dataset;
  const turnedTo = awake(page.signal);
  for (const root of page.element.querySelectorAll("[data-exercise]")) {
    const { pad, plot } = setUp(page, root);
    if (isEmbed) restrict({ element: root }, readFragment(location.hash).keys);
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        plot.preview();
        turnedTo.then(() => pad.loadEditor());
      },
      { rootMargin: "300px" },
    );
    observer.observe(root);
    page.unlisted.push(plot);
    page.signal.addEventListener("abort", () => {
      observer.disconnect();
      plot.remove();
    });
  }
}

/** Resolves at once, or in an embed when the student has turned to it, which may be before this script came. */
function awake(signal) {
  const html = document.documentElement;
  return new Promise((resolve) => {
    const look = () => "asleep" in html.dataset || resolve();
    const observer = new MutationObserver(look);
    observer.observe(html, { attributeFilter: ["data-asleep"] });
    signal.addEventListener("abort", () => observer.disconnect());
    look();
  });
}

function setUp(page, root) {
  const part = (selector) => root.querySelector(selector);
  // The plot is a figure that the page does not list, so nothing of a student's work gets into a link.
  const plot = new Figure(part(".exercise-plot"), page.content.figures[root.dataset.exercise]);
  plot.element.addEventListener("fitlab:input", () => startPython());
  const showHints = hintsIn(root, (hints) => pad.save({ hints }));

  function showWork(work) {
    part(".standing").textContent = work.passed ? standing(work) : "";
    part(".standing").classList.toggle("passed", work.passed === work.code);
    showHints(work);
  }

  function finish({ passed, code, curve = null }) {
    if (passed) pad.save({ passed: code });
    plot.send("curve", curve);
  }

  function start(check) {
    startPython(); // the page's own, which draws the plot and which an embed has not needed until now
    pad.run({ exercise: plot.entry.id, check }, { ...LIMITS, then: finish });
  }

  const pad = new Pad(root, root.dataset.id, page.signal, { start, download: () => handIn(page), changed: showWork });
  part(".check").onclick = () => start(true);
  return { pad, plot };
}

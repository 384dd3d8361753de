// Draws the plots for paper. A browser prints canvases as they are, without waiting for them to be drawn again.

import { arrangeAll } from "../figures/layout.js";
import { paintNow } from "../figures/plots.js";
import { unfoldForPrint } from "../reading/fold-outs.js";
import { applyTheme } from "./theme.js";

let scrolled;

function setPrinting(isPrinting) {
  document.documentElement.toggleAttribute("data-printing", isPrinting); // which sets the page to the paper's width
  unfoldForPrint(isPrinting);
  arrangeAll();
  applyTheme();
}

addEventListener("beforeprint", () => {
  scrolled = scrollY;
  document.documentElement.removeAttribute("data-top-first");
  setPrinting(true);
});
// A listener of its own, since Bokeh takes in new colours in the microtasks that run between the two.
addEventListener("beforeprint", paintNow);
addEventListener("afterprint", () => {
  setPrinting(false);
  scrollTo(0, scrolled);
});

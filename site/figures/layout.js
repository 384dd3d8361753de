// Chooses how a figure is arranged, so that its plot stays in view while any control is used.
//
// data-layout is "stacked" where the controls don't fit beside the plots, "sideways" on a low screen, and "slide"
// while the figure is presented. Media queries can't choose, since a frame is often taller than the screen.

const LEAST_WIDE = { figure: 46, workbench: 52 }; // rem: the width of a figure whose controls fit beside its plots
const LOW = 30; // rem
const LEAST_FOR_TWO_COLUMNS = 32; // rem
const LEAST_FOR_PINNING = 16; // rem of height. Under this, as at a high zoom, a pinned plot would leave no room.
const BROWSER_BARS = 0.2; // of the screen's height

const root = document.documentElement;
const isFramed = parent !== window;
const figures = new Set();

export const arrangeAll = () => figures.forEach(arrange);
addEventListener("resize", arrangeAll);

/** The height that the student can see at once, in pixels. */
function visibleHeight() {
  if (!isFramed) return root.clientHeight;
  // On iOS the screen keeps its upright measures when it is turned.
  const height = innerWidth > screen.width ? Math.min(screen.width, screen.height) : screen.height;
  return height * (1 - BROWSER_BARS);
}

function layoutOf(element) {
  if (element.matches(".presented")) return "slide";
  const rem = parseFloat(getComputedStyle(root).fontSize);
  const { paddingLeft, paddingRight } = getComputedStyle(element);
  const width = (element.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight)) / rem;
  const height = visibleHeight() / rem;
  if ("printing" in root.dataset || height < LEAST_FOR_PINNING) return undefined;
  if (height < LOW && width >= LEAST_FOR_TWO_COLUMNS) return "sideways";
  return width < LEAST_WIDE[element.matches(".workbench") ? "workbench" : "figure"] ? "stacked" : undefined;
}

function arrange(element) {
  // Measuring a figure that is folded away would make the browser lay it out.
  if (element.closest("details:not([open])") || !element.clientWidth) return;
  const layout = layoutOf(element);
  if (layout === element.dataset.layout && !isFramed) return;
  if (layout) element.dataset.layout = layout;
  else delete element.dataset.layout;
  element.toggleAttribute("data-pinned", layout === "stacked" || layout === "sideways");
  element.toggleAttribute("data-framed", isFramed);
  if (isFramed) element.style.setProperty("--screen", `${visibleHeight()}px`);
  element.dispatchEvent(new CustomEvent("fitlab:arranged"));
}

export function watchLayout({ element }) {
  if (element.closest(".exercise, .scratch")) return; // their plots have no controls
  // A new layout changes the height, which an observer may not do within its own call.
  const resizes = new ResizeObserver(() => requestAnimationFrame(() => arrange(element)));
  resizes.observe(element);
  figures.add(element);
  arrange(element);
  element.addEventListener("fitlab:removed", () => {
    resizes.disconnect();
    figures.delete(element);
  });
}

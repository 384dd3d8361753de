// Every change that the page makes to the insides of BokehJS.
//
// One for speed affects figures' own plots alone, and stays only while it gains
// 10% on a wait that users feel. `python -m tests.benchmarks.patches` measures skipStyleSheets in processor time.
// Each throws if its target is gone, which fails the browser tests.

const ours = new WeakSet();
let isPatched = false;

/** The view of one of a figure's plots. */
export async function buildPlotView(model) {
  if (!isPatched) skipStyleSheets();
  isPatched = true;
  ours.add(model);
  const view = await Bokeh.require("core/build_views").build_view(model);
  paintPromptly(view);
  skipOverlay(view);
  return view;
}

/**
 * Bokeh paints in the next frame, or in the one after if it has just painted, and the next input waits for that.
 * A figure calls `paintIfDue` as soon as its changes are in. Others, such as a change of theme, wait for a frame.
 */
function paintPromptly(view) {
  let due;
  view.paintIfDue = () => {
    if (!due) return;
    due = cancelAnimationFrame(due);
    if (!view.is_destroyed) view.repaint();
  };
  replace(view, "throttled_paint", () => async () => void (due ??= requestAnimationFrame(view.paintIfDue)));
}

/** Bokeh keeps a second canvas over each plot, for tools that ours don't have. Without this, plots take twice the memory. */
function skipOverlay({ canvas_view: { overlays } }) {
  replace(overlays, "resize", (original) => () => original.call(overlays, 1, 1));
}

/** Without this, a step of a drag in the ridge lesson takes 6.1 ms in place of 5.5, and opening it 57 in place of 53. */
function skipStyleSheets() {
  // Bokeh asks the style sheet about each colour and font on each paint. Ours sets none of them.
  const { VisualProperties } = Bokeh.require("core/visuals/visual");
  replace(VisualProperties.prototype, "_get_css_value", (original) => function (name) {
    return ours.has(this.obj.root?.model) ? "" : original.call(this, name);
  });
  // Each layer, axis and margin also gets an element with six style sheets. Ours only paint on the canvas.
  const { RendererView } = Bokeh.require("models/renderers/renderer");
  const { CanvasPanelView } = Bokeh.require("models/canvas/canvas_panel");
  const { PanelView } = Bokeh.require("models/ui/panel");
  for (const { prototype } of [RendererView, CanvasPanelView, PanelView]) {
    replace(prototype, "_apply_stylesheets", (original) => function (...given) {
      if (ours.has(this.root.model)) this.el.hidden = true;
      else original.apply(this, given);
    });
  }
  // And each canvas gets 100 kB of toolbar icons.
  const { CanvasView } = Bokeh.require("models/canvas/canvas");
  const icons = Bokeh.require("styles/icons.css").default;
  replace(CanvasView.prototype, "stylesheets", (original) => function () {
    return original.call(this).filter((sheet) => sheet !== icons || !ours.has(this.root.model));
  });
}

/** Not for speed: Bokeh has no setting for where its icon font comes from, and would ask another origin. */
export function takeIconsFrom(address) {
  const { TablerIconView } = Bokeh.require("models/ui/icons/tabler_icon");
  if (!TablerIconView._url || !TablerIconView._fonts) throw new Error("BokehJS's icons have changed. Update site/figures/patches.js.");
  TablerIconView._url = address;
  TablerIconView._fonts.replace(`@font-face { font-family: tabler-icons; src: url("${address}/fonts/tabler-icons.woff2") }`);
}

function replace(owner, name, make) {
  const original = owner[name];
  if (typeof original !== "function") throw new Error(`BokehJS no longer has ${name}. Update site/figures/patches.js.`);
  owner[name] = Object.assign(make(original), { original });
}

// Shows a figure's Bokeh document: each plot in its place in the figure's markup, in the present theme.

const COLOURS = ["line", "fill", "text", "grid_line", "axis_line", "major_label_text"].map((name) => `${name}_color`);
const SIZES = ["line_width", "size", "text_font_size", "major_label_text_font_size", "major_label_standoff"].concat(
  ["left", "right", "top", "bottom"].map((side) => `min_border_${side}`),
);
const shown = new Set();
addEventListener("fitlab:theme", () => shown.forEach((plots) => plots.recolour()));

export class Plots {
  #views = new Map();
  #host;
  #toDark;
  #toLight;
  #enlarged = new WeakMap(); // by Bokeh property: the value that Python gave, and the one set in its place

  /** `host` has buildPlotView(model), whose view may have paintIfDue(); isDark(), darkColours by their light ones, and optionally onPainted(). */
  constructor(json, host) {
    this.#host = host;
    this.#toDark = new Map(Object.entries(host.darkColours));
    this.#toLight = new Map([...this.#toDark].map(([light, dark]) => [dark, light]));
    this.document = Bokeh.require("document").Document.from_json(json);
    this.root = this.document.roots()[0];
    this.recolour();
    shown.add(this);
  }

  apply(patch) {
    this.document.apply_json_patch(patch);
    if (this.#host.isDark()) this.recolour();
  }

  /** Draw text, lines and markers at this multiple of their usual size. Call it again after a patch. */
  enlarge(scale) {
    for (const model of this.document.all_models) {
      for (const name of SIZES) {
        const property = model.properties[name];
        if (!property) continue;
        const now = model[name]?.value ?? model[name];
        const last = this.#enlarged.get(property);
        const usual = last && last.set === now ? last.usual : now;
        if (!parseFloat(usual)) continue; // a column of sizes, or none
        // The odd fraction tells our value from any that Python may send.
        const size = scale === 1 ? parseFloat(usual) : parseFloat(usual) * scale + 1e-6;
        const set = typeof usual === "string" ? `${size}px` : name.match(/border|standoff/) ? Math.round(size) : size;
        this.#enlarged.set(property, { usual, set });
        if (set !== now) model.setv({ [name]: model[name].value ? { ...model[name], value: set } : set }, { sync: false });
      }
    }
  }

  /** Python draws in the light theme's colours; swap them for the current theme's. */
  recolour() {
    const swap = this.#host.isDark() ? this.#toDark : this.#toLight;
    for (const model of this.document.all_models) {
      for (const name of COLOURS) {
        const colour = model.properties[name] && model[name];
        const next = swap.get(colour?.value ?? colour);
        if (next) model.setv({ [name]: colour.value ? { ...colour, value: next } : next }, { sync: false });
      }
    }
  }

  /** Build the plots that are new, drop those that are gone, and resolve when all are painted. */
  async place(body) {
    const slots = new Map();
    for (const slot of body.querySelectorAll("[data-plot]")) {
      const model = this.model(slot.dataset.plot);
      if (model) slots.set(model, slot.querySelector(".canvas"));
    }
    for (const model of this.#views.keys()) if (!slots.has(model)) this.#drop(model);
    for (const [model, canvas] of slots) {
      if (!this.#views.has(model)) await this.#build(model, canvas);
      const view = this.#views.get(model);
      if (view.el.parentNode !== canvas) {
        canvas.append(view.el);
        fitFrame(view);
      }
    }
    await Promise.all([...this.#views.values()].map((view) => view.ready));
    for (const view of this.#views.values()) view.paintIfDue?.();
    if (slots.size) this.#host.onPainted?.();
  }

  /** The Bokeh model of the plot with this key. */
  model(key) {
    const { plots } = this.root;
    return plots instanceof Map ? plots.get(key) : plots[key];
  }

  /** The Bokeh view of the plot with this key. */
  view(key) {
    return [...this.#views.values()].find((view) => view.el.closest("[data-plot]")?.dataset.plot === key);
  }

  remove() {
    shown.delete(this);
    for (const model of this.#views.keys()) this.#drop(model);
    this.document.clear({ sync: false });
    Bokeh.documents.splice(0, Infinity, ...Bokeh.documents.filter((other) => other !== this.document));
  }

  async #build(model, canvas) {
    const view = await this.#host.buildPlotView(model);
    this.#views.set(model, view);
    view.repainted.connect(() => {
      fitFrame(view);
      view.el.dispatchEvent(new CustomEvent("fitlab:painted", { detail: view, bubbles: true }));
    });
    view.build(canvas);
    view.canvas_view.events_el.tabIndex = -1; // the handles take the keyboard; this would be a nameless stop
    view.canvas_view.overlays.el.style.display = "none"; // it is empty, and in Chromium's print it erases the plot
    Bokeh.index.add(view);
  }

  #drop(model) {
    const view = this.#views.get(model);
    Bokeh.index.delete(view);
    view.remove();
    // A canvas otherwise keeps its pixels until the next full garbage collection.
    for (const layer of [view.canvas_view.primary, view.canvas_view.overlays]) layer.canvas.width = 0;
    this.#views.delete(model);
  }
}

/** Lay the frame that holds handles and labels exactly over Bokeh's. */
export function fitFrame(view) {
  const { left, top, width, height } = view.frame.bbox;
  const stage = view.el.closest(".stage");
  const style = `--left:${left}px;--top:${top}px;--width:${width}px;--frame-height:${height}px`;
  if (stage && width > 0 && stage.getAttribute("style") !== style) stage.setAttribute("style", style);
}

// The view of a figure's Panel component: its markup, its plots and its inputs. The page and stock Panel both show it.
//
// Its element fires fitlab:live once mounted, fitlab:input for each input, fitlab:drawn after each
// change, fitlab:painted (from a plot) after each painting, fitlab:removed when it is taken away,
// and fitlab:<kind> for each Effect that Python sends.

import { watchHandles } from "./dragging.js";
import { keepingFocus } from "./focus.js";
import { watchInputs } from "./inputs.js";
import { watchLayout } from "./layout.js";
import { morph } from "./morph.js";
import { Plots } from "./plot-views.js";
import { watchRows } from "./rows.js";
import { watchResults } from "./speech.js";
import { watchSteppers } from "./stepper.js";
import { watchThumbnails } from "./thumbnails.js";

export class FigureView {
  #id;
  #queue = []; // inputs not yet answered; the first is with Python
  #drawing = Promise.resolve();
  #mounted;
  #markup;
  #working = false;
  #removed = false;
  touched = false;
  plots;

  /**
   * `host` is what differs between the page and stock Panel:
   *   ask(message, bytes), listen(id, listener)      the way to Python
   *   notify(text), announce(text), setBusy(view, isBusy), saveFile(name, blob), largestFile
   *   loadBokeh(), and what `Plots` needs
   */
  constructor(element, id, host) {
    this.element = element;
    this.#id = id;
    this.host = host;
    this.body = element.querySelector(".figure-body");
    element.figure = this;
    for (const watch of [watchInputs, watchHandles, watchRows, watchSteppers, watchResults, watchLayout, watchThumbnails]) watch(this);
    element.addEventListener("fitlab:missing", ({ detail: { detail } }) => host.notify(detail));
    element.addEventListener("fitlab:download", ({ detail: { detail, data } }) =>
      host.saveFile(detail.name, new Blob([data], { type: detail.type })),
    );
  }

  /** Send Python a message about this figure, and resolve to its reply. */
  ask(message, bytes) {
    return this.host.ask({ ...message, id: this.#id }, bytes);
  }

  /** What Python needs to know in order to open the figure. */
  async description() {
    return {};
  }

  get isMounting() {
    return Boolean(this.#mounted);
  }

  /** Resolves when the figure is live. */
  mount() {
    return (this.#mounted ??= (async () => {
      const description = await this.description();
      this.host.listen(this.#id, (reply) => this.inTurn(() => this.#receive(reply)));
      const { missing } = await this.ask({ kind: "mount", ...description });
      await this.#drawing;
      if (missing) return void (this.#mounted = undefined); // the next input tries again
      this.element.dataset.live = "";
      this.#fire("live");
    })());
  }

  /** Resolves when the figure is live and every input so far has been drawn. */
  async caughtUp() {
    await this.mount();
    await this.#queue.at(-1)?.done.promise;
  }

  /**
   * Send an input, with a Blob as `data` if it has a file, and resolve once its result is drawn.
   * It takes the place of a waiting input that has the same `replaces`, so a fast drag skips stale values.
   */
  send(name, value, { replaces, data } = {}) {
    const last = this.#queue.length > 1 ? this.#queue.at(-1) : undefined;
    this.touched = true;
    this.#fire("input", { name });
    if (replaces && last?.replaces === replaces) return Object.assign(last, { value }).done.promise;
    const input = { name, value, replaces, data, done: Promise.withResolvers() };
    this.#queue.push(input);
    this.host.setBusy(this, true);
    if (this.#queue.length === 1) this.#sendAll();
    return input.done.promise;
  }

  isPending(name) {
    return this.#queue.some((input) => input.name === name && !input.answered);
  }

  remove() {
    this.#fire("removed");
    this.#drawing.then(() => this.plots?.remove());
    this.#removed = true;
    const unmount = () => {
      this.host.listen(this.#id);
      this.ask({ kind: "unmount" });
    };
    // At once if possible, so that Python tidies up while the browser lays out the next page.
    if ("live" in this.element.dataset) unmount();
    else this.#mounted?.then(unmount);
    this.host.setBusy(this, false);
  }

  async #sendAll() {
    await this.mount();
    if (!this.#mounted) for (const { done } of this.#queue.splice(0)) done.resolve();
    while (this.#queue.length && !this.#removed) {
      const { name, value, data, done } = this.#queue[0];
      const bytes = data && new Uint8Array(await new Blob([data]).arrayBuffer());
      await this.ask({ kind: "input", name, value }, bytes);
      await this.#drawing;
      this.#queue.shift();
      done.resolve();
    }
    this.#showBusy();
  }

  #showBusy() {
    this.host.setBusy(this, !this.#removed && (this.#working || this.#queue.length > 0));
  }

  /** Take a step once all earlier drawing is done. */
  inTurn(step) {
    const run = async () => {
      await this.host.loadBokeh();
      if (!this.#removed) await step();
    };
    return (this.#drawing = this.#drawing.then(run).catch((error) => this.#fault(error)));
  }

  async #receive(reply) {
    if (reply.effect) return this.#fire(reply.effect, reply);
    if (reply.input) this.#queue[0].answered = true;
    if (reply.fault) this.#fault(reply.fault);
    if (reply.missing) this.#fire("missing", { detail: reply.missing });
    if (reply.refused) this.host.notify(`The link's settings can't be used, so this opened as usual. ${reply.refused}`);
    if (reply.document) await this.show(reply.document);
    else if (reply.patch) {
      this.plots.apply(reply.patch);
      if (reply.input) this.#markup = undefined; // a refused value leaves the same markup, which must still replace it
      await this.#draw();
    }
    this.#working = typeof reply.progress === "number";
    if (this.#working) for (const bar of this.body.querySelectorAll(".task progress")) bar.value = reply.progress;
    this.#showBusy();
  }

  /** Draw a whole Bokeh document, in place of the last. */
  async show(json) {
    const old = this.plots;
    this.plots = new Plots(json, this.host);
    await this.#draw();
    old?.remove();
  }

  async #draw() {
    const { markup } = this.plots.root;
    if (markup && markup !== this.#markup) {
      this.#markup = markup;
      keepingFocus(this.body, () => morph(this.body, markup, (name) => this.isPending(name)));
      this.element.classList.remove("waiting");
    }
    this.#fire("drawn");
    await this.plots.place(this.body);
  }

  #fault(error) {
    console.error(error);
    this.host.notify("That did not work, through a fault in Fitlab. Your other work is as it was.");
  }

  #fire(kind, detail) {
    this.element.dispatchEvent(new CustomEvent(`fitlab:${kind}`, { detail, bubbles: true }));
  }
}

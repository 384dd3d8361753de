// The page that is open: its article, and its figures, which go live as they near the viewport.

import { Figure } from "../figures/figure.js";
import { offerPresenting } from "../present/presentation.js";
import { isStarted, started, startPython, warmUp } from "../python/client.js";
import { isFolded } from "../reading/fold-outs.js";
import { hold, markOnce } from "./status.js";

const NEAR = 300; // pixels
const PAUSE = 800; // milliseconds

/**
 * Browsers put off collecting a closed page's plots for as long as memory lasts. A large allocation brings that
 * forward, and takes no memory while it is untouched. It is freed once the collection has had time to begin,
 * or it would count as live and put off the next.
 */
function inviteCollection() {
  try {
    const buffer = new ArrayBuffer(2 ** 28);
    setTimeout(() => buffer.transfer?.(0), 20);
  } catch {
    // There is no room even for that, so the browser has just collected.
  }
}

export class Page {
  #observer;
  #pause;
  #lastInput = -Infinity;
  #closed = new AbortController();
  #woken = Promise.withResolvers();
  /** Resolves when Python may start: in an embed, once the student turns to it. */
  awake = this.#woken.promise;
  /** Figures that no link holds, such as exercises' plots. They too are drawn at leisure. */
  unlisted = [];

  /** `content` is the build's record: { title, html, figures, extras, offline }. */
  constructor(route, content, main, note) {
    this.route = route;
    this.content = content;
    this.element = main;
    /** Writes to the page's own history entry. */
    this.note = note;
    /** Aborts when the page is left. */
    this.signal = this.#closed.signal;
    main.addEventListener("fitlab:input", () => (this.#lastInput = performance.now()), { signal: this.signal });
    this.figures = [...main.querySelectorAll("[data-figure]")].map(
      (element) => new Figure(element, content.figures[element.dataset.figure]),
    );
    offerPresenting(this);
  }

  figure(name) {
    return this.figures.find((figure) => figure.name === name);
  }

  /**
   * Draw what needs no Python, once `attached` resolves: until then a script may still change how a figure opens.
   * Resolves when the figures in view have had their turn.
   */
  async prepare(attached, isAsleep) {
    for (const figure of this.figures) figure.prepared = attached;
    await attached;
    const near = this.#near();
    if (isAsleep || !isStarted) await Promise.all(near.map((figure) => figure.preview()));
    this.#drawAtLeisure([...this.figures.filter((other) => !near.includes(other)), ...this.unlisted], isAsleep);
  }

  /** One at a time, so that scrolling and printing find every plot drawn. */
  async #drawAtLeisure(figures, isAsleep) {
    if (!isAsleep) await started;
    for (const figure of figures) {
      await this.#lull();
      // One that a link has set up has no pre-rendered plots, so it takes Python.
      await (figure.entry.preview || !isStarted ? figure.preview() : figure.mount());
    }
    do await this.#lull();
    while (isStarted && (await warmUp()));
  }

  /**
   * Resolves when there has been no input for a while. Work done any sooner would make a drag stutter.
   * Once the page is closed it never does, since its timer would keep the whole article in memory.
   */
  async #lull() {
    do await new Promise((resolve) => this.signal.aborted || (this.#pause = setTimeout(resolve, PAUSE)));
    while (performance.now() - this.#lastInput < PAUSE);
  }

  /** Resolves when the figures in view are live. */
  async start() {
    this.#woken.resolve();
    if (this.figures.length) startPython(this.#near().flatMap((figure) => figure.entry.needs));
    const wake = async (figure) => {
      this.#observer.unobserve(figure.element);
      hold("loading", figure, true);
      await Promise.all([figure.mount(), figure.preview()]);
      hold("loading", figure, false);
    };
    this.#observer = new IntersectionObserver(
      (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => wake(entry.target.figure)),
      { rootMargin: `${NEAR}px` },
    );
    for (const figure of this.figures) this.#observer.observe(figure.element);
    await Promise.all(this.#near().map(wake));
    markOnce("interactive");
  }

  close() {
    this.#closed.abort();
    clearTimeout(this.#pause);
    this.#observer?.disconnect();
    for (const figure of this.figures) {
      figure.remove();
      hold("loading", figure, false);
    }
    setTimeout(inviteCollection, 100);
  }

  /** The figures in or near the viewport, or else the first. */
  #near() {
    const near = this.figures.filter(({ element }) => {
      if (isFolded(element)) return false; // measuring it would lay it out
      const box = element.getBoundingClientRect();
      return box.height && box.top < innerHeight + NEAR && box.bottom > -NEAR;
    });
    return near.length ? near : this.figures.slice(0, 1);
  }
}

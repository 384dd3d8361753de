// The page that is open: its article, and its figures, which go live as they near the viewport.

import { Figure } from "./figure.js";
import { startPython } from "./python.js";
import { hold, markOnce } from "./status.js";

const NEAR = 300; // pixels

export class Page {
  #observer;
  #closed = new AbortController();

  /** `content` is the build's record: { title, html, figures, extras }. */
  constructor(route, content, main) {
    this.route = route;
    this.content = content;
    this.element = main;
    /** Aborts when the page is left. */
    this.signal = this.#closed.signal;
    main.innerHTML = content.html;
    this.figures = [...main.querySelectorAll("[data-figure]")].map(
      (element) => new Figure(element, content.figures[element.dataset.figure]),
    );
    addEventListener("fitlab:theme", () => this.figures.forEach((figure) => figure.plots?.recolour()), { signal: this.signal });
  }

  figure(name) {
    return this.figures.find((figure) => figure.name === name);
  }

  /** Resolves when the figures in view are live. */
  async start() {
    startPython(this.figures.flatMap((figure) => figure.entry.datasets));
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
    const near = this.figures.filter(({ element }) => {
      const box = element.getBoundingClientRect();
      return box.top < innerHeight + NEAR && box.bottom > -NEAR;
    });
    for (const figure of this.figures) this.#observer.observe(figure.element);
    await Promise.all((near.length ? near : this.figures.slice(0, 1)).map(wake));
    markOnce("interactive");
    this.#previewTheRest();
  }

  close() {
    this.#closed.abort();
    this.#observer?.disconnect();
    for (const figure of this.figures) {
      figure.remove();
      hold("loading", figure, false);
    }
  }

  /** One at a time and at leisure, so that scrolling and printing find every plot drawn. */
  async #previewTheRest() {
    for (const figure of this.figures) {
      await new Promise((resolve) => setTimeout(resolve, 700));
      if (!this.signal.aborted) await figure.preview();
    }
  }
}

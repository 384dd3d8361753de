// One figure on the page: its pre-rendered state at first, then the view of its Panel component in the worker.

import { sameState } from "../shell/links.js";
import { loadBokeh, plotHost } from "./plots.js";
import { ask, isStarted, listen } from "../python/client.js";
import { saveFile } from "../sharing/save.js";
import { announce, hold, notify, offerUpdate } from "../shell/status.js";
import { FigureView } from "./view.js";

const setBusy = (view, isBusy) => hold("busy", view, isBusy);
const HOST = { ask, listen, notify, announce, setBusy, saveFile, largestFile: 100 * 2 ** 20, loadBokeh, ...plotHost };
let figures = 0;

const describe = ({ entry, preset, opening: state, locked }) => ({ figure: entry.id, preset, state, locked, previewed: Boolean(entry.preview) });

/** Have Python begin on a figure that is about to open as the build drew it. The workbench opens kept work instead. */
export function expectFigure(entry) {
  if (isStarted && entry.id !== "workbench") ask({ kind: "expect", ...describe({ entry, preset: entry.preset, locked: [] }) });
}

export class Figure extends FigureView {
  /** Controls that can't be changed here. */
  locked = [];
  /** The state to open in, in place of the preset or default. */
  opening;
  /** Mounting waits for this. */
  prepared;

  /** `entry` is the build's record: { id, preset, preview, state, needs }. */
  constructor(element, entry) {
    super(element, ++figures, HOST);
    this.entry = entry;
    this.preset = entry.preset;
    this.name = element.dataset.figure;
    element.addEventListener("fitlab:missing", offerUpdate);
  }

  /** Open in this state. The pre-rendered plots stay only if they show exactly that. */
  openIn(state) {
    this.opening = state;
    if (!sameState(state, this.entry.state)) this.dropPreview();
  }

  /** Forget the pre-rendered state, because another one is about to open. */
  dropPreview() {
    this.entry = { ...this.entry, preview: undefined };
    this.element.classList.add("waiting");
  }

  /** Draw the pre-rendered plots, unless live ones are as quick. */
  preview() {
    if (!this.entry.preview || (isStarted && this.isMounting)) return undefined;
    return this.inTurn(async () => {
      if (this.plots || !this.entry.preview) return;
      await this.show(JSON.parse(this.entry.preview));
    });
  }

  async description() {
    await this.prepared;
    return describe(this);
  }

  /** The whole state, as a link holds it. */
  async state() {
    return (await this.stateWithFiles()).state;
  }

  /**
   * { state, bytes }: the state with the content of `files` ("all", or those of the "preset"), unless they
   * come to more than `most` bytes.
   */
  async stateWithFiles(files, most) {
    await this.caughtUp();
    return this.ask({ kind: "state", files, most });
  }

  /** The same, without waking a figure that no one has touched. */
  currentState() {
    return "live" in this.element.dataset || this.touched ? this.state() : (this.opening ?? this.entry.state);
  }
}

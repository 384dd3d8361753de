// The student's data for an assignment, which Python makes from their ID.

import { LIMITS, run } from "../exercises/runner.js";
import { saveFile } from "../sharing/save.js";
import { element } from "../shell/dialog.js";
import { hold } from "../shell/status.js";
import { normalId, readStudent } from "./answers.js";

/** Part of a file's name that is safe on any system. */
export const fileStem = (route) => `${route}-${normalId(readStudent().id).replace(/[^\p{L}\p{N}-]+/gu, "_")}`;

export class OwnData {
  csv;
  /** Tells this data from a corrected version. Undefined if there is none, or none yet. */
  digest;
  /** The answers to practice questions on this data, by name. */
  keys;
  /** Resolves when the latest attempt to make the data has ended. */
  ready;
  #turn;
  #shared;

  constructor(page) {
    const { isOwn, reading, sharedDigest } = page.content.extras.assignment;
    Object.assign(this, { page, isOwn, reading, digest: sharedDigest || undefined, root: page.element.querySelector(".own-data") });
  }

  get needsId() {
    return this.isOwn && !normalId(readStudent().id);
  }

  get fileName() {
    return `${fileStem(this.page.route)}.csv`;
  }

  get description() {
    const { data, public: source } = this.page.content.extras.assignment;
    return { data, public: source, id: this.isOwn ? readStudent().id : "" };
  }

  /** What a hand-in holds of a set that all students share: { set, csv }, with no `csv` if it is too large or can't be had. */
  async shared() {
    const assignment = this.description;
    if (this.isOwn || !assignment.data) return undefined;
    await this.page.awake;
    this.#shared ??= (await run({ assignment, shared: true }, { ...LIMITS, listen() {} })).csv;
    return { set: assignment.data.set, csv: this.#shared };
  }

  /** Make the data for the present ID. `changed` is called when the old has gone, and when the new has come. */
  make(changed) {
    if (this.isOwn) this.csv = this.digest = this.keys = undefined;
    changed();
    if (this.isOwn) this.ready = this.#make(changed);
  }

  async #make(changed) {
    const turn = (this.#turn = {});
    this.#show(this.needsId ? "Each student has data of their own. Give your ID to get yours." : "Making your data…");
    if (this.needsId) return;
    await this.page.awake;
    const asked = Object.entries(this.page.content.extras.questions).filter(([, { key }]) => key);
    const request = { assignment: this.description, keys: asked.map(([name, { kind, key, choices = [] }]) => ({ name, kind, key, choices })) };
    hold("busy", turn, true);
    const { csv, digest, keys, preview, stopped } = await run(request, { ...LIMITS, listen() {} });
    hold("busy", turn, false);
    if (turn !== this.#turn || this.page.signal.aborted) return;
    Object.assign(this, { csv, digest, keys });
    this.#show(stopped ?? `The data for the ID “${readStudent().id}” has ${preview.count.toLocaleString("en")} rows. It begins:`, preview);
    Object.assign(this.root.querySelector(".retry"), { hidden: !stopped, onclick: () => this.make(changed) });
    changed();
  }

  #show(words, preview) {
    const [status, table, download, retry] = this.root.children;
    status.textContent = words;
    table.hidden = download.hidden = !preview;
    retry.hidden = true;
    this.root.toggleAttribute("data-ready", Boolean(preview));
    if (!preview) return;
    const row = (cells, tag) => element("tr", {}, ...cells.map((cell) => element(tag, { textContent: cell })));
    table.replaceChildren(element("table", {}, element("thead", {}, row(preview.columns, "th")), element("tbody", {}, ...preview.rows.map((cells) => row(cells, "td")))));
    download.onclick = () => saveFile(this.fileName, new Blob(["\ufeff", this.csv], { type: "text/csv" }));
  }
}

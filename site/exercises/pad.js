// An editor with its buttons and results, whose code is saved as it is typed. Exercises and the scratchpad use it.

import { started } from "../python/client.js";
import { element, openDialog } from "../shell/dialog.js";
import { base, manifest } from "../shell/manifest.js";
import { hold } from "../shell/status.js";
import { details, verdictOf } from "./report.js";
import { readyInView, run, stop, warmUp } from "./runner.js";
import { isUnsaved, readWork, watchWork, writeWork } from "./work.js";

const UNSAVED = "This browser is not saving your code: its storage is unavailable or full. Download your work before you close the page.";

export class Pad {
  #editor; // the plain box, and then CodeMirror
  #known; // the stored code that this editor last saw
  #loading;
  #running;

  /** `root` holds the markup. `start(check)` runs the code, and `changed()` hears of every change to the work. */
  constructor(root, id, signal, { start, download, changed = () => {} }) {
    Object.assign(this, { root, id, signal, changed });
    const box = (this.#editor = this.part("textarea"));
    this.starter = box.defaultValue;
    this.follow();
    this.part(".unsaved").textContent = UNSAVED;
    this.part(".unsaved").hidden = !isUnsaved(id);
    box.readOnly = false; // until now, typing would not have been saved
    box.oninput = () => this.#edited();
    box.onfocus = () => this.loadEditor();
    const onKey = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) start(event.shiftKey);
    };
    this.part(".editor").addEventListener("keydown", onKey, true);
    this.part(".editor").addEventListener("focusin", warmUp);
    started.then(() => signal.aborted || readyInView(this.part(".editor"), signal)); // the figures come first
    this.part(".run").onclick = () => start(false);
    this.part(".stop").onclick = () => stop();
    this.part(".download").onclick = download;
    this.part(".start-over").onclick = () => this.replace(this.starter);
    this.part(".earlier").onclick = () => this.#offerEarlier();
    watchWork(id, () => this.follow(), signal);
    signal.addEventListener("abort", () => {
      if (this.#running) stop();
      this.#editor.destroy?.();
    });
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  get code() {
    return this.#editor.value;
  }

  /** If CodeMirror can't be downloaded, the plain box goes on working. */
  loadEditor() {
    const upgrade = ({ richEditor }) => this.signal.aborted || (this.#editor = richEditor(this.#editor, () => this.#edited()));
    return (this.#loading ??= import(base + manifest.bundles.editor).then(upgrade, () => {}));
  }

  save(changes, replaced) {
    this.part(".unsaved").hidden = writeWork(this.id, changes, replaced);
    this.#showWork();
  }

  /** Run the code as `runner.run` does, and show what happens. `then` gets the report, with the code that ran. */
  async run(request, { then, ...options }) {
    const turn = (this.#running = {});
    const { code } = this;
    this.#clear();
    this.#say("Getting ready…");
    this.part(".stop").hidden = false;
    hold("busy", this, true);
    const listen = (message) => {
      if (message.running) this.#say("Running…");
      if (message.printed !== undefined) this.#print(message);
    };
    const report = await run({ ...request, code }, { ...options, listen });
    if (this.#running !== turn) return;
    this.#running = undefined;
    if (document.activeElement === this.part(".stop")) this.part(".run").focus();
    this.part(".stop").hidden = true;
    this.#say(...verdictOf(report));
    this.part(".report").append(...details(report, this.#goTo));
    if (code === this.code) this.#editor.blame?.(report.error?.lines.at(-1)?.[0]);
    else this.part(".pad").classList.add("stale");
    if (!this.signal.aborted) then?.({ ...report, code });
    hold("busy", this, false);
  }

  #goTo = (line) => (this.#editor.goTo ? this.#editor.goTo(line) : this.#editor.focus());

  #say(text, tone = "") {
    Object.assign(this.part(".verdict"), { textContent: text, className: `verdict ${tone}` });
  }

  #clear() {
    this.#say("");
    for (const selector of [".report", ".printed"]) this.part(selector).replaceChildren();
    this.part(".printed").hidden = true;
    this.part(".pad").classList.remove("stale");
    this.#editor.blame?.();
  }

  #print({ printed, line }) {
    const output = this.part(".printed");
    output.hidden = false;
    if (output.lastChild?.line === line) return void output.lastChild.lastChild.append(`\n${printed}`);
    // Labels, not buttons: a long output must not put hundreds of stops in the keyboard's way.
    const from = element("span", { className: "line" }, line && `line ${line}`);
    output.append(Object.assign(element("div", {}, from, element("samp", {}, printed)), { line }));
  }

  #edited() {
    this.#store();
    this.part(".pad").classList.add("stale");
    warmUp();
  }

  /** A tab that slept through another's edits is about to overwrite them, so they are kept as an earlier version. */
  #store() {
    const stored = readWork(this.id).code;
    const unseen = stored !== this.#known && stored;
    this.#known = this.code;
    this.save({ code: this.code }, unseen);
  }

  /** Show other code, keeping the student's own among the earlier versions. */
  replace(code) {
    if (code === this.code) return;
    if (this.code !== this.starter) this.save({}, this.code);
    this.#show(code);
    this.#store();
    this.#clear();
  }

  #show(code) {
    this.#editor.value = code;
    if (this.#editor.rows) this.#editor.rows = code.split("\n").length;
  }

  /** Show what is stored, which another tab may have changed. */
  follow() {
    this.#known = readWork(this.id).code;
    if (this.#known !== undefined && this.#known !== this.code) {
      this.#show(this.#known);
      this.part(".pad").classList.add("stale");
    }
    this.#showWork();
  }

  #versions() {
    const { passed, earlier } = readWork(this.id);
    return [...new Set([passed, ...earlier])].filter((code) => code && code !== this.code);
  }

  #showWork() {
    this.part(".earlier").hidden = !this.#versions().length;
    this.changed(readWork(this.id));
  }

  #offerEarlier() {
    const version = (code, i) => {
      const label = code === readWork(this.id).passed ? "The version that passed" : `Version ${i + 1}`;
      const restore = () => (dialog.close(), this.replace(code), this.#goTo(1));
      const button = element("button", { type: "button", ariaLabel: `Restore: ${label}`, onclick: restore }, "Restore");
      return element("div", { className: "version" }, element("strong", {}, label), button, element("pre", {}, code));
    };
    const note = element("p", {}, "Restoring one keeps your present code in this list.");
    const dialog = openDialog("Earlier versions", note, ...this.#versions().map(version));
  }
}

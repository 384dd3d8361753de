// A question that is answered in the workbench. The tab's history entry says which task the workbench is open for.

import { element } from "../shell/dialog.js";
import { readFragment, writeFragment } from "../shell/links.js";
import { hold } from "../shell/status.js";
import { recall, remember } from "../storage/values.js";
import { readAnswer, writeAnswer } from "./answers.js";
import { Question } from "./question.js";

const MOST_BYTES = 2 * 2 ** 20;
const ATTACHED = "Attached: your settings, results and plots.";

/** Work since the last attaching, { state } and its stamp. It names its files by digest, so it holds on this device only. */
export const draftName = (id) => `device:draft:${id}`;

/** A state without what is only on view, or how it holds its files. */
const substance = ({ tab, open, selected, ...state } = {}) => JSON.stringify(state, (_, value) => (value?.file ? [value.file, value.read] : value));

function go(state, fragment) {
  history.pushState(state, "", fragment);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** A report, shown where it can run nothing and reach nothing. */
export function reportFrame(report) {
  const frame = element("iframe", { title: "The attached report", srcdoc: report });
  frame.setAttribute("sandbox", "");
  return frame;
}

export class WorkbenchTask extends Question {
  start() {
    this.part(".open").onclick = () => this.#open().catch(() => this.say("This work is too large to open from here.", "wrong"));
    const attached = this.part(".attached");
    attached.ontoggle = () => attached.replaceChildren(attached.firstChild, attached.open ? reportFrame(this.stored.report) : "");
    if (history.state?.backFrom === this.id) this.root.scrollIntoView();
    return super.start();
  }

  get #draft() {
    const draft = recall(draftName(this.id));
    return draft && draft.for_id === this.stamp.for_id ? draft : undefined;
  }

  get trouble() {
    if (this.#draft) return this.answer ? "changed since you attached it" : "begun, but not attached";
    return super.trouble;
  }

  async #open() {
    const { state: setUp, label = "Practice" } = this.record;
    await this.data.ready;
    const work = this.#draft ?? (this.otherId ? undefined : this.answer);
    let state = work?.state ?? work?.value;
    // Work that was begun before the data changed keeps its settings, and gets the new data.
    const isOld = this.predatesData(work) && state.data?.file === this.data.fileName;
    if (this.data.isOwn && !setUp.data && (!state || isOld)) {
      if (!this.data.csv) return this.say("This needs your data. Give your ID at the top of the page first.", "wrong");
      state = { ...(state ?? setUp), data: { file: this.data.fileName, text: this.data.csv, read: this.data.reading } };
    }
    const task = { id: this.id, route: this.page.route, name: this.name, title: `${this.page.content.title}: ${label}`, ask: this.part(".ask").innerHTML, stamp: this.stamp };
    const { keys } = readFragment(location.hash);
    const framing = keys.get("embed") === "1" ? { embed: "1", theme: keys.get("theme") } : {};
    if (framing.embed) task.embeddedAt = location.hash;
    go({ task }, await writeFragment("workbench", { workbench: state ?? setUp }, framing));
  }

  show() {
    this.part(".attached").hidden = !this.answer;
    if (this.#draft) this.say(`Your work is ${this.trouble}. Open the workbench, and press “Attach to my answer”.`, "wrong");
    else this.say(this.answer && !this.outdated ? "Your work is attached, with its plots." : "", "right");
  }
}

/** On the workbench's page: the task, and the button that attaches the work to it. */
export function attach(page) {
  const task = history.state?.task;
  const figure = page.figure("workbench");
  if (!task || !figure) return;
  const on = (kind, act) => figure.element.addEventListener(`fitlab:${kind}`, ({ detail }) => act(detail));
  const status = element("p", { className: "verdict", role: "status" });
  const say = (textContent, tone = "") => Object.assign(status, { textContent, className: `verdict ${tone}` });
  const button = element("button", { type: "button", className: "primary", onclick: () => (say("Attaching…"), figure.send("attach")) }, "Attach to my answer");
  const back = element("a", { href: `#/${task.route}?v=1&at=question-${task.name}` }, "Back to the assignment");
  const parts = [element("p", { className: "eyebrow" }, task.title), element("div", { className: "ask", innerHTML: task.ask })];
  const box = element("div", { className: "question bench-task" }, ...parts, element("div", { className: "reply" }, button, back), status);
  figure.element.before(box);
  if (task.embeddedAt) {
    // An embed's other links open a new tab, where the frame's answers are not.
    back.onclick = (event) => (event.preventDefault(), go({ backFrom: task.id }, task.embeddedAt));
    // The student has asked for the workbench already, so it doesn't wait for Start.
    queueMicrotask(() => (page.element.querySelector(".embed-foot .primary").click(), box.scrollIntoView()));
  }

  let isChanged = false;
  on("input", ({ name }) => (isChanged ||= !/^(attach|scratch-|stored-|save-failed)/.test(name)));
  on("keep", ({ detail: { state } }) => {
    if (!isChanged) return;
    const isAttached = substance(state) === substance(readAnswer(task.id).value);
    remember(draftName(task.id), isAttached ? null : { state, ...task.stamp });
    if (isAttached) say(ATTACHED, "right");
    else say("Attach your work when it is ready. Changes are not in your answer until you do.");
  });
  on("attachment", async ({ detail: { report, problem } }) => {
    if (problem) return say(`Nothing was attached. ${problem}`, "wrong");
    isChanged = false;
    hold("busy", task, true);
    const { state, bytes } = await figure.stateWithFiles("all", MOST_BYTES);
    hold("busy", task, false);
    if (bytes > MOST_BYTES) return say("Nothing was attached: its data comes to over 2 MB.", "wrong");
    const isStored = writeAnswer(task.id, { value: state, report, ...task.stamp });
    remember(draftName(task.id), null);
    if (isStored) say(ATTACHED, "right");
    else say("Attached, but this browser can't keep it. Go back and save your hand-in before you close this tab.", "wrong");
  });
}

// One question on the page, of whatever kind: its stored answer, and the data and the words that it was given for.

import { element } from "../shell/dialog.js";
import { answerName, isUnsaved, normalId, readAnswer, readStudent, VALUES, watch, writeAnswer } from "./answers.js";
import { slotsIn } from "./tries.js";

const UNSAVED = "This browser is not keeping your answer: its storage is unavailable or full. Save your work as a file before you close the page.";

export class Question {
  #unsaved = element("p", { className: "problem", role: "alert", hidden: true }, UNSAVED);
  #stale = element("p", { className: "problem stale-answer", hidden: true });
  #showValues;
  #early; // an answer that was given before the data was made, and has yet to be stamped with it

  /** `record` is what the build published of it, and `data` the page's OwnData, if it is an assignment. */
  constructor(page, root, data) {
    const name = root.dataset.question;
    Object.assign(this, { page, root, data, name, id: `${page.route}/${name}`, record: page.content.extras.questions[name] });
    this.#showValues = slotsIn(root);
    root.append(this.#stale, this.#unsaved);
  }

  /** Call once, when the kind's own parts exist. */
  start() {
    const worked = this.part(".worked-solution");
    if (worked) worked.ontoggle = () => worked.open && !this.stored.peeked && this.save({ peeked: true });
    this.part(".again")?.addEventListener("click", () => {
      if (worked) worked.open = false;
      this.save({ turn: this.turn + 1, value: undefined, text: undefined, picks: undefined, checked: undefined, peeked: undefined });
      this.root.scrollIntoView({ block: "nearest" });
      this.part(".typed, .answer > button").focus({ preventScroll: true });
    });
    watch(answerName(this.id), () => this.refresh(), this.page.signal);
    this.refresh();
    return this;
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  get stored() {
    return readAnswer(this.id);
  }

  get turn() {
    return Math.max(0, Math.trunc(this.stored.turn) || 0);
  }

  /** This try's { shown, answer, mistakes }. */
  get numbers() {
    return this.record.tries?.[this.turn % this.record.tries.length];
  }

  /** What goes into a hand-in, or undefined if there is no answer. One left from another kind of question is none. */
  get answer() {
    const { kind } = this.record;
    const { value, text, report, for_id, for_data, for_question } = this.stored;
    if (value?.constructor !== VALUES[kind] || value.trim?.() === "") return undefined;
    return { kind, value, text: kind === "choice" ? text : undefined, report: kind === "workbench" ? report : undefined, for_id, for_data, for_question };
  }

  /** The ID that the answer was worked under, if that gave other data than the student has now. */
  get otherId() {
    const id = this.answer?.for_id;
    return id && this.data?.isOwn && id !== normalId(readStudent().id) ? id : undefined;
  }

  /** Whether work with this stamp was done before the instructor changed the data. */
  predatesData({ for_data } = {}) {
    const now = this.stamp.for_data;
    return Boolean(for_data && now && for_data !== now);
  }

  /** What has changed since the answer was given: { trouble, advice, isData }, or undefined. */
  get outdated() {
    const { answer, otherId } = this;
    if (otherId) {
      const whose = `the data of the ID “${otherId}”`;
      return { trouble: `based on ${whose}`, advice: `You answered this on ${whose}. Your data is different now, so work it again.`, isData: true };
    }
    const isData = this.predatesData(answer);
    const isReworded = this.record.marked && answer?.for_question && answer.for_question !== this.record.edition;
    if (!isData && !isReworded) return undefined;
    const what = [isReworded && "this question", isData && "the data"].filter(Boolean).join(" and ");
    const lost = answer.text && !this.record.choices.includes(answer.text) ? ` You had chosen “${answer.text}”.` : "";
    const next = this.record.kind === "workbench" ? "Check your work, and attach it again." : "Check your answer.";
    return { trouble: `based on older ${isData ? "data" : "wording"}`, advice: `Your instructor has changed ${what} since you answered.${lost} ${next}`, isData };
  }

  /** Why the answer is not ready to hand in, if it is not. */
  get trouble() {
    return this.answer ? this.outdated?.trouble : "not answered";
  }

  /** The mark of what an answer is given for now. Practice is checked afresh, so it needs only the ID. */
  get stamp() {
    const for_id = (this.data?.isOwn && normalId(readStudent().id)) || undefined;
    return this.record.marked ? { for_id, for_data: this.data.digest, for_question: this.record.edition } : { for_id };
  }

  save(changes) {
    if ("value" in changes) this.#early = this.stamp.for_data ? undefined : changes.value;
    writeAnswer(this.id, "value" in changes ? { ...changes, ...this.stamp } : changes);
    this.refresh();
  }

  refresh() {
    if (this.#early !== undefined && this.#early === this.stored.value && this.stamp.for_data && !this.otherId) {
      this.#early = undefined;
      writeAnswer(this.id, { for_data: this.stamp.for_data });
    }
    if (this.numbers) this.#showValues(this.numbers.shown);
    this.#unsaved.hidden = !isUnsaved(this.id);
    const { outdated } = this;
    this.#stale.hidden = !outdated;
    if (outdated) {
      this.#stale.replaceChildren(`${outdated.advice} `);
      // A report shows the data that it was made from, so it must be made again.
      if (this.record.kind !== "workbench" || !outdated.isData) this.#stale.append(element("button", { type: "button", onclick: () => this.confirm() }, "It still holds"));
    }
    this.show();
  }

  /** Give the same answer again, for the question and the data as they are now. */
  confirm() {
    this.save({ value: this.stored.value });
  }

  /** Each kind shows the stored answer in its own way. */
  show() {}

  say(text, tone = "") {
    const verdict = this.part(".verdict");
    if (verdict.textContent !== text) verdict.textContent = text;
    verdict.className = `verdict ${tone}`;
  }
}

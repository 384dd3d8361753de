// Choices, numbers and written answers.

import { announce } from "../shell/status.js";
import { isWithin, readNumber } from "./numbers.js";
import { Question } from "./question.js";

const NEEDS_DATA = "This can be checked once your data is ready. Give your ID at the top of the page.";

export class Choice extends Question {
  start() {
    this.options = [...this.root.querySelectorAll(".options input, .answer > button")];
    this.options.forEach((option, i) => (option.onclick = () => this.#pick(i)));
    return super.start();
  }

  get #rights() {
    return this.record.key ? this.data.keys?.[this.name] : this.record.rights;
  }

  /** Choices are stored with their words, which find them again if the instructor reorders them. */
  get answer() {
    const answer = super.answer;
    const place = this.record.choices.indexOf(answer?.text);
    const value = place < 0 ? answer?.value : place;
    return this.record.choices[value] === undefined ? undefined : { ...answer, value };
  }

  confirm() {
    const { value } = this.answer;
    this.save({ value, text: this.record.choices[value] });
  }

  get #picks() {
    return Array.isArray(this.stored.picks) && !this.otherId ? this.stored.picks : [];
  }

  #pick(value) {
    const text = this.record.choices[value];
    if (this.record.marked) return this.save({ value, text });
    this.save({ value, text, picks: [...new Set([...this.#picks, text])], right: this.stored.right || this.#rights?.includes(value) });
    announce(this.options[value].nextElementSibling.innerText);
  }

  show() {
    for (const [i, option] of this.options.entries()) {
      if (this.record.marked) {
        option.checked = i === this.answer?.value;
        continue;
      }
      const feedback = option.nextElementSibling;
      const isRight = this.#rights?.includes(i);
      feedback.hidden = !this.#picks.includes(this.record.choices[i]);
      feedback.firstChild.textContent = this.#rights ? (isRight ? "Right. " : "Not quite. ") : `${NEEDS_DATA} `;
      option.ariaExpanded = String(!feedback.hidden);
      option.parentElement.classList.toggle("right", Boolean(isRight));
    }
  }
}

export class Written extends Question {
  start() {
    this.box = this.part(".typed");
    this.box.oninput = () => this.save({ value: this.box.value, ...this.onTyping });
    return super.start();
  }

  /** No program can judge written practice, so it counts once it is given. */
  get onTyping() {
    return this.record.marked ? {} : { right: Boolean(this.box.value.trim()) };
  }

  show() {
    const value = typeof this.stored.value === "string" ? this.stored.value : "";
    if (this.box.value !== value) this.box.value = value;
  }
}

export class Numeric extends Written {
  start() {
    super.start();
    this.box.onblur = () => this.show();
    this.box.addEventListener("keydown", ({ key }) => key === "Enter" && this.#check());
    this.part(".check")?.addEventListener("click", () => this.#check());
    return this;
  }

  get onTyping() {
    return { checked: undefined };
  }

  /** { number }, or { problem } with the reason. */
  get #reading() {
    try {
      return { number: readNumber(this.box.value, this.record.unit) };
    } catch ({ message }) {
      return { problem: message };
    }
  }

  get #key() {
    return this.record.key ? this.data.keys?.[this.name] : this.numbers.answer;
  }

  #matches(key) {
    return isWithin(this.#reading.number, key, this.record.tolerance);
  }

  get trouble() {
    return super.trouble || (this.#reading.problem && "not a number");
  }

  #check() {
    if (this.record.marked) return this.say(this.#reading.problem ?? "", "wrong");
    this.save({ value: this.box.value, checked: true, right: this.stored.right || (this.#matches(this.#key) && !this.stored.peeked) });
    const mistake = this.part(".mistake:not([hidden])");
    if (mistake) announce(mistake.innerText);
  }

  show() {
    super.show();
    const { problem } = this.#reading;
    if (this.record.marked) return this.say((this.answer && document.activeElement !== this.box && problem) || "", "wrong");
    const isJudged = this.stored.checked && !problem && this.#key !== undefined;
    const isRight = isJudged && this.#matches(this.#key);
    const made = isJudged && !isRight ? this.numbers.mistakes.findIndex((value) => this.#matches(value)) : -1;
    this.root.querySelectorAll(".mistake").forEach((mistake, i) => (mistake.hidden = i !== made));
    if (!isJudged) return this.say(this.stored.checked ? (problem ?? NEEDS_DATA) : "", "wrong");
    if (isRight) return this.say("Right.", "right");
    this.say(`Not quite.${made < 0 ? this.#nudge() : ""}`, "wrong");
  }

  #nudge() {
    if (this.#matches(-this.#key)) return " Check the sign.";
    if (isWithin(this.#reading.number, this.#key, { amount: 2, is_percent: true })) return " You are close: check the arithmetic, and round only at the end.";
    return "";
  }
}

// What a student has answered, stored as it is typed: one record for each question, by its id, route/name.
//
// { value, text, report, for_id, for_data, for_question } as in a hand-in, and for practice { turn, picks, checked, peeked, right }.
// Code is kept by exercises/work.js under the same id.

import { isUnstored, recall, remember, storageKey } from "../storage/values.js";

export const answerName = (id) => `answer:${id}`;
/** The type of an answer's value, by the kind of question. */
export const VALUES = { choice: Number, number: String, written: String, code: String, workbench: Object };
const written = new Set(); // names

export function readAnswer(id) {
  const stored = recall(answerName(id));
  return stored?.constructor === Object ? stored : {};
}

/** Change some of a record. False if it could not be stored. */
export function writeAnswer(id, changes) {
  written.add(answerName(id));
  return remember(answerName(id), { ...readAnswer(id), ...changes });
}

export const isUnsaved = (id) => isUnstored(answerName(id));

/** Call `changed` when another tab changes this value. */
export function watch(name, changed, signal) {
  addEventListener("storage", ({ key }) => key === storageKey(name) && changed(), { signal });
}

/** As `normal_id` in app/assignments/own_data.py. */
export const normalId = (id) => id.normalize("NFKC").replace(/\s/g, "").toLowerCase();

export function readStudent() {
  const { name, id } = recall("student") ?? {};
  return { name: String(name ?? ""), id: String(id ?? "") };
}

export const writeStudent = (changes) => remember("student", { ...readStudent(), ...changes });

addEventListener("beforeunload", (event) => {
  if ([...written].some(isUnstored)) event.preventDefault();
});

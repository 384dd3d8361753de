// A student's saved work: one record for each editor, { code, passed, hints, earlier }.
// `passed` is the code that last passed its check, and `earlier` holds versions that were replaced.

import { recall, remember, storageKey } from "../storage.js";

const MOST_EARLIER = 10;
const unsaved = new Map(); // records that storage refused, kept for as long as this tab is open
const nameOf = (id) => `code:${id}`;

export function readWork(id) {
  const { code, passed, hints, earlier } = unsaved.get(id) ?? recall(nameOf(id)) ?? {};
  const text = (value) => (typeof value === "string" ? value : undefined);
  return {
    code: text(code),
    passed: text(passed),
    hints: Number(hints) || 0,
    earlier: Array.isArray(earlier) ? earlier.filter(text) : [],
  };
}

/** Change some of a record, keeping `replaced` among its earlier versions. False if it could not be stored. */
export function writeWork(id, changes, replaced) {
  const work = { ...readWork(id), ...changes };
  if (replaced) work.earlier = [...new Set([replaced, ...work.earlier])].slice(0, MOST_EARLIER);
  const isStored = remember(nameOf(id), work);
  if (isStored) unsaved.delete(id);
  else unsaved.set(id, work);
  return isStored;
}

export const isUnsaved = (id) => unsaved.has(id);

/** Call `changed` when another tab changes this record. */
export function watchWork(id, changed, signal) {
  addEventListener("storage", ({ key }) => key === storageKey(nameOf(id)) && changed(), { signal });
}

addEventListener("beforeunload", (event) => {
  if ([...unsaved.values()].some(({ code }) => code)) event.preventDefault();
});

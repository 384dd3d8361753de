// A note reaches the database by way of Python, which takes a moment. Until then it is in the tab's own storage,
// which is written at once, so that a reload or Back in that moment loses nothing.

import { attempt, storageKey } from "../storage/values.js";

/** `record()` is the id of the record in use, if any. `isSaved()` resolves to whether the saves so far worked. */
export function keepTyping(page, figure, { scope, record, isSaved }) {
  const key = storageKey(`typing:${scope}`);
  const entry = history.state?.typing ?? Math.random(); // stands for work that has no record yet
  let notes = {};

  async function keep(part, value) {
    const kept = (notes = { ...notes, [part]: value });
    if (history.state?.typing !== entry) page.note({ typing: entry });
    attempt(() => sessionStorage.setItem(key, JSON.stringify({ entry, work: record(), notes })));
    await figure.caughtUp();
    if (!(await isSaved()) || kept !== notes || page.signal.aborted) return;
    notes = {};
    attempt(() => sessionStorage.removeItem(key));
  }

  figure.body.addEventListener("input", ({ target }) => "prose" in target.dataset && keep(target.dataset.part, target.value));

  const left = attempt(() => JSON.parse(sessionStorage.getItem(key)));
  if (!left || !(left.entry === entry || (left.work && left.work === record()))) return;
  for (const [part, value] of Object.entries(left.notes)) {
    figure.send("note", { part, value });
    keep(part, value);
  }
}

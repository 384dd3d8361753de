// Keeps the workbench's work in the browser, and reopens it. app/workbench/keeping.py is the other end.
//
// Each piece of work is a record that only the tab holding it writes to. A tab that opens work
// which another tab holds, or that opens a link, starts a record of its own at its first change.
// Work from an embed is copied in the same way. Other data starts a new record too,
// so that a look at another set never replaces the work on this one.

import { readFragment } from "./links.js";
import { storageKey } from "./storage.js";
import { claim } from "./workbench-claims.js";
import { showKept } from "./workbench-kept.js";
import { watchKeys } from "./workbench-keys.js";
import * as store from "./workbench-store.js";

const newId = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;
let saving = Promise.resolve(); // the saves so far, those of a page that has been left included

export async function attach(page) {
  const figure = page.figures.find(({ element }) => element.matches(".workbench"));
  const on = (kind, act) => figure.element.addEventListener(`fitlab:${kind}`, ({ detail }) => act(detail));
  const isEmbed = readFragment(location.hash).keys.get("embed") === "1";
  const scope = isEmbed ? location.hash : page.route;
  const files = new Map(); // by digest: those that the present work uses
  let id;
  let latest;
  let time = 0;
  let running = false;
  let failed = false;

  function save(changes) {
    time = Math.max(Date.now(), time + 1);
    const record = { ...latest, scope, running, time, ...changes };
    const used = new Map(files);
    delete figure.element.dataset.kept;
    const turn = (saving = saving.then(async () => {
      if (!id) await claim((id = newId()), page.signal);
      const saved = await store.put({ ...record, id }, used).then(() => true, () => false);
      if (page.signal.aborted) return;
      if (saved && history.state?.work !== id) page.note({ work: id });
      if (saved === failed) figure.send("save-failed", (failed = !saved));
      if (turn === saving) figure.element.dataset.kept = saved ? record.time : "failed";
    }));
  }

  function setRunning(now) {
    if (now === running) return;
    crashFlag(scope, (running = now));
    if (latest) save();
  }

  async function listKept() {
    await saving;
    function forget() {
      latest = undefined;
      return saving;
    }
    function open(work) {
      history.replaceState({ work }, "", isEmbed ? scope : `#/${scope}`);
      dispatchEvent(new HashChangeEvent("hashchange"));
    }
    if (!page.signal.aborted && !document.querySelector("dialog[open]")) await showKept({ current: id, forget, open });
  }

  on("keep-file", ({ detail, data }) => files.set(detail, new Blob([data])));
  on("keep", ({ detail: { fresh, ...detail } }) => {
    if (fresh) {
      if (latest && running) save({ running: false });
      saving = saving.then(() => (id = undefined));
    }
    for (const digest of files.keys()) if (!detail.files.includes(digest)) files.delete(digest);
    latest = detail;
    save();
  });
  on("running", ({ detail }) => setRunning(detail));
  on("removed", () => setRunning(false));
  figure.body.addEventListener("click", ({ target }) => {
    if (target.closest("[data-kept-work]")) listKept();
  });
  watchKeys(figure, page.signal);
  catchDrops(figure, page.signal);
  // Another tab may have taken the record while this page lay in the back-forward cache.
  const reclaim = async () => (id = id && (await claim(id, page.signal)) ? id : undefined);
  addEventListener("pageshow", ({ persisted }) => persisted && !navigator.locks && (saving = saving.then(reclaim)), { signal: page.signal });

  const named = history.state?.work;
  const all = await saving.then(store.list).catch(() => []);
  // An address that holds a state opens that, and any other the latest work.
  const found = all.find((work) => work.id === named) ?? all.find((work) => work.scope === scope && (isEmbed || !figure.opening));
  const isOurs = found?.scope === scope && (await claim(found.id, page.signal));
  if (page.signal.aborted) return;
  // Without locks, a tab that crashed can't be told from one that is still at work.
  const crashed = crashFlag(scope) || ((isOurs || !navigator.locks) && found?.running);
  crashFlag(scope, false);
  if (isOurs) [id, latest] = [found.id, found];
  if (found) page.note({ work: found.id });

  const state = found?.state ?? figure.opening;
  const digests = Object.values(state ?? {}).flatMap((source) => source?.digest ?? []);
  if (!state || !(crashed || digests.length)) return state && figure.openIn(state);
  figure.openIn({ ...state, resumed: crashed ? "crashed" : "closed" });
  for (const digest of digests) files.set(digest, await store.file(digest).catch(() => undefined));
  on("live", () => {
    for (const [digest, data] of files) data ? figure.send("stored-file", { digest }, { data }) : files.delete(digest);
    figure.send("stored-files-done");
    // The student's next step clears the record's mark of a crash.
    figure.element.addEventListener("fitlab:input", () => latest && save(), { once: true });
  });
}

/** A file that is dropped beside the workbench opens in it too. The browser would leave the page for it. */
function catchDrops(figure, signal) {
  function pass(event) {
    if (event.target.closest?.("[data-drop]") || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const { type, dataTransfer } = event;
    if (type === "drop") figure.body.querySelector(".wb-grid").dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true }));
  }
  for (const type of ["dragover", "drop"]) addEventListener(type, pass, { signal });
}

/** Whether this tab was in the middle of a job. Unlike a record, it is written before the job goes on. */
function crashFlag(scope, value) {
  try {
    const key = storageKey(`running:${scope}`);
    if (value === undefined) return sessionStorage.getItem(key) === "true";
    sessionStorage.setItem(key, value);
  } catch {
    return false;
  }
}

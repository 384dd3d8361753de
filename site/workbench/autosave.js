// Keeps the workbench's work in the browser, and reopens it. app/workbench/storage/autosave.py is the other end.
//
// Each piece of work is a record that only the tab holding it writes to. A tab that opens work
// which another tab holds, or that opens a link, starts a record of its own at its first change.
// Work from an embed is copied in the same way. Other data starts a new record too,
// so that a look at another set never replaces the work on this one. Undo and redo go back to the record
// that they left, if it is still as they left it.

import { readFragment } from "../shell/links.js";
import * as status from "../shell/status.js";
import { attempt, storageKey } from "../storage/values.js";
import { claim } from "./claims.js";
import { showKept } from "./kept-dialog.js";
import { watchKeys } from "./keys.js";
import { anonymous, latestFor, originOf, sameWork, withoutPanels } from "./records.js";
import { keepTyping } from "./typing.js";
import * as store from "./database.js";

let saving = Promise.resolve(); // the saves so far, those of a page that has been left included

export async function attach(page) {
  const figure = page.figures.find(({ element }) => element.matches(".workbench"));
  const on = (kind, act) => figure.element.addEventListener(`fitlab:${kind}`, ({ detail }) => act(detail));
  const isFramed = readFragment(location.hash).keys.get("embed") === "1";
  const isEmbed = isFramed && !history.state?.task; // An assignment's task keeps its own work, in a frame too.
  const scope = isEmbed ? location.hash : page.route;
  const files = new Map(); // by digest: those that the present work uses
  const held = new Set(); // the records that this page may write to
  let id;
  let latest;
  let time = 0;
  let running = false;
  let failed = false;

  async function hold(work) {
    if (!held.has(work) && (await claim(work, page.signal))) held.add(work);
    return held.has(work);
  }

  async function recordFor(state, returning) {
    const twin = (await store.list().catch(() => [])).find((work) => work.scope === scope && sameWork(work.state, state));
    if (twin && (returning || held.has(twin.id)) && (await hold(twin.id))) return twin.id;
    const made = store.newId();
    await hold(made);
    return made;
  }

  const readFiles = (digests) => Promise.all(digests.map(async (digest) => [digest, await store.file(digest).catch(() => undefined)]));

  function handBack(stored) {
    for (const [digest, data] of stored.filter(([, blob]) => blob)) {
      files.set(digest, data);
      figure.send("stored-file", { digest }, { data });
    }
    figure.send("stored-files-done");
  }

  function save(changes, returning) {
    time = Math.max(Date.now(), time + 1);
    const record = { ...latest, scope, running, time, ...changes };
    const used = new Map(files);
    delete figure.element.dataset.kept;
    const turn = (saving = saving.then(async () => {
      if (!id) id = await recordFor(record.state, returning);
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
      history.replaceState({ work }, "", isFramed ? location.hash : `#/${scope}`);
      dispatchEvent(new HashChangeEvent("hashchange"));
    }
    if (!page.signal.aborted && !document.querySelector("dialog[open]")) await showKept({ current: id, forget, open });
  }

  on("keep-file", ({ detail, data }) => files.set(detail, new Blob([data])));
  on("keep", ({ detail: { fresh, returning, ...detail } }) => {
    if (fresh) {
      if (latest && running) save({ running: false });
      saving = saving.then(() => (id = undefined));
    }
    for (const digest of files.keys()) if (!detail.files.includes(digest)) files.delete(digest);
    latest = detail;
    save({}, returning);
  });
  on("need-files", async ({ detail }) => {
    status.hold("busy", files, true);
    handBack(await readFiles(detail));
    status.hold("busy", files, false);
  });
  on("running", ({ detail }) => setRunning(detail));
  on("removed", () => setRunning(false));
  figure.body.addEventListener("click", ({ target }) => {
    if (target.closest("[data-kept-work]")) listKept();
  });
  watchKeys(figure, page.signal);
  catchDrops(figure, page.signal);
  // Another tab may have taken the record while this page lay in the back-forward cache.
  const reclaim = async () => {
    held.clear();
    if (id && !(await hold(id))) id = undefined;
  };
  addEventListener("pageshow", ({ persisted }) => persisted && !navigator.locks && (saving = saving.then(reclaim)), { signal: page.signal });

  const all = await saving.then(store.list).catch(() => []);
  // An address that holds a state opens that, and any other the latest work.
  const found = all.find((work) => work.id === history.state?.work) ?? (isEmbed || !figure.opening ? latestFor(all, scope) : undefined);
  const isOurs = found?.scope === scope && (await hold(found.id));
  if (page.signal.aborted) return;
  // Without locks, a tab that crashed can't be told from one that is still at work.
  const crashed = crashFlag(scope) || ((isOurs || !navigator.locks) && found?.running);
  crashFlag(scope, false);
  if (isOurs) [id, latest] = [found.id, found];
  keepTyping(page, figure, { scope, record: () => id, isSaved: () => saving.then(() => !failed) });

  // A bookmark of the student's own work is a link, which lacks their name and notes.
  const isLinked = (work) => work.scope === scope && [work.state, anonymous(work.state)].some((each) => sameWork(each, figure.opening));
  const source = found ?? (figure.opening && all.find(isLinked));
  const state = found?.state ?? (source ? { ...withoutPanels(source.state), ...figure.opening } : figure.opening);
  const sources = Object.values(state ?? {});
  const digests = sources.flatMap((source) => source?.digest ?? []);
  const hasLinkedFiles = sources.some((source) => source?.file && !source.digest);
  /** False while the address is the only place that has a link's files. */
  figure.mayLeaveAddress = () => saving.then(() => isEmbed || !hasLinkedFiles || (Boolean(latest) && !failed));
  /** Addresses get copied and sent, so they hold the name and notes only while storage does not. */
  figure.forAddress = (state) => ((found || latest) && !failed ? anonymous(state) : state);
  if (found) {
    page.note({ work: found.id });
    figure.element.dispatchEvent(new CustomEvent("fitlab:reopened", { detail: state }));
  }
  if (!state) return;
  const resumed = (crashed || digests.length) && { resumed: crashed ? "crashed" : "closed" };
  // Even for a bookmark, the task may have been corrected since.
  const origin = source && originOf(source, scope, figure);
  const kept = source && { kept: { ...origin, history: found?.history, ours: isOurs } };
  figure.openIn({ ...state, ...resumed, ...kept });
  if (!resumed) return;
  const stored = await readFiles(digests);
  on("live", () => {
    handBack(stored);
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
  const key = storageKey(`running:${scope}`);
  return attempt(() => (value === undefined ? sessionStorage.getItem(key) === "true" : sessionStorage.setItem(key, value)));
}

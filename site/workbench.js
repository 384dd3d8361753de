// Keeps the workbench's work in the browser, and reopens it. app/workbench/keeping.py is the other end.
//
// Each piece of work is a record that only the tab holding it writes to. A tab that opens work
// which another tab holds, or that opens a link, starts a record of its own at its first change.
// Other data starts a new record too, so that a look at another set never replaces the work on this one.

import { element, openDialog } from "./dialog.js";
import { readFragment } from "./links.js";
import { storageKey } from "./storage.js";
import { claim } from "./workbench-claims.js";
import { watchKeys } from "./workbench-keys.js";
import * as store from "./workbench-store.js";

const newId = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;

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
  let saving = Promise.resolve();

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
    if (target.closest("[data-kept-work]")) saving.then(() => showKept(scope, id));
  });
  watchKeys(figure, page.signal);
  // Another tab may have taken the record while this page lay in the back-forward cache.
  const reclaim = async () => (id = id && (await claim(id, page.signal)) ? id : undefined);
  addEventListener("pageshow", ({ persisted }) => persisted && !navigator.locks && (saving = saving.then(reclaim)), { signal: page.signal });

  const isLink = figure.opening && !isEmbed && !history.state?.own;
  const all = await store.list().catch(() => []);
  const found = all.find((work) => work.id === history.state?.work) ?? (isLink ? undefined : startingWork(all, scope, figure, isEmbed));
  const isOurs = found && (await claim(found.id, page.signal));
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

/** The latest work, unless the address holds the tab's own state. */
function startingWork(all, scope, figure, isEmbed) {
  return figure.opening && !isEmbed ? undefined : all.find((work) => work.scope === scope);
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

async function showKept(scope, current) {
  const button = (text, ariaLabel, onclick) => element("button", { type: "button", ariaLabel, onclick }, text);
  function reopen(work) {
    dialog.close();
    history.replaceState({ work }, "", scope.startsWith("#") ? scope : `#/${scope}`);
    dispatchEvent(new HashChangeEvent("hashchange"));
  }
  function row(work) {
    const when = new Date(work.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const label = element("span", {}, work.title, element("small", {}, work.id === current ? "Open now" : when));
    const item = element("li", {}, label);
    const remove = () => store.remove([work.id]).then(() => item.remove());
    if (work.id !== current) {
      item.append(button("Open", `Open ${work.title}`, () => reopen(work.id)), button("Delete", `Delete ${work.title}`, remove));
    }
    return item;
  }
  const works = await store.list().catch(() => undefined);
  const clear = button("Delete all of it, and start afresh", null, async () => {
    if (!clear.classList.contains("primary")) return Object.assign(clear, { className: "primary", textContent: "Really delete all of it" });
    await store.remove(works.map((work) => work.id));
    reopen();
  });
  const about = works ? "Your work and your files are stored on this device only, as you go." : "This browser's storage is unavailable here.";
  const dialog = openDialog(
    "Work kept in this browser",
    element("p", {}, about, works?.length === 0 && " Nothing is stored yet."),
    works?.length && element("ul", { className: "wb-kept" }, ...works.map(row)),
    works?.length && clear,
  );
}

// Keeps the address bar in step with the figures, without adding to the browser's history.

import { attempt, storageKey } from "../storage/values.js";
import { LARGEST_STATE, writeFragment } from "./links.js";

/**
 * If the address changes while a reload waits for the host, Chromium opens the earlier address and drops the
 * entry's state, so the student's own work would open as a link to its last step but one. This puts both back.
 */
export function keepEntryOverReloads() {
  if (parent !== window) return; // frames share their tab's storage
  const key = storageKey("entry");
  const left = attempt(() => JSON.parse(sessionStorage.getItem(key)));
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  // A page that was left before this reload began is another one.
  if (isReload && !history.state && left?.time >= performance.timeOrigin) history.replaceState(left.state, "", left.address);
  const entry = () => JSON.stringify({ state: history.state, address: location.href, time: Date.now() });
  addEventListener("pagehide", () => attempt(() => sessionStorage.setItem(key, entry())));
}

/**
 * Take the tab's present history entry for a page that is opening. Returns a function that adds to the entry's
 * state, and may change its address. That does nothing once the tab has moved on: a page stays open until
 * the next has loaded, and what it wrote then would be taken for the next page's own.
 */
export function takeEntry() {
  const visit = Math.random();
  history.replaceState({ ...history.state, visit }, "");
  return (state, address) => history.state?.visit === visit && history.replaceState({ ...history.state, ...state }, "", address);
}

/** `states` are those that the page opened with. An embed's address stays the instructor's; its link out follows. */
export function followInAddress(page, states, isEmbed) {
  const changed = new Set();
  let latest;
  let timer;

  async function write() {
    const figures = [...changed];
    changed.clear();
    // The full page can't reach a frame's storage, so files that came in an embed's link go on in its link out.
    for (const figure of figures) states[figure.name] = (await figure.stateWithFiles(isEmbed && "preset", LARGEST_STATE)).state;
    for (const figure of figures) if ((await figure.mayLeaveAddress?.()) === false) return;
    await show();
  }

  async function show() {
    const shown = Object.entries(states).map(([name, state]) => [name, page.figure(name)?.forAddress?.(state) ?? state]);
    // Work that is too large for a link leaves a bare address, which reopens it from storage.
    const fragment = await writeFragment(page.route, Object.fromEntries(shown), { at: latest.name }).catch(() => writeFragment(page.route, {}));
    if (page.signal.aborted) return;
    if (isEmbed) page.element.querySelector(".full-page").hash = fragment;
    // `own` tells a reload from a link that someone sent.
    else page.note({ own: true }, fragment);
  }

  for (const figure of page.figures) {
    let touched = false;
    figure.element.addEventListener("fitlab:input", () => (touched = true));
    figure.element.addEventListener("fitlab:reopened", ({ detail }) => {
      // An embed's link out keeps the files that its own link gave.
      const given = isEmbed && Object.entries(states[figure.name] ?? {}).some(([, source]) => source?.file && !source.digest);
      latest = figure;
      if (given) return void figure.element.addEventListener("fitlab:live", () => (changed.add(figure), write()), { once: true });
      states[figure.name] = detail;
      show();
    });
    figure.element.addEventListener("fitlab:drawn", () => {
      if (!touched) return;
      changed.add((latest = figure));
      clearTimeout(timer);
      timer = setTimeout(write, 250);
    });
  }
  page.signal.addEventListener("abort", () => clearTimeout(timer));
}

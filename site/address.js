// Keeps the address bar in step with the figures, without adding to the browser's history.

import { LARGEST_STATE, readFragment, writeFragment } from "./links.js";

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
    const fragment = await writeFragment(page.route, states, { at: latest.name });
    if (page.signal.aborted || readFragment(location.hash).route !== page.route) return;
    if (isEmbed) page.element.querySelector(".full-page").hash = fragment;
    // `own` tells a reload from a link that someone sent.
    else history.replaceState({ ...history.state, own: true }, "", fragment);
  }

  for (const figure of page.figures) {
    let touched = false;
    figure.element.addEventListener("fitlab:input", () => (touched = true));
    figure.element.addEventListener("fitlab:drawn", () => {
      if (!touched) return;
      changed.add((latest = figure));
      clearTimeout(timer);
      timer = setTimeout(write, 250);
    });
  }
  page.signal.addEventListener("abort", () => clearTimeout(timer));
}

// The router: opens the page that the address names.

import { followInAddress } from "./address.js";
import { download } from "./download.js";
import { readFragment, readStates } from "./links.js";
import { base, manifest } from "./manifest.js";
import { showRoute } from "./navigation.js";
import { Page } from "./page.js";
import { loadBokeh } from "./plots.js";
import "./questions.js";
import { fail, hold, notify } from "./status.js";

// Scripts that only some pages need, by what they attach to. Each exports `attach(page)`, which may be async.
const EXTRAS = {};

const main = document.getElementById("page");
let page;
let visits = 0;

async function open() {
  const visit = ++visits;
  hold("loading", main, true);
  notify();
  const asked = readFragment(location.hash);
  const route = Object.hasOwn(manifest.pages, asked.route) ? asked.route : "";
  if (route !== asked.route) notify(`There is no page “${asked.route.slice(0, 60)}” here. This is the home page.`);
  const bokeh = loadBokeh().catch(cannotLoad);
  const content = await (await download(base + manifest.pages[route])).json();
  const states = await readStates(asked.keys).catch((error) => notify(error.message) ?? {});
  if (visit !== visits) return;

  page?.close();
  const opened = (page = new Page(route, content, main));
  document.title = route ? `${content.title} · ${manifest.title}` : manifest.title;
  main.dataset.route = route;
  showRoute(route);
  for (const [name, state] of Object.entries(states)) {
    const figure = page.figure(name);
    if (!figure) notify(`This page has no figure “${name.slice(0, 60)}”, which the link names.`);
    else {
      figure.opening = state;
      figure.dropPreview();
    }
  }
  followInAddress(page, states);
  if (visit > 1) main.focus({ preventScroll: true });
  scrollTo(0, history.state?.scroll ?? 0);
  if (history.state?.scroll === undefined && route !== "workbench") page.figure(asked.keys.get("at"))?.element.scrollIntoView();

  const extras = Object.entries(EXTRAS).filter(([selector]) => main.querySelector(selector));
  // Python's download waits for the plotting library's, so that the first plot is not held up.
  await Promise.all([bokeh, ...extras.map(async ([, script]) => (await import(script)).attach(opened))]);
  if (visit === visits) await opened.start();
  if (visit === visits) hold("loading", main, false);
}

function cannotLoad(error) {
  const message = `This page could not load: ${error.message ?? "a script is missing"}. Check your connection, then reload.`;
  if (!globalThis.Bokeh || !page) return fail(message);
  notify(message);
  hold("loading", main, false);
}

history.scrollRestoration = "manual";
let scrolling;
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  const { hash } = location;
  const keep = () => hash === location.hash && history.replaceState({ ...history.state, scroll: scrollY }, "");
  scrolling = setTimeout(keep, 200);
});
addEventListener("hashchange", () => open().catch(cannotLoad));
open().catch(cannotLoad);

// The router: opens the page that the address names.

import { takenOver } from "./storage/takeover.js"; // first, since others read storage as they load
import { followInAddress, keepEntryOverReloads, takeEntry } from "./shell/address.js";
import { attach as attachApps } from "./apps/apps.js";
import { attach as attachQuestions } from "./assignments/questions.js";
import { attach as attachTask } from "./assignments/workbench-task.js";
import { backupButton, showBackup } from "./storage/backup-dialog.js";
import { receiveWork } from "./sharing/carry.js";
import { download } from "./python/download.js";
import { crop, findPart, joinHost, restrict, turnedTo } from "./sharing/embed.js";
import { attach as attachExercises } from "./exercises/exercise.js";
import { attach as attachProgress } from "./exercises/progress.js";
import { attach as attachScratch } from "./exercises/scratch.js";
import { attach as attachExamples } from "./figures/example.js";
import { expectFigure } from "./figures/figure.js";
import { attach as attachDerivations, unfold } from "./reading/fold-outs.js";
import { attach as attachHome, notePlace } from "./reading/home.js";
import { attach as attachStages } from "./reading/stages.js";
import "./reading/terms.js";
import { findHeading } from "./shell/headings.js";
import { readFragment, readStates } from "./shell/links.js";
import { base, manifest } from "./shell/manifest.js";
import { showRoute } from "./shell/navigation.js";
import { workOffline } from "./shell/offline.js";
import { Page } from "./shell/page.js";
import { downloadBokeh, loadBokeh } from "./figures/plots.js";
import "./shell/printing.js";
import { isStarted, startPython } from "./python/client.js";
import { hasSnapshot, keepSnapshots } from "./python/snapshots.js";
import { reportProgress } from "./scorm/reporting.js";
import { share } from "./sharing/share.js";
import { announce, fail, hold, notify } from "./shell/status.js";
import { fixTheme } from "./shell/theme.js";
import { attach as attachWorkbench } from "./workbench/autosave.js";

// What only some pages need, by the element that calls for it. Each takes the page, and may be async.
const EXTRAS = {
  ".workbench": attachWorkbench,
  "[data-exercise]": attachExercises,
  ".code .example": attachExamples,
  "[data-app]": attachApps,
  ".derivation": attachDerivations,
  "[data-carried]": attachStages,
  ".scratch": attachScratch,
  "[data-question]": attachQuestions,
  ".bench-page": attachTask,
  ".path": attachProgress,
  ".home > .path": attachHome,
};

keepEntryOverReloads();
const root = document.documentElement;
const main = document.getElementById("page");
const arrived = takenOver.then(receiveWork); // work from elsewhere, which is stored before any page reads it
let page;
let visits = 0;

async function open() {
  const visit = ++visits;
  const note = takeEntry();
  hold("loading", main, true);
  notify();
  announce(""); // in place of a result that the last page had yet to say
  const { route: asked, keys } = readFragment(location.hash);
  const route = Object.hasOwn(manifest.pages, asked) ? asked : "";
  const isEmbed = keys.get("embed") === "1";
  if (route !== asked) notify(`There is no page “${asked.slice(0, 60)}” here. This is the home page.`);
  fixTheme(["light", "dark"].find((theme) => theme === keys.get("theme")));
  if (!isEmbed) {
    if (hasSnapshot()) startPython();
    loadBokeh().catch(cannotLoad);
  }
  const content = await (await download(base + manifest.pages[route])).json();
  const states = await readStates(keys).catch((error) => notify(error.message) ?? {});
  const news = await arrived;
  if (visit !== visits) return;
  if (news && !page) notify(news);
  // Python's downloads wait until the first plot needs the connection no more.
  const first = content.figures[keys.get("at")] ?? Object.values(content.figures)[0];
  if (first && !isEmbed) downloadBokeh().then(() => startPython(first.needs), () => {});

  page?.close();
  const isAtTop = !isEmbed && !keys.has("at") && !history.state?.scroll;
  if (first && isAtTop && !Object.keys(states).length) expectFigure(first);
  root.toggleAttribute("data-embed", isEmbed);
  // Laying out a whole lesson, and again as each font arrives, would hold up its first plot.
  root.toggleAttribute("data-top-first", isAtTop);
  main.innerHTML = content.html;
  if (isEmbed && !crop(main, keys, content.title)) notify("This page has no figure or exercise by the name in the link.");
  const opened = (page = new Page(route, content, main, note));
  document.title = route ? `${content.title} · ${manifest.title}` : manifest.title;
  showRoute(route);
  reportProgress(page);
  applyLink(states, keys, isEmbed);
  followInAddress(page, states, isEmbed);
  if (!isEmbed) moveTo(keys.get("at"), visit > 1);
  notePlace(page);

  root.toggleAttribute("data-asleep", isEmbed);
  const extras = Object.entries(EXTRAS).filter(([selector]) => main.querySelector(selector));
  const attached = Promise.all(extras.map(async ([, attach]) => attach(opened)));
  const previewed = opened.prepare(attached, isEmbed);
  if (!isStarted) previewed.then(layOutAll, layOutAll); // otherwise the first plot is a live one
  if (isEmbed) await turnedTo(opened, backupButton());
  root.removeAttribute("data-asleep");
  await Promise.all([downloadBokeh(), previewed]);
  if (visit === visits) await Promise.all([attached, opened.start()]);
  layOutAll();
  if (visit === visits) hold("loading", main, false);
  workOffline(content.offline);
  if (isStarted) keepSnapshots();
}

/** Once the next frame has been painted. */
const layOutAll = () => requestAnimationFrame(() => setTimeout(() => root.removeAttribute("data-top-first")));

function applyLink(states, keys, isEmbed) {
  for (const [name, state] of Object.entries(states)) {
    if (!Object.hasOwn(page.content.figures, name)) notify(`This page has no figure “${name.slice(0, 60)}”, which the link names.`);
    const figure = page.figure(name);
    figure?.openIn(state);
    // Reset returns to what the instructor set up.
    if (figure && isEmbed) figure.preset = state;
  }
  if (!isEmbed) return;
  for (const figure of page.figures) restrict(figure, keys);
}

function moveTo(name, shouldFocus) {
  if (shouldFocus) main.focus({ preventScroll: true });
  scrollTo(0, history.state?.scroll ?? 0);
  const part = findPart(main, name) ?? findHeading(main, name);
  unfold(part);
  if (history.state?.scroll === undefined && !part?.matches(".workbench")) part?.scrollIntoView();
}

async function cannotLoad(error) {
  await globalThis.reloadIfRepublished();
  const message = `This page could not load: ${error.message ?? "a script is missing"}. Check your connection, then reload.`;
  if (!globalThis.Bokeh || !page) return fail(message);
  notify(message);
  hold("loading", main, false);
}

main.addEventListener("click", (event) => {
  const part = event.target.closest(".share")?.closest("[data-figure], [data-exercise]");
  if (part) share(page, part);
});

arrived.then(() => Object.assign(document.getElementById("back-up"), { disabled: false, onclick: showBackup }));
history.scrollRestoration = "manual";
let scrolling;
addEventListener("scroll", () => {
  if (scrollY) root.removeAttribute("data-top-first");
  clearTimeout(scrolling);
  const scrolled = page;
  scrolling = setTimeout(() => scrolled && (scrolled.note({ scroll: scrollY }), notePlace(scrolled)), 200);
});
if (parent !== window) joinHost();
addEventListener("hashchange", () => open().catch(cannotLoad));
open().catch(cannotLoad);

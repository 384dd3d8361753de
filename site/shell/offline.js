// Saves the files that a visit has used, and on request all of them. Nothing else depends on this working.

import { download } from "../python/download.js";
import { makingRoom } from "../python/snapshots.js";
import { base, manifest } from "./manifest.js";
import { isPreview } from "../sharing/preview.js";
import { announce, notify, offerUpdate, withdraw } from "./status.js";
import { addressKey, recall, remember } from "../storage/values.js";

const FAILED = "The site could not be saved for offline use. That needs a connection, an https address and a browser that allows storage here.";
const button = document.getElementById("save-offline");
const label = button.textContent;
const used = new Set();
let cache;
let saving;

/** Files fetched before the service worker took over never passed through it. They come from the browser's cache. */
async function keep(address) {
  const files = await cache;
  const headers = { "Fitlab-Saving": "1" }; // or the service worker would write the file too
  const add = (mode) => makingRoom(() => files.add(new Request(address, { cache: mode, headers })));
  if (!(await files.match(address))) await add("force-cache").catch(() => add("reload")); // it may hold an error
}

/** Resolves to the saved files once this release is the one that opens offline. sw.js makes it so as it installs. */
async function install() {
  const registration = await navigator.serviceWorker.register(`${base}sw.js`);
  const files = await caches.open(addressKey("files", ""));
  const isSaved = async () => (await (await files.match(base))?.text())?.includes(`"release":"${manifest.release}"`);
  if (!registration.installing && !(await isSaved())) await registration.update();
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  while (worker && !["activated", "redundant"].includes(worker.state)) {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  if (!(await isSaved())) throw new Error("This release could not be saved");
  return files;
}

function saveUsed(ahead = []) {
  cache ??= install().catch((error) => {
    cache = undefined; // so that the next attempt starts afresh
    throw error;
  });
  return Promise.all([cache, ...[...used, ...ahead.map((name) => base + name)].map(keep)]);
}

function noteUse(address) {
  if (!address.startsWith(`${base}assets/`) || used.has(address)) return;
  used.add(address);
  if (cache) keep(address).catch(() => {});
}

if (!navigator.serviceWorker?.controller) {
  new PerformanceObserver((list) => list.getEntries().forEach(({ name }) => noteUse(name))).observe({
    type: "resource",
    buffered: true,
  });
  new BroadcastChannel(base).onmessage = ({ data: address }) => noteUse(address);
}

/** `ahead` are files that the open page may yet need. */
export async function workOffline(ahead = []) {
  if (isPreview || document.documentElement.dataset.offline === "everything") return;
  delete document.documentElement.dataset.offline;
  try {
    await saveUsed(ahead);
    document.documentElement.dataset.offline ??= "visited";
    if (recall("save-everything") && navigator.onLine) await saveEverything();
  } catch {
    // The button says so when it is pressed.
  }
}

const saveEverything = () => (saving ??= saveEach().finally(() => (saving = undefined)));

async function saveEach() {
  const waiting = await (await download(base + manifest.assets)).json();
  const count = waiting.length;
  const saveNext = async () => {
    for (let name; (name = waiting.pop()); ) {
      await keep(base + name);
      button.textContent = `Saving… ${Math.round(100 - (100 * waiting.length) / count)}%`;
    }
  };
  // All four have stopped before a failure is reported, or one would write its progress over the label.
  const failure = (await Promise.allSettled([1, 2, 3, 4].map(saveNext))).find(({ reason }) => reason);
  if (failure) {
    button.textContent = label;
    throw failure.reason;
  }
  withdraw(FAILED);
  button.textContent = "Saved for offline use";
  document.documentElement.dataset.offline = "everything";
}

button.disabled = false;
button.onclick = async () => {
  withdraw(FAILED);
  try {
    await saveUsed();
    await saveEverything();
    remember("save-everything", true);
    announce(button.textContent);
  } catch {
    notify(FAILED);
    offerUpdate();
  }
};

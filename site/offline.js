// Saves the files that a visit has used, and on request all of them. Nothing else depends on this working.

import { download } from "./download.js";
import { base, manifest } from "./manifest.js";
import { announce, notify, offerUpdate } from "./status.js";
import { recall, remember, storageKey } from "./storage.js";

const button = document.getElementById("save-offline");
const used = new Set();
let cache;
let saving;

/** Files fetched before the service worker took over never passed through it. They come from the browser's cache. */
async function keep(address) {
  const files = await cache;
  if (!(await files.match(address))) await files.add(new Request(address, { cache: "force-cache" }));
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
  if (document.documentElement.dataset.offline === "everything") return;
  delete document.documentElement.dataset.offline;
  cache ??= (async () => {
    await navigator.serviceWorker.register(`${base}sw.js`);
    await navigator.serviceWorker.ready;
    return caches.open(storageKey("files"));
  })();
  try {
    await Promise.all([cache, ...[...used, ...ahead.map((name) => base + name)].map(keep)]);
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
  await Promise.all([1, 2, 3, 4].map(saveNext));
  button.textContent = "Saved for offline use";
  document.documentElement.dataset.offline = "everything";
}

button.onclick = async () => {
  const label = button.textContent;
  try {
    await workOffline();
    await cache;
    await saveEverything();
    remember("save-everything", true);
    announce(button.textContent);
  } catch {
    button.textContent = label;
    notify("The site could not be saved for offline use. That needs a connection, an https address and a browser that allows storage here.");
    offerUpdate();
  }
};

// The page's side of Python's snapshots: when they are made, and when they give way.
// Nothing depends on their being there.

import { base, manifest } from "../shell/manifest.js";
import { isPreview } from "../sharing/preview.js";
import { recall, remember } from "../storage/values.js";
import { addressOf, cacheOf } from "./snapshot-place.js";

const PROGRAMS = ["figures", "student"]; // of programs.js
const LULL = 4000; // milliseconds
const LEAST_FREE_BYTES = 500e6;
const root = document.documentElement;
let making;

/** What a worker needs in order to start one of programs.js. index.html tells the first worker the same. */
export const settings = { base, runtime: manifest.runtime, release: manifest.release };

/** Whether Python will probably start from a snapshot, and so download nothing. */
export const hasSnapshot = () => recall("device:snapshot") === manifest.release;

/** Store something that matters more than snapshots. If that fails, those of every course here go first. */
export async function makingRoom(store) {
  try {
    return await store();
  } catch (error) {
    if (error instanceof TypeError) throw error; // a failed download. A full disk has many names
    for (const name of await caches.keys()) if (/^fitlab:.*:snapshots$/.test(name)) await caches.delete(name);
    return store();
  }
}

/** Call `stir` at each sign that the student or the page is at work, until `signal` aborts. */
function watchActivity(stir, signal) {
  for (const type of ["keydown", "pointerdown", "fitlab:input"]) addEventListener(type, stir, { capture: true, signal });
  const observer = new MutationObserver(stir);
  observer.observe(root, { attributeFilter: ["data-state"] });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** Make a snapshot in a lull. Any input ends its worker at once, and the next lull begins it again. */
function makeInLull(program) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const over = new AbortController();
  let timer;
  let worker;
  function begin() {
    if (root.dataset.state !== "ready" || !navigator.onLine) return wait();
    worker = new Worker(base + manifest.bundles.snapshot, { type: "module" });
    worker.onmessage = ({ data: { failure } }) => (failure ? reject(new Error(failure)) : resolve());
    worker.onerror = reject;
    worker.postMessage({ ...settings, program });
  }
  function halt() {
    clearTimeout(timer);
    worker?.terminate();
  }
  function wait() {
    halt();
    timer = setTimeout(begin, LULL);
  }
  watchActivity(wait, over.signal);
  wait();
  return promise.finally(() => (over.abort(), halt()));
}

async function makeMissing() {
  const cache = await caches.open(cacheOf(settings));
  const wanted = PROGRAMS.map((program) => addressOf(settings, program));
  for (const { url } of await cache.keys()) if (!wanted.includes(url)) await cache.delete(url);
  for (const program of PROGRAMS) {
    if ((await cache.keys(addressOf(settings, program))).length) continue;
    const { quota, usage } = await navigator.storage.estimate();
    if (quota - usage < LEAST_FREE_BYTES) throw new Error("There is too little room");
    await makeInLull(program);
    remember("device:snapshot", manifest.release);
  }
}

/** Make the snapshots that this release lacks, and delete those of others. `data-snapshots` on <html> says how it ended. */
export function keepSnapshots() {
  if (isPreview) return;
  making ??= makeMissing().then(
    () => (root.dataset.snapshots = "kept"),
    (error) => {
      console.info("Python's snapshots were not made.", error);
      root.dataset.snapshots = "none";
    },
  );
}

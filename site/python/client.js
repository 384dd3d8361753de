// The page's end of the worker: starts it, and matches its replies to requests.

import { base, manifest } from "../shell/manifest.js";
import { fail, showLoading } from "../shell/status.js";
import { hasSnapshot, settings } from "./snapshots.js";

const START_UP = ["wasm", "stdlib", "glue", "index", "numpy", "fitlab", "panel"];
const waiting = new Map();
const listeners = new Map();
let worker;
let isStarting = false;
let announceStart;
let requests = 0;
let isCold = true;

/** Resolves once Python can answer. */
export const started = new Promise((resolve) => (announceStart = resolve));
export let isStarted = false;

function newWorker() {
  const made = new Worker(base + manifest.bundles.worker, { type: "module" });
  made.postMessage(settings);
  return made;
}

async function stop(cause) {
  if (!isStarted) await globalThis.reloadIfRepublished();
  fail(
    isStarted
      ? `Python stopped (${cause}). Reload the page to go on.`
      : `Python could not start: ${cause}. You can still read the page. Check your connection and reload, or try a current browser.`,
  );
}

export function startPython(needs = []) {
  if (isStarting) return;
  isStarting = true;
  if (!globalThis.WebAssembly) return fail("Python could not start: WebAssembly is turned off in this browser. On an iPhone or a Mac, exclude this site from Lockdown Mode.");
  worker = globalThis.earlyWorker ?? newWorker(); // see index.html
  worker.onerror = (event) => stop(event.message ?? "its script did not load");
  const total = START_UP.reduce((sum, name) => sum + manifest.sizes[manifest.runtime[name]], 0);
  let loaded = 0;
  showLoading(hasSnapshot() ? total : 0, total);
  worker.onmessage = ({ data: message }) => {
    if (message.bytes) showLoading((loaded += message.bytes), total);
    else if (message.failure) stop(message.failure);
    else if (message.started) {
      isStarted = true;
      announceStart();
    } else route({ ...JSON.parse(message.text), data: message.data });
  };
  worker.postMessage(needs);
}

function route(reply) {
  listeners.get(reply.id)?.(reply);
  waiting.get(reply.request)?.(reply);
  waiting.delete(reply.request);
}

/** Have Python do a little of what is slow the first time. Resolves to whether any is left. */
export async function warmUp() {
  isCold &&= (await ask({ kind: "warm" })).cold > 0;
  return isCold;
}

/** Hear every message for the figure with this id, in order. Without a listener, stop hearing. */
export function listen(id, listener) {
  if (listener) listeners.set(id, listener);
  else listeners.delete(id);
}

/** Send a message, with a file's bytes if any, and resolve to its reply. */
export async function ask(message, data) {
  if (!isStarted) await started;
  const request = ++requests;
  worker.postMessage({ text: JSON.stringify({ ...message, request }), data }, data ? [data.buffer] : []);
  return new Promise((resolve) => waiting.set(request, resolve));
}

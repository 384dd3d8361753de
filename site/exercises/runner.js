// The page's end of the student's worker: starts it, gives it one run at a time, and ends it when it must.

import { hasSnapshot, settings } from "../python/snapshots.js";
import { base, manifest } from "../shell/manifest.js";
import { offerUpdate } from "../shell/status.js";

export const LIMITS = { seconds: 10, megabytes: 400 }; // of an exercise

const MOMENT = 100; // milliseconds, in which most runs end and most scrolling passes an editor by

let python; // { worker, ready }, while there is a worker
let spare; // the next, for the first run or the one after Stop. It costs memory, so it lasts only while an editor is in view
let current; // the run under way: { hear, end, isSent }
const inView = new Set(); // editors

function startWorker() {
  // A worker made from a blob inherits the page's Content-Security-Policy, which bars every other origin.
  const script = `import ${JSON.stringify(base + manifest.bundles.student)};`;
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(address, { type: "module" });
  const { promise: ready, resolve } = Promise.withResolvers();
  let isStarted = false;
  function fail(cause) {
    if (spare?.worker === worker) dropSpare();
    if (python?.worker !== worker) return;
    discard();
    offerUpdate();
    current?.end({
      stopped: isStarted
        ? `Python stopped (${cause.trim().split("\n").at(-1).slice(0, 200)}). Your code is as you left it.`
        : `Python could not start: ${cause}. Check your connection, then run your code again.`,
    });
  }
  worker.onerror = (event) => fail(event.message ?? "its script did not load");
  worker.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.failure) fail(message.failure);
    else if (message.started) resolve((isStarted = true));
    else if (python?.worker === worker) current?.hear(message);
  };
  worker.postMessage(settings);
  return { worker, ready, end: () => (worker.terminate(), URL.revokeObjectURL(address)) };
}

/** Start Python ahead of the first run. It runs none of the student's code. */
export function warmUp() {
  if (!python) [python, spare] = [spare ?? startWorker(), undefined];
}

function discard() {
  python.end();
  python = undefined;
}

/** Only from a snapshot is a start cheap enough to risk. Phones and tablets, being short of memory, hold one Python at most. */
function startSpare() {
  if (python && matchMedia("(pointer: coarse)").matches) return;
  if (inView.size && hasSnapshot()) spare ??= startWorker();
}

function dropSpare() {
  spare?.end();
  spare = undefined;
}

/** Have Python ready for as long as this editor is in view. */
export function readyInView(editor, signal) {
  function see(isInView) {
    inView[isInView ? "add" : "delete"](editor);
    if (isInView) setTimeout(() => python || startSpare(), MOMENT);
    else if (!inView.size) dropSpare();
  }
  const observer = new IntersectionObserver((entries) => see(entries.at(-1).isIntersecting));
  observer.observe(editor);
  signal.addEventListener("abort", () => (observer.disconnect(), see(false)));
}

/** End the run under way, if any. */
export function stop(why = "Stopped. Your code is as you left it.") {
  if (current?.isSent) {
    discard();
    warmUp(); // while the student looks for the mistake
  }
  current?.end({ stopped: why });
}

/**
 * Resolves to the report of `request`, or to { stopped } with the reason. `prepare` resolves to any bytes
 * that go with it, and `listen` hears each message on the way. A run replaces the one before it.
 */
export function run(request, { seconds, megabytes, prepare, listen }) {
  stop("Stopped, because other code was run.");
  warmUp();
  const { promise, resolve } = Promise.withResolvers();
  let timer;
  let calling;
  const job = (current = {
    end(report) {
      clearTimeout(timer);
      current = undefined;
      resolve({ ...calling, ...report });
    },
    hear(message) {
      calling = message.calling ?? calling;
      if (message.running) {
        const why = `Your code was stopped after ${seconds} seconds. Look for a loop that never ends.`;
        timer = setTimeout(() => stop(why), 1000 * seconds);
        setTimeout(startSpare, MOMENT);
      }
      if (message.report?.spent) discard(); // a worker never gives memory back
      if (message.report) job.end(message.report);
      else listen(message);
    },
  });
  Promise.all([prepare?.(), python.ready]).then(([data]) => {
    if (current !== job) return;
    job.isSent = true;
    python.worker.postMessage({ text: JSON.stringify(request), data, megabytes });
  });
  return promise;
}

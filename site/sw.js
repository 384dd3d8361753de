// The service worker: answers from saved files, so that what was visited or saved works offline.
// The build writes RELEASE above this: { name, assets, shell }, all of its files and those that every page needs.
//
// The saved index.html decides which release opens offline. It is replaced last, once the new release has all
// that the old one had. If a file fails, so does the installation, and the browser tries again at the next visit.

const PATIENCE = 4000; // milliseconds to wait for the host when there is a saved copy
const home = registration.scope;
const open = () => caches.open(`fitlab:1:${new URL(home).pathname}:files`);
const withoutHash = (name) => new URL(name, home).href.replace(/\.\w+(\.\w+)?$/, "$1");

async function keep(cache, name) {
  if (await cache.match(home + name)) return;
  const add = (mode) => cache.add(new Request(home + name, { cache: mode }));
  await add("force-cache").catch(() => add("reload")); // the browser may have stored an error
}

/** The files of this release, but for those that the saved release had too and the student did without. */
async function wanted(cache) {
  const savedIndex = await (await cache.match(home))?.text();
  const list = savedIndex && (await cache.match(home + savedIndex.match(/"assets":"([^"]+)"/)?.[1]));
  if (!list) return RELEASE.shell;
  const before = await new Response(list.body.pipeThrough(new DecompressionStream("gzip"))).json();
  const saved = new Set((await cache.keys()).map(({ url }) => withoutHash(url)));
  const unused = new Set(before.map(withoutHash).filter((name) => !saved.has(name)));
  return new Set([...RELEASE.shell, ...RELEASE.assets.filter((name) => !unused.has(withoutHash(name)))]);
}

async function install() {
  const cache = await open();
  const waiting = [...(await wanted(cache))];
  const keepNext = async () => {
    while (waiting.length) await keep(cache, waiting.pop());
  };
  await Promise.all([1, 2, 3, 4].map(keepNext));
  const response = await fetch(`${home}index.html`, { cache: "no-cache" });
  const text = await response.text();
  if (!text.includes(`"release":"${RELEASE.name}"`)) throw new Error("The host did not send this release's index.html");
  // A copy, which can answer a navigation even where the server redirected.
  await cache.put(home, new Response(text, response));
  await skipWaiting();
}

/** Files that this release shares with the last one, such as Python itself, stay saved. */
async function tidy() {
  const cache = await open();
  const current = new Set(["", ...RELEASE.assets].map((name) => new URL(name, home).href));
  await Promise.all((await cache.keys()).map((key) => current.has(key.url) || cache.delete(key)));
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(Promise.all([clients.claim(), tidy()])));

/** The host's page, or the saved one if the host is away, in trouble or slow. */
async function index(request) {
  const saved = await open().then((cache) => cache.match(home)).catch(() => undefined);
  if (!saved) return fetch(request, { cache: "no-cache" });
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), PATIENCE);
  try {
    const response = await fetch(request, { cache: "no-cache", signal: waiting.signal });
    await response.clone().blob(); // a host can also hang half way
    clearTimeout(timer);
    if (response.status < 500 && ![408, 429].includes(response.status)) return response;
  } catch {
    // As for a host in trouble.
  }
  // A page that asks whether it has been republished must not take the saved copy for news.
  return request.mode === "navigate" ? saved : new Response("");
}

async function asset(event, address) {
  const cache = await open().catch(() => undefined);
  const saved = await cache?.match(address);
  if (saved) return saved;
  const response = await fetch(event.request);
  if (response.ok && !response.redirected) event.waitUntil(cache?.put(address, response.clone()).catch(() => {}));
  return response;
}

addEventListener("fetch", (event) => {
  if (event.request.headers.has("Fitlab-Saving")) return; // offline.js stores the answer itself
  const address = event.request.url.replace(/[?#].*/, "");
  if (address === home || address === `${home}index.html`) event.respondWith(index(event.request));
  else if (address.startsWith(`${home}assets/`)) event.respondWith(asset(event, address));
});

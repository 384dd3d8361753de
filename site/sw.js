// The service worker: answers from saved files, so that what was visited or saved works offline.
// The build writes RELEASE above this: { assets, shell }, all of its files and those that every page needs.

const home = registration.scope;
const open = () => caches.open(`fitlab:1:${new URL(home).pathname}:files`);

async function keep(cache, name) {
  if (await cache.match(home + name)) return;
  await cache.add(new Request(home + name, { cache: "force-cache" }));
}

addEventListener("install", (event) => {
  skipWaiting();
  event.waitUntil(
    open().then(async (cache) => {
      await Promise.all(RELEASE.shell.map((name) => keep(cache, name)));
      await cache.put(home, await fetch(`${home}index.html`, { cache: "no-cache" }).then(plain));
    }),
  );
});

// Files that this release shares with the last one, such as Python itself, stay saved.
addEventListener("activate", (event) => {
  const current = new Set([home, ...RELEASE.assets.map((name) => home + name)]);
  const tidy = async (cache) => Promise.all((await cache.keys()).map((key) => current.has(key.url) || cache.delete(key)));
  event.waitUntil(Promise.all([clients.claim(), open().then(tidy)]));
});

/** A copy that can answer a navigation, even where the server redirected. */
function plain(response) {
  if (!response.ok) throw new Error(`The server answered ${response.status}`);
  return new Response(response.body, response);
}

async function index(request) {
  try {
    return await fetch(request, { cache: "no-cache" });
  } catch (error) {
    return (await (await open()).match(home)) ?? Promise.reject(error);
  }
}

async function asset(event) {
  const cache = await open().catch(() => undefined);
  const saved = await cache?.match(event.request.url);
  if (saved) return saved;
  const response = await fetch(event.request);
  if (response.ok && !response.redirected) event.waitUntil(cache?.put(event.request.url, response.clone()).catch(() => {}));
  return response;
}

addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "");
  if (address === home || address === `${home}index.html`) event.respondWith(index(event.request));
  else if (address.startsWith(`${home}assets/`)) event.respondWith(asset(event));
});

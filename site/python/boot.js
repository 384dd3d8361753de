// Gives a worker its Python: from this device's snapshot if there is a sound one, and otherwise from the site's files.

import { download, downloadAsIs } from "./download.js";
import { startInterpreter } from "./interpreter.js";
import { loadPacks } from "./packs.js";
import { restoreSnapshot } from "./snapshot.js";
import { downloadZstd } from "./zstd.js";

const bytes = async (response) => new Uint8Array(await (await response).arrayBuffer());

const { XMLHttpRequest } = globalThis; // a student's worker removes the global once it has started

function fetchNow(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

/** The page's settings, with the means to get the site's files. `needs` are addresses to fetch ahead of their use, or a promise of them. */
export function sourceOf({ needs = [], ...settings }) {
  const { base, runtime } = settings;
  const channel = new BroadcastChannel(base); // offline.js saves what it hears of
  const noted = (path) => (channel.postMessage(base + path), base + path);
  const ahead = new Map();
  async function fetchAhead() {
    for (const path of new Set((await needs).splice(0))) {
      bytes(downloadAsIs(noted(path))).then((content) => ahead.set(path, content), () => {}); // fetchNow tries again, and reports
    }
  }
  function fetchPack(path) {
    const content = ahead.get(path) ?? fetchNow(noted(path));
    ahead.delete(path);
    return content;
  }
  return { ...settings, address: (name) => noted(runtime[name]), fetchAhead, fetchPack };
}

/** Files come in the order of their use, so that Python starts and imports NumPy while the rest are on their way. */
export async function startAfresh(source, { packs: extra = [], imports = "" }, options) {
  const { address, onBytes } = source;
  const [wasmEnding, numpyEnding] = [Promise.withResolvers(), Promise.withResolvers()];
  const files = () => ({
    wasm: downloadZstd(address("wasm"), { type: "application/wasm", onBytes, onEnding: wasmEnding.resolve }),
    stdlib: bytes(downloadZstd(address("stdlib"), { onBytes })).then((content) => new Response(content)),
  });
  const starting = startInterpreter(source, files, options);
  const index = download(address("index"), { onBytes }).then((response) => response.text());
  const pack = (name, turn, onEnding) => turn.promise.then(() => bytes(downloadAsIs(address(name), { onBytes, onEnding })));
  const packs = [pack("numpy", wasmEnding, numpyEnding.resolve), ...["fitlab", ...extra].map((name) => pack(name, numpyEnding))];
  for (const each of packs) each.catch(() => {}); // it is reported when its turn comes
  numpyEnding.promise.then(source.fetchAhead);
  const [pyodide, indexText] = await Promise.all([starting, index]);
  await loadPacks(pyodide, indexText, packs, source.fetchPack);
  pyodide.runPython(imports);
  return pyodide;
}

/** Resolves to Pyodide, with the packs and imports of `program`. It downloads no pack until it has `settings.needs`. */
export async function boot(settings, program) {
  const source = sourceOf(settings);
  const restored = program.name && (await restoreSnapshot(source, program.name));
  await settings.needs;
  return restored || startAfresh(source, program);
}

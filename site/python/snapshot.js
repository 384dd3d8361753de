// Python's memory and files after its imports, kept in Cache Storage so that later starts can skip them.
// This rests on Pyodide's private snapshot options. snapshots.js decides when one is made.

import { checkedParts, withChecksums } from "./checksums.js";
import { clearFreeBlocks, fillRanges, usedRanges } from "./heap.js";
import { startInterpreter } from "./interpreter.js";
import { fetchWith } from "./packs.js";
import { addressOf, cacheOf } from "./snapshot-place.js";
import { downloadZstd } from "./zstd.js";

const FOLDER = "/lib";
const PROBE = 2 ** 20; // bytes: too many for any gap, so they come from the top of the memory in use
// Without this, every start would draw the same "random" numbers.
const RESEED = "import random, numpy.random; random.seed(); numpy.random.seed()";

/** [path, bytes] for each file below a folder. */
export function filesOf({ FS }, folder = FOLDER) {
  const paths = FS.readdir(folder).filter((name) => ![".", ".."].includes(name)).map((name) => `${folder}/${name}`);
  return paths.sort().flatMap((path) => (FS.isDir(FS.stat(path).mode) ? filesOf({ FS }, path) : [[path, FS.readFile(path)]]));
}

/**
 * Write the files, and link the compiled modules among them. Python's memory points into those, so they must
 * land in the same places when a snapshot is made and restored. Returns those places.
 *
 * After each module, Emscripten searches all symbols for undefined ones, which is half of the time that linking takes.
 * The memory that those would be written to is about to be restored, so then it is left to the last module.
 */
export function install(module, files, isRestoring) {
  for (const [path, content] of files) {
    module.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    module.FS.writeFile(path, content, { canOwn: true });
  }
  const compiled = files.map(([path]) => path).filter((path) => path.endsWith(".so"));
  const tables = compiled.map((path) => {
    const allowUndefined = isRestoring && path !== compiled.at(-1);
    module.loadDynamicLibrary(path, { global: false, nodelete: true, allowUndefined }, {});
    return module.wasmTable.length;
  });
  const top = module._malloc(PROBE);
  module._free(top);
  return { memory: top, tables };
}

/** `layout` is what `install` returned for this Pyodide. */
export async function saveSnapshot(source, program, pyodide, layout) {
  const module = pyodide._module;
  for (let slot = layout.tables.at(-1); slot < module.wasmTable.length; slot++) {
    if (module.wasmTable.get(slot)) throw new Error("Python linked a module that a snapshot would lack");
  }
  fetchWith(pyodide, undefined);
  clearFreeBlocks(module);
  const whole = pyodide.makeMemorySnapshot();
  const size = module.HEAPU8.length;
  const [header, heap] = [whole.subarray(0, -size), whole.subarray(-size)];
  const [ranges, files] = [usedRanges(module), filesOf(module)];
  const sizes = files.map(([path, { length }]) => [path, length]);
  const index = { browser: navigator.userAgent, header: [...header], layout, size, ranges, files: sizes };
  const parts = [
    [await (await downloadZstd(source.address("wasm"))).arrayBuffer()],
    [JSON.stringify(index)],
    files.map(([, content]) => content),
    ranges.map((range) => heap.subarray(...range)),
  ];
  await (await caches.open(cacheOf(source))).put(addressOf(source, program), await withChecksums(parts));
}

function readIndex(text) {
  const index = JSON.parse(new TextDecoder().decode(text));
  if (index.browser !== navigator.userAgent) throw new Error("The snapshot is another browser's");
  return index;
}

function putBack(module, index, contents, memory) {
  let at = 0;
  const files = index.files.map(([path, size]) => [path, new Uint8Array(contents).subarray(at, (at += size))]);
  const layout = install(module, files, true);
  if (JSON.stringify(layout) !== JSON.stringify(index.layout)) throw new Error("The snapshot's modules lay elsewhere");
  fillRanges(module, index, memory, layout.memory + PROBE);
}

/** The interpreter is compiled and linked while Python's files and memory are still being read. */
async function restore(source, response) {
  let parts;
  const stored = await checkedParts(response); // the interpreter, the index, the files and the memory
  const index = stored[1].then(readIndex);
  const reading = Promise.all([index, ...stored.splice(2)]).then((read) => void (parts = read));
  const files = () => ({
    wasm: stored.shift().then((content) => new Response(content, { headers: { "Content-Type": "application/wasm" } })),
    stdlib: reading.then(() => new Response()), // it is among the snapshot's files
  });
  const options = {
    _loadSnapshot: index.then(({ header }) => Uint8Array.from(header)), // the memory goes in below
    beforePython: (module) => putBack(module, ...parts),
  };
  options._loadSnapshot.catch(() => {}); // `reading` reports it
  source.fetchAhead();
  const pyodide = await startInterpreter({ ...source, onBytes: undefined }, files, options);
  parts = undefined; // Pyodide keeps `beforePython` for good, which would keep a second copy of its memory
  fetchWith(pyodide, source.fetchPack);
  pyodide.runPython(RESEED);
  return pyodide;
}

/** Resolves to Pyodide, or to nothing if there is no snapshot or anything is wrong with it. A bad one is deleted. */
export async function restoreSnapshot(source, program) {
  const [cache, address] = [cacheOf(source), addressOf(source, program)];
  let response;
  try {
    response = await caches.match(address, { cacheName: cache });
    return response && (await restore(source, response));
  } catch (error) {
    if (!response) return undefined; // storage is blocked
    console.warn("Python starts without its snapshot.", error);
    await caches.open(cache).then((stored) => stored.delete(address)).catch(() => {});
    return undefined;
  }
}

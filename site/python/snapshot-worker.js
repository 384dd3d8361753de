// Makes one snapshot, in a Python of its own. It is told nothing but the site's addresses, so no student's data can get in.

import { sourceOf, startAfresh } from "./boot.js";
import * as programs from "./programs.js";
import { filesOf, install, saveSnapshot } from "./snapshot.js";

async function make({ program: name, ...settings }) {
  const [source, program] = [sourceOf(settings), programs[name]];
  // Compiled modules are linked before Python begins, and it takes a Python to unpack them.
  const modules = filesOf(await startAfresh(source, {})).filter(([path]) => path.endsWith(".so"));
  let layout;
  const beforePython = (module) => (layout = install(module, modules));
  const pyodide = await startAfresh(source, program, { beforePython, _makeSnapshot: true });
  pyodide.runPython(`${program.rehearsal}; import gc; gc.collect(); gc.freeze()`);
  await saveSnapshot(source, name, pyodide, layout);
}

onmessage = ({ data }) => make(data).then(() => postMessage({}), (error) => postMessage({ failure: error.message }));

// Runs a script in Pyodide: node host.mjs PYODIDE_FOLDER WORK_FOLDER
// The work folder holds script.py, its marshalled task and the standard library, and receives the result.
import { pathToFileURL } from "node:url";

const [runtime, work] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const pyodide = await loadPyodide({
  indexURL: runtime,
  stdLibURL: `${work}/stdlib.zip`,
  // Without the columns of each instruction, bytecode is a sixth smaller.
  env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1", BOKEH_COMPRESSION_LEVEL: "1" },
});
pyodide.mountNodeFS("/exchange", work);
try {
  pyodide.runPython(`
import marshal
exec(compile(open("/exchange/script.py").read(), "script.py", "exec"))
with open("/exchange/task", "rb") as task, open("/exchange/result", "wb") as result:
    result.write(marshal.dumps(main(marshal.loads(task.read())), 2))
`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}

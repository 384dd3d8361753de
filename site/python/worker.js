// The one worker in which every figure's Python runs. app/runtime/server.py answers the messages.

import { boot } from "./boot.js";
import { figures } from "./programs.js";

const CONNECT = `
from app.runtime.server import Server
from pyodide.ffi import to_js
server = Server(lambda text, data: post(text, data if data is None else to_js(data)))
(lambda text, data=None: server.receive(text, data and data.to_bytes())), server.work
`;

async function start({ data: settings }) {
  const onBytes = (count) => postMessage({ bytes: count });
  // The page's second message says that it is listening, and that the connection is free.
  const needs = new Promise((resolve) => (onmessage = ({ data }) => resolve(data)));
  const pyodide = await boot({ ...settings, needs, onBytes }, figures);
  self.pyodide = pyodide; // for the browser's console, and the benchmarks
  const post = (text, data) => postMessage({ text, data });
  const [receive, work] = pyodide.runPython(CONNECT, { globals: pyodide.toPy({ post }) }).toJs();

  // A slice of a long job is a task of its own, so that inputs get their turn between slices.
  const { port1, port2 } = new MessageChannel();
  let scheduled = false;
  function schedule() {
    if (!scheduled) port2.postMessage(null);
    scheduled = true;
  }
  port1.onmessage = () => {
    scheduled = false;
    if (work()) schedule();
  };
  onmessage = ({ data: { text, data } }) => {
    receive(text, data);
    schedule();
  };
  postMessage({ started: true });
}

onmessage = (event) => start(event).catch((error) => postMessage({ failure: error.message }));

// Sends what a student does with a figure's controls.

import { typedIn } from "./morph.js";

const megabytes = (bytes) => Math.ceil(bytes / 2 ** 20);

export function watchInputs(figure) {
  let edit = 0;
  const on = (type, selector, act) =>
    figure.body.addEventListener(type, (event) => {
      const element = event.target.closest(selector);
      if (element) act(element, event);
    });

  async function sendFiles(name, files) {
    const { largestFile, notify } = figure.host;
    for (const file of files) {
      if (file.size > largestFile) notify(`${file.name} is ${megabytes(file.size)} MB. The limit is ${megabytes(largestFile)} MB.`);
      else figure.send(name, { name: file.name, language: navigator.language }, { data: file });
    }
  }

  /** Prose is sent as it is typed, since a reload or Back fires no change. `edit` is the same until the box is left. */
  function sendProse({ dataset: { send: name, part }, value }) {
    figure.send(name, { part, value, edit }, { replaces: `${name} ${part} ${edit}` });
  }

  on("focusin", "[data-prose]", () => edit++);
  on("input", "[data-prose]", sendProse);
  on("click", "button[data-send]", (button) => figure.send(button.dataset.send, button.getAttribute("value")));
  on("click", "details[data-send] > summary", ({ parentNode: details }) => figure.send(details.dataset.send, !details.open));
  on("input", "[data-send]:is(input, textarea)", (input) => {
    if (input.type === "range") {
      figure.send(input.dataset.send, { position: input.value }, { replaces: input.dataset.send });
    } else typedIn.add(input);
  });
  on("change", "[data-send]:is(input, select, textarea):not([type=range])", (input) => {
    const { send: name, part } = input.dataset;
    typedIn.delete(input);
    if (input.type === "file") {
      sendFiles(name, [...input.files]);
      input.value = "";
    } else if (!("prose" in input.dataset)) {
      const value = input.type === "checkbox" ? input.checked : input.value;
      figure.send(name, part === undefined ? value : { part, value });
    }
  });
  on("dragover", "[data-drop]", (_, event) => event.preventDefault());
  on("drop", "[data-drop]", (zone, event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    sendFiles(zone.dataset.drop, [...event.dataTransfer.files]);
  });
}

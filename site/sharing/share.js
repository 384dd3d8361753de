// The Share dialog: a link, and an <iframe> snippet with its preview.

import { copyable, element, openDialog } from "../shell/dialog.js";
import { nameOf } from "./embed.js";
import { writeFragment } from "../shell/links.js";
import { PREVIEW } from "./preview.js";
import { anonymous } from "../workbench/records.js";

const LARGEST_DATA = 750_000; // bytes, which as text stay under the 2 MB that browsers allow an address
const isLocal = ["localhost", "127.0.0.1"].includes(location.hostname);

const HOST_SCRIPT = `<script>
addEventListener("message", (event) => {
  if (event.data?.fitlab !== "height") return;
  for (const frame of document.querySelectorAll("iframe"))
    if (frame.contentWindow === event.source) frame.style.height = event.data.height + "px";
});
</script>`;

const field = (label, input) => element("label", { className: "menu" }, element("span", {}, label), Object.assign(input, { ariaLabel: label }));
const menu = (options) => element("select", {}, ...Object.entries(options).map(([value, text]) => element("option", { value }, text)));
const size = (count) => (count < 1e6 ? `${Math.ceil(count / 1e3)} kB` : `${(count / 1e6).toFixed(1)} MB`);

/** The labels of a part's controls, by name. A handle that stands in for a slider gives way to the slider's. */
function labelsIn(part) {
  const controls = [...part.querySelectorAll("[data-control]:not(.handles)"), ...part.querySelectorAll(".handles")];
  const labels = new Map();
  for (const { dataset } of controls) if (!labels.has(dataset.control)) labels.set(dataset.control, dataset.label);
  return labels;
}

/** `part` is the element of a figure or an exercise on `page`. */
export async function share(page, part) {
  const name = nameOf(part);
  const states = {};
  const isWorkbench = part.matches(".workbench");
  const { state: withData, bytes: dataSize = 0 } = isWorkbench ? await part.figure.stateWithFiles("all", LARGEST_DATA) : {};
  for (const figure of page.figures) states[figure.name] = await figure.currentState();

  const scope = menu({ part: `This ${part.figure ? "figure" : "exercise"}`, page: "The whole page" });
  const includeData = element("input", { type: "checkbox", disabled: dataSize > LARGEST_DATA });
  const dataLabel = includeData.disabled
    ? `Your data (${size(dataSize)}) is too large for a link. Send a project file instead.`
    : `Put my data in the link (${size(dataSize)} before compression). Anyone with the link can read it.`;
  const includeOwn = element("input", { type: "checkbox" });
  const own = isWorkbench ? [withData.student && "name", withData.notes && "notes"].filter(Boolean) : [];
  const prompt = element("textarea", { rows: 2, maxLength: 2000 });
  const theme = menu({ "": "Follow the student's", light: "Light", dark: "Dark" });
  const rules = [...labelsIn(part)].map(([control, label]) => ({ control, label, rule: menu({ "": "Free", lock: "Locked", hide: "Hidden" }) }));
  const limits = element("div", { className: "share-controls" }, ...rules.map(({ label, rule }) => field(label, rule)));
  const [link, snippet] = [copyable("Link"), copyable("Embed code", "", 4)];
  const length = element("p", { className: "share-size" });
  const preview = element("iframe", { name: PREVIEW, title: "Preview of the embed", className: "share-preview" });
  const fileNote = element("p", { className: "share-size" }, "Your file is not in the link, so students will be asked for it.");
  const embedding = element(
    "details",
    {},
    element("summary", {}, "Embed it in a course site"),
    field("Prompt for students", prompt),
    field("Theme", theme),
    limits,
    snippet,
    element("details", {}, element("summary", {}, "Fit the frame to its content"), copyable("Script for the host page", HOST_SCRIPT, 7)),
    fileNote,
    preview,
  );

  let updates = 0;
  async function update() {
    const turn = ++updates;
    const whole = scope.value === "page";
    const work = includeData.checked ? withData : states[name];
    const chosen = isWorkbench ? { ...states, [name]: includeOwn.checked ? work : anonymous(work) } : states;
    const shown = Object.fromEntries(Object.entries(chosen).filter(([key]) => whole || key === name));
    const having = (value) => (whole ? "" : rules.filter(({ rule }) => rule.value === value).map(({ control }) => control).join(","));
    const at = whole ? "" : name;
    const options = { embed: "1", at, prompt: prompt.value, theme: theme.value, hide: having("hide"), lock: having("lock") };
    const address = location.href.split("#")[0];
    const [plain, embedded] = await Promise.all([{ at }, options].map((keys) => writeFragment(page.route, shown, keys))).catch(() => []);
    if (turn !== updates) return;
    link.hidden = embedding.hidden = !plain;
    if (!plain) return void (length.textContent = "This is too large for a link. Send a project file instead.");
    fileNote.hidden = !dataSize || includeData.checked;
    limits.hidden = whole;
    link.box.value = address + plain;
    length.textContent = includeData.checked ? `The link is ${size(link.box.value.length)}. Some mail and chat programs cut long links.` : "";
    const frame = element("iframe", { title: whole ? page.content.title : (part.ariaLabel ?? name), height: whole ? 900 : part.offsetHeight + 120 });
    for (const [key, value] of Object.entries({ loading: "lazy", allow: "clipboard-write; fullscreen", style: "width:100%;border:0" })) frame.setAttribute(key, value);
    // An iframe made by script loads nothing until it is in the page.
    frame.src = address + embedded;
    snippet.box.value = frame.outerHTML;
    if (embedding.open && dialog.open) {
      if (preview.src) preview.contentWindow.location.replace(frame.src);
      else preview.src = frame.src;
    }
  }

  const dialog = openDialog(
    "Share",
    !isWorkbench && field("What to share", scope),
    dataSize > 0 && element("label", { className: "toggle" }, includeData, element("span", {}, dataLabel)),
    own.length > 0 && element("label", { className: "toggle" }, includeOwn, element("span", {}, `Put my ${own.join(" and ")} in the link`)),
    isLocal && element("p", { className: "share-size" }, "This address works only on this computer. For one to send, press Share on the published site."),
    link,
    length,
    embedding,
  );
  dialog.addEventListener("input", update);
  embedding.addEventListener("toggle", update);
  const fit = ({ source, data }) => source === preview.contentWindow && (preview.height = Math.min(data.height, 900));
  addEventListener("message", fit);
  dialog.addEventListener("close", () => removeEventListener("message", fit));
  await update();
}

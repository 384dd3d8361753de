// Shows the report of a run. All that comes from the student's worker is put in the page as text.

import { element } from "../shell/dialog.js";

const code = (text) => element("code", {}, text);

/** The sentence that leads a report, and its tone: "right", "wrong" or "". */
export function verdictOf({ stopped, passed, cases, failures, diagnosis, error, inputs, agrees }) {
  if (stopped) return [stopped, "wrong"];
  if (passed) return [`Passed. Your function gives the right answer on all ${cases} inputs.`, "right"];
  if (cases) return [`Not yet: ${failures} of ${cases} inputs fail${failures > 1 ? "" : "s"}. ${diagnosis || error?.message || ""}`, "wrong"];
  if (error || diagnosis) return [error?.message ?? diagnosis, "wrong"];
  if (!inputs) return ["Finished.", ""];
  return agrees
    ? ["Right on this example. Press Check to try more inputs.", ""]
    : ["Your result differs on this example. Check can often say why.", ""];
}

/** A button that takes the student to one of their lines. */
function lineButton(line, goTo) {
  return element("button", { type: "button", className: "line", onclick: () => goTo(line) }, `line ${line}`);
}

export function details(report, goTo) {
  const { error, inputs, note, expected, got, cases, cut } = report;
  const parts = cut ? [element("p", { className: "cut" }, cut)] : [];
  if (error) {
    const steps = error.lines.map(([line, source]) => element("li", {}, lineButton(line, goTo), code(source)));
    if (steps.length) parts.push(element("ol", { className: "traceback" }, ...steps));
    if (error.advice) parts.push(element("p", {}, error.advice));
  }
  if (inputs) {
    const title = cases ? "The smallest input that fails" : expected ? "The example" : "It was working on";
    const row = ([name, value], className = "") => element("div", { className }, element("dt", {}, name), element("dd", {}, code(value)));
    const results = Object.entries({ Expected: expected, Got: got }).filter(([, value]) => value !== undefined);
    parts.push(
      element("p", { className: "case-title" }, element("strong", {}, title), note && ` ${note}`),
      element("dl", { className: "case" }, ...inputs.map((input) => row(input, "given")), ...results.map((result) => row(result))),
    );
  }
  return parts;
}

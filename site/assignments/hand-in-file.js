// The hand-in, version 1: a page that anyone can read, around a JSON record. app/assignments/hand_in.py reads it too.

import { element } from "../shell/dialog.js";
import { manifest } from "../shell/manifest.js";
import { readStudent, VALUES } from "./answers.js";
import { reportFrame } from "./workbench-task.js";

const FORMAT = "fitlab-hand-in";
const VERSION = 1;
const OPENING = `<script type="application/json" id="${FORMAT}">`;
const TEXTS = ["text", "report", "for_id", "for_data", "for_question"];

const HEAD = `<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; color: #1f2630; background: white; font: 1rem/1.55 system-ui, sans-serif; }
h2 { margin-top: 2rem; padding-top: 1rem; border-top: 1px solid #d9d7d2; font-size: 1.1rem; }
pre, blockquote { margin: 0; padding: 0.6rem 0.8rem; background: #f5f4f0; white-space: pre-wrap; overflow-wrap: anywhere; }
iframe { width: 100%; height: 36rem; border: 1px solid #d9d7d2; }
td, th { padding: 0.2rem 0.6rem; }
strong.trouble { color: #a83208; }
</style>`;

/** Part of the page, as it can be shown without the site's styles, fonts and files. */
function standalone(part) {
  const copy = part.cloneNode(true);
  for (const formula of copy.querySelectorAll(".katex")) formula.replaceWith(formula.querySelector("math"));
  for (const image of copy.querySelectorAll("img")) image.replaceWith(`[Picture: ${image.alt}]`);
  for (const link of copy.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  return copy;
}

function shown(question) {
  const { kind, value, report } = question.answer;
  if (kind === "workbench") return reportFrame(report);
  if (kind === "choice") return element("blockquote", {}, standalone(question.options[value].nextElementSibling));
  if (kind === "code") return element("pre", {}, value);
  const { unit = "" } = question.record;
  return element("blockquote", {}, value.trim().endsWith(unit) ? value : `${value} ${unit}`);
}

function section(question) {
  const trouble = question.trouble && element("p", {}, element("strong", { className: "trouble" }, `This is ${question.trouble}.`));
  return element("section", {}, element("h2", {}, question.part(".eyebrow").textContent), standalone(question.part(".ask")), question.answer && shown(question), trouble);
}

/** A shared set is for the reader alone: the marker has it, so the record doesn't repeat it. */
function dataSection(own, shared) {
  const csv = own ?? shared?.csv;
  const about = shared && element("p", {}, `All students worked on the set “${shared.set}”.${csv ? "" : " It could not be copied here, and is on the course's site."}`);
  const rows = csv && element("details", {}, element("summary", {}, "Every row"), element("pre", {}, csv));
  return (about || rows) && element("section", {}, element("h2", {}, "The data"), about, rows);
}

/** `questions` are the marked ones, `csv` is the student's own data, and `shared` the set that all have instead. */
export function writeHandIn(page, questions, csv, shared) {
  const { title, extras } = page.content;
  const student = readStudent();
  const record = {
    format: FORMAT,
    version: VERSION,
    course: { id: manifest.id, title: manifest.title },
    assignment: { route: page.route, title, edition: extras.assignment.edition },
    student,
    saved: new Date().toISOString(),
    data: csv ?? null,
    answers: Object.fromEntries(questions.map(({ name, answer }) => [name, answer])),
  };
  const main = element(
    "main",
    {},
    element("h1", {}, title),
    element("p", {}, `${student.name} · ID ${student.id} · ${manifest.title} · saved ${new Date(record.saved).toUTCString()}`),
    ...questions.map(section),
    dataSection(csv, shared),
    element("p", {}, "To go on working, open the assignment and press “Reopen a saved hand-in”. Editing this page changes no answer."),
  );
  const json = JSON.stringify(record).replaceAll("<", "\\u003c");
  const head = `${HEAD}\n${element("title", {}, `${title}: ${student.name}`).outerHTML}\n${OPENING}${json}</script>`;
  return new Blob([`<!doctype html>\n<html lang="en">\n<head>\n${head}\n</head>\n<body>\n${main.outerHTML}\n</body>\n</html>\n`], { type: "text/html" });
}

/** Check a whole file before any of it is used. Throws an Error whose message is for the student. */
export async function readHandIn(file) {
  const isText = (value) => typeof value === "string";
  const isAnswer = (answer) => answer.value.constructor === VALUES[answer.kind] && TEXTS.every((key) => answer[key] === undefined || isText(answer[key]));
  let record;
  try {
    record = JSON.parse((await file.text()).split(OPENING)[1].split("</script>")[0]);
    const { format, version, course, assignment, student, answers } = record;
    const words = [course.id, assignment.route, assignment.title, student.name, student.id];
    if (format === FORMAT && version === VERSION && words.every(isText) && Object.values(answers).every(isAnswer)) return record;
  } catch {
    // The messages below cover every way of being malformed.
  }
  throw new Error(record?.version > VERSION ? "That hand-in comes from a newer Fitlab than this site's." : "That is not a Fitlab hand-in, or it is damaged.");
}

// The end of an assignment: what is still unanswered, saving the hand-in, and reopening one.

import { saveFile } from "../sharing/save.js";
import { element, openDialog } from "../shell/dialog.js";
import { manifest } from "../shell/manifest.js";
import { addValues } from "../storage/belongings.js";
import { recall, remember } from "../storage/values.js";
import { answerName, normalId, readStudent } from "./answers.js";
import { readHandIn, writeHandIn } from "./hand-in-file.js";
import { fileStem } from "./own-data.js";
import { draftName } from "./workbench-task.js";

const button = (label, onclick, className = "") => element("button", { type: "button", className, onclick }, label);

/** A choice is known by its words, since its place may have changed. */
const gist = ({ text, value }) => JSON.stringify(text || value);

function goTo(target) {
  target.scrollIntoView({ block: "center" });
  (target.querySelector("input, textarea, .cm-content, button") ?? target).focus({ preventScroll: true });
}

/** `questions` are the marked ones. `takeId` takes up an ID that has been typed, and `reshow` shows the stored one. */
export function attachHandingIn(page, questions, data, { takeId, reshow }) {
  const root = page.element.querySelector(".handing-in");
  const say = (textContent, tone) => Object.assign(root.querySelector(".verdict"), { textContent, className: `verdict ${tone}` });
  const everything = () => JSON.stringify([readStudent(), questions.map(({ answer }) => answer)]);
  let listed;
  let saved; // everything, as it last went into a file

  function list() {
    if (saved && saved !== everything()) {
      saved = undefined;
      say("You have made changes since you saved. Save your hand-in again.", "wrong");
    }
    const troubled = questions.filter(({ trouble }) => trouble);
    const words = JSON.stringify(troubled.map(({ name, trouble }) => [name, trouble]));
    if (words === listed) return;
    listed = words;
    const item = (question) => element("li", {}, button(question.record.label, () => goTo(question.root)), ` is ${question.trouble}.`);
    const count = troubled.length ? `${questions.length - troubled.length} of ${questions.length} answers are ready.` : "Every question is answered.";
    root.querySelector(".outstanding").replaceChildren(element("p", {}, count), troubled.length ? element("ul", {}, ...troubled.map(item)) : "");
  }

  async function save() {
    if (!takeId()) return;
    const { name, id } = readStudent();
    if (!name.trim() || !id) {
      say("Give your name and your ID first.", "wrong");
      return goTo(page.element.querySelector(name.trim() ? "#student-id" : "#student-name"));
    }
    say("Saving…", "");
    await data.ready;
    const shared = await data.shared();
    const file = `${fileStem(page.route)}.html`;
    saved = everything();
    await saveFile(file, writeHandIn(page, questions, data.csv, shared));
    const left = questions.filter(({ trouble }) => trouble).length;
    const lacks = data.isOwn && !data.csv ? " It lacks your data, which could not be made, but can be marked without." : "";
    say(`Saved ${file}${left ? `, with ${left} of ${questions.length} answers not ready` : ""}.${lacks}`, left ? "wrong" : "right");
  }

  async function reopen(file) {
    const { course, assignment, student, answers } = await readHandIn(file);
    if (assignment.route !== page.route || (course.id && manifest.id && course.id !== manifest.id)) {
      throw new Error(`That is a hand-in for “${assignment.title}”, in “${course.title}”.`);
    }
    const fitting = questions.filter(({ name, record }) => answers[name]?.kind === record.kind);
    const differing = fitting.filter(({ name, answer }) => answer && gist(answer) !== gist(answers[name]));
    const here = readStudent();
    const clashes = differing.map(({ record }) => record.label);
    if (here.id && normalId(here.id) !== normalId(student.id)) clashes.unshift(`the ID (“${student.id}” in the file)`);

    function take(filesFirst) {
      const arriving = fitting.filter((question) => filesFirst || !question.answer);
      const entry = ({ id, name }) => {
        const { kind, ...answer } = answers[name];
        return kind === "code" ? [`code:${id}`, { code: answer.value }] : [answerName(id), answer];
      };
      // Whichever gives way is added afterwards, which keeps it as a backup's differing answer is kept.
      const losing = differing.map(entry).map(([name, value]) => [name, filesFirst ? recall(name) : value]);
      const stored = arriving.map(entry).map(([name, value]) => remember(name, name.startsWith("code:") ? { ...recall(name), ...value } : value));
      if (filesFirst || !here.id) remember("student", student);
      if (filesFirst) for (const { id } of differing) remember(draftName(id), null);
      const isKept = addValues(Object.fromEntries(losing)) && stored.every(Boolean);
      reshow();
      const unused = Object.keys(answers).length - fitting.length;
      const notes = [unused && `${unused} of its answers are to questions that are no longer here.`, !isKept && "This browser can't keep it, so save again before you leave."];
      say([`Reopened the hand-in of ${student.name}.`, ...notes].filter(Boolean).join(" "), isKept ? "right" : "wrong");
    }

    if (!clashes.length) return take(true);
    const choose = (filesFirst) => () => (dialog.close(), take(filesFirst));
    const dialog = openDialog(
      "The file differs from your work here",
      element("p", {}, `They differ in ${clashes.join(", ")}.`),
      element("p", {}, "Neither is lost. The other code goes under “Earlier versions”, and “Back up my work” can switch to the other answers."),
      element("div", { className: "reply" }, button("Use the file's", choose(true), "primary"), button("Keep what is here", choose(false))),
    );
  }

  const chooser = root.querySelector(".reopen");
  root.querySelector(".save").onclick = save;
  root.querySelector(".choose").onclick = () => chooser.click();
  chooser.onchange = async () => {
    if (chooser.files[0]) await reopen(chooser.files[0]).catch(({ message }) => say(`${message} Nothing was changed.`, "wrong"));
    chooser.value = "";
  };
  root.addEventListener("fitlab:outdated", list);
  for (const kind of ["fitlab:worked", "storage"]) addEventListener(kind, list, { signal: page.signal });
  list();
}

// All of a student's work as one object, and how named values from elsewhere join those here without the loss of either.
//
// { values: what storage.js holds, by name; records: the workbench's; files: a Map from digest to Blob }

import { isWork, recall, recallWork, remember } from "./values.js";
import { exportAll } from "../workbench/database.js";

const SET_ASIDE = "set-aside"; // [name, value] pairs: answers that arrived where another stood
const CARRIED = "device:carried"; // by name, the value that last came from an embed

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const distinct = (items) => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];

/** An answer that was typed and rubbed out, or a name with no ID, is nothing to choose over real work. */
const isBlank = (name, value) => (name === "student" ? !value?.id : name.startsWith("answer:") && value?.value?.trim?.() === "" && !value.right);

/** If the workbench's database can't be read, the rest still comes, with `isPartial`. */
export async function gather() {
  const unread = ({ name }) => ({ records: [], files: new Map(), isPartial: name !== "SecurityError" }); // blocked storage held nothing
  return { ...(await exportAll().catch(unread)), values: recallWork() };
}

/**
 * Add named values. With `isCarried` they come from an embed, and so succeed those that came from it before,
 * unless the student has changed them here. False if storage refused any.
 */
export function addValues(values, isCarried = false) {
  const carried = recall(CARRIED) ?? {};
  const aside = [...setAside(), ...(values[SET_ASIDE] ?? [])];
  const stored = [];
  for (const [name, theirs] of Object.entries(values)) {
    const ours = recall(name);
    if (!isWork(name) || name === SET_ASIDE || same(ours, theirs)) continue;
    const isCode = name.startsWith("code:");
    const content = (value) => (isCode ? value.code : value);
    const givesWay = ours === null || (isBlank(name, ours) && !isBlank(name, theirs)) || (isCarried && same(content(ours), carried[name]));
    const [first, second] = givesWay ? [theirs, ours] : [ours, theirs];
    if (!isCode && second !== null && !isBlank(name, second)) aside.push([name, second]);
    stored.push(remember(name, isCode && second ? joinCode(first, second) : first));
    if (isCarried && givesWay) carried[name] = content(theirs);
  }
  if (isCarried) remember(CARRIED, carried);
  if (aside.length) stored.push(remember(SET_ASIDE, distinct(aside)));
  return stored.every(Boolean);
}

/** One editor's record (exercises/work.js) from two. The second's code goes among the earlier versions. */
function joinCode(first, second) {
  const joined = { ...second, ...first, hints: Math.max(first.hints ?? 0, second.hints ?? 0) };
  const versions = [second.code, second.passed, first.earlier, second.earlier].flat();
  return { ...joined, earlier: distinct(versions).filter((code) => code && code !== joined.code && code !== joined.passed) };
}

/** The answers that differ from those in use and have no list of versions of their own, as [name, value] pairs. */
export const setAside = () => (recall(SET_ASIDE) ?? []).filter(([name, value]) => !same(recall(name), value));

/** Use the next answer that was set aside for each name, and set aside the present one. */
export function swapSetAside() {
  const waiting = setAside();
  for (const name of new Set(waiting.map(([name]) => name))) {
    const [[, value]] = waiting.splice(waiting.findIndex(([other]) => other === name), 1);
    if (recall(name) !== null) waiting.push([name, recall(name)]);
    remember(name, value);
  }
  remember(SET_ASIDE, waiting);
}

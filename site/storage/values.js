// Named values in the browser's storage, kept apart from other courses on the same origin.
// Whatever `remember` holds is the student's work, which backups include, unless DEVICE_ONLY matches its name.

import { learner } from "../scorm/lms.js";
import { base, manifest } from "../shell/manifest.js";
import { isPreview } from "../sharing/preview.js";

const DEVICE_ONLY = /^(theme$|save-everything$|held:|device:)/;
const unstored = new Map(); // what storage refused, kept for as long as this tab is open

const owner = learner && `;learner=${encodeURIComponent(learner)}`;

/** The name of something that belongs to this address. Its saved files are no one learner's. */
export const addressKey = (name, whose = owner) => `fitlab:1:${new URL(base).pathname}${whose}:${name}`;

/** The name under which this course stores `name`, in any kind of storage. A course with an id can move. */
export const storageKey = manifest.id ? (name) => `fitlab:1:id=${manifest.id}${owner}:${name}` : addressKey;

export const isWork = (name) => !DEVICE_ONLY.test(name);

/** What `act` returns, or undefined if it throws, as storage does where it is blocked or full. */
export function attempt(act) {
  try {
    return act();
  } catch {
    return undefined;
  }
}

const read = (key) => attempt(() => JSON.parse(localStorage.getItem(key))) ?? null;

export function recall(name) {
  if (unstored.has(name)) return JSON.parse(unstored.get(name));
  return isPreview ? null : read(storageKey(name));
}

/** False where storage is blocked or full. */
export function remember(name, value) {
  const text = JSON.stringify(value ?? null);
  unstored.set(name, text);
  if (isPreview) return true;
  attempt(() => {
    localStorage.setItem(storageKey(name), text);
    unstored.delete(name);
  });
  if (isWork(name)) dispatchEvent(new Event("fitlab:worked"));
  return !unstored.has(name);
}

export const isUnstored = (name) => !isPreview && unstored.has(name);

/** The stored values whose keys start with `prefix`, by the rest of their keys. */
export function storedUnder(prefix) {
  const keys = attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(prefix))) ?? [];
  return Object.fromEntries(keys.map((key) => [key.slice(prefix.length), read(key)]));
}

/** Every value that is the student's work, by name. */
export function recallWork() {
  const names = [...Object.keys(isPreview ? {} : storedUnder(storageKey(""))), ...unstored.keys()].filter(isWork);
  return Object.fromEntries(names.map((name) => [name, recall(name)]).filter(([, value]) => value !== null));
}

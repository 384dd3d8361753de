// Small settings in the browser's storage, kept apart from other courses on the same origin.

import { base } from "./manifest.js";

/** The name under which this course stores `name`, in any kind of storage. */
export const storageKey = (name) => `fitlab:1:${new URL(base).pathname}:${name}`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(name)));
  } catch {
    return null;
  }
}

/** False where storage is blocked or full. */
export function remember(name, value) {
  try {
    localStorage.setItem(storageKey(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

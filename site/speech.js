// Tells a screen reader what a figure now shows, once the student has let go and any animation has stopped.

import { announce } from "./status.js";

export function watchResults({ element, body }) {
  let changed = false;
  let held = false;
  let playing = false;
  let said;

  function say() {
    if (!changed || held || playing) return;
    const text = [...body.querySelectorAll(".says")].map((says) => says.textContent).join(" ");
    if (text !== said) announce((said = text));
  }

  element.addEventListener("fitlab:input", () => (changed = true));
  element.addEventListener("fitlab:drawn", say);
  element.addEventListener("fitlab:playing", ({ detail }) => {
    playing = detail;
    say();
  });
  body.addEventListener("pointerdown", ({ target }) => {
    if (!target.closest(".handle, [type=range]")) return;
    held = true;
    const released = new AbortController();
    function release() {
      released.abort();
      held = false;
      say();
    }
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal: released.signal });
  });
}

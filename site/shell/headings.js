// Links to a heading. One on the open page only scrolls, since opening the page again would reset its figures.

import { unfold } from "../reading/fold-outs.js";
import { readFragment } from "./links.js";

export function findHeading(root, name) {
  return [...root.querySelectorAll("[data-heading]")].find((heading) => heading.dataset.heading === name);
}

document.addEventListener("click", (event) => {
  const href = event.target.closest("#page a, .search a")?.getAttribute("href");
  if (!href?.startsWith("#/") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const { route, keys } = readFragment(href);
  const heading = route === readFragment(location.hash).route && findHeading(document, keys.get("at"));
  if (!heading) return;
  event.preventDefault();
  document.documentElement.removeAttribute("data-top-first"); // or the sections above it would grow after the scroll
  unfold(heading);
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  heading.scrollIntoView();
});

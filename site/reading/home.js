// The home page's list of lessons: a picture of each, and where the student left off.

import { download } from "../python/download.js";
import { element } from "../shell/dialog.js";
import { base } from "../shell/manifest.js";
import { recall, remember } from "../storage/values.js";
import { isFolded } from "./fold-outs.js";

const PLACE = "device:left-off"; // { route, at, heading }

/** Note the lesson that is open, and the last of its headings to have passed the middle of the screen. */
export function notePlace({ route, element: main, signal }) {
  if (signal.aborted || "embed" in document.documentElement.dataset || !main.querySelector(".turns")) return;
  let passed;
  for (const heading of main.querySelectorAll("h2[data-heading]")) {
    if (isFolded(heading)) continue;
    if (heading.getBoundingClientRect().top >= innerHeight / 2) break; // measuring later ones would lay them out
    passed = heading;
  }
  remember(PLACE, { route, at: passed?.dataset.heading, heading: passed?.textContent });
}

export function attach(page) {
  const cards = new Map([...page.element.querySelectorAll(".path a")].map((card) => [card.getAttribute("href").slice(2), card]));
  showPlace(page, cards);
  // They wait for the first plot, and for the list to come into view.
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    showPictures(page, cards).catch(() => {}); // the list is whole without them
  });
  page.awake.then(() => page.signal.aborted || observer.observe(page.element.querySelector(".path")));
  page.signal.addEventListener("abort", () => observer.disconnect());
}

function showPlace(page, cards) {
  const { route, at, heading } = recall(PLACE) ?? {};
  const card = cards.get(route);
  if (!card) return;
  if (at) card.href = `#/${route}?v=1&at=${encodeURIComponent(at)}`;
  card.lastElementChild.append(element("span", { className: "left-off" }, heading ? `You left off at “${heading}”` : "You left off here"));
  const start = page.element.querySelector(".home > header .primary");
  Object.assign(start, { href: card.getAttribute("href"), textContent: `Continue: ${card.querySelector("strong").textContent}` });
}

async function showPictures(page, cards) {
  const pictures = await (await download(base + page.content.extras.pictures)).json();
  for (const [route, svg] of Object.entries(pictures)) if (svg) cards.get(route).querySelector(".picture").innerHTML = svg;
}

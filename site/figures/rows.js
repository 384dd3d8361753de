// Points that stand for rows of the data: names the one under the pointer or the keys, and picks it.
// A layer's "row" column holds their numbers. Places are fractions of the plot's frame.

import { focusNear } from "./focus.js";

const REACH = 24; // pixels
const KEYS = {
  ArrowLeft: ["across", -1],
  ArrowRight: ["across", 1],
  ArrowDown: ["up", -1],
  ArrowUp: ["up", 1],
  Home: ["across", -Infinity],
  End: ["across", Infinity],
  PageDown: ["up", -Infinity],
  PageUp: ["up", Infinity],
};
let format; // made on first use, since that takes over 10 ms
const plain = (value) => (format ??= new Intl.NumberFormat("en", { maximumSignificantDigits: 7, useGrouping: "min2" })).format(value);
const written = (value) =>
  (value && (Math.abs(value) < 1e-5 || Math.abs(value) >= 1e15) ? value.toExponential(4) : plain(value)).replaceAll("-", "−");

function fractionAlong({ start, end }, scale) {
  const straight = scale.type === "LogScale" ? Math.log : Number;
  return (value) => (straight(value) - straight(start)) / (straight(end) - straight(start));
}

function mark(kind, { across, up }) {
  const element = Object.assign(document.createElement("span"), { className: kind });
  element.style.cssText = `--across:${100 * across}%;--up:${100 * up}%`;
  return element;
}

export function watchRows(figure) {
  const { body } = figure;
  const keyOf = (area) => area.closest("[data-plot]").dataset.plot;
  let current; // the point that was last named, and its plot's key

  function pointsIn(area) {
    const plot = figure.plots?.model(keyOf(area));
    if (!plot) return [];
    const [across, up] = [fractionAlong(plot.x_range, plot.x_scale), fractionAlong(plot.y_range, plot.y_scale)];
    return plot.renderers
      .filter(({ visible, data_source: source }) => visible && source?.columns().includes("row"))
      .flatMap(({ data_source: source }) => {
        const [xs, ys] = [source.get("x"), source.get("y")];
        return Array.from(source.get("row"), (row, i) => ({ row, x: xs[i], y: ys[i], across: across(xs[i]), up: up(ys[i]) }));
      })
      .filter((point) => point.across >= 0 && point.across <= 1 && point.up >= 0 && point.up <= 1);
  }

  function nearest(area, { clientX, clientY }) {
    const { left, bottom, width, height } = area.getBoundingClientRect();
    let [found, least] = [undefined, REACH];
    for (const point of pointsIn(area)) {
      const distance = Math.hypot(left + point.across * width - clientX, bottom - point.up * height - clientY);
      if (distance <= least) [found, least] = [point, distance];
    }
    return found;
  }

  /** Ring a point and say what it is, or else no point. */
  function name(area, point) {
    for (const old of body.querySelectorAll(".row-ring, .row-tip")) old.remove();
    if (!point) return "";
    current = { ...point, key: keyOf(area) };
    const values = ["x", "y"].filter((axis) => area.dataset[axis]).map((axis) => `${area.dataset[axis]}: ${written(point[axis])}`);
    const tip = mark(point.up > 0.7 ? "row-tip below" : "row-tip", point);
    tip.textContent = [`Row ${point.row}`, ...values].join("\n");
    area.append(mark("row-ring", point), tip);
    return tip.textContent.replaceAll("\n", ", ");
  }

  /** The last point to be named, wherever it now is. */
  function stillAt(area, points) {
    const same = current?.key === keyOf(area) ? points.filter(({ row }) => row === current.row) : [];
    return same.find(({ x, y }) => x === current.x && y === current.y) ?? same[0];
  }

  async function pick(area, point) {
    await figure.send("pick-row", point ? { plot: keyOf(area), row: point.row } : null);
    const card = body.querySelector("[data-row]");
    if (!card) return;
    figure.host.announce(card.innerText.replaceAll("\n", ", "));
    card.scrollIntoView({ block: "nearest" });
  }

  const on = (type, act) =>
    body.addEventListener(type, (event) => {
      const area = event.target.closest(".rows");
      if (area) act(area, event);
    });

  on("pointermove", (area, event) => name(area, nearest(area, event)));
  on("pointerout", (area) => name(area));
  on("focusout", (area) => name(area));
  on("click", (area, event) => {
    const point = nearest(area, event);
    name(area, point);
    if (point || body.querySelector("[data-row]")) pick(area, point);
  });
  on("keydown", (area, event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const points = pointsIn(area);
    const point = stillAt(area, points);
    if (event.key in KEYS) {
      const [along, step] = KEYS[event.key];
      points.sort((a, b) => a[along] - b[along]);
      const from = point ? points.indexOf(point) : step > 0 ? -1 : points.length;
      const to = Math.min(Math.max(from + step * (event.shiftKey ? 20 : 1), 0), points.length - 1);
      figure.host.announce(name(area, points[to]));
    } else if (event.key === "Enter" || event.key === " ") pick(area, point);
    else if (event.key === "Escape" && body.querySelector("[data-row]")) pick(area);
    else return;
    event.preventDefault();
  });

  // The picked row is ringed wherever it is drawn.
  figure.element.addEventListener("fitlab:drawn", () => {
    for (const old of body.querySelectorAll(".row-picked")) old.remove();
    const row = Number(body.querySelector("[data-row]")?.dataset.row);
    for (const area of body.querySelectorAll("[data-plot] .rows")) {
      if (row) area.append(...pointsIn(area).filter((point) => point.row === row).map((point) => mark("row-picked", point)));
      if (!row && area === focusNear(body) && area.matches(":focus-visible")) name(area, stillAt(area, pointsIn(area)));
    }
  });
}

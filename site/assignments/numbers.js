// Reads a typed answer as `read_number` in app/assignments/question.py does, so that practice needs no Python.

const GROUPED = /^[+-]?[1-9]\d{0,2}((,\d{3}){2,}(\.\d*)?|,\d{3}\.\d*)$/;

function plain(typed) {
  const text = typed.trim().replaceAll("−", "-");
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) throw new Error(`Type ${text.replace(",", "")} or ${text.replace(",", ".")}; ${text} could mean either.`);
  const digits = text.replaceAll(",", GROUPED.test(text) ? "" : ".");
  if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(digits) && Number.isFinite(Number(digits))) return Number(digits);
  throw new Error("Type a number, such as 2.5, 3/4 or 7e-12.");
}

function withoutCurrency(text) {
  const isThousands = /^[-−]?[$£¥₹] ?[1-9]\d{0,2},\d{3}$/.test(text); // Nobody writes $1,234 for a dollar and a bit.
  return (isThousands ? text.replace(",", "") : text).replace(/^([-−]?)[$£¥₹€] ?| ?€$/g, "$1");
}

/** Throws an Error whose message is for the student. */
export function readNumber(typed, unit = "") {
  const whole = typed.trim();
  const text = withoutCurrency((unit && whole.endsWith(unit) ? whole.slice(0, -unit.length) : whole).trim());
  const fraction = text.match(/^([^/]+)\/([^/]+)$/);
  if (!fraction) return plain(text);
  const [above, below] = fraction.slice(1).map(plain);
  if (below === 0) throw new Error("Your answer divides by zero.");
  return above / below;
}

/** As `Tolerance.around`. */
export function isWithin(number, key, { amount, is_percent: isPercent }) {
  const allowed = isPercent ? (amount * Math.abs(key)) / 100 : amount;
  return Math.abs(number - key) <= allowed + 1e-9 * Math.abs(key) + 1e-12;
}

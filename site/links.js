// The link grammar, version 1:  #/<route>?v=1&at=<figure>&s=<JSON of states by figure name>
// `z` holds the same JSON as `s`, deflated and in base64url. docs/links.md has the other keys.

const VERSION = "1";
const LONGEST_PLAIN = 600;
export const LARGEST_STATE = 8 * 2 ** 20;

export const sameState = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export function readFragment(fragment) {
  const [path, ...query] = fragment.replace(/^#\/?/, "").split("?");
  return { route: path.replace(/\/$/, ""), keys: new URLSearchParams(query.join("?")) };
}

/** The states that a link holds. Throws an Error whose message is for the student. */
export async function readStates(keys) {
  if (keys.has("v") && keys.get("v") !== VERSION) {
    throw new Error("This link comes from a newer Fitlab than this site's, so its settings were not used.");
  }
  try {
    const states = JSON.parse(keys.has("z") ? await inflate(keys.get("z")) : (keys.get("s") ?? "{}"));
    if ([states, ...Object.values(states)].every((item) => item?.constructor === Object)) return states;
  } catch {
    // The message below covers every way of being unreadable.
  }
  throw new Error("This link is damaged, perhaps cut short when it was copied, so its settings were not used.");
}

export async function writeFragment(route, states, others = {}) {
  const text = JSON.stringify(states);
  const state = text === "{}" ? {} : text.length <= LONGEST_PLAIN ? { s: text } : { z: await deflate(text) };
  const keys = Object.entries({ v: VERSION, ...others, ...state }).filter(([, value]) => value);
  return `#/${route}?${new URLSearchParams(keys)}`;
}

async function deflate(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function inflate(code) {
  const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream({
    transform(piece, out) {
      if ((size += piece.length) > LARGEST_STATE) out.error(new RangeError("too large"));
      else out.enqueue(piece);
    },
  });
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
}

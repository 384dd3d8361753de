// Stores bytes with their checksums, so that damage is found before they are used.

const BLOCK = 2 ** 12; // words. Many short calls get compiled at once; one long loop runs slowly for most of its way.

function mix(sum, values) {
  for (let i = 0; i < values.length; i++) sum = Math.imul(sum ^ values[i], 16777619);
  return sum;
}

/** FNV-1a by words. It finds damage in a fraction of the time that the browser's SHA-256 takes. */
function checksum(buffer) {
  const words = new Int32Array(buffer, 0, buffer.byteLength >>> 2);
  let sum = mix(buffer.byteLength, Int32Array.from(new Uint8Array(buffer, words.byteLength)));
  for (let at = 0; at < words.length; at += BLOCK) sum = mix(sum, words.subarray(at, at + BLOCK));
  return sum;
}

/** A Response that holds these parts, each of which is a list of pieces to join. */
export async function withChecksums(parts) {
  const joined = await Promise.all(parts.map((pieces) => new Blob(pieces).arrayBuffer()));
  const sums = joined.map((part) => [part.byteLength, checksum(part)]);
  return new Response(new Blob(joined), { headers: { Parts: JSON.stringify(sums) } });
}

/** A promise of an ArrayBuffer for each part of such a Response, so that the first can be put to use while the rest are read. */
export async function checkedParts(response) {
  const whole = await response.blob();
  let end = 0;
  const read = async ([size, sum]) => {
    const part = await whole.slice(end, (end += size)).arrayBuffer();
    if (checksum(part) !== sum) throw new Error("The snapshot is damaged");
    return part;
  };
  return JSON.parse(response.headers.get("Parts")).map(read);
}

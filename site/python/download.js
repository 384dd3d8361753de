// Fetches the site's compressed files. The page unpacks them itself, so the server need not compress.

const ENDING = 200_000; // bytes, which last about as long as the next request takes to be answered

/** A Response with the file's bytes. `onBytes` hears the size of each piece that arrives, and `onEnding` that little is left. */
export async function downloadAsIs(address, { onBytes, onEnding } = {}) {
  const name = address.split("/").pop();
  const get = (cache) =>
    fetch(address, { cache }).catch(() => {
      throw new Error(`${name} could not be downloaded`);
    });
  // A file's name holds its hash, so a stored copy is never out of date. A stored error can be.
  let response = await get("force-cache");
  if (!response.ok) response = await get("reload");
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
  let left = response.headers.get("Content-Length") ?? Infinity;
  const counter = new TransformStream({
    transform(piece, out) {
      onBytes?.(piece.length);
      if ((left -= piece.length) < ENDING) onEnding?.();
      out.enqueue(piece);
    },
    flush: () => onEnding?.(),
  });
  return new Response(response.body.pipeThrough(counter));
}

/** The same, with the content of a gzipped file. */
export async function download(address, { type, ...listeners } = {}) {
  const early = globalThis.earlyDownloads?.get(address); // see index.html
  globalThis.earlyDownloads?.delete(address);
  const content = (await early) ?? (await downloadAsIs(address, listeners)).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(content, { headers: type ? { "Content-Type": type } : {} });
}

/** An address from which a compressed script can be run. */
export async function scriptAddress(address, onBytes) {
  return URL.createObjectURL(await (await download(address, { type: "text/javascript", onBytes })).blob());
}

/** Run in the page the script at an address that `scriptAddress` gave. */
export async function runScript(src) {
  await new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
  );
  URL.revokeObjectURL(src);
}

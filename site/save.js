// Offers a file to save.

import { copyable, element, openDialog } from "./dialog.js";

export async function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  if (top === window) return void setTimeout(() => URL.revokeObjectURL(href), 60_000);
  // A frame's sandbox blocks downloads without telling the page, so the content is always offered too.
  const isImage = blob.type.startsWith("image/");
  const content = isImage ? element("img", { src: href, alt: name }) : copyable(name, await blob.text(), 8);
  const advice = isImage ? "Save the picture from its menu instead." : "Copy the text into a file of that name instead.";
  const note = element("p", {}, `If ${name} did not download, downloads are unavailable in this frame. ${advice}`);
  openDialog("Your file", note, content).addEventListener("close", () => URL.revokeObjectURL(href));
}

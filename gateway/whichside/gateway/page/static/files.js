// Files from a picker, a drop or a paste, each as {path, file}.

import { element, find } from "./dom.js";

export function pickFiles(accept) {
  return new Promise((resolve) => {
    const input = element("input", { type: "file", multiple: "", accept });
    input.onchange = () => resolve(named(input.files));
    input.click();
  });
}

export const named = (files) => [...files].map((file) => ({ path: file.name, file }));

/** While `tab` is shown, gives `receive` what is dropped and the zone, which `zoneOf` finds. */
export function onDrop(tab, zoneOf, receive) {
  const on = (name, listener) =>
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault(); // In every tab, or the browser would leave the page for the file.
      if (tab.hidden || find("dialog[open]")) return;
      find(".dropping")?.classList.remove("dropping");
      listener?.(event.dataTransfer, zoneOf(event.target));
    });
  on("dragover", (_, zone) => zone.classList.add("dropping"));
  on("dragleave");
  on("drop", async (transfer, zone) => receive(await droppedFiles(transfer), zone));
}

async function droppedFiles(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return named(transfer.files);
  return (await Promise.all(entries.map(filesUnder))).flat();
}

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ path: entry.fullPath, file }];
  }
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
}

export function dataUrl({ file }) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

export async function textOf({ file }) {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replaceAll(/\r\n?/g, "\n");
  } catch {
    throw new Error(`${file.name} is not UTF-8 text: save it as UTF-8`);
  }
}

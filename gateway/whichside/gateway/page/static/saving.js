// Saves the puzzle, without its answer.

import { Activity } from "./activity.js";
import { download, find, findAll, note } from "./dom.js";
import { imagesOf, puzzle, watch } from "./puzzle.js";
import { filledGroups, inBoardWords, question } from "./questions.js";

const TYPES = { png: "image/png", pdf: "application/pdf", zip: "application/zip" };

const activity = new Activity(find("#saving"), { inOwnWords: inBoardWords });
const buttons = findAll("[data-format]");

function panels() {
  if (puzzle.question === "sides") return { left: imagesOf("left"), right: imagesOf("right"), parting: puzzle.parting };
  // In a folder of most other names, a lone panel would be read back as a sheet.
  return { groups: puzzle.question === "groups" ? filledGroups() : { positives: imagesOf("left") } };
}

async function save(format) {
  const request = { ...panels(), queries: imagesOf("queries"), format };
  const saved = await activity.run(({ post }) => post("v1/export", request), "Saving");
  if (!saved) return;
  download(`puzzle.${format}`, Uint8Array.from(atob(saved.file), (byte) => byte.charCodeAt(0)), TYPES[format]);
  if (saved.warning) activity.place.append(note(saved.warning));
}

for (const button of buttons) button.onclick = () => save(button.dataset.format);

watch(() => {
  for (const button of buttons) {
    button.disabled = !question().isReady();
    button.hidden = button.dataset.format !== "zip" && puzzle.question !== "sides";
  }
  if (!find(".status", activity.place)) activity.stop();
});

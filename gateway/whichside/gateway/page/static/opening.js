// Brings examples and files to the board: panels, a whole puzzle, or a saved rule.

import { Activity } from "./activity.js";
import { call } from "./api.js";
import { button, element, find, png, small } from "./dom.js";
import { dataUrl, named, onDrop, pickFiles, textOf } from "./files.js";
import { EMPTY, add, change, open, panelsOf, past, puzzle, watch } from "./puzzle.js";
import { question } from "./questions.js";
import { useRule } from "./rule-box.js";

const PICTURES = "image/*,.tif,.tiff,.heic,.heif,.pdf";

const tab = find("#puzzle");
const uploads = find("#uploads");

function clearErrors() {
  for (const place of [...uploads.children]) if (!find(".status", place)) place.remove();
}

/** Each upload has an activity of its own, so that none stops another. */
function newUpload(inOwnWords) {
  clearErrors();
  const activity = new Activity(undefined, { inOwnWords });
  uploads.append(activity.place);
  return activity;
}

const reading = (files) => `Reading ${files.length > 1 ? `${files.length} files` : files[0].file.name}`;

function openPanels({ left, right, queries, groups, layout }, source) {
  const names = Object.keys(groups);
  if (!names.length) return open({ left, right, queries }, { parting: layout.parting, source: { ...source, layout } });
  const shown = names.map((name, index) => ({ name, list: EMPTY.groups[index]?.list ?? `group-${index}` }));
  const images = { queries, ...Object.fromEntries(shown.map(({ list, name }) => [list, groups[name]])) };
  if (names.length > 1) open(images, { question: "groups", groups: shown });
  else open(images, { question: question().fromSides ? puzzle.question : "one" });
}

async function openWhole(title, makeRequest, inOwnWords) {
  let request;
  const cut = async ({ post }) => post("v1/panels", { ...(request = await makeRequest()), may_be_groups: true });
  const panels = await newUpload(inOwnWords).run(cut, title);
  if (panels) openPanels(panels, { request });
}

async function openRule(files) {
  const refusal = (message) => `${files[0].file.name} is not a saved rule: ${message}`;
  const read = async ({ post }) => post("v1/rules/read", JSON.parse(await textOf(files[0])));
  const rule = await newUpload(refusal).run(read, reading(files));
  if (!rule) return;
  if (puzzle.question !== "sides") change({ question: "sides" }, { isNew: true });
  useRule(rule);
}

const folderOf = ({ path }) => path.slice(0, path.lastIndexOf("/") + 1);

function openFiles(files) {
  if (files.length > 1 && !files.some(folderOf)) {
    if (question().fromSides) return addPanels("left", files);
    return newUpload().fail("Those look like single panels. Drop or add them where they belong.");
  }
  const makeRequest = async () => {
    const urls = await Promise.all(files.map(dataUrl));
    if (files.length === 1) return { sheet: urls[0] };
    return { files: Object.fromEntries(files.map(({ path }, index) => [path, urls[index]])) };
  };
  const names = { sheet: files[0].file.name, files: "The folder" };
  return openWhole(reading(files), makeRequest, (message) => message.replace(/^(sheet|files)\b/, (field) => names[field]));
}

/** One file is as likely a whole sheet as a panel. */
async function addPanels(list, files) {
  // The server knows a file by its place in the request, and the user by its name.
  const byName = (message) => message.replace(/^queries\[(\d+)]/, (field, at) => files[at]?.file.name ?? field);
  const read = await newUpload(byName).run(async ({ post }) => {
    const urls = await Promise.all(files.map(dataUrl));
    const request = { sheet: urls[0] };
    const sheet = files.length === 1 && (await post("v1/panels", request).catch(() => null));
    if (sheet && sheet.left.length > 2 && sheet.right.length > 2) return { sheet, request };
    return post("v1/panels", { queries: urls });
  }, reading(files));
  if (read?.sheet) openPanels(read.sheet, { request: read.request, meantFor: list });
  else if (read) add(list, panelsOf(read.queries));
}

export const pickPanels = async (list) => addPanels(list, await pickFiles(PICTURES));

/** Files that land on a list are its panels. Anywhere else, or as a zip, they are a whole puzzle. */
function receive(files, target) {
  if (!files.length) return;
  if (files.length === 1 && /\.json$/i.test(files[0].path)) return openRule(files);
  const list = target?.closest("[data-list]")?.dataset.list;
  const isWhole = /\.zip$/i.test(files[0].path) || new Set(files.map(folderOf)).size > 1;
  return list && !isWhole ? addPanels(list, files) : openFiles(files);
}

/** Puts back the puzzle that a picture replaced, and adds the picture to it. */
async function takeAsPanel({ request, meantFor }, before) {
  const read = await newUpload().run(({ post }) => post("v1/panels", { queries: [request.sheet] }));
  if (read) change({ ...before, lists: { ...before.lists, [meantFor]: [...before.lists[meantFor], ...panelsOf(read.queries)] } });
}

// Says how the sheet was read, and offers the other ways.
watch(({ isNew }) => {
  const { request, layout, meantFor } = puzzle.source ?? {};
  const place = find("#layout");
  place.replaceChildren(layout?.text ?? "");
  if (layout?.other_parting) {
    const repart = () => openWhole("Parting it", () => ({ ...request, parting: layout.other_parting }));
    place.append(" ", small(`Part it into ${layout.other_parting.replace("-", " and ")}`, repart));
  }
  if (isNew && meantFor && past.at(-1).source !== puzzle.source) {
    place.append(" ", small("It is one panel, not a sheet", () => takeAsPanel(puzzle.source, past.at(-1))));
  }
});

onDrop(tab, (target) => target.closest("[data-list]") ?? find("#open"), receive);
document.addEventListener("paste", (event) => {
  if (tab.hidden || find("dialog[open]")) return;
  receive(named(event.clipboardData.files), find("[data-list]:hover") ?? document.activeElement);
});
find("#open").onclick = async () => receive(await pickFiles(`${PICTURES},.zip,.json`));

function exampleButton({ name, left, right }) {
  const choice = button(png(left[0], ""), () => {
    clearErrors();
    const { fromSides } = question();
    if (fromSides) open({ left: fromSides(left, right) }, { question: puzzle.question });
    else open({ left, right });
  });
  choice.append(png(right[0], ""), element("span", {}, name));
  return choice;
}

call("page/examples")
  .then((text) => find("#examples").append(...JSON.parse(text).map(exampleButton)))
  .catch((error) => newUpload().fail(error.message));

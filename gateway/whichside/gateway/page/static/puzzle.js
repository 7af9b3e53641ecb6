// The puzzle tab: holds the panels, and solves them.

import { Activity } from "./activity.js";
import { call } from "./api.js";
import { LISTS, showBoard, withPanelNames } from "./board.js";
import { button, element, find, png } from "./dom.js";
import { dataUrl, droppedFiles, named, pickFiles } from "./files.js";
import { draw } from "./pad.js";
import { clearResult, showResult } from "./result.js";

const EMPTY = { left: [], right: [], queries: [], parting: "left-right", source: null };
const PICTURES = "image/*,.tif,.tiff,.heic,.heif,.pdf";

const tab = find("#puzzle");
const activity = new Activity(find("#puzzle-status"));
const past = [];
let puzzle = EMPTY;
let followsEdits = false; // After a first solve, each change is solved at once.

const isSolvable = () => puzzle.left.length > 0 && puzzle.right.length > 0;

function change(next) {
  past.push(puzzle);
  show({ ...EMPTY, ...next });
}

function show(next) {
  puzzle = next;
  activity.stop();
  showBoard(puzzle, actions);
  showSource();
  tab.classList.add("stale");
  for (const stale of tab.querySelectorAll(".result")) stale.inert = true;
  find("#solve").disabled = !isSolvable();
  find("#queries").hidden = !isSolvable() && !puzzle.queries.length;
  find("#undo").disabled = !past.length;
  find("#clear").disabled = !LISTS.some((list) => puzzle[list].length);
  if (!isSolvable()) {
    followsEdits = false;
    clearResult();
  }
  if (followsEdits) solve();
}

/** Says how the sheet was parted, and offers the other way. */
function showSource() {
  const { request, layout } = puzzle.source ?? {};
  const place = find("#layout");
  place.replaceChildren(layout?.text ?? "");
  if (!layout?.other_parting) return;
  const repart = () => openCut(async () => ({ ...request, parting: layout.other_parting }));
  place.append(" ", button(`Part it into ${layout.other_parting.replace("-", " and ")}`, repart, { class: "small" }));
}

function open(next) {
  followsEdits = true;
  clearResult();
  change(next);
}

function add(list, images) {
  followsEdits ||= list === "queries";
  change({ ...puzzle, [list]: [...puzzle[list], ...images] });
}

async function solve() {
  followsEdits = true;
  const solved = await activity.run(async ({ job, post }) => {
    const { source, ...problem } = puzzle;
    const request = { ...problem, effort: find("#effort").value, include: ["programs", "panels", "diagrams"] };
    const reply = await job("solve", request).catch((error) => {
      throw new Error(withPanelNames(error.message));
    });
    return { reply, html: await (await post("v1/report", reply)).text() };
  });
  if (!solved) return;
  const explanation = new DOMParser().parseFromString(solved.html, "text/html");
  showBoard(puzzle, actions, explanation);
  showResult(solved.reply, explanation, { like: [...puzzle.left, ...puzzle.right], add, open });
  tab.classList.remove("stale");
  for (const fresh of tab.querySelectorAll(".result")) fresh.inert = false;
  const lostFocus = document.activeElement === document.body;
  if (lostFocus) find("#verdict").focus({ preventScroll: true });
  if (lostFocus || !document.activeElement.closest("[data-list]")) find("#verdict").scrollIntoView({ block: "nearest" });
}

const cut = (request, files = []) =>
  activity.run(async ({ post }) => {
    const response = await post("v1/panels", await request()).catch((error) => {
      // The server knows a file by its place in the request, and the user by its name.
      throw new Error(error.message.replace(/^queries\[(\d+)]/, (field, at) => files[at]?.file.name ?? field));
    });
    return response.json();
  });

const puzzleOf = ({ layout, ...panels }, request) => ({ ...panels, parting: layout.parting, source: { request, layout } });

async function openCut(makeRequest) {
  let request;
  const panels = await cut(async () => (request = await makeRequest()));
  if (panels) open(puzzleOf(panels, request));
}

/** On an empty board, one file is as likely a whole sheet as a first panel. */
async function asSheet(files) {
  if (files.length > 1 || LISTS.some((list) => puzzle[list].length)) return null;
  const request = { sheet: await dataUrl(files[0]) };
  const panels = await call("v1/panels", { body: request }).then(
    (response) => response.json(),
    () => null,
  );
  return panels?.left.length > 2 && panels.right.length > 2 ? puzzleOf(panels, request) : null;
}

async function addFiles(list, files) {
  const sheet = await asSheet(files);
  if (sheet) return open(sheet);
  const panels = await cut(async () => ({ queries: await Promise.all(files.map(dataUrl)) }), files);
  if (panels) add(list, panels.queries);
}

async function openFiles(files) {
  if (files.length > 1 && !files.some(({ path }) => path.includes("/"))) {
    activity.fail("Those look like single panels. Drop or add them on the side where they belong.");
    return;
  }
  await openCut(async () => {
    const urls = await Promise.all(files.map(dataUrl));
    if (files.length === 1) return { sheet: urls[0] };
    return { files: Object.fromEntries(files.map(({ path }, index) => [path, urls[index]])) };
  });
}

/** Files that land on a list are its panels. Anywhere else, or as a zip, they are a whole puzzle. */
async function receive(target, files) {
  if (!files.length) return;
  const list = target.closest?.("[data-list]")?.dataset.list;
  const isWhole = /\.zip$/i.test(files[0].path) || new Set(files.map(folderOf)).size > 1;
  await (list && !isWhole ? addFiles(list, files) : openFiles(files));
}

const folderOf = ({ path }) => path.slice(0, path.lastIndexOf("/") + 1);

const actions = {
  async draw(list, title) {
    const image = await draw(title);
    if (image) add(list, [image]);
  },
  pick: async (list) => addFiles(list, await pickFiles(PICTURES)),
  move(list, index, to) {
    const moved = to && { [to]: [...puzzle[to], puzzle[list][index]] };
    change({ ...puzzle, [list]: puzzle[list].toSpliced(index, 1), ...moved });
  },
};

function markDropTarget(target) {
  find(".dropping")?.classList.remove("dropping");
  target?.classList.add("dropping");
}

document.ondragover = (event) => {
  if (tab.hidden) return;
  event.preventDefault();
  markDropTarget(event.target.closest?.("[data-list]") ?? find("#open"));
};
document.ondragleave = () => markDropTarget(null);
document.ondrop = async (event) => {
  if (tab.hidden) return;
  event.preventDefault();
  markDropTarget(null);
  receive(event.target, await droppedFiles(event.dataTransfer));
};
document.onpaste = (event) => {
  const target = find("[data-list]:hover") ?? document.activeElement;
  if (!tab.hidden) receive(target, named(event.clipboardData.files));
};

find("#open").onclick = async () => openFiles(await pickFiles(`${PICTURES},.zip`));
find("#solve").onclick = solve;
find("#effort").onchange = () => show(puzzle);
find("#undo").onclick = () => show(past.pop());
find("#clear").onclick = () => change(EMPTY);
show(EMPTY);

function exampleButton({ name, left, right }) {
  const choice = button(png(left[0], ""), () => open({ left, right }));
  choice.append(png(right[0], ""), element("span", {}, name));
  return choice;
}

call("page/examples")
  .then((response) => response.json())
  .then((examples) => find("#examples").append(...examples.map(exampleButton)))
  .catch((error) => activity.fail(error.message));

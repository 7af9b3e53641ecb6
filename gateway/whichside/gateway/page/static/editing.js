// The changes that can be made to a panel or a group.

import { keep, randomName, recall } from "./keeping.js";
import { draw } from "./pad.js";
import { add, change, changeLists, puzzle } from "./puzzle.js";

/** Draws a new panel or, given its `index`, changes one. */
export async function drawPanel({ list, index, title, unfinished }) {
  const panel = puzzle.lists[list]?.[index];
  const sketch = panel?.sketch ?? { base: panel?.image, marks: [] };
  const onMark = (marks) => keep("drawing", { list, index, title, unfinished: marks });
  const drawn = await draw(title, sketch, unfinished, onMark);
  if (drawn && panel) changeLists({ [list]: puzzle.lists[list].map((each) => (each === panel ? drawn : each)) });
  else if (drawn) add(list, [drawn]);
  keep("drawing", null);
}

export function resumeDrawing() {
  if (recall("drawing")) drawPanel(recall("drawing"));
}

/** To no list, it is removed. */
export function move(list, index, to) {
  const { lists } = puzzle;
  changeLists({ [list]: lists[list].toSpliced(index, 1), ...(to && { [to]: [...lists[to], lists[list][index]] }) });
}

const isTaken = (name) => puzzle.groups.some((group) => group.name === name);

export function addGroup() {
  const list = randomName();
  const free = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((letter) => !isTaken(letter));
  let name = free ?? "Group";
  while (isTaken(name)) name += "′";
  change({ groups: [...puzzle.groups, { list, name }], lists: { ...puzzle.lists, [list]: [] } });
}

export function removeGroup(list) {
  const { [list]: _, ...lists } = puzzle.lists;
  change({ groups: puzzle.groups.filter((group) => group.list !== list), lists });
}

export function renameGroup(list) {
  const old = puzzle.groups.find((group) => group.list === list).name;
  let name = prompt("What is this group called?", old)?.trim();
  while (name !== old && isTaken(name)) name = prompt(`Another group is called ${name}. What is this one called?`, old)?.trim();
  if (name && name !== old) change({ groups: puzzle.groups.map((group) => (group.list === list ? { list, name } : group)) });
}

// The puzzle on the board, and its history. A panel is {image}, with `sketch` if it was drawn here.

import { keep, recall } from "./keeping.js";

const MOST_UNDOS = 30;

export const EMPTY = {
  question: "sides",
  lists: { left: [], right: [], third: [], queries: [] },
  groups: [
    { list: "left", name: "A" },
    { list: "right", name: "B" },
    { list: "third", name: "C" },
  ],
  parting: "left-right",
  source: null,
};

/** `jobKey` names the job that answers the puzzle. While there is one, each change is answered. */
export let { puzzle, past, jobKey } = recall("puzzle") ?? { puzzle: { ...EMPTY, effort: "normal" }, past: [], jobKey: null };

const listeners = [];

/** Calls `listener(news)` now, with `isRecalled`, and after each change. */
export function watch(listener) {
  listeners.push(listener);
  listener({ isRecalled: true });
}

export function setJobKey(key) {
  jobKey = key;
  keep("puzzle", { puzzle, past, jobKey });
}

function announce(news) {
  for (const listener of listeners) listener(news);
  setJobKey(jobKey);
}

/** `news` may say that the puzzle `isNew`, that it `wantsAnswer`, or which rule it has `ousted`. */
export function change(edits, news = {}) {
  past = [...past.slice(1 - MOST_UNDOS), puzzle];
  puzzle = { ...puzzle, ...edits };
  announce(news);
}

export function undo() {
  [puzzle, past] = [past.at(-1), past.slice(0, -1)];
  announce({});
}

export const changeLists = (lists, news) => change({ lists: { ...puzzle.lists, ...lists } }, news);

export const panelsOf = (images) => images.map((image) => ({ image }));

export const imagesOf = (list) => puzzle.lists[list].map((panel) => panel.image);

/** Replaces the puzzle. `images` holds those of each list. */
export function open(images, rest = {}) {
  const lists = Object.fromEntries(Object.entries(images).map(([list, own]) => [list, panelsOf(own)]));
  change({ ...EMPTY, lists: { ...EMPTY.lists, ...lists }, ...rest }, { isNew: true, wantsAnswer: true });
}

export function add(list, panels) {
  // A group may have been removed while its files were on their way.
  if (!puzzle.lists[list]) return add("queries", panels);
  changeLists({ [list]: [...puzzle.lists[list], ...panels] }, { wantsAnswer: list === "queries" });
}

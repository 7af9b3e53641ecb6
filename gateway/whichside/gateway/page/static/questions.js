// What can be asked of the board: which lists each question shows, what it needs, and its request.

import { capitalised } from "./dom.js";
import { imagesOf, puzzle } from "./puzzle.js";

const SIDE_WORDS = {
  "left-right": { left: ["left", "←"], right: ["right", "→"] },
  "top-bottom": { left: ["top", "↑"], right: ["bottom", "↓"] },
};

export const SIDES = ["left", "right"];

/** What the board now calls a side: stacked sides are the top and the bottom. */
export const sideName = (side) => SIDE_WORDS[puzzle.parting][side][0];

// A place is a list as it is shown. `field` is the server's name for it, and `name` the user's.
const QUERIES = { list: "queries", field: "queries", name: "new", whither: "the new drawings" };
const ONLY = { list: "left", field: "panels", name: "panel", title: "Panels", whither: "the panels" };

function sidePlace(side) {
  const [name, arrow] = SIDE_WORDS[puzzle.parting][side];
  return { list: side, field: side, name, title: capitalised(name), whither: `the ${name}`, arrow };
}

const groupPlace = ({ list, name }) => ({ list, field: `groups.${name}`, name, title: name, whither: name, isGroup: true });

const count = (list) => puzzle.lists[list].length;

export const filledGroups = () =>
  Object.fromEntries(puzzle.groups.filter(({ list }) => count(list)).map(({ list, name }) => [name, imagesOf(list)]));

export const QUESTIONS = {
  sides: {
    label: "Two sides",
    asks: "What do the drawings on the left have that those on the right lack?",
    asksOfQueries: "Which side does a new drawing belong on?",
    needs: "Each side needs a panel.",
    places: () => SIDES.map(sidePlace),
    isReady: () => SIDES.every(count),
    kind: "solve",
    request: () => ({
      left: imagesOf("left"),
      right: imagesOf("right"),
      parting: puzzle.parting,
      include: ["programs", "panels", "diagrams"],
    }),
  },
  groups: {
    label: "More groups",
    asks: "What sets each group apart from all the others?",
    asksOfQueries: "Which group does a new drawing belong in?",
    needs: "At least two groups need a panel.",
    places: () => puzzle.groups.map(groupPlace),
    isReady: () => Object.keys(filledGroups()).length > 1,
    kind: "classify",
    request: () => ({ groups: filledGroups() }),
  },
  one: {
    label: "One group",
    asks: "What do these drawings have in common?",
    asksOfQueries: "Does a new drawing belong with them?",
    needs: "It needs a panel.",
    places: () => [ONLY],
    isReady: () => count("left") > 0,
    kind: "describe",
    request: () => ({ panels: imagesOf("left") }),
    fromSides: (left) => left,
  },
  odd: {
    label: "Odd one out",
    asks: "Which of these drawings does not belong?",
    needs: "It needs from 3 to 12 panels.",
    places: () => [ONLY],
    isReady: () => count("left") >= 3 && count("left") <= 12,
    kind: "odd_one_out",
    request: () => ({ panels: imagesOf("left") }),
    fromSides: (left, right) => left.toSpliced(3, 0, right[0]),
  },
};

export const question = () => QUESTIONS[puzzle.question];

export const places = () => [...question().places(), ...(question().asksOfQueries ? [QUERIES] : [])];

export const request = () => ({
  effort: puzzle.effort,
  include: ["panels"],
  ...(question().asksOfQueries && { queries: imagesOf("queries") }),
  ...question().request(),
});

/** The server counts from zero: its "right[6]" is the page's "right 7". */
export function inBoardWords(message) {
  for (const { field, name, list } of places()) {
    for (const index of puzzle.lists[list].keys()) {
      const words = `Panel ${name} ${index + 1}`.replace("Panel panel", "Panel");
      message = message.replaceAll(`${field}[${index}]`, () => words);
    }
  }
  return message.replace(/: List should have at most (\d+) items.*/, " may have at most $1 panels");
}

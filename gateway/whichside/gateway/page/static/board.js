// Shows the panels of each list (left, right, queries) with the buttons that change them.

import { button, capitalised, element, find, png } from "./dom.js";

const WORDS = {
  "left-right": { names: { left: "left", right: "right", queries: "new" }, arrows: { left: "←", right: "→" } },
  "top-bottom": { names: { left: "top", right: "bottom", queries: "new" }, arrows: { left: "↑", right: "↓" } },
};
const MOVES = { left: ["right"], right: ["left"], queries: ["left", "right"] };

export const LISTS = Object.keys(MOVES);

let { names, arrows } = WORDS["left-right"];

/** What the board now calls a side: stacked sides are the top and the bottom. */
export const sideName = (side) => names[side];
export const sideTitle = (side) => capitalised(names[side]);
export const sideArrow = (side) => arrows[side];

const nameOf = (list, index) => `${names[list]} ${index + 1}`;

/** The server counts from zero: its "right[6]" is the page's "right 7". */
export const withPanelNames = (message) =>
  message.replaceAll(/\b(left|right|queries)\[(\d+)]/g, (_, list, index) => `Panel ${nameOf(list, Number(index))}`);

/** `explained` holds the highlighted panels of the last solve, if that was of this puzzle. */
export function showBoard(puzzle, actions, explained) {
  ({ names, arrows } = WORDS[puzzle.parting]);
  find("#board .ws-sides").classList.toggle("ws-top-bottom", puzzle.parting === "top-bottom");
  for (const side of MOVES.queries) find(`[data-list=${side}] > h3`).textContent = sideTitle(side);
  const focused = document.activeElement.closest("[data-list]");
  const label = document.activeElement.getAttribute("aria-label");
  for (const list of LISTS) {
    const tiles = puzzle[list].map((image, index) => {
      const figure = explained?.querySelector(`[data-panel="${list}[${index}]"]`);
      return tile(list, index, figure ?? plain(image, list, index), actions);
    });
    find(`[data-list=${list}] > div`).replaceChildren(...tiles, adder(list, actions));
  }
  // Rebuilding must not throw a keyboard user back to the top of the page.
  if (focused) (find(`[aria-label="${label}"]`, focused) ?? find(".adder button", focused)).focus({ preventScroll: true });
}

const plain = (image, list, index) =>
  element("figure", { class: "ws-panel" }, png(image, `Panel ${nameOf(list, index)}`));

function tile(list, index, figure, { move }) {
  const name = nameOf(list, index);
  const tool = (sign, label, to) => button(sign, () => move(list, index, to), { "aria-label": label, title: label });
  const tools = [
    ...MOVES[list].map((side) => tool(arrows[side], `Move ${name} to the ${names[side]}`, side)),
    tool("×", `Remove ${name}`, null),
  ];
  return element("div", { class: "tile", tabindex: -1 }, figure, element("div", { class: "tile-tools" }, ...tools));
}

function adder(list, { draw, pick }) {
  const title = `Draw a ${names[list]} panel`;
  return element(
    "div",
    { class: "adder" },
    button("Draw", () => draw(list, title), { "aria-label": title }),
    button("Add files", () => pick(list), { "aria-label": `Add files as ${names[list]} panels` }),
  );
}

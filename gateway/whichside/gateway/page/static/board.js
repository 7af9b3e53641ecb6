// Shows the panels of each list, with the buttons that change them.

import { button, capitalised, captioned, element, find, findAll, onFirstClick, png, popUp, small } from "./dom.js";
import { addGroup, drawPanel, move, removeGroup, renameGroup } from "./editing.js";
import { pickPanels } from "./opening.js";
import { puzzle, watch } from "./puzzle.js";
import { places, question } from "./questions.js";

/** What each rule makes of the panels: `figures` by the server's names for them, and a `legend`. */
const readings = { own: null, found: null };

/** The user's own rule, while there is one, is shown instead of the one that was found. */
export function showReading(whose, reading) {
  readings[whose] = reading;
  const { figures, legend = [] } = readings.own ?? readings.found ?? {};
  for (const tile of findAll(".tile")) tile.firstChild.replaceWith(figures?.get(tile.dataset.field) ?? tile.plain);
  find("#legend").replaceChildren(...legend);
}

/** Takes the panels and the legend out of a report. */
export function readingIn(report) {
  const figures = findAll("[data-panel]", report);
  figures.forEach((figure) => figure.remove());
  return {
    figures: new Map(figures.map((figure) => [figure.dataset.panel, figure])),
    legend: findAll("[data-part=legend]", report),
  };
}

function showBoard() {
  const focused = document.activeElement.closest("[data-list]")?.dataset.list;
  const label = document.activeElement.getAttribute("aria-label");
  const sides = find("#board .ws-sides");
  sides.classList.toggle("ws-top-bottom", puzzle.question !== "sides" || puzzle.parting === "top-bottom");
  sides.replaceChildren(...question().places().map(side));
  if (puzzle.question === "groups") sides.append(button("Add a group", addGroup));
  const queries = places().find(({ list }) => list === "queries");
  find("#queries").hidden = !queries;
  find("#queries h3").textContent = question().asksOfQueries;
  find("#queries .ws-queries").replaceChildren(...(queries ? tiles(queries) : []));
  find("#legend").replaceChildren();
  readings.found = readings.own = null;

  // Rebuilding must not throw a keyboard user back to the top of the page.
  const buttons = findAll(`[data-list="${focused}"] button`);
  const same = buttons.find((each) => each.getAttribute("aria-label") === label);
  (same ?? buttons.at(-2))?.focus({ preventScroll: true });
}

function side(place) {
  const { list, title, isGroup } = place;
  const heading = element("div", { class: "side-title" }, element("h3", {}, title));
  if (isGroup) heading.append(small("Rename", () => renameGroup(list), { "aria-label": `Rename ${title}` }));
  if (isGroup && puzzle.groups.findIndex((group) => group.list === list) > 1) {
    heading.append(small("Remove", onFirstClick(() => removeGroup(list)), { "aria-label": `Remove the group ${title}` }));
  }
  const panels = element("div", { class: "ws-panels" }, ...tiles(place));
  return element("div", { class: `ws-side ws-${list === "right" && !isGroup ? "right" : "left"}`, "data-list": list }, heading, panels);
}

const tiles = (place) => [...puzzle.lists[place.list].map((panel, index) => tile(place, panel, index)), adder(place)];

/** A press offers every choice. Those with a sign also appear under a mouse, as short cuts. */
function tile({ list, field, name: listName }, { image }, index) {
  const name = `${listName} ${index + 1}`;
  const moves = places()
    .filter((to) => to.list !== list)
    .map((to) => ({ label: `Move ${name} to ${to.whither}`, sign: to.arrow, action: () => move(list, index, to.list) }));
  const choices = [
    { label: `Edit ${name}`, sign: "✎", action: () => drawPanel({ list, index, title: `Edit ${name}` }) },
    ...moves,
    { label: `Remove ${name}`, sign: "×", action: () => move(list, index, null) },
  ];
  const offer = () => popUp(capitalised(name), png(image, "The panel"), choices, { class: "choices" });
  const tool = ({ label, sign, action }) => button(sign, onFirstClick(action), { "aria-label": label, title: label, tabindex: -1 });
  const plain = captioned(image, `Panel ${name}`, element("b", { class: "ws-number" }, name));
  const node = element(
    "div",
    { class: "tile", "data-field": `${field}[${index}]` },
    plain,
    button("", onFirstClick(offer), { class: "tile-cover", "aria-label": `Change ${name}` }),
    element("div", { class: "tile-tools" }, ...choices.filter(({ sign }) => sign).map(tool)),
  );
  return Object.assign(node, { plain });
}

function adder({ list, name, isGroup }) {
  const panel = isGroup ? `panel of ${name}` : name === "panel" ? name : `${name} panel`;
  const title = `Draw a ${panel}`;
  return element(
    "div",
    { class: "adder" },
    button("Draw", () => drawPanel({ list, title }), { "aria-label": title }),
    button("Add files", () => pickPanels(list), { "aria-label": `Add files as ${panel.replace("panel", "panels")}` }),
  );
}

watch(showBoard);

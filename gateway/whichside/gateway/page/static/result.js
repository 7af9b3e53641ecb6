// Lays out the explanation that the server rendered, and adds what only a live page can do.

import { Activity } from "./activity.js";
import { sideArrow, sideName, sideTitle } from "./board.js";
import { button, download, element, find, note, png } from "./dom.js";

const PLACES = {
  "#verdict": ["verdict"],
  "#reasons": ["trust", "term", "prolog", "rivals"],
  "#legend": ["legend"],
  "#working": ["programs", "library"],
};
const SIDES = ["left", "right"];
const STYLE_PANELS = 12;

let activities = [];

export function clearResult() {
  activities.forEach((activity) => activity.stop());
  activities = [];
  for (const place of Object.keys(PLACES)) find(place).replaceChildren();
  find("#welcome").hidden = false;
}

/** `puzzle` has the panels to imitate (`like`), and the ways to change them (`add`, `open`). */
export function showResult(reply, explanation, puzzle) {
  clearResult();
  find("#welcome").hidden = true;
  for (const [place, parts] of Object.entries(PLACES)) {
    find(place).append(...parts.flatMap((part) => find(`[data-part=${part}]`, explanation) ?? []));
  }
  const stride = Math.ceil(puzzle.like.length / STYLE_PANELS);
  const dreaming = { rule: reply.rule?.saved, like: puzzle.like.filter((_, index) => index % stride === 0) };
  find("[data-part=verdict]").append(...ruleActions(reply, dreaming, puzzle));
  for (const item of document.querySelectorAll("[data-rival]")) {
    item.append(...rivalActions({ ...dreaming, rival: reply.alternatives[item.dataset.rival].saved }, puzzle));
  }
}

function newActivity() {
  activities.push(new Activity());
  return activities.at(-1);
}

const small = (label, onclick, attributes) => button(label, onclick, { class: "small", ...attributes });
const row = (...buttons) => element("div", { class: "buttons" }, ...buttons);

const saveButton = (label, rule) =>
  small(label, () => download("rule.json", JSON.stringify(rule, null, 2), "application/json"));

let puzzlesDreamed = 0;

function ruleActions(reply, dreaming, { open }) {
  const activity = newActivity();
  const saveReport = () =>
    activity.run(async ({ post }) => {
      const response = await post("v1/report?title=report", reply);
      download("whichside-report.html", await response.text(), "text/html");
    });
  const dreamPuzzle = async () => {
    const dreams = await activity.run(({ job }) => job("rule_dream", { ...dreaming, seed: puzzlesDreamed++ }));
    if (!dreams) return;
    const [left, right] = SIDES.map((side) => dreams[side].map((dream) => dream.image));
    if (left.length && right.length) open({ left, right });
    else activity.fail("It could not dream panels for both sides of this rule.");
  };
  const forRule = reply.rule ? [saveButton("Save the rule", reply.rule.saved), small("Dream a puzzle like it", dreamPuzzle)] : [];
  return [row(small("Save the report", saveReport), ...forRule), activity.place];
}

function rivalActions(dreaming, { add }) {
  const activity = newActivity();
  const shelf = element("div", { "aria-live": "polite" });
  let seed = 0;
  const settle = async () => {
    const dreams = await activity.run(({ job }) => job("rule_dream", { ...dreaming, count: 2, seed: seed++ }));
    if (!dreams) return;
    const cards = SIDES.flatMap((side) => dreams[side].map((dream) => dreamCard(dream.image, side, add)));
    if (cards.length) {
      const advice = note("The two rules disagree about these. Put one on the side that you mean.");
      shelf.replaceChildren(advice, element("div", { class: "dreams" }, ...cards));
    } else {
      shelf.replaceChildren(note("The two rules agreed on every panel that it dreamed."));
    }
  };
  return [row(small("Dream a panel to settle it", settle), saveButton("Save", dreaming.rival)), activity.place, shelf];
}

function dreamCard(image, ruleSide, add) {
  const place = (side) =>
    small(side === "left" ? `${sideArrow(side)} ${sideTitle(side)}` : `${sideTitle(side)} ${sideArrow(side)}`, () => add(side, [image]), {
      class: `small ws-${side}`,
      "aria-label": `Place on the ${sideName(side)}`,
    });
  const caption = element("figcaption", {}, `Best rule: ${sideName(ruleSide)}`);
  const figure = element("figure", { class: "ws-panel" }, png(image, "A dreamed panel"), caption);
  return element("div", { "data-rule-side": ruleSide }, figure, row(...SIDES.map(place)));
}

// Lays out the report that the server rendered, and adds what only a live page can do.

import { Activity } from "./activity.js";
import { download, find, findAll, row, small } from "./dom.js";
import { change, imagesOf, open, puzzle } from "./puzzle.js";
import { SIDES } from "./questions.js";
import { useRule } from "./rule-box.js";

const PLACES = {
  "#verdict": ["verdict", "group"],
  "#reasons": ["trust", "term", "prolog", "rivals", "rules"],
  "#working": ["programs", "library"],
  "#fate": [],
};
const STYLE_PANELS = 12;

let activities = [];
let puzzlesDreamed = 0;

export async function reportOf(kind, reply, postForText) {
  return new DOMParser().parseFromString(await postForText(`v1/report?kind=${kind}`, reply), "text/html");
}

/** An activity that ends with the result that it belongs to. */
export function newActivity() {
  activities.push(new Activity());
  return activities.at(-1);
}

/** A result that is of an earlier puzzle stays in sight, but faint and out of reach. */
export function markStale(isStale = true) {
  activities.splice(0).forEach((activity) => activity.stop());
  find("#fate").replaceChildren();
  find("#puzzle").classList.toggle("stale", isStale);
  for (const part of findAll("#puzzle .result")) part.inert = isStale;
}

export function clearResult() {
  markStale();
  for (const place of Object.keys(PLACES)) find(place).replaceChildren();
  find("#welcome").hidden = false;
}

export function showResult(kind, reply, report) {
  markStale(false);
  find("#welcome").hidden = true;
  for (const [place, parts] of Object.entries(PLACES)) {
    find(place).replaceChildren(...parts.flatMap((part) => findAll(`[data-part=${part}]`, report)));
  }
  const activity = newActivity();
  const saveReport = () =>
    activity.run(async ({ postForText }) => {
      download("whichside-report.html", await postForText(`v1/report?kind=${kind}&title=report`, reply), "text/html");
    });
  const actions = reply.status === "unsolved" ? remedies() : kind === "solve" ? ruleActions(reply.rule, activity) : [];
  find("#verdict").append(row(...actions, small("Save the report", saveReport)), activity.place);
}

function remedies() {
  const deeper = small("Search deeper", () => change({ effort: "deep" }));
  const own = small("Type a rule of your own", () => useRule());
  return [...(puzzle.effort === "deep" ? [] : [deeper]), ...(puzzle.question === "sides" ? [own] : [])];
}

function ruleActions({ saved }, activity) {
  const dreamPuzzle = async () => {
    const dreams = await activity.run(({ job }) => job("rule_dream", { rule: saved, like: style(), seed: puzzlesDreamed++ }));
    if (!dreams) return;
    const [left, right] = SIDES.map((side) => dreams[side].map((dream) => dream.image));
    if (left.length && right.length) open({ left, right });
    else activity.fail("It could not dream panels for both sides of this rule.");
  };
  return [
    small("Save the rule", () => saveRule(saved)),
    small("Edit the rule", () => useRule(saved)),
    small("Dream a puzzle like it", dreamPuzzle),
  ];
}

export const saveRule = (rule) => download("rule.json", JSON.stringify(rule, null, 2), "application/json");

/** Some panels of each side, for dreams to imitate. */
export function style() {
  const images = SIDES.flatMap(imagesOf);
  return images.filter((_, index) => index % Math.ceil(images.length / STYLE_PANELS) === 0);
}

// Tries the user's own rule as it is typed: marks its exceptions, and sorts the new drawings by it.

import { Activity } from "./activity.js";
import { readingIn, showReading } from "./board.js";
import { capitalised, captioned, element, find, findAll, note, row, small } from "./dom.js";
import { imagesOf, puzzle, watch } from "./puzzle.js";
import { QUESTIONS, inBoardWords, sideName } from "./questions.js";
import { reportOf, saveRule } from "./result.js";
import { onRuleChange, ownRule } from "./rule-box.js";

const TYPING_MS = 400;

const verdict = find("#own-verdict");
const activity = new Activity(find("#own-status"), {
  isQuiet: true,
  inOwnWords: (message) => capitalised(inBoardWords(message).replace(/^rule(\.term)?: /, "")),
});
let timer;

/** The page shows its own search, so the check's is kept short. */
export function checkRequest({ term, library }) {
  const { include, ...sides } = QUESTIONS.sides.request();
  return { ...sides, rule: term, library, effort: "quick" };
}

async function tryRule(rule) {
  const queries = imagesOf("queries");
  const tried = await activity.run(async ({ job, post, postForText }) => {
    const checked = QUESTIONS.sides.isReady() && (await job("check", checkRequest(rule)));
    const report = checked && (await reportOf("check", checked, postForText));
    // A rule that was opened keeps its own softness. A typed one takes that of the examples.
    const saved = rule.softness ? rule : checked ? checked.rule.saved : await post("v1/rules/read", rule);
    const { predictions = [] } = queries.length ? await job("apply", { rule: saved, panels: queries }) : {};
    return { report, saved, predictions };
  }, "Checking");
  if (!tried) return;
  const { report, saved, predictions } = tried;
  const { figures, legend } = report ? readingIn(report) : { figures: new Map(), legend: [] };
  predictions.forEach((prediction, index) => figures.set(`queries[${index}]`, sorted(queries[index], index, prediction)));
  showReading("own", { figures, legend: [element("p", { class: "notice" }, "The panels show your own rule."), ...legend] });
  const words = report
    ? findAll("[data-part=verdict]", report)
    : [element("p", {}, saved.text), note("Give each side a panel to test it, or add a new drawing to sort.")];
  verdict.replaceChildren(...words, row(small("Save your rule", () => saveRule(saved))));
}

function sorted(image, index, { applies, side, probability_left: left }) {
  const percent = Math.min(99, Math.round(100 * Math.max(left, 1 - left)));
  const words = applies ? `${capitalised(sideName(side))}, ${percent}%` : "Your rule does not apply";
  const name = `new ${index + 1}`;
  const prediction = element("strong", { class: `ws-prediction ws-${applies ? side : "neither"}` }, words);
  return captioned(image, `Panel ${name}`, element("b", { class: "ws-number" }, name), prediction, applies ? "by your rule" : "");
}

function restart() {
  const rule = puzzle.question === "sides" && ownRule();
  clearTimeout(timer);
  activity.stop();
  verdict.replaceChildren();
  showReading("own", rule ? {} : null);
  if (rule) timer = setTimeout(() => tryRule(rule), TYPING_MS);
}

onRuleChange(restart);
watch(() => {
  find("#own").hidden = puzzle.question !== "sides";
  restart();
});

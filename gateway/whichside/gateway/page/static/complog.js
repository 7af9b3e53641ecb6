import { code, figures, heading, svgPicture } from "./answers.js";
import { note } from "./dom.js";
import { choiceField, codeField, folded, glossary, lineField, numberField, sideBySide } from "./fields.js";
import { lab } from "./lab.js";

const EXAMPLE = `% The world: what each event costs.
3 :: +clouds.
2 :: +clouds => +lightning.
9 :: +lightning => +burnt_tower.

% The mind: what each thought costs.
2 :: my_town.
1 :: my_town -> tower.
2 :: tower -> burnt_tower.

query(burnt_tower).`;

const SYNTAX = {
  "4 :: x.": "x can be thought of for 4 bits. A cost that is left out is 0.",
  "a, b -> c.": "In the mind, c follows from a and b.",
  "#push.  +x.  -x.": "Events of the world. +x sets the condition x, and -x clears it.",
  "+x => +y.": "The event +x is used up, and causes +y.",
  "#push : power => +light.": "The same, but only while power holds.",
  "=> +heads.": "Rules with no cause race: only one of them can happen.",
  "query(x, y).": "The goals.",
  "evidence(x).": "What has been observed, and is not paid for.",
  "p(X) -> q(X).": "A word with a capital is a variable.",
  "% …": "A comment.",
};

const KEY = "Dark arrows are used, each at the cost written on it. (1), (2) and so on give their order. The goals are ringed.";

const rounded = (value) => Number(value.toFixed(2));
const bits = (value) => `${rounded(value)} ${rounded(value) === 1 ? "bit" : "bits"}`;

function complexity(value, { status, lower_bound: least, upper_bound: most }) {
  if (status === "unreachable") return "unreachable";
  if (value !== null) return bits(value);
  return most === null ? `at least ${bits(least)}` : `${rounded(least)} to ${bits(most)}`;
}

function witness(title, { status, picture, steps, missing, reason }) {
  const listed = steps.map(({ rule }) => rule).join("\n");
  return [
    heading(status === "bounded" ? `${title}, so far` : title),
    ...(picture ? [svgPicture(picture, title, listed || title)] : listed ? [code(listed)] : []),
    ...(status === "bounded" && !listed ? [note("None was found in time.")] : []),
    ...(reason ? [note(reason)] : []),
    ...(missing.length ? [note(`Out of reach: ${missing.join(", ")}`)] : []),
  ];
}

function show({ exact, evidence, world, mind, ...score }) {
  const isUnreachable = [world, mind].some(({ status }) => status === "unreachable");
  const derived = (value) => (value !== null ? bits(value) : isUnreachable ? "undefined" : "not known");
  return [
    figures({
      "To bring about": complexity(score.world_complexity, world),
      "To describe": complexity(score.description_complexity, mind),
      Unexpectedness: derived(score.unexpectedness),
      "Ex ante": derived(score.ex_ante),
    }),
    ...(exact ? [] : [note("The search ran out of time or memory, so these are bounds. A longer time limit may close them.")]),
    ...(evidence.length ? [note(`Given ${evidence.join(", ")}. The pictures include the evidence, and then take off its cost.`)] : []),
    ...(world.picture ? [note(KEY)] : []),
    ...witness("The cheapest way for it to happen", world),
    ...witness("Its shortest description", mind),
  ];
}

const listOf = (text) => (text.trim() ? [text] : []);

lab("#complog", {
  title: "How unexpected is it?",
  about: "A situation is unexpected when it is harder to bring about than to describe. The same sum ranks the rules of a puzzle.",
  fields: [
    codeField("Program", "program", EXAMPLE),
    folded("How to write a program", glossary(SYNTAX)),
    sideBySide(
      lineField("Goals", "goals", {}, "By default, those of query(…)."),
      lineField("Evidence", "evidence", {}, "What has been observed."),
    ),
    sideBySide(
      choiceField("Augmentation", "augmentation", ["race", "catalyst"], "If there is only a mind: whether a cause is used up (race) or stays."),
      numberField("Time limit in seconds", "timeout_s", { value: 20, min: 0, max: 60, step: "any", required: "" }),
    ),
  ],
  kind: "complog_query",
  request: ({ goals, evidence, timeout_s, ...rest }) => ({
    ...rest,
    goals: listOf(goals),
    evidence: listOf(evidence),
    timeout_s: Number(timeout_s),
    pictures: true,
  }),
  show,
});

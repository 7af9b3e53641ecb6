import { code, heading } from "./answers.js";
import { capitalised, download, element, note, row, small } from "./dom.js";
import { choiceField, folded, lineField, numberField, sideBySide } from "./fields.js";
import { filesField, isTables, texts } from "./ilp-files.js";
import { lab } from "./lab.js";

const MOST_DOTS = 120;

// Under the names that the reply's advice uses.
const LIMITS = {
  noise: "Negatives that a clause may cover.",
  clauselength: "Literals in a clause.",
  max_body: "The same, without its head.",
  max_vars: "Variables in a clause.",
  max_clauses: "Clauses for one head.",
  i: "Layers of new variables.",
  nodes: "How much it may search.",
  minpos: "The fewest positives for a clause.",
  minacc: "The least accuracy for a clause, up to 1.",
  minscore: "The least score for a clause.",
};
const SWITCHES = {
  negation: "A body may say “not”.",
  recursion: "A clause may call its own head.",
  invention: "It may make up predicates.",
  non_datalog: "A variable of the head may go unused.",
};
const STOPS = {
  solved: "It has every example right.",
  noise: "It took the remaining errors for wrong labels.",
  exhausted: "It tried every clause within the limits.",
  node_limit: "It did all the searching that the setting nodes allows.",
  timeout: "The time ran out. This is the best theory that it had.",
  cancelled: "This is the best theory so far.",
};

/** A dot for each example, red where the theory is wrong. */
function coverage(name, right, wrong, kind) {
  const scale = Math.min(1, MOST_DOTS / (right + wrong));
  const dots = (count, verdict) =>
    Array.from({ length: Math.ceil(count * scale) }, () => element("i", { class: `${kind} ${verdict}` }));
  const line = element("div", { class: "dots", "aria-hidden": true }, ...dots(right, "right"), ...dots(wrong, "wrong"));
  return element("div", {}, `${right} of ${right + wrong} ${name}`, line);
}

const counts = ({ tp, fn, tn, fp }) => [
  coverage("positive examples proved", tp, fn, "positive"),
  coverage("negative examples rejected", tn, fp, "negative"),
];

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const listing = (title, atoms) => (atoms.length ? [heading(title), code(atoms.join("\n"))] : []);
const remarks = (title, lines) => (lines.length ? [heading(title), ...lines.map(note)] : []);

const show = ({ theory, test, cross_validation: folds, ...reply }) => [
  heading("Theory"),
  note(STOPS[reply.stop_reason]),
  code(theory || "% None was found."),
  ...counts(reply),
  ...(reply.choice ? [note(`${capitalised(reply.choice)} theory chosen: ${reply.choice_reason}.`)] : []),
  ...(theory ? [row(small("Save the theory", () => download("theory.pl", theory, "text/plain")))] : []),
  ...(test ? [heading("On the test files"), ...counts(test)] : []),
  ...remarks("Cross-validation", folds ? [`${percent(folds.accuracy)} ± ${percent(folds.standard_error)} over ${folds.folds.length} folds.`] : []),
  ...listing("Not proved", reply.uncovered),
  ...listing("Wrongly proved", reply.covered_negatives),
  ...remarks("Likely causes", reply.likely_causes),
  ...remarks("Warnings", reply.warnings),
  ...remarks("Not honoured", reply.ignored),
];

const tableFields = sideBySide(
  lineField("Column to predict", "target", { value: "walked" }, "COLUMN, or COLUMN=VALUE."),
  lineField("Key columns", "keys", {}, "Those that name or link rows, with commas. A=B links two names."),
);
tableFields.id = "table-fields";

lab("#ilp", {
  title: "Learn a logic program",
  about: "Give it facts, examples and the predicates that it may use, or just a table. It finds a short theory that fits.",
  fields: [
    filesField,
    tableFields,
    folded(
      "Settings",
      note("One that is left empty is as the files set it, or has its default."),
      sideBySide(
        ...Object.entries(LIMITS).map(([name, hint]) => numberField(name, name, { step: "any" }, hint)),
        ...Object.entries(SWITCHES).map(([name, hint]) => choiceField(name, name, ["", "true", "false"], hint)),
        numberField("Folds", "folds", { min: 2, max: 100 }, "To cross-validate."),
      ),
    ),
    numberField("Time limit in seconds", "timeout_s", { value: 30, min: 1, max: 3600, required: "" }),
  ],
  kind: "ilp_learn",
  request: ({ timeout_s, folds, target, keys, ...settings }) => ({
    files: texts(false),
    test_files: texts(true),
    timeout_s: Number(timeout_s),
    folds: Number(folds) || null,
    settings: Object.fromEntries(Object.entries(settings).filter(([, value]) => value)),
    ...(isTables() && { target: target.trim() || null, keys: keys.split(",").map((key) => key.trim()).filter(Boolean) }),
  }),
  show,
});

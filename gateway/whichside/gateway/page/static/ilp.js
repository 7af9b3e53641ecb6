import { element, note } from "./dom.js";
import { code, heading, lab, lineField, textField } from "./lab.js";

const BACKGROUND = `parent(ann, bob). parent(bob, cy).
parent(cy, di). parent(ann, eve). parent(eve, fay).`;
const EXAMPLES = `pos(grandparent(ann, cy)).
pos(grandparent(bob, di)).
pos(grandparent(ann, fay)).
neg(grandparent(ann, bob)).
neg(grandparent(ann, di)).
neg(grandparent(cy, ann)).
neg(grandparent(bob, fay)).`;
const BIAS = `head_pred(grandparent, 2).
body_pred(parent, 2).`;

const MOST_DOTS = 120;

/** A dot for each example, red where the theory is wrong. */
function coverage(name, right, wrong, kind) {
  const scale = Math.min(1, MOST_DOTS / (right + wrong));
  const dots = (count, verdict) =>
    Array.from({ length: Math.ceil(count * scale) }, () => element("i", { class: `${kind} ${verdict}` }));
  const row = element("div", { class: "dots", "aria-hidden": true }, ...dots(right, "right"), ...dots(wrong, "wrong"));
  return element("div", {}, `${right} of ${right + wrong} ${name}`, row);
}

lab("#ilp", {
  title: "Learn a logic program",
  about: "Give it facts, examples and the predicates that it may use, in Popper’s format. It finds a short theory that fits.",
  fields: [
    textField("Background (bk.pl)", "bk.pl", BACKGROUND),
    textField("Examples (exs.pl)", "exs.pl", EXAMPLES),
    textField("Bias (bias.pl)", "bias.pl", BIAS),
    lineField("Time limit in seconds", "timeout", { type: "number", value: 30, min: 1, required: "" }),
  ],
  kind: "ilp_learn",
  request: ({ timeout, ...files }) => ({ files, timeout_s: Number(timeout) }),
  show: (reply) => [
    heading("Theory"),
    code(reply.theory || "% None was found."),
    coverage("positive examples proved", reply.tp, reply.fn, "positive"),
    coverage("negative examples rejected", reply.tn, reply.fp, "negative"),
    note(
      reply.stop_reason === "cancelled"
        ? "This is the best theory so far."
        : `Why it stopped: ${reply.stop_reason.replaceAll("_", " ")}.`,
    ),
    note(`The ${reply.choice} theory was chosen: ${reply.choice_reason}.`),
    ...(reply.uncovered.length ? [heading("Not proved"), code(reply.uncovered.join("\n"))] : []),
    ...(reply.fp ? [heading("Wrongly proved"), code(reply.covered_negatives.join("\n"))] : []),
    ...[...reply.likely_causes, ...reply.warnings, ...reply.ignored.map((what) => `Ignored: ${what}`)].map(note),
  ],
});

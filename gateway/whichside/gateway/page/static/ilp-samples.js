// A small task in each form, as the text of its files by their names.

const FAMILY = `parent(ann, bob). parent(bob, cy).
parent(cy, di). parent(ann, eve).
parent(eve, fay).`;
const POSITIVES = ["ann, cy", "bob, di", "ann, fay"].map((pair) => `grandparent(${pair})`);
const NEGATIVES = ["ann, bob", "ann, di", "cy, ann", "bob, fay"].map((pair) => `grandparent(${pair})`);

const facts = (atoms) => atoms.map((atom) => `${atom}.`).join("\n");

export const SAMPLES = {
  Popper: {
    "bk.pl": FAMILY,
    "exs.pl": facts([...POSITIVES.map((atom) => `pos(${atom})`), ...NEGATIVES.map((atom) => `neg(${atom})`)]),
    "bias.pl": "head_pred(grandparent, 2).\nbody_pred(parent, 2).",
  },
  Aleph: {
    "family.b": `:- modeh(1, grandparent(+person, +person)).
:- modeb(*, parent(+person, -person)).
:- determination(grandparent/2, parent/2).

${FAMILY}`,
    "family.f": facts(POSITIVES),
    "family.n": facts(NEGATIVES),
  },
  CSV: {
    "walks.csv": `sky,degrees,walked
clear,21,yes
clear,17,yes
clear,25,yes
clear,19,yes
clear,4,no
clear,7,no
rain,22,no
rain,18,no
rain,6,no`,
  },
};

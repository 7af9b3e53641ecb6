import { note } from "./dom.js";
import { choiceField, code, figures, heading, lab, lineField, sideBySide, svgPicture, textField } from "./lab.js";

const EXAMPLE = `% The world: what each event costs.
3 :: +clouds.
2 :: +clouds => +lightning.
9 :: +lightning => +burnt_tower.

% The mind: what each thought costs.
2 :: my_town.
1 :: my_town -> tower.
2 :: tower -> burnt_tower.

query(burnt_tower).`;

const bits = (value) => (value === null ? "none" : `${Number(value.toFixed(2))} bits`);

function witness(title, { picture, steps, missing, reason }) {
  const listed = steps.map(({ rule }) => rule).join("\n");
  return [
    heading(title),
    ...(picture ? [svgPicture(picture, listed)] : listed ? [code(listed)] : []),
    ...(reason ? [note(reason)] : []),
    ...(missing.length ? [note(`Out of reach: ${missing.join(", ")}`)] : []),
  ];
}

lab("#complog", {
  title: "How unexpected is it?",
  about: "A situation is unexpected when it is harder to bring about than to describe. The same sum ranks the rules of a puzzle.",
  fields: [
    textField("Program", "program", EXAMPLE),
    sideBySide(
      lineField("Goals", "goals", { placeholder: "those of query(…)" }),
      choiceField("Augmentation", "augmentation", ["race", "catalyst"]),
    ),
  ],
  kind: "complog_query",
  request: ({ program, goals, augmentation }) => ({
    program,
    augmentation,
    goals: goals.trim() ? [goals] : [],
    pictures: true,
  }),
  show: (reply) => [
    ...(reply.exact ? [] : [note("The search ran out of time or memory, so the answer is partial.")]),
    figures({
      "To bring about": bits(reply.world_complexity),
      "To describe": bits(reply.description_complexity),
      Unexpectedness: bits(reply.unexpectedness),
      "Ex ante": bits(reply.ex_ante),
    }),
    ...witness("The cheapest way for it to happen", reply.world),
    ...witness("Its shortest description", reply.mind),
  ],
});

import { capitalised, element } from "./dom.js";
import { figures, lab, lineField, sideBySide, svgPicture } from "./lab.js";

const count = (label, name, value, min) => lineField(label, name, { type: "number", value, min, required: "" });
const mean = (rewards) => (rewards.reduce((sum, reward) => sum + reward) / rewards.length).toFixed(3);

lab("#dreaming", {
  title: "Is dreaming any use?",
  about: "Twin agents get the same scant experience. One also practises in dreams, inside the model of the world that it has learned. The curves show which learns faster.",
  fields: [
    sideBySide(count("Span", "span", 100, 4), count("Cycles", "cycles", 60, 1)),
    sideBySide(count("Runs", "runs", 50, 1), count("Seed", "seed", 0, 0)),
  ],
  kind: "dreaming_experiment",
  request: (values) => Object.fromEntries(Object.entries(values).map(([name, text]) => [name, Number(text)])),
  show: ({ awake, dreaming, plots }) => [
    figures({ "Mean reward, awake": mean(awake.reward), "Mean reward, dreaming": mean(dreaming.reward) }),
    element(
      "div",
      { class: "plots" },
      ...Object.entries(plots).map(([name, svg]) => svgPicture(svg, capitalised(name.replaceAll(/[-_]/g, " ")))),
    ),
  ],
});

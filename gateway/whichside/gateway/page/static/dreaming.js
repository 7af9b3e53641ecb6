import { figures, svgPicture } from "./answers.js";
import { capitalised, element } from "./dom.js";
import { numberField, sideBySide } from "./fields.js";
import { lab } from "./lab.js";

const count = (label, value, min, hint) => numberField(label, label.toLowerCase(), { value, min, required: "" }, hint);
const mean = (rewards) => (rewards.reduce((sum, reward) => sum + reward) / rewards.length).toFixed(3);

lab("#dreaming", {
  title: "Is dreaming any use?",
  about: "Twin agents get the same scant experience. One also practises in dreams, inside the model of the world that it has learned. The curves show which learns faster.",
  fields: [
    sideBySide(
      count("Span", 100, 4, "The size of the landscape in which they look for the peak. Up to 1,000."),
      count("Cycles", 60, 1, "Rounds of four real moves, a dream and a test. Up to 500."),
    ),
    sideBySide(
      count("Runs", 50, 1, "Landscapes to average over. More give smoother curves. Up to 2,000."),
      count("Seed", 0, 0, "Picks the landscapes. The same seed gives the same curves."),
    ),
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

// Settles which of two rules the puzzle's author means, by dreaming panels on which they differ.

import { captioned, capitalised, element, find, findAll, note, onFirstClick, row, small } from "./dom.js";
import { checkRequest } from "./own-rule.js";
import { changeLists, panelsOf, puzzle } from "./puzzle.js";
import { SIDES, sideName } from "./questions.js";
import { newActivity, saveRule, style } from "./result.js";
import { useRule } from "./rule-box.js";

const opposite = (side) => SIDES.find((each) => each !== side);

export function offerSettling({ rule, alternatives }) {
  for (const item of findAll("#reasons [data-rival]")) item.append(...actions(rule, alternatives[item.dataset.rival]));
}

function actions(best, rival) {
  const activity = newActivity();
  const shelf = element("div", { "aria-live": "polite" });
  let seed = 0;
  const settle = async () => {
    const request = { rule: best.saved, rival: rival.saved, like: style(), count: 2, seed: seed++ };
    const dreams = await activity.run(({ job }) => job("rule_dream", request));
    if (dreams) shelf.replaceChildren(...choice(dreams, best, rival));
  };
  const buttons = [
    small("Dream a panel to settle it", settle),
    small("Edit", () => useRule(rival.saved)),
    small("Save", () => saveRule(rival.saved)),
  ];
  return [row(...buttons), activity.place, shelf];
}

function choice(dreams, best, rival) {
  const cards = SIDES.flatMap((side) => dreams[side].map(({ image }) => card(image, side)));
  if (!cards.length) return [note("The two rules agreed on every panel that it dreamed.")];
  const ticked = (side) => cards.filter((each) => each.side === side && each.tick.checked).map((each) => each.image);
  const mean = (label, ousted, sideInBest) => {
    const longer = (side) => [side, [...puzzle.lists[side], ...panelsOf(ticked(sideInBest(side)))]];
    return small(label, onFirstClick(() => changeLists(Object.fromEntries(SIDES.map(longer)), { ousted, wantsAnswer: true })));
  };
  const buttons = [mean("I mean the best rule", rival, (side) => side), mean("I mean this rival", best, opposite)];
  const onchange = () => buttons.forEach((each) => (each.disabled = !SIDES.flatMap(ticked).length));
  return [
    note("The two rules disagree about these. Untick any that belong on neither side. The rest go where your rule puts them."),
    element("div", { class: "dreams", onchange }, ...cards.map((each) => each.node)),
    row(...buttons),
  ];
}

function card(image, side) {
  const tick = element("input", { type: "checkbox", checked: "" });
  const sides = [`Best rule: ${sideName(side)}`, element("br"), `This rival: ${sideName(opposite(side))}`];
  const label = element("label", { class: "tick" }, tick, "Use it");
  return { image, side, tick, node: element("div", { "data-rule-side": side }, captioned(image, "A dreamed panel", ...sides), label) };
}

/** Says whether the new panels have ruled out the rule that was not meant. */
export async function showFate(ousted, reply) {
  const activity = newActivity();
  find("#fate").replaceChildren(activity.place);
  const checked = await activity.run(({ job }) => job("check", checkRequest(ousted.saved)));
  if (!checked) return;
  const misses = checked.exceptions.length;
  const isStillBest = reply.rule?.term === ousted.term;
  const fate =
    misses <= ousted.exceptions.length
      ? "still fits as well as it did. Dream more panels, or draw one."
      : `now puts ${misses} ${misses > 1 ? "panels" : "panel"} on the wrong side${isStillBest ? ", but is still the best that it finds." : "."}`;
  const title = misses > ousted.exceptions.length && !isStillBest ? "Ruled out. " : "Not ruled out. ";
  const words = `“${capitalised(sideName("left"))}: ${ousted.left_text}” ${fate}`;
  activity.place.append(element("p", { class: "notice" }, element("strong", {}, title), words));
}

// The box in which the user types a rule of their own.

import { find } from "./dom.js";
import { keep, recall } from "./keeping.js";

const box = find("#own");
const input = find("textarea", box);

// The saved rule that the text began as. It has the softness, and the figures that it speaks of.
let { saved, text = "", isOpen = false } = recall("own rule") ?? {};
let listener;

[input.value, box.open] = [text, isOpen];

/** A saved rule, or null if the box is shut or empty. */
export function ownRule() {
  if (!isOpen || !text.trim()) return null;
  return saved?.term === text ? saved : { term: text, library: saved?.library ?? [] };
}

export const onRuleChange = (each) => (listener = each);

function changed() {
  [text, isOpen] = [input.value, box.open];
  keep("own rule", { saved, text, isOpen });
  listener();
}

/** Opens the box, with this saved rule in it if one is given. */
export function useRule(rule) {
  const isTyped = text.trim() && ![saved?.term, rule?.term].includes(text);
  if (rule && (!isTyped || confirm("Replace the rule that you typed?"))) [saved, input.value] = [rule, rule.term];
  box.open = true;
  input.focus();
  changed();
}

input.oninput = changed;
box.ontoggle = () => box.open !== isOpen && changed();

// The controls of the small tabs' forms.

import { element } from "./dom.js";

let hints = 0;

function field(label, control, hint, shown = control) {
  const labelled = element("label", { class: "field" }, label, shown);
  if (!hint) return labelled;
  const id = `hint-${hints++}`;
  control.setAttribute("aria-describedby", id);
  return element("div", {}, labelled, element("p", { id, class: "ws-note hint" }, hint));
}

/** A text area with numbered lines, as errors name them. */
export function codeArea(text, attributes) {
  const rows = Math.min(16, text.split("\n").length + 2);
  const area = element("textarea", { rows, spellcheck: false, autocapitalize: "off", wrap: "off", ...attributes });
  const numbers = element("div", { class: "line-numbers", "aria-hidden": true });
  const number = () => {
    numbers.dataset.numbers = area.value.split("\n").map((_, index) => index + 1).join("\n");
    numbers.scrollTop = area.scrollTop;
  };
  area.addEventListener("input", number);
  area.addEventListener("scroll", () => (numbers.scrollTop = area.scrollTop));
  area.value = text;
  number();
  return element("div", { class: "code-area" }, numbers, area);
}

export function codeField(label, name, text) {
  const area = codeArea(text, { name });
  return field(label, area.lastChild, null, area);
}

export const lineField = (label, name, attributes, hint) => field(label, element("input", { name, ...attributes }), hint);

export const numberField = (label, name, attributes, hint) => lineField(label, name, { type: "number", ...attributes }, hint);

export const choiceField = (label, name, choices, hint) =>
  field(label, element("select", { name }, ...choices.map((choice) => element("option", {}, choice))), hint);

export const sideBySide = (...fields) => element("div", { class: "fields" }, ...fields);

export const folded = (summary, ...content) => element("details", { class: "folded" }, element("summary", {}, summary), ...content);

/** `meanings` has what each piece of syntax means. */
export function glossary(meanings) {
  const entry = ([syntax, meaning]) => [element("dt", {}, element("code", {}, syntax)), element("dd", {}, meaning)];
  return element("dl", { class: "glossary" }, ...Object.entries(meanings).flatMap(entry));
}

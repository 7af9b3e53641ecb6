// What the small tabs share: a form on one side, and its answer on the other.

import { Activity } from "./activity.js";
import { element, find } from "./dom.js";

/** `request` turns the form's values into the job's request, and `show` its reply into nodes. */
export function lab(id, { title, about, fields, kind, request, show }) {
  const activity = new Activity();
  const answer = element("div", { class: "answer", "aria-live": "polite" });
  const run = element("button", { class: "primary" }, "Run");
  const form = element("form", {}, element("h2", { class: "ws-rule" }, title), element("p", {}, about), ...fields, run);
  form.onsubmit = async (event) => {
    event.preventDefault();
    answer.replaceChildren();
    const values = Object.fromEntries(new FormData(form));
    const showBest = (best) => answer.replaceChildren(...show(best));
    const reply = await activity.run(({ job }) => job(kind, request(values), showBest));
    if (!reply) return;
    showBest(reply);
    answer.firstChild.scrollIntoView({ block: "nearest" });
  };
  find(id).append(form, element("div", {}, activity.place, answer));
}

const field = (label, control) => element("label", { class: "field" }, label, control);

export const textField = (label, name, text) =>
  field(label, element("textarea", { name, rows: text.split("\n").length + 1, spellcheck: false }, text));

export const lineField = (label, name, attributes) => field(label, element("input", { name, ...attributes }));

export const choiceField = (label, name, choices) =>
  field(label, element("select", { name }, ...choices.map((choice) => element("option", {}, choice))));

export const sideBySide = (...fields) => element("div", { class: "fields" }, ...fields);

export function figures(values) {
  const entry = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  return element("dl", { class: "figures" }, ...Object.entries(values).map(entry));
}

export const heading = (text) => element("h3", {}, text);

export const code = (text) => element("pre", { tabindex: 0 }, element("code", {}, text.trim()));

export const svgPicture = (svg, alt) =>
  element("img", { class: "picture", src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });

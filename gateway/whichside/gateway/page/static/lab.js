// What the small tabs share: a form on one side, and its answer on the other. Both are kept.

import { Activity } from "./activity.js";
import { element, find, findAll, note } from "./dom.js";
import { keep, randomName, recall } from "./keeping.js";

/**
 * `request` turns the form's values into the job's request, and `show` its reply into nodes. A field
 * has the name that the request gives it, so that an error can be told by the field's label.
 */
export function lab(id, { title, about, fields, kind, request, show }) {
  const form = element("form", {}, element("h2", { class: "ws-rule" }, title), element("p", {}, about), ...fields);
  form.append(element("button", { class: "primary" }, "Run"));
  const controls = findAll("[name]", form);
  const answer = element("div", { class: "answer", "aria-live": "polite" });
  const outdated = note("The form has changed since this answer. Run it again.");

  // `key` names the job for as long as it runs.
  const work = recall(id) ?? { values: {}, asked: null, key: null, reply: null };
  const save = (changes) => keep(id, Object.assign(work, changes));
  const values = () => Object.fromEntries(controls.map(({ name, value }) => [name, value]));

  const labelOf = (name) => controls.find((control) => control.name === name)?.closest(".field").firstChild.textContent;
  const activity = new Activity(undefined, {
    inOwnWords: (message) =>
      message.replaceAll(/(?<=^|; )(\w+)(\[\d+])?(?=:| should)/g, (field, name) => labelOf(name) ?? field),
    onStop: () => save({ key: null }),
  });

  function markOutdated() {
    outdated.hidden = !work.reply || JSON.stringify(work.asked) === JSON.stringify(request(values()));
  }

  function showReply() {
    answer.replaceChildren(...(work.reply ? show(work.reply) : []));
    markOutdated();
  }

  function onBest(reply) {
    save({ reply });
    showReply();
  }

  async function follow() {
    const { key, asked } = work;
    const reply = await activity.run(({ job }) => job(kind, asked, { key, onBest }));
    if (work.key === key) save({ key: null });
    if (!reply) return;
    onBest(reply);
    if (!document.activeElement.matches("textarea")) answer.firstChild.scrollIntoView({ block: "nearest" });
  }

  form.oninput = () => {
    save({ values: values() });
    markOutdated();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    save({ asked: request(values()), key: randomName(), reply: null });
    showReply();
    follow();
    activity.place.scrollIntoView({ block: "nearest" });
  };
  form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

  for (const control of controls) {
    control.value = work.values[control.name] ?? control.value;
    control.dispatchEvent(new Event("input"));
  }
  find(id).append(form, element("div", { "data-answer": "", tabindex: -1 }, activity.place, outdated, answer));
  showReply();
  if (work.key) follow();
}

// The files of an ILP task. Each form of task has its own, so that looking at another loses nothing.

import { Activity } from "./activity.js";
import { button, element, find, onFirstClick, row, small } from "./dom.js";
import { codeArea } from "./fields.js";
import { onDrop, pickFiles, textOf } from "./files.js";
import { SAMPLES } from "./ilp-samples.js";
import { keep, recall } from "./keeping.js";

const ENDINGS = [".pl", ".b", ".f", ".n", ".csv", ".tsv"];
const ROLES = [
  [/^bk\.pl$|\.b$/, "Background"],
  [/^exs\.pl$/, "Examples"],
  [/^bias\.pl$/, "Bias"],
  [/\.f$/, "Positives"],
  [/\.n$/, "Negatives"],
  [/\.[ct]sv$/i, "Table"],
];

const sampleOf = (form) => Object.entries(SAMPLES[form]).map(([name, text]) => ({ name, text, isTest: false }));
const isSample = ({ name, text }) => SAMPLES[task.form][name] === text;

const task = recall("ilp files") ?? {
  form: "Popper",
  files: Object.fromEntries(Object.keys(SAMPLES).map((form) => [form, sampleOf(form)])),
};
const activity = new Activity();
const list = element("div");
const forms = element("select", { onchange: () => replace(forms.value) }, ...Object.keys(SAMPLES).map((form) => element("option", {}, form)));
const zone = button(element("strong", {}, "Open a task’s files"), async () => receive(await pickFiles(ENDINGS.join())), { class: "drop" });
zone.append("or drop them, or their folder");

export const filesField = element(
  "div",
  { id: "ilp-files" },
  element("div", { class: "opening" }, element("label", { class: "field" }, "Form", forms), zone),
  activity.place,
  list,
  row(small("Add a file", addFile), small("Back to the sample", backToSample)),
);

export const isTables = () => task.form === "CSV";

/** The texts, by name, of the files to learn from or of those to test on. */
export const texts = (isTest) =>
  Object.fromEntries(task.files[task.form].filter((file) => file.isTest === isTest).map(({ name, text }) => [name, text]));

function save() {
  keep("ilp files", task);
  filesField.dispatchEvent(new Event("input", { bubbles: true }));
}

function show() {
  filesField.dataset.form = forms.value = task.form;
  list.replaceChildren(...task.files[task.form].map(editor));
}

function replace(form, files = task.files[form]) {
  [task.form, task.files[form]] = [form, files];
  show();
  save();
}

function editor(file) {
  const role = ROLES.find(([pattern]) => pattern.test(file.name))?.[1];
  const title = role ? `${role} (${file.name})` : file.name;
  const edit = (changes) => {
    Object.assign(file, changes);
    keep("ilp files", task);
  };
  const area = codeArea(file.text, { "aria-label": title, oninput: ({ target }) => edit({ text: target.value }) });
  const isTest = element("input", { type: "checkbox", oninput: () => edit({ isTest: isTest.checked }) });
  isTest.checked = file.isTest;
  const remove = () => mayLose([file]) && replace(task.form, task.files[task.form].filter((each) => each !== file));
  const heading = element("div", { class: "file-title" }, element("b", {}, title));
  if (!["Background", "Bias"].includes(role)) heading.append(element("label", { class: "tick" }, isTest, "Only to test on"));
  heading.append(small("Remove", onFirstClick(remove), { "aria-label": `Remove ${file.name}` }));
  return element("div", { class: "file" }, heading, area);
}

function mayLose(files) {
  const own = files.filter((file) => file.text.trim() && !isSample(file));
  return !own.length || confirm(`Discard the text of ${own.map(({ name }) => name).join(", ")}?`);
}

function addFile() {
  const name = prompt("What is the file called?")?.trim();
  const files = task.files[task.form];
  if (files.some((file) => file.name === name)) activity.fail(`There is already a file called ${name}.`);
  else if (name) replace(task.form, [...files, { name, text: "", isTest: false }]);
}

function backToSample() {
  if (mayLose(task.files[task.form])) replace(task.form, sampleOf(task.form));
}

function formOf(files) {
  const has = (pattern) => files.some(({ name }) => pattern.test(name));
  if (has(/^(exs|bias)\.pl$/)) return "Popper";
  if (has(/\.[bfn]$/) || files.some(({ text }) => text.includes("begin_in_pos"))) return "Aleph";
  if (has(/\.[ct]sv$/i)) return "CSV";
  return has(/^bk\.pl$/) || isTables() ? "Popper" : task.form;
}

/** New files replace the sample, and any of the same name. The user's others stay. */
async function receive(given) {
  const usable = given.filter(({ path }) => ENDINGS.some((ending) => path.toLowerCase().endsWith(ending)));
  const stray = given.find((each) => !usable.includes(each) && !each.path.includes("/"));
  if (stray || !usable.length) return activity.fail(`${stray?.path ?? "That"} is no part of a task, whose files end in ${ENDINGS.join(", ")}.`);
  const read = async (each) => ({ name: each.path.replace(/^\/[^/]*\//, ""), text: await textOf(each), isTest: false });
  const files = await activity.run(() => Promise.all(usable.map(read)), "Reading");
  if (!files) return;
  replace(formOf(files));
  const own = task.files[task.form].filter((file) => !isSample(file));
  const successor = (old) => files.find(({ name }) => name === old.name);
  if (!mayLose(own.filter((old) => successor(old) && successor(old).text !== old.text))) return;
  replace(task.form, [...own.filter((old) => !successor(old)), ...files]);
}

onDrop(find("#ilp"), () => zone, receive);
show();

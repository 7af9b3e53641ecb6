// The drawing pad, for a pointer or the keyboard.

import { element, find, png } from "./dom.js";
import { barePng, painter } from "./marks.js";

const COLOURS = { Black: "#000", Red: "#e01010", Orange: "#f58000", Green: "#109618", Blue: "#1040e0", Purple: "#9010c0" };
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEPS = 30;

const dialog = find("#pad");
const canvas = find("canvas", dialog);

let paint, given, marks, onMark;
let current, pointer, cursor; // The mark in hand, the pointer that makes it, and the keyboard's place.

/**
 * Resolves to a panel, or to null if the pad is closed without one. `unfinished` marks stand in for
 * the sketch's own, and `listener` gets them all after each change.
 */
export async function draw(title, sketch, unfinished, listener) {
  const base = sketch.base && png(sketch.base, "");
  await base?.decode();
  paint = painter(canvas, base);
  canvas.style.setProperty("--ratio", canvas.width / canvas.height);
  [given, marks, onMark] = [sketch.marks, unfinished ?? sketch.marks, listener];
  current = pointer = cursor = null;
  find("#pad-title").textContent = title;
  find("[name=add]", dialog).textContent = base || given.length ? "Save" : "Add";
  show();
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((closed) => (dialog.onclose = closed));
  paint(marks);
  return dialog.returnValue ? { image: barePng(canvas), sketch: { ...sketch, marks } } : null;
}

function show() {
  paint(marks);
  if (!cursor) return;
  const [paper, half] = [canvas.getContext("2d"), canvas.width / 60];
  Object.assign(paper, { strokeStyle: current ? "#b84a0c" : "#1d5fc2", lineWidth: half / 2.5 });
  paper.strokeRect(cursor[0] - half, cursor[1] - half, 2 * half, 2 * half);
}

function putDown(point) {
  const [tool, colour] = ["tool", "colour"].map((name) => find(`[name=${name}]:checked`, dialog).value);
  current = { tool, colour, filled: find("[name=filled]", dialog).checked, points: [point, [point[0] + 0.1, point[1]]] };
  marks = [...marks, current];
}

function lift() {
  current = pointer = null;
  onMark(marks);
}

function pointAt({ clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [((clientX - left) * canvas.width) / width, ((clientY - top) * canvas.height) / height];
}

canvas.onpointerdown = (event) => {
  if (pointer !== null || event.button !== 0) return; // A second finger, or a resting palm.
  canvas.setPointerCapture((pointer = event.pointerId));
  cursor = null;
  putDown(pointAt(event));
  show();
};
canvas.onpointermove = (event) => {
  if (event.pointerId !== pointer) return;
  current.points.push(pointAt(event));
  show();
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
  if (event.pointerId === pointer) lift();
};

canvas.onkeydown = (event) => {
  const move = MOVES[event.key];
  if (!move && event.key !== " " && event.key !== "Enter") return;
  event.preventDefault();
  const size = [canvas.width, canvas.height];
  cursor ??= size.map((side) => side / 2);
  if (move) {
    cursor = cursor.map((at, axis) => Math.min(size[axis], Math.max(0, at + (move[axis] * size[axis]) / KEY_STEPS)));
    current?.points.push(cursor);
  } else if (event.key === "Enter") dialog.close("add");
  else if (current) lift();
  else putDown(cursor);
  show();
};

function cancel(event) {
  event.preventDefault();
  const isChanged = marks.length !== given.length || marks.some((mark, index) => mark !== given[index]);
  if (!isChanged || confirm("Discard what you have drawn?")) dialog.close();
}

// A browser lets a page refuse only one `cancel` in a row, so Esc is caught before it becomes one.
dialog.onkeydown = (event) => {
  if (event.key === "Escape") cancel(event);
};
dialog.oncancel = find("[name=cancel]", dialog).onclick = cancel;
find("[name=add]", dialog).onclick = () => dialog.close("add");
find("[name=undo]", dialog).onclick = () => {
  marks = marks.slice(0, -1);
  lift();
  show();
};

for (const [name, value] of Object.entries(COLOURS)) {
  const swatch = element("input", { type: "radio", name: "colour", value, "aria-label": name, title: name });
  swatch.style.background = value;
  swatch.checked = name === "Black";
  find("#colours").append(swatch);
}

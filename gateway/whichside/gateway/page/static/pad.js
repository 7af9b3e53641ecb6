// The drawing pad, for a pointer or the keyboard.

import { find } from "./dom.js";

const dialog = find("#pad");
const canvas = find("canvas", dialog);
const paper = canvas.getContext("2d");
const SIDE = canvas.width;
const LINE_WIDTH = SIDE / 60;
const KEY_STEP = SIDE / 30;
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let marks, current, cursor;

/** Resolves to the drawing as base64 PNG, or to null if the pad is closed without one. */
export function draw(title) {
  [marks, current, cursor] = [[], null, null];
  find("#pad-title").textContent = title;
  paint();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      cursor = null;
      paint();
      resolve(dialog.returnValue ? canvas.toDataURL().split(",")[1] : null);
    };
  });
}

const outlines = {
  pen: (points) => points.forEach(([x, y]) => paper.lineTo(x, y)),
  line: (points) => outlines.pen([points[0], points.at(-1)]),
  triangle: spanning((x0, y0, x1, y1) => {
    outlines.pen([[(x0 + x1) / 2, y0], [x1, y1], [x0, y1]]);
    paper.closePath();
  }),
  box: spanning((x0, y0, x1, y1) => paper.rect(x0, y0, x1 - x0, y1 - y0)),
  circle: spanning((x0, y0, x1, y1) => {
    const radius = Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0)) / 2;
    paper.arc((x0 + x1) / 2, (y0 + y1) / 2, radius, 0, 2 * Math.PI);
  }),
};

function spanning(outline) {
  return (points) => outline(...points[0], ...points.at(-1));
}

function paint() {
  Object.assign(paper, { fillStyle: "#fff", lineWidth: LINE_WIDTH, lineCap: "round", lineJoin: "round" });
  paper.fillRect(0, 0, SIDE, SIDE);
  paper.fillStyle = paper.strokeStyle = "#000";
  for (const { tool, filled, points } of marks) {
    paper.beginPath();
    outlines[tool](points);
    if (filled) paper.fill();
    paper.stroke();
  }
  if (cursor) {
    Object.assign(paper, { strokeStyle: current ? "#b84a0c" : "#1d5fc2", lineWidth: 2 });
    paper.strokeRect(cursor[0] - 5, cursor[1] - 5, 10, 10);
  }
}

function putDown(point) {
  const tool = find("[name=tool]:checked", dialog).value;
  current = { tool, filled: find("[name=filled]", dialog).checked, points: [point, [point[0] + 0.1, point[1]]] };
  marks.push(current);
}

function pointAt({ clientX, clientY }) {
  const { left, top, width } = canvas.getBoundingClientRect();
  return [((clientX - left) * SIDE) / width, ((clientY - top) * SIDE) / width];
}

canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  cursor = null;
  putDown(pointAt(event));
  paint();
};
canvas.onpointermove = (event) => {
  if (!current || cursor) return;
  current.points.push(pointAt(event));
  paint();
};
canvas.onpointerup = canvas.onpointercancel = () => (current = null);

canvas.onkeydown = (event) => {
  const move = MOVES[event.key];
  if (!move && event.key !== " " && event.key !== "Enter") return;
  event.preventDefault();
  cursor ??= [SIDE / 2, SIDE / 2];
  if (move) {
    cursor = cursor.map((at, axis) => Math.min(SIDE, Math.max(0, at + move[axis] * KEY_STEP)));
    current?.points.push(cursor);
  } else if (event.key === "Enter") dialog.close("add");
  else if (current) current = null;
  else putDown(cursor);
  paint();
};

find("[name=add]", dialog).onclick = () => dialog.close("add");
find("[name=cancel]", dialog).onclick = () => dialog.close();
find("[name=undo]", dialog).onclick = () => {
  marks.pop();
  current = null;
  paint();
};

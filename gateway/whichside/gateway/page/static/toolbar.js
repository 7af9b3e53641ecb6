// The question, the effort, Undo and Start afresh.

import { element, find, note, onFirstClick } from "./dom.js";
import { EMPTY, change, past, puzzle, undo, watch } from "./puzzle.js";
import { QUESTIONS, places, question } from "./questions.js";

const count = (lists) => lists.reduce((sum, panels) => sum + panels.length, 0);

find("#question").append(...Object.entries(QUESTIONS).map(([value, { label }]) => element("option", { value }, label)));
find("#question").onchange = ({ target }) => change({ question: target.value }, { isNew: true });
find("#effort").onchange = ({ target }) => change({ effort: target.value });
find("#undo").onclick = undo;
find("#clear").onclick = onFirstClick(() => change({ ...EMPTY, question: puzzle.question }, { isNew: true }));

watch(() => {
  const all = count(Object.values(puzzle.lists));
  const unseen = all - count(places().map(({ list }) => puzzle.lists[list]));
  find("#question").value = puzzle.question;
  find("#effort").value = puzzle.effort;
  find("#solve").disabled = !question().isReady();
  find("#undo").disabled = !past.length;
  find("#clear").disabled = !all;
  find("#welcome h2").textContent = question().asks;
  find("#needs").textContent = question().isReady() ? "Press Solve when it is ready." : question().needs;
  const kept = `${unseen} more ${unseen > 1 ? "panels are" : "panel is"} kept for the other questions.`;
  find("#set-aside").replaceChildren(...(unseen ? [note(kept)] : []));
});

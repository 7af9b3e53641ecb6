// One piece of work at a time in one place on the page: its stages, a way to stop it, its error.

import { call, runJob } from "./api.js";
import { capitalised, element, small } from "./dom.js";
import { randomName } from "./keeping.js";

const STATES = { queued: "Queued, until the server has room", running: "Running" };

export class Activity {
  #controller;
  #options;

  /** `inOwnWords` rewords an error. `onStop` is told of a press of Stop. A quiet error never scrolls. */
  constructor(place = element("div"), options = {}) {
    this.place = place;
    this.#options = options;
  }

  stop() {
    this.#controller?.abort();
    this.place.replaceChildren();
  }

  /** Runs `work({job, post, postForText})`, stopping earlier work. Undefined if it fails or is stopped. */
  async run(work, title = "Sending") {
    this.stop();
    const { signal } = (this.#controller = new AbortController());
    const { status, onOutage, onEvent } = progressView(title, () => {
      this.stop();
      this.#options.onStop?.();
    });
    this.place.append(status);
    const postForText = (path, body) => call(path, { body, signal, until: signal, onOutage });
    const job = (kind, request, { key = randomName(), onBest } = {}) =>
      runJob(kind, request, {
        key,
        signal,
        onOutage,
        onEvent: (name, data) => (name === "best_so_far" ? onBest?.(data) : onEvent(name, data)),
      });
    try {
      const result = await work({ job, postForText, post: async (...sent) => JSON.parse(await postForText(...sent)) });
      signal.throwIfAborted();
      this.place.replaceChildren();
      return result;
    } catch (error) {
      if (!signal.aborted) this.fail(error.message);
      return undefined;
    }
  }

  fail(message) {
    const { inOwnWords = String, isQuiet } = this.#options;
    this.place.replaceChildren(element("p", { class: "error", role: "alert" }, inOwnWords(message)));
    if (!isQuiet) this.place.scrollIntoView({ block: "nearest" });
  }
}

function progressView(title, stop) {
  const stages = element("ol", { class: "stages" }, element("li", {}, title));
  const bar = element("progress", { "aria-label": "Progress" });
  const outage = element("p", { class: "outage" });
  const shown = new Set();

  function onState({ state }) {
    if (state === "queued") shown.clear();
    if (!shown.size && STATES[state]) stages.replaceChildren(element("li", {}, STATES[state]));
  }

  function onProgress({ stage, done, total }) {
    if (!shown.size) stages.replaceChildren();
    if (!shown.has(stage)) stages.append(element("li", {}, capitalised(stage)));
    shown.add(stage);
    if (total > 1) bar.value = done / total;
    else bar.removeAttribute("value");
  }

  return {
    status: element("div", { class: "status", role: "status" }, element("div", {}, stages, bar, outage), small("Stop", stop)),
    onOutage: (message) => (outage.textContent = message && `${capitalised(message)}. Trying again…`),
    onEvent: (name, data) => (name === "state" ? onState : onProgress)(data),
  };
}

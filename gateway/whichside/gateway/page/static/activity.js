// One piece of work at a time in one place on the page: its stages, a way to stop it, its error.

import { call, runJob } from "./api.js";
import { button, capitalised, element } from "./dom.js";

export class Activity {
  #controller;

  constructor(place = element("div")) {
    this.place = place;
  }

  stop() {
    this.#controller?.abort();
    this.place.replaceChildren();
  }

  /** Runs `work({job, post})`, stopping earlier work. Gives undefined if it fails or is stopped. */
  async run(work) {
    this.stop();
    const { signal } = (this.#controller = new AbortController());
    const stages = element("ol", { class: "stages" }, element("li", {}, "Starting"));
    const bar = element("progress", { "aria-label": "Progress" });
    const stop = button("Stop", () => this.stop(), { class: "small" });
    this.place.append(
      element("div", { class: "status", role: "status" }, element("div", {}, stages, bar), stop),
    );

    const shown = new Set();
    const onProgress = ({ stage, done, total }) => {
      if (!shown.size) stages.replaceChildren();
      if (!shown.has(stage)) stages.append(element("li", {}, capitalised(stage)));
      shown.add(stage);
      if (total > 1) bar.value = done / total;
      else bar.removeAttribute("value");
    };
    try {
      const result = await work({
        job: (kind, request, onBest) => runJob(kind, request, { signal, onProgress, onBest }),
        post: (path, body) => call(path, { body, signal }),
      });
      signal.throwIfAborted();
      this.place.replaceChildren();
      return result;
    } catch (error) {
      if (!signal.aborted) this.fail(error.message);
      return undefined;
    }
  }

  fail(message) {
    this.place.replaceChildren(element("p", { class: "error", role: "alert" }, message));
    this.place.scrollIntoView({ block: "nearest" });
  }
}

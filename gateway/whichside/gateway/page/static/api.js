// The gateway's public API. Events are read with fetch, since EventSource cannot send a key.

import { find } from "./dom.js";

const KEY = "whichside-api-key";

export async function call(path, { body, signal } = {}) {
  for (;;) {
    const key = sessionStorage.getItem(KEY);
    const response = await fetch(path, {
      signal,
      ...(body && { method: "POST", body: JSON.stringify(body) }),
      headers: {
        ...(body && { "Content-Type": "application/json" }),
        ...(key && { Authorization: `Bearer ${key}` }),
      },
    }).catch((error) => {
      throw signal?.aborted ? error : new Error("The server cannot be reached. Is it running?");
    });
    if (response.ok) return response;
    if (response.status === 401 && (await askForKey(key !== null))) continue;
    const problem = await response.json().catch(() => ({}));
    throw new Error(problem.detail ?? `The server answered ${response.status}.`);
  }
}

function askForKey(wasRefused) {
  const dialog = find("#key");
  const input = find("input", dialog);
  if (wasRefused) find("#key-note").textContent = "The server refused that key.";
  input.value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener(
      "close",
      () => {
        if (dialog.returnValue) sessionStorage.setItem(KEY, input.value.trim());
        resolve(Boolean(dialog.returnValue));
      },
      { once: true },
    ),
  );
}

/** Runs a job to its end and returns its result. Aborting the signal cancels it on the server. */
export async function runJob(kind, request, { signal, onProgress, onBest }) {
  const { id } = await (await call("v1/jobs", { body: { kind, request } })).json();
  const cancel = () => call(`v1/jobs/${id}/cancel`, { body: {} }).catch(() => {});
  try {
    for (;;) {
      for await (const event of events(await call(`v1/jobs/${id}/events`, { signal }))) {
        if (event.stage) onProgress(event);
        else if (!event.state) onBest?.(event);
      }
      const job = await (await call(`v1/jobs/${id}`, { signal })).json();
      if (job.state === "succeeded") return job.result;
      if (job.state === "failed") throw new Error(job.error.detail);
      if (job.state === "cancelled") throw new Error("The work was cancelled.");
      await new Promise((resume) => setTimeout(resume, 1000)); // A proxy cut the stream short.
    }
  } finally {
    if (signal.aborted) cancel();
  }
}

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) {
      if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
    }
  }
}

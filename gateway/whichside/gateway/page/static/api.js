// The gateway's public API. Events are read with fetch, since EventSource cannot send a key.

import { find } from "./dom.js";

const KEY = "whichside-api-key";
const RETRY_MS = 1000;
const STREAM_MS = 60_000; // A line that has gone dead looks just like a quiet one.

/** A failure that may pass, so that the same call is worth making again. */
class Outage extends Error {}

/** The server's messages name the fields of a request, which the page's user never sees. */
const plainly = (detail) => detail.replaceAll(/(^|; )request(\.|: )/g, "$1").replaceAll(": Input should", " should");

async function send(path, { body, signal, headers }) {
  for (;;) {
    const key = sessionStorage.getItem(KEY);
    const response = await fetch(path, {
      signal,
      ...(body && { method: "POST", body: JSON.stringify(body) }),
      headers: {
        ...headers,
        ...(body && { "Content-Type": "application/json" }),
        ...(key && { Authorization: `Bearer ${key}` }),
      },
    }).catch(unreachable);
    if (response.ok) return response;
    if (response.status === 401) {
      if (await askForKey(key !== null)) continue;
      throw new Error("Nothing was done: this server needs its API key. Try again to enter it.");
    }
    const { detail = `The server answered ${response.status}` } = await response.json().catch(() => ({}));
    throw [502, 503, 504].includes(response.status) ? new Outage(detail) : new Error(plainly(detail));
  }
}

function unreachable() {
  throw new Outage("The server cannot be reached");
}

const pause = () => new Promise((resume) => setTimeout(resume, RETRY_MS));

/** Gives the reply's text, and waits out any outage until `until` is aborted. */
export async function call(path, { until, onOutage, ...options } = {}) {
  for (;;) {
    try {
      const text = await (await send(path, options)).text().catch(unreachable);
      onOutage?.("");
      return text;
    } catch (error) {
      until?.throwIfAborted();
      if (!(error instanceof Outage)) throw error;
      onOutage?.(error.message);
      await pause();
      until?.throwIfAborted();
    }
  }
}

function askForKey(wasRefused) {
  const dialog = find("#key");
  const input = find("input", dialog);
  if (!dialog.open) {
    if (wasRefused) find("#key-note").textContent = "The server refused that key.";
    input.value = dialog.returnValue = "";
    dialog.showModal();
  }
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

/**
 * Runs a job to its end and returns its result. Aborting the signal cancels it on the server.
 * The same `key` gives the same job, even to a page that has been reloaded since.
 */
export async function runJob(kind, request, { key, signal, onOutage, onEvent }) {
  const patiently = { until: signal, onOutage };
  // Not aborted half way, since only the reply says which job there is to cancel.
  const submission = { body: { kind, request }, headers: { "Idempotency-Key": key }, ...patiently };
  let job = JSON.parse(await call("v1/jobs", submission));
  const path = `v1/jobs/${job.id}`;
  let last = "0";
  try {
    while (["queued", "running"].includes(job.state)) {
      signal.throwIfAborted();
      onEvent("state", job);
      try {
        for await (const { id, event, data } of events(path, last, signal)) {
          last = id;
          onEvent(event, JSON.parse(data));
        }
      } catch {
        await pause(); // The next call finds out what is wrong.
      }
      job = JSON.parse(await call(path, { signal, ...patiently }));
    }
  } finally {
    if (signal.aborted) call(`${path}/cancel`, { body: {} }).catch(() => {});
  }
  if (job.state === "succeeded") return job.result;
  throw new Error(job.state === "failed" ? plainly(job.error.detail) : "The work was stopped from somewhere else.");
}

async function* events(path, after, signal) {
  const { body } = await send(`${path}/events`, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(STREAM_MS)]),
    headers: { "Last-Event-ID": after },
  });
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (unfinished + chunk.value).split("\n\n");
    unfinished = blocks.pop();
    for (const block of blocks.filter((each) => each.startsWith("id:"))) {
      yield Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s)));
    }
  }
}

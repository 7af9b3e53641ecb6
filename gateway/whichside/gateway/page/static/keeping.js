// Keeps work in the browser. Each browser tab has its own, and a new one starts from the latest.

import { find } from "./dom.js";

const MOST_TABS = 20;
const [TAB, IS_OPEN] = ["whichside-tab", "whichside-is-open"];

export const randomName = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const warn = () => (find("#unkept").hidden = false);

const kept = new Map();
let tab, database;

/** A duplicated tab gets a copy of sessionStorage, in which the first tab is still marked open. */
function nameThisTab() {
  if (!sessionStorage[TAB] || sessionStorage[IS_OPEN]) sessionStorage[TAB] = randomName();
  sessionStorage[IS_OPEN] = true;
  addEventListener("pageshow", () => (sessionStorage[IS_OPEN] = true));
  addEventListener("pagehide", () => sessionStorage.removeItem(IS_OPEN));
  return sessionStorage[TAB];
}

async function load() {
  tab = nameThisTab();
  const opening = indexedDB.open("whichside");
  opening.onupgradeneeded = () => opening.result.createObjectStore("work").createIndex("age", "at");
  database = await outcome(opening);
  const store = database.transaction("work", "readwrite").objectStore("work");
  const newestFirst = (await outcome(store.index("age").getAllKeys())).reverse();
  for (const name of new Set(newestFirst.map(([name]) => name))) {
    const keys = newestFirst.filter((key) => key[0] === name);
    const own = keys.find((key) => key[1] === tab) ?? keys[0];
    kept.set(name, (await outcome(store.get(own))).value);
    for (const old of keys.slice(MOST_TABS)) if (old !== own) store.delete(old);
  }
}

await load().catch(warn);

/** What was kept under this name when the page was opened. */
export const recall = (name) => kept.get(name);

export function keep(name, value) {
  try {
    const transaction = database.transaction("work", "readwrite");
    transaction.onabort = warn;
    transaction.objectStore("work").put({ value, at: Date.now() }, [name, tab]);
    transaction.commit(); // Or else a reload at this moment would drop it.
  } catch {
    warn();
  }
}

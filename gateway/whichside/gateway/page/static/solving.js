// Asks the board's question, and asks it again after each change.

import { Activity } from "./activity.js";
import { readingIn, showReading } from "./board.js";
import { find } from "./dom.js";
import { randomName } from "./keeping.js";
import "./own-rule.js";
import { jobKey, setJobKey, watch } from "./puzzle.js";
import { inBoardWords, question, request } from "./questions.js";
import { clearResult, markStale, reportOf, showResult } from "./result.js";
import { offerSettling, showFate } from "./rivals.js";

const activity = new Activity(find("#puzzle-status"), { inOwnWords: inBoardWords, onStop: () => setJobKey(null) });

async function solve(key, { ousted, isNew } = {}) {
  if (key !== jobKey) setJobKey(key);
  const { kind } = question();
  const solved = await activity.run(async ({ job, postForText }) => {
    const reply = await job(kind, request(), { key });
    return { reply, report: await reportOf(kind, reply, postForText) };
  });
  if (!solved) return;
  showReading("found", readingIn(solved.report));
  showResult(kind, solved.reply, solved.report);
  if (kind === "solve") offerSettling(solved.reply);
  if (ousted) showFate(ousted, solved.reply);
  if (isNew || ousted) leadToVerdict();
}

/** Unless the user has gone on to something else meanwhile. */
function leadToVerdict() {
  if (!document.activeElement.matches("body, #solve, .opening *")) return;
  find("#answer").focus({ preventScroll: true });
  find("#answer").scrollIntoView({ block: "nearest" });
}

find("#solve").onclick = () => solve(randomName(), { isNew: true });

watch((news) => {
  activity.stop();
  const isReady = question().isReady();
  if (news.isNew || !isReady) clearResult();
  else markStale();
  if (news.isRecalled) {
    if (jobKey) solve(jobKey);
  } else if (isReady && (jobKey || news.wantsAnswer)) solve(randomName(), news);
  else setJobKey(null);
});

// What the page has to tell: reloads, mistakes, and the state of play.
import { byId, h, update } from "./dom.js";
import { ask } from "./link.js";
import { hero } from "./state.js";
import { heading, listing, placeLink } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { Diagnostic, Frame, News } from "./types.js" */

const MOST_TOASTS = 3;
const MOST_CHANGES = 6;
const problems = byId("problems");
let broken = false;
/** The last error from a running rule. One that repeats every tick is shown once. */
let lastFault = "";

/**
 * @param {string} title
 * @param {{ failed?: boolean, details?: Child[] }} [options]
 */
export function toast(title, { failed = false, details = [] } = {}) {
  const card = h(
    failed ? "div.card.failed" : "div.card",
    { onclick: () => card.remove() },
    h("strong", {}, title),
    details,
  );
  const toasts = byId("toasts");
  for (const old of [...toasts.children]) if (old.firstChild?.textContent === title) old.remove();
  toasts.append(card);
  if (toasts.childElementCount > MOST_TOASTS) toasts.firstElementChild?.remove();
  setTimeout(() => card.remove(), 6000);
}

/** @param {Diagnostic[]} changes */
export function changeList(changes) {
  const rest = changes.length - MOST_CHANGES;
  return [
    ...changes.slice(0, MOST_CHANGES).map((change) => h("p", {}, change.message, " ", placeLink(change))),
    rest > 0 && h("small", {}, "and more"),
  ];
}

/**
 * @param {string} title
 * @param {Diagnostic[]} diagnostics
 */
export function showProblems(title, diagnostics) {
  const problem = (/** @type {Diagnostic} */ diagnostic) =>
    h(
      "div.problem",
      {},
      placeLink(diagnostic),
      h("p", {}, diagnostic.message),
      diagnostic.source && listing(diagnostic.source, diagnostic.line),
    );
  problems.replaceChildren(
    heading(title, () => (problems.hidden = true)),
    ...diagnostics.map(problem),
  );
  problems.hidden = false;
}

/**
 * @param {string} text
 * @param {boolean} bad
 */
function showStatus(text, bad) {
  byId("rules").textContent = text;
  byId("rules").classList.toggle("bad", bad);
}

/** @param {boolean} connected */
export function showConnection(connected) {
  broken = false;
  problems.hidden = true;
  showStatus(connected ? "Watching your scripts" : "Not connected", !connected);
  if (!connected) showBanner("Stopped", "The workbench is no longer running. Start it again with onhit play.");
}

/**
 * @param {News} news
 * @param {boolean} live
 * @param {boolean} fresh False for what happened before this tab opened.
 */
export function showNews(news, live, fresh) {
  broken = !news.loaded;
  lastFault = "";
  problems.hidden = true;
  if (broken) {
    const errors = news.problems.filter(({ severity }) => severity === "error");
    byId("toasts").replaceChildren();
    showStatus("The last edit did not load", true);
    showProblems("That edit did not load. The fight goes on under the old rules.", errors);
    return;
  }
  showStatus("Watching your scripts", false);
  const notes = [...news.changes, ...news.problems];
  const details = notes.length ? changeList(notes) : [h("p.faint", {}, "No definition changed.")];
  if (fresh && (live || !news.changes.length)) toast("Rules reloaded", { details });
}

/** @param {Frame} frame */
export async function showFaults(frame) {
  const fault = frame.recent.findLast(({ type }) => type === "error");
  const key = `${fault?.file}:${fault?.line}`;
  if (!fault || broken || key === lastFault) return;
  lastFault = key;
  const { file, line, message } = fault;
  const source = await ask("source", { file, line, brief: true }).catch(() => undefined);
  showProblems("A rule failed. The fight goes on.", [{ file, line, message, source }]);
}

/**
 * @param {string} [title]
 * @param {string} [hint]
 */
function showBanner(title, hint) {
  byId("banner").hidden = !title;
  update(byId("banner"), h("strong", {}, title), hint);
}

/**
 * @param {Frame} frame
 * @param {NonNullable<Frame["online"]>} online
 */
function showOnline(frame, { connected, cause, ahead, wrong }) {
  const line = `Online: ${Math.round(ahead * 1000)} ms predicted, ${wrong} wrong so far`;
  showStatus(connected ? line : "Not connected to the server", !connected);
  if (!connected) showBanner("Disconnected", cause ? `The reason: ${cause}.` : "Trying again.");
  else if (frame.outcome)
    showBanner(hero()?.alive === false ? "You fell" : "Round over", "The next round begins in a moment.");
  else showBanner(frame.player ? undefined : "Watching", "You have no unit in this fight.");
}

/** @param {Frame} frame */
export function showState(frame) {
  if (frame.online) showOnline(frame, frame.online);
  else if (!frame.live) showBanner("Rewound", "Save a script now to see how the same inputs would have gone.");
  else if (frame.outcome)
    showBanner(frame.outcome === "won" ? "Won" : "Lost", "Drag the timeline back to ask why, or restart.");
  else if (!frame.units.length && !frame.encounter) showBanner("Empty arena", "Press B to spawn a unit.");
  else if (frame.paused && frame.head === frame.start)
    showBanner("Ready", frame.player ? "Move with W A S D or click to begin." : "Press Space to begin.");
  else showBanner(frame.paused ? "Paused" : undefined, "Space plays. Comma and full stop step.");
}

byId("rules").onclick = () => (problems.hidden &&= !broken);

// Asks for a frame each time the screen is ready for one, and hands it to the panels.
import { drawArena } from "./arena.js";
import { aimFor } from "./camera.js";
import { cancelAim, pressKey, showHud, steer } from "./controls.js";
import { byId, h, inputById, update } from "./dom.js";
import "./files.js";
import { forgetTeams, teamColour } from "./format.js";
import { refreshInspector } from "./inspector.js";
import { ask, connect, isConnected, paced, Refusal } from "./link.js";
import { refreshLog } from "./log.js";
import { showConnection, showFaults, showNews, showState, toast } from "./notices.js";
import { openPalette } from "./palette.js";
import { hero, state, takeFrame } from "./state.js";
import { redrawTimeline, refreshTimeline, showTransport, step, togglePause } from "./timeline.js";
import { whatIf } from "./what_if.js";
import { closeSheet, openDialog } from "./widgets.js";

/** @import { Frame } from "./types.js" */

const KEYS = [
  ["W A S D", "Move"],
  ["Mouse", "Aim. The wheel zooms."],
  ["LMB RMB Q E R F 1–0", "Use the slots. Hold to charge or to repeat."],
  ["LMB / RMB", "Confirm or cancel a cast that is being aimed"],
  ["Shift + click", "Inspect a unit. While paused, a click is enough."],
  ["B", "Spawn a unit, or give an item, effect or ability"],
  ["Space", "Pause or play"],
  [", .", "Step back or on by 1/60 s"],
  ["← →", "Step back or on by a second"],
  ["Esc", "Close a panel"],
];

function showKeys() {
  const rows = KEYS.map(([keys, action]) => h("tr", {}, h("td", {}, h("kbd", {}, keys)), h("td", {}, action)));
  openDialog("Keys", [h("table", {}, rows)]);
}

/** @type {Record<string, () => unknown>} */
const SHORTCUTS = {
  Space: togglePause,
  Comma: () => step(-1),
  Period: () => step(1),
  ArrowLeft: () => step(-60),
  ArrowRight: () => step(60),
  KeyB: openPalette,
  Escape: () => [closeSheet(), cancelAim()],
};

async function fetchCatalogue() {
  state.catalogue = await ask("catalogue");
  const { project, definitions } = state.catalogue;
  const encounters = definitions.filter(({ kind }) => kind === "encounter");
  byId("project").textContent = project || "workbench";
  document.title = `${project || "onhit"} workbench`;
  update(
    byId("encounter"),
    encounters.map(({ name, description }) => h("option", { value: name, title: description }, name)),
    h("option", { value: "" }, "No encounter"),
  );
  state.stale = true;
}

/** @param {Frame} frame */
function show(frame) {
  const earlier = state.frame;
  takeFrame(frame);
  document.body.classList.toggle("online", Boolean(frame.online));
  if (frame.encounter !== earlier?.encounter) forgetTeams();
  teamColour(hero()?.team ?? "");
  if (frame.news) {
    showNews(frame.news, frame.live, Boolean(earlier));
    fetchCatalogue();
    if (earlier && !frame.live && frame.news.changes.length) whatIf();
  }
  drawArena(frame);

  if (document.activeElement !== byId("encounter")) inputById("encounter").value = frame.encounter;
  for (const panel of [showState, showFaults, showHud, showTransport, steer]) panel(frame);
  for (const refresh of [refreshInspector, refreshLog, refreshTimeline, redrawTimeline]) refresh();
}

const fetchFrame = paced(0, async () => {
  const known = state.frame;
  const request = {
    version: state.stale ? 0 : known?.version,
    epoch: known?.epoch,
    news_count: known?.news_count,
    since: state.recent.at(-1)?.id,
    unit: state.selected,
    ...aimFor(),
  };
  state.stale = false;
  /** @type {Frame | null} */
  const frame = await ask("frame", request);
  if (frame) show(frame);
  await new Promise(requestAnimationFrame);
});

function everyFrame() {
  fetchFrame();
  requestAnimationFrame(everyFrame);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {Element} */ (event.target);
  const typing = target.closest("dialog, select, input") || (event.code === "Space" && target.matches("button"));
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const allowed = !state.frame?.online || event.code === "Escape";
  const shortcut = allowed && event.code in SHORTCUTS && SHORTCUTS[event.code];
  if (shortcut && !(event.repeat && event.code === "Space")) shortcut();
  if (shortcut || (!event.repeat && pressKey(event.code))) event.preventDefault();
}

function restart() {
  closeSheet();
  return ask("restart", { name: inputById("encounter").value });
}

addEventListener("keydown", onKey);
addEventListener("resize", () => (state.stale = true));
// After the mouse has used a control, the keys go back to the fight.
addEventListener("click", ({ target, detail }) => {
  if (detail && target instanceof Element)
    /** @type {HTMLElement | null} */ (target.closest("button, [type=checkbox]"))?.blur();
});
addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && target.blur());
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  if (isConnected())
    toast(
      event.reason.message.replace(/^./, (first) => first.toUpperCase()),
      { failed: true },
    );
});
byId("help").onclick = showKeys;
byId("restart").onclick = restart;
byId("encounter").onchange = restart;

connect((connected) => {
  showConnection(connected);
  if (!connected) return;
  Object.assign(state, { frame: undefined, recent: [], stale: true });
  fetchCatalogue();
});
everyFrame();

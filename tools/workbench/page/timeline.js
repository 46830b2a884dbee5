// Pausing, stepping and dragging through time, over a graph of damage and the selected unit's effects.
import { byId, h, inputById, prepare, update } from "./dom.js";
import { COLOURS, FONT, clock, colourOf, number } from "./format.js";
import { ask, paced } from "./link.js";
import { state } from "./state.js";

/** @import { Frame, Timeline } from "./types.js" */
/** @typedef {{ from: number, to: number, stacks: number }} Bar */
/** @typedef {{ pen: CanvasRenderingContext2D, x: (time: number) => number, width: number }} Plot */

const canvas = /** @type {HTMLCanvasElement} */ (byId("timeline"));
const GUTTER = 112;
const RULER = 16;
const LANE = 12;
const SHORTEST_SPAN = 20;

/** @type {Timeline} */
let data = { first: 0, all: [], dealt: [], taken: [], marks: [] };
/** Each effect's bars, the most recently changed effect first. @type {Map<string, Bar[]>} */
let lanes = new Map();
let dragged = 0;

function buildLanes() {
  lanes = new Map();
  const add = (/** @type {string} */ name, /** @type {Bar} */ bar) => {
    if (!lanes.has(name)) lanes.set(name, []);
    lanes.get(name)?.push(bar);
  };
  const instances = Map.groupBy(data.marks, (mark) => mark.instance);
  // Marks come newest first.
  for (const marks of instances.values()) {
    let to = Infinity;
    for (const { name, time, stacks } of marks) {
      if (stacks) add(name, { from: time, to, stacks });
      to = time;
    }
    const oldest = marks[marks.length - 1];
    if (oldest.removed) add(oldest.name, { from: -Infinity, to, stacks: 1 });
  }
  for (const { kind, instance, name, stacks } of state.inspection?.instances ?? [])
    if (kind === "effect" && !instances.has(instance)) add(name, { from: -Infinity, to: Infinity, stacks });
}

export const refreshTimeline = paced(250, async () => {
  data = await ask("timeline", { unit: state.selected });
  buildLanes();
  drawTimeline();
});

/** The cursor moves less than a pixel in a frame, so the timeline is drawn less often than the arena. */
export const redrawTimeline = paced(40, async () => drawTimeline());

/** @param {Frame} frame */
function span(frame) {
  return Math.max(SHORTEST_SPAN, frame.head - frame.start);
}

/**
 * @param {Plot} plot
 * @param {Frame} frame
 * @param {number} height
 */
function drawRuler({ pen, x, width }, frame, height) {
  const gap = [1, 2, 5, 10, 15, 30, 60].find((seconds) => x(seconds) - x(0) > 60) ?? 120;
  for (let time = Math.ceil(frame.start / gap) * gap; x(time) < width - 30; time += gap) {
    pen.fillStyle = "#1b212d";
    pen.fillRect(Math.round(x(time)), 0, 1, height);
    pen.fillStyle = COLOURS.faint;
    pen.fillText(clock(time, 0), x(time) + 4, 11);
  }
}

/**
 * @param {Plot} plot
 * @param {Frame} frame
 * @param {number} floor
 */
function drawGraph({ pen, x }, frame, floor) {
  const most = Math.max(1, ...data.all);
  data.all.forEach((all, index) => {
    const left = x(Math.max(frame.start, data.first + index));
    const across = Math.max(1, x(Math.min(frame.head, data.first + index + 1)) - left - 1);
    const column = (/** @type {number} */ value, /** @type {string} */ colour, offset = 0, share = 1) => {
      const tall = value && Math.max(1.5, (value / most) * (floor - RULER));
      pen.fillStyle = colour;
      pen.fillRect(left + offset * across, floor - tall, across * share, tall);
    };
    column(all, COLOURS.line);
    column(data.dealt[index], COLOURS.accent, 0, 0.6);
    column(data.taken[index], COLOURS.bad, 0.6, 0.4);
  });
  pen.fillStyle = COLOURS.text;
  pen.fillText("Damage a second", 8, RULER + 8, GUTTER - 14);
  pen.fillStyle = COLOURS.faint;
  if (most > 1) pen.fillText(`peak ${number(most, 0)}`, 8, RULER + 22, GUTTER - 14);
}

/**
 * @param {Plot} plot
 * @param {Frame} frame
 * @param {[string, Bar[]]} lane
 * @param {number} top
 */
function drawLane({ pen, x }, frame, [name, bars], top) {
  const most = Math.max(...bars.map(({ stacks }) => stacks));
  pen.fillStyle = colourOf(name);
  pen.fillText(name.length > 18 ? `${name.slice(0, 17)}…` : name, 8, top + 9, GUTTER - 14);
  for (const { from, to, stacks } of bars) {
    const left = x(Math.max(frame.start, from));
    const across = Math.max(1, x(Math.min(frame.head, to)) - left);
    pen.fillStyle = colourOf(name, 0.4 + (0.5 * stacks) / most);
    pen.fillRect(left, top + 1, across, LANE - 2);
    pen.fillStyle = COLOURS.ground;
    if (stacks > 1 && across > 18) pen.fillText(`×${stacks}`, left + 2, top + 9.5);
  }
}

function drawTimeline() {
  const { frame } = state;
  if (!frame) return;
  const { context: pen, width, height } = prepare(canvas);
  const x = (/** @type {number} */ time) => GUTTER + ((time - frame.start) / span(frame)) * (width - GUTTER - 8);
  const plot = { pen, x, width };
  const shown = [...lanes].slice(0, Math.floor((height * 0.5) / LANE));
  const floor = height - 5 - shown.length * LANE;
  pen.font = `10px ${FONT}`;
  drawRuler(plot, frame, height);
  drawGraph(plot, frame, floor);
  shown.forEach((lane, index) => drawLane(plot, frame, lane, floor + 3 + index * LANE));
  const now = x(frame.time);
  pen.fillStyle = "#0d101680";
  pen.fillRect(now, RULER, x(frame.head) - now, height);
  pen.fillStyle = "#fff";
  pen.fillRect(now - 1, 0, 2, height);
  pen.beginPath();
  for (const [across, down] of [
    [-6, 0],
    [6, 0],
    [0, 8],
  ])
    pen.lineTo(now + across, down);
  pen.fill();
}

/** @param {Frame} frame */
export function showTransport(frame) {
  const unit = state.units.get(state.selected);
  const key = (/** @type {string} */ colour, /** @type {string} */ text) =>
    h("span", {}, h("span.dot", { $background: colour }), text);
  byId("pause").classList.toggle("paused", frame.paused);
  byId("pause").ariaLabel = frame.paused ? "Play" : "Pause";
  byId("past").hidden = frame.live;
  if (document.activeElement !== byId("speed")) inputById("speed").value = String(frame.speed);
  update(byId("clock"), clock(frame.time), !frame.live && h("small", {}, ` / ${clock(frame.head)}`));
  const own = unit
    ? [key(COLOURS.accent, frame.live ? `${unit.kind} ${unit.number} dealt` : "dealt"), key(COLOURS.bad, "taken")]
    : [];
  update(byId("legend"), own, key("#465066", "everyone"));
  Object.assign(canvas, { ariaValueMin: frame.start, ariaValueMax: frame.head, ariaValueNow: frame.time });
}

export function togglePause() {
  return ask("pace", { paused: !state.frame?.paused });
}

/** @param {number} steps Sixtieths of a second. */
export function step(steps) {
  return ask("step", { steps });
}

const seekSoon = paced(0, () => ask("seek", { time: dragged }));

/** @param {PointerEvent} event */
function drag(event) {
  if (!state.frame || !canvas.hasPointerCapture(event.pointerId)) return;
  dragged = state.frame.start + ((event.offsetX - GUTTER) / (canvas.clientWidth - GUTTER - 8)) * span(state.frame);
  seekSoon();
}

canvas.onpointermove = drag;
canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  drag(event);
});
byId("pause").onclick = togglePause;
byId("back").onclick = () => step(-1);
byId("forward").onclick = () => step(1);
byId("speed").onchange = () => ask("pace", { speed: Number(inputById("speed").value) });
byId("branch").onclick = () => Promise.all([ask("branch"), ask("pace", { paused: false })]);
byId("live").onclick = () => ask("seek", { time: state.frame?.head });

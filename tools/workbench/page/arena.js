// Drawing the fight from above.
import { aimFor, bodyRadius, camera, canvas, frameView, pointer, toScreen, unitAtPointer } from "./camera.js";
import { prepare } from "./dom.js";
import { COLOURS, FONT, colourOf, number, teamColour } from "./format.js";
import { hero, state } from "./state.js";

/** @import { FightEvent, Frame, PlacedRow, Point, Unit } from "./types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

/** With more units in view than this, only those in focus are named. */
const CROWD = 16;
const MOST_FLOATS = 5;

/**
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} radius
 * @param {{ fill?: string, stroke?: string, width?: number, dashed?: boolean }} look
 */
function disc(pen, [x, y], radius, { fill, stroke, width = 1, dashed = false }) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  if (fill) {
    pen.fillStyle = fill;
    pen.fill();
  }
  if (!stroke) return;
  pen.strokeStyle = stroke;
  pen.lineWidth = width;
  if (dashed) pen.setLineDash([5, 5]);
  pen.stroke();
  if (dashed) pen.setLineDash([]);
}

/**
 * @param {Pen} pen
 * @param {Point} from
 * @param {Point} to
 * @param {string} colour
 * @param {number} width
 */
function segment(pen, from, to, colour, width) {
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {Point} at
 * @param {string} colour
 * @param {string} [font]
 */
function label(pen, text, [x, y], colour, font = "11px") {
  pen.font = `${font} ${FONT}`;
  pen.fillStyle = COLOURS.ground;
  pen.fillText(text, x + 1, y + 1);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

/** @param {Pen} pen */
function drawFloor(pen) {
  const { width, height, scale } = camera;
  const [left, top] = toScreen(0, 0);
  for (const metres of scale > 12 ? [1, 5] : [5]) {
    const gap = metres * scale;
    pen.fillStyle = metres === 1 ? "#12161e" : "#1b212d";
    for (let x = left % gap; x < width; x += gap) pen.fillRect(Math.round(x), 0, 1, height);
    for (let y = top % gap; y < height; y += gap) pen.fillRect(0, Math.round(y), width, 1);
  }
  pen.fillStyle = COLOURS.faint;
  pen.fillRect(16, 30, 5 * scale, 1);
  label(pen, "5 m", [16 + 2.5 * scale, 24], COLOURS.faint);
}

/**
 * @param {Pen} pen
 * @param {PlacedRow} row
 */
function drawPlaced(pen, [name, flies, x, y, z, facing, radius]) {
  const [across, down] = toScreen(x / 100, y / 100);
  const size = (radius / 100) * camera.scale;
  if (!flies) {
    disc(pen, [across, down], size, { fill: colourOf(name, 0.1), stroke: colourOf(name, 0.6) });
    if (size > 24) label(pen, name, [across, down - size + 16], colourOf(name));
    return;
  }
  const angle = (facing * Math.PI) / 180;
  const tail = 0.8 * camera.scale;
  const lifted = down - (z / 400) * camera.scale;
  disc(pen, [across, down], 2, { fill: "#fff2" });
  segment(
    pen,
    [across - tail * Math.cos(angle), lifted - tail * Math.sin(angle)],
    [across, lifted],
    colourOf(name, 0.4),
    2,
  );
  disc(pen, [across, lifted], size, { fill: colourOf(name, 0.08), stroke: colourOf(name, 0.35) });
  disc(pen, [across, lifted], 3.5, { fill: colourOf(name) });
}

/**
 * @param {Pen} pen
 * @param {Unit} unit
 */
function drawBody(pen, unit) {
  const [x, y] = toScreen(unit.x, unit.y);
  const radius = bodyRadius(unit);
  if (unit.number === state.selected) disc(pen, [x, y], radius + 4, { stroke: COLOURS.accent, width: 1.5 });
  if (!unit.alive) {
    const arm = radius * 0.5;
    segment(pen, [x - arm, y - arm], [x + arm, y + arm], "#465066", 2);
    segment(pen, [x - arm, y + arm], [x + arm, y - arm], "#465066", 2);
    return;
  }
  disc(pen, [x, y], radius, { fill: teamColour(unit.team), stroke: unit.controlled ? "#fff" : undefined, width: 2 });
  pen.beginPath();
  for (const [turn, reach] of [
    [0, 0.85],
    [1.5, 0.5],
    [0, 0.2],
    [-1.5, 0.5],
  ])
    pen.lineTo(x + radius * reach * Math.cos(unit.facing + turn), y + radius * reach * Math.sin(unit.facing + turn));
  pen.fillStyle = "#0d1016b0";
  pen.fill();
  for (const [across, down, size, part, striking] of unit.hitboxes) {
    const look = striking
      ? { fill: "#ffb54738", stroke: COLOURS.accent }
      : { stroke: part ? "#fffb" : "#fff3", dashed: !part };
    disc(pen, toScreen(across / 100, down / 100), (size / 100) * camera.scale, look);
  }
}

/**
 * @param {Pen} pen
 * @param {Unit} unit
 * @param {boolean} focused
 * @param {boolean} named
 */
function drawBars(pen, unit, focused, named) {
  const [x, y] = toScreen(unit.x, unit.y);
  const radius = bodyRadius(unit);
  const width = Math.round(Math.max(2 * radius, Math.min(30, camera.scale * 1.4)));
  const left = Math.round(x - width / 2);
  let top = Math.round(y - radius - 5);
  for (const [part, colour] of /** @type {const} */ ([
    [unit.health, COLOURS.good],
    [unit.shield, COLOURS.shield],
  ])) {
    if (part < 0) continue;
    top -= 4;
    pen.fillStyle = "#39404f";
    pen.fillRect(left, top, width, 3);
    pen.fillStyle = colour;
    pen.fillRect(left, top, width * part, 3);
  }
  let below = y + radius + 4;
  if (focused || named)
    label(
      pen,
      focused ? `${unit.kind} ${unit.number}` : unit.kind,
      [x, (below += 12)],
      focused ? COLOURS.text : COLOURS.faint,
    );
  unit.statuses.forEach(([name, stacks], index) => {
    pen.fillStyle = colourOf(name);
    pen.fillRect(left + index * 7, top - 7, 5, 5);
    if (focused) label(pen, stacks > 1 ? `${name} ×${stacks}` : name, [x, (below += 12)], colourOf(name), "10px");
  });
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 */
function drawAim(pen, frame) {
  const me = hero();
  if (!me?.alive || !frame.live || !state.mouse) return;
  const [from, to] = [toScreen(me.x, me.y), toScreen(...pointer())];
  segment(pen, from, to, "#ffffff12", 1);
  const aiming = frame.player?.abilities.find((ability) => ability.aiming);
  const target = state.units.get(aimFor(aiming?.pick).target);
  if (target) disc(pen, toScreen(target.x, target.y), bodyRadius(target) + 4, { stroke: "#fff7", dashed: true });
  if (!aiming) return;
  const colour = aiming.refusal ? COLOURS.bad : COLOURS.good;
  if (aiming.within) disc(pen, from, aiming.within * camera.scale, { stroke: COLOURS.faint, dashed: true });
  disc(pen, to, Math.max(aiming.room, 0.5) * camera.scale, { fill: `${colour}40`, stroke: colour, width: 2 });
}

/**
 * @param {FightEvent} event
 * @returns {[text: string, colour: string, font: string] | undefined}
 */
function floatOf(event) {
  const shown = (/** @type {number | undefined} */ value = 0) => number(value, value < 100 ? 1 : 0);
  if (event.type === "heal" && event.dealt) return [`+${shown(event.dealt)}`, COLOURS.good, "600 12px"];
  if (event.type !== "hit") return undefined;
  if (event.cancelled) return ["avoided", COLOURS.faint, "italic 12px"];
  const colour = event.weakened ? COLOURS.rule : event.crit ? COLOURS.accent : "#fff";
  return event.crit ? [`${shown(event.amount)}!`, colour, "700 19px"] : [shown(event.amount), colour, "600 14px"];
}

/**
 * Its look depends only on its age in game time, so it pauses and rewinds with the fight.
 * @param {Pen} pen
 * @param {FightEvent} event
 * @param {number} age
 * @param {Map<Unit, number[]>} columns How high each unit's newer numbers are. An older one goes above them.
 */
function drawEvent(pen, event, age, columns) {
  const unit = state.units.get(event.unit ?? 0);
  if (!unit) return;
  const [x, y] = toScreen(unit.x, unit.y);
  const source = event.type === "hit" && age < 0.15 && state.units.get(event.source ?? 0);
  pen.globalAlpha = Math.max(0, Math.min(1, 2.5 * (1 - age)));
  if (source) segment(pen, toScreen(source.x, source.y), [x, y], `${teamColour(source.team)}70`, 1.5);
  if (event.type === "death" && age < 0.4)
    disc(pen, [x, y], bodyRadius(unit) * (1 + 4 * age), { stroke: teamColour(unit.team), width: 3 - 7 * age });
  const float = floatOf(event);
  const column = columns.get(unit) ?? [];
  if (float && column.length < MOST_FLOATS) {
    const rise = Math.max(bodyRadius(unit) + 22 + 26 * Math.sqrt(age), column.at(-1) ?? 0);
    columns.set(unit, [...column, rise + (event.crit ? 18 : 14)]);
    label(pen, float[0], [x, y - rise], float[1], float[2]);
  }
  pen.globalAlpha = 1;
}

/**
 * @param {Unit} unit
 * @param {Unit[]} others
 */
function hasRoomForName(unit, others) {
  const isNear = (/** @type {Unit} */ { x, y }) =>
    Math.abs(x - unit.x) * camera.scale < 45 && Math.abs(y - unit.y) * camera.scale < 40;
  return !others.some((other) => other !== unit && isNear(other));
}

/**
 * Shows the way to living units that are out of view.
 * @param {Pen} pen
 */
function drawEdgeMarks(pen) {
  const [across, down] = [camera.width / 2, camera.height / 2];
  for (const unit of state.units.values()) {
    const [x, y] = toScreen(unit.x, unit.y);
    const beyond = Math.max(Math.abs(x - across) / across, Math.abs(y - down) / down);
    if (!unit.alive || beyond <= 1) continue;
    pen.fillStyle = teamColour(unit.team);
    pen.fillRect(across + (x - across) / beyond - 4, down + (y - down) / beyond - 4, 8, 8);
  }
}

/** @param {Frame} frame */
export function drawArena(frame) {
  const { context: pen, width, height } = prepare(canvas);
  frameView(width, height);
  pen.textAlign = "center";
  drawFloor(pen);
  const units = [...state.units.values()].filter((unit) => {
    const [x, y] = toScreen(unit.x, unit.y);
    const margin = bodyRadius(unit) + 100;
    return x > -margin && y > -margin && x < width + margin && y < height + margin;
  });
  const living = units.filter((unit) => unit.alive);
  const hovered = state.mouse && unitAtPointer(0.3);
  for (const row of frame.placed) if (!row[1]) drawPlaced(pen, row);
  for (const unit of units) if (!unit.alive) drawBody(pen, unit);
  drawAim(pen, frame);
  for (const unit of living) drawBody(pen, unit);
  for (const unit of living)
    drawBars(
      pen,
      unit,
      unit === hovered || unit.number === state.selected,
      living.length <= CROWD && hasRoomForName(unit, living),
    );
  for (const row of frame.placed) if (row[1]) drawPlaced(pen, row);
  const columns = new Map();
  for (const event of state.recent.toReversed()) drawEvent(pen, event, Math.max(0, frame.time - event.time), columns);
  drawEdgeMarks(pen);
}

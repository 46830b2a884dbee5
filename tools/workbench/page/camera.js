// From metres to pixels and back. +x is to the right and +y is down, so a unit's right is where it looks to be.
import { byId } from "./dom.js";
import { hero, state } from "./state.js";

/** @import { Point, Unit } from "./types.js" */

export const canvas = /** @type {HTMLCanvasElement} */ (byId("arena"));
export const camera = { x: 0, y: 0, zoom: 1, scale: 1, width: 0, height: 0 };

const METRES_SHOWN = 28;
const SMALLEST_RADIUS = 0.3;

/**
 * Moves only when the hero, or else the selected unit, nears an edge, so that aiming is steady.
 * @param {number} width
 * @param {number} height
 */
export function frameView(width, height) {
  Object.assign(camera, { width, height, scale: (camera.zoom * height) / METRES_SHOWN });
  const followed = hero() ?? state.units.get(state.selected);
  if (!followed) return;
  const [across, down] = [width, height].map((size) => (0.16 * size) / camera.scale);
  camera.x = Math.min(Math.max(camera.x, followed.x - across), followed.x + across);
  camera.y = Math.min(Math.max(camera.y, followed.y - down), followed.y + down);
}

/**
 * @param {number} x
 * @param {number} y
 * @returns {Point}
 */
export function toScreen(x, y) {
  return [camera.width / 2 + (x - camera.x) * camera.scale, camera.height / 2 + (y - camera.y) * camera.scale];
}

/**
 * Where the mouse points, to the centimetre.
 * @returns {Point}
 */
export function pointer() {
  const [x, y] = state.mouse ?? [camera.width * 0.65, camera.height / 2];
  const metres = [camera.x + (x - camera.width / 2) / camera.scale, camera.y + (y - camera.height / 2) / camera.scale];
  return [Math.round(metres[0] * 100) / 100, Math.round(metres[1] * 100) / 100];
}

/**
 * In pixels. A unit that has no radius still needs a body to see.
 * @param {Unit} unit
 */
export function bodyRadius(unit) {
  return Math.max(3, Math.max(unit.radius, SMALLEST_RADIUS) * camera.scale);
}

/**
 * The unit nearest to the mouse, within this many metres of its edge. The living come first.
 * @param {number} reach
 * @param {(unit: Unit) => boolean} [fits]
 */
export function unitAtPointer(reach, fits = () => true) {
  const [x, y] = pointer();
  let nearest;
  let least = Infinity;
  for (const unit of state.units.values()) {
    const gap = Math.hypot(unit.x - x, unit.y - y) - bodyRadius(unit) / camera.scale;
    const rank = unit.alive ? gap : gap + 1000;
    if (gap <= reach && rank < least && fits(unit)) [nearest, least] = [unit, rank];
  }
  return nearest;
}

/**
 * What a cast is aimed at: the mouse's point, and the unit there.
 * @param {string} [pick] The ability's targeting.
 */
export function aimFor(pick = "") {
  const me = hero();
  const isAlly = (/** @type {Unit} */ unit) => unit === me || (unit.team !== "" && unit.team === me?.team);
  const target = unitAtPointer(2, (unit) => unit.alive && isAlly(unit) === (pick === "ally"));
  return { at: pointer(), target: target?.number ?? 0 };
}

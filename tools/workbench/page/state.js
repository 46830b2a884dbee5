// What this tab knows of the fight.

/** @import { Ability, Catalogue, FightEvent, Frame, Inspection, Point, Unit, UnitRow } from "./types.js" */

export const state = {
  /** @type {Frame | undefined} */
  frame: undefined,
  /** @type {Map<number, Unit>} */
  units: new Map(),
  /** The last second's events. @type {FightEvent[]} */
  recent: [],
  /** @type {Catalogue} */
  catalogue: { project: "", definitions: [], slots: [] },
  /** The unit in the inspector, or 0. */
  selected: 0,
  /** @type {Inspection | null} */
  inspection: null,
  /** Where the mouse last was over the arena, in pixels. @type {Point | undefined} */
  mouse: undefined,
  /** Something other than the fight has changed, so the next frame is needed even if it is paused. */
  stale: true,
};

/** @param {number} unit */
export function select(unit) {
  state.selected = unit;
  state.stale = true;
}

/** The unit under a player's control. */
export function hero() {
  return state.units.get(state.frame?.player?.unit ?? 0);
}

/** @param {string} name */
export function definitionOf(name) {
  return state.catalogue.definitions.find((definition) => definition.name === name && definition.kind !== "unit");
}

/**
 * Orders abilities as their slots are declared, with those that have none last.
 * @param {Ability[]} abilities
 */
export function bySlot(abilities) {
  const slots = state.catalogue.slots.toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  const rank = (/** @type {Ability} */ { slot }) =>
    slot ? slots.findIndex(({ name }) => name === slot) : slots.length;
  return abilities.toSorted((a, b) => rank(a) - rank(b));
}

/**
 * @param {UnitRow} row
 * @returns {Unit}
 */
function unitOf([number, kind, team, flags, x, y, z, facing, radius, health, shield, statuses, hitboxes]) {
  return {
    number,
    kind,
    team,
    alive: Boolean(flags & 1),
    controlled: Boolean(flags & 2),
    x: x / 100,
    y: y / 100,
    z: z / 100,
    facing: (facing * Math.PI) / 180,
    radius: radius / 100,
    health: health / 1000,
    shield: shield / 1000,
    statuses,
    hitboxes,
  };
}

/** @param {Frame} frame */
export function takeFrame(frame) {
  const kept = frame.epoch === state.frame?.epoch ? state.recent.filter(({ time }) => time > frame.time - 1) : [];
  state.recent = [...kept, ...frame.recent].slice(-100);
  state.units = new Map(frame.units.map((row) => [row[0], unitOf(row)]));
  if (frame.player && frame.player.unit !== state.frame?.player?.unit) select(frame.player.unit);
  state.frame = frame;
}

// The shapes of what the server sends. Times are in seconds, and units go by their numbers.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{ file?: string, line?: number }} Place */
/** @typedef {{ first: number, lines: string[] }} Source */
/** @typedef {Place & { severity?: string, message?: string, source?: Source }} Diagnostic */
/** @typedef {{ loaded: boolean, problems: Diagnostic[], changes: Diagnostic[] }} News */

/**
 * @typedef {Place & { kind: string, state: string, value: number, total: number, origin?: string, stage?: string,
 *   subject?: string, reason?: string }} Term
 */

/**
 * @typedef {Diagnostic & { id: number, type: string, time: number, cause?: number, more?: number, unit?: number,
 *   unit_kind?: string, source?: number, source_kind?: string, target?: number, target_kind?: string, name?: string,
 *   via?: string, key?: string, part?: string, reason?: string, amount?: number, dealt?: number, left?: number,
 *   stacks?: number, duration?: number, distance?: number, speed?: number, chance?: number, crit?: boolean, weakened?: boolean,
 *   cancelled?: boolean, killed?: boolean, shield_broken?: boolean, again?: boolean, tags?: string[],
 *   terms?: Term[] }} FightEvent
 */

/** @typedef {{ name: string, value: number, max?: number, own: boolean }} Pool */

/**
 * @typedef {{ name: string, slot: string, pick: string, charges: number, most_charges: number, confirm: boolean,
 *   casting: boolean, aiming: boolean, refusal: string, within?: number, room: number, cooldown?: number,
 *   cooldown_left?: number }} Ability
 */

/**
 * Rows hold centimetres, degrees and thousandths.
 * @typedef {[x: number, y: number, radius: number, part: boolean, striking: boolean]} HitboxRow
 * @typedef {[number: number, kind: string, team: string, flags: number, x: number, y: number, z: number,
 *   facing: number, radius: number, health: number, shield: number, statuses: [string, number][],
 *   hitboxes: HitboxRow[]]} UnitRow
 * @typedef {[name: string, flies: boolean, x: number, y: number, z: number, facing: number, radius: number]} PlacedRow
 */

/**
 * @typedef {{ number: number, kind: string, team: string, alive: boolean, controlled: boolean, x: number, y: number,
 *   z: number, facing: number, radius: number, health: number, shield: number, statuses: [string, number][],
 *   hitboxes: HitboxRow[] }} Unit
 */

/**
 * @typedef {{ version: number, epoch: number, time: number, start: number, head: number, live: boolean,
 *   paused: boolean, speed: number, encounter: string, outcome: string, outdated: boolean, units: UnitRow[],
 *   placed: PlacedRow[], recent: FightEvent[], news_count: number, news?: News,
 *   online?: { connected: boolean, cause: string, ahead: number, wrong: number },
 *   player?: { unit: number, pools: Pool[], abilities: Ability[] } }} Frame
 */

/** @typedef {{ name: string, file: string, line: number }} Declaration */
/** @typedef {Declaration & { kind: string, description: string }} Definition */
/** @typedef {{ project: string, definitions: Definition[], slots: Declaration[] }} Catalogue */

/**
 * @typedef {{ instance: number, name: string, kind: string, stacks: number, level: number, source: number,
 *   active: boolean, remaining?: number, state: [string, unknown][] }} Instance
 * @typedef {{ name: string, value?: number, modified: boolean, terms?: Term[] }} Attribute
 * @typedef {{ unit: number, kind: string, team: string, level: number, alive: boolean, controlled: boolean,
 *   pools: Pool[], attributes: Attribute[], tags: { tag: string, origin: string, count: number }[],
 *   instances: Instance[], abilities: Ability[] }} Inspection
 */

/**
 * @typedef {{ time: number, name: string, instance: number, stacks: number, removed: boolean }} Mark
 * @typedef {{ first: number, all: number[], dealt: number[], taken: number[], marks: Mark[] }} Timeline
 */

/**
 * @typedef {{ damage: number, dealt: number, healed: number, hits: number, crits: number, deaths: number,
 *   errors: number, misfits: number, outcome: string, ended: number,
 *   sources: Record<string, Record<string, number>> }} Totals
 * @typedef {{ from: number, to: number, before: Totals, after: Totals, changes: Diagnostic[] }} Comparison
 */

export {};

// The keys and the mouse, and the bar that shows what they can do.
import { aimFor, camera, canvas, unitAtPointer } from "./camera.js";
import { byId, h, update } from "./dom.js";
import { reason } from "./format.js";
import { ask } from "./link.js";
import { bySlot, hero, select, state } from "./state.js";
import { charges, poolBars, readiness } from "./widgets.js";

/** @import { Ability, Frame } from "./types.js" */

/** Keys go by their position, so the hand sits the same way on any layout. */
const WALKS = new Map([
  ["KeyW", [0, -1]],
  ["KeyA", [-1, 0]],
  ["KeyS", [0, 1]],
  ["KeyD", [1, 0]],
]);
const BUTTONS = ["Mouse0", "Mouse2", "KeyQ", "KeyE", "KeyR", "KeyF", ..."1234567890"].map((key) =>
  key.length === 1 ? `Digit${key}` : key,
);
/** In game time. A held button presses again no sooner than this. */
const REPEAT_SECONDS = 0.2;

/** @type {Set<string>} */
const walking = new Set();
/** The buttons that are down, each with what it pressed and when. @type {Map<string, { name: string, time: number }>} */
const held = new Map();
let lastAim = "";
let refusalTimer = 0;

/** The hero's abilities in the order of their buttons. */
function bound() {
  return bySlot(state.frame?.player?.abilities ?? []).slice(0, BUTTONS.length);
}

function canAct() {
  return Boolean(state.frame?.live && hero());
}

function aiming() {
  return bound().find((ability) => ability.aiming);
}

/**
 * @param {string} verb
 * @param {object} details
 */
function order(verb, details) {
  return ask(verb, { unit: hero()?.number, ...details });
}

/** The fight waits for the first move. */
function begin() {
  if (state.frame?.paused && state.frame.head === state.frame.start) ask("pace", { paused: false });
}

function walk() {
  if (!canAct()) return;
  const sum = (/** @type {number} */ axis) =>
    [...walking].reduce((total, key) => total + (WALKS.get(key)?.[axis] ?? 0), 0);
  order("walk", { at: [sum(0), sum(1)] });
  begin();
}

/**
 * @param {string} verb
 * @param {Ability} ability
 */
async function use(verb, ability) {
  const answer = await order(verb, { name: ability.slot || ability.name, ...aimFor(ability.pick) });
  if (!answer?.refused) return;
  byId("refusal").textContent = `${ability.name}: ${reason(answer.refused)}`;
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(() => byId("refusal").replaceChildren(), 2000);
}

/** @param {string} button */
function press(button) {
  const ability = bound()[BUTTONS.indexOf(button)];
  const aimed = aiming();
  if (!canAct()) return;
  if (aimed && button === "Mouse2") {
    cancelAim();
  } else if (aimed && (button === "Mouse0" || ability === aimed)) {
    use("confirm", aimed);
  } else if (ability) {
    held.set(button, { name: ability.slot || ability.name, time: state.frame?.time ?? 0 });
    use("press", ability);
    begin();
  }
}

/** @param {string} button */
function lift(button) {
  const name = held.get(button)?.name;
  if (held.delete(button) && canAct()) order("release", { name });
  if (walking.delete(button)) walk();
}

export function cancelAim() {
  const aimed = aiming();
  if (aimed && canAct()) order("cancel", { name: aimed.name });
}

/**
 * Returns whether the key is one of the hero's.
 * @param {string} code
 */
export function pressKey(code) {
  if (WALKS.has(code)) {
    walking.add(code);
    walk();
  } else if (BUTTONS.includes(code)) {
    press(code);
  }
  return WALKS.has(code) || BUTTONS.includes(code);
}

/**
 * Keeps the hero turned to the mouse, and presses held buttons again as they come ready.
 * @param {Frame} frame
 */
export function steer(frame) {
  const me = hero();
  const aimed = aiming();
  if (!me?.alive || !frame.live || !state.mouse || !document.hasFocus() || (frame.paused && !aimed)) return;
  const aim = aimFor(aimed?.pick);
  const key = JSON.stringify([aim, me.x, me.y]);
  if (key !== lastAim) order("aim", aim);
  lastAim = key;
  for (const [button, { time }] of held) {
    const ability = bound()[BUTTONS.indexOf(button)];
    if (ability && !ability.refusal && !ability.confirm && frame.time - time >= REPEAT_SECONDS) press(button);
  }
}

/**
 * @param {Ability} ability
 * @param {number} index
 */
function slot(ability, index) {
  const key = { Mouse0: "LMB", Mouse2: "RMB" }[BUTTONS[index]] ?? BUTTONS[index].slice(-1);
  const left = ability.cooldown_left && ability.cooldown ? ability.cooldown_left / ability.cooldown : 0;
  return h(
    `div.slot.${ability.casting ? "casting" : ability.refusal ? "refused" : ""}`,
    { "$--part": left ? Math.max(0, 1 - left).toFixed(3) : 0 },
    h("div.line", {}, h("span.grow", {}, ability.name)),
    h("div.line", {}, h("kbd", {}, key), h("small.grow", {}, readiness(ability)), charges(ability)),
  );
}

/** @param {Frame} frame */
export function showHud(frame) {
  update(byId("vitals"), poolBars(frame.player?.pools ?? []));
  update(byId("slots"), bound().map(slot));
}

canvas.onmousemove = ({ offsetX, offsetY }) => {
  state.mouse = [offsetX, offsetY];
  state.stale = true;
};
canvas.onmousedown = (event) => {
  state.mouse = [event.offsetX, event.offsetY];
  const frame = state.frame;
  const waits = frame?.head === frame?.start;
  const inspects =
    event.shiftKey || event.button === 1 || !canAct() || !hero()?.alive || (frame?.paused && !waits && !aiming());
  const unit = unitAtPointer(0.5);
  if (inspects && unit) select(unit.number);
  else if (!inspects) press(`Mouse${event.button}`);
};
canvas.oncontextmenu = (event) => event.preventDefault();
canvas.onwheel = (event) => {
  event.preventDefault();
  camera.zoom = Math.min(4, Math.max(0.15, camera.zoom * (event.deltaY < 0 ? 1.12 : 1 / 1.12)));
  state.stale = true;
};
addEventListener("mouseup", ({ button }) => lift(`Mouse${button}`));
addEventListener("keyup", ({ code }) => lift(code));
addEventListener("blur", () => [...held.keys(), ...walking].forEach(lift));

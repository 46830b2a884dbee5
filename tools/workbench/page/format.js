// Numbers, reasons and colours, as every panel shows them.

const styles = getComputedStyle(document.documentElement);
const [ground, line, text, faint, accent, good, bad, shield, rule] =
  "ground line text faint accent good bad shield rule"
    .split(" ")
    .map((name) => styles.getPropertyValue(`--${name}`).trim());
export const COLOURS = { ground, line, text, faint, accent, good, bad, shield, rule };
export const FONT = styles.fontFamily;

/**
 * Two decimals are enough to read, but a small number keeps its digits. The server leaves infinities out.
 * @param {number | undefined} value
 * @param {number} [decimals]
 */
export function number(value, decimals = 2) {
  if (typeof value !== "number") return "∞";
  if (Math.abs(value) < 1) return String(Number(value.toPrecision(decimals + 1)));
  return String(Math.round(value * 10 ** decimals) / 10 ** decimals);
}

/**
 * @param {number} seconds
 * @param {number} [decimals]
 */
export function clock(seconds, decimals = 2) {
  const rounded = Number(seconds.toFixed(decimals));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0")}`;
}

const REASONS = new Map([
  ["immune", "immune"],
  ["requires", "condition not met"],
  ["limit", "at its limit"],
  ["unknown", "not granted"],
  ["running", "in use"],
  ["blocked", "blocked"],
  ["cooldown", "on cooldown"],
  ["cost", "cannot pay"],
  ["target", "needs a target"],
  ["range", "out of range"],
  ["room", "no room"],
  ["slope", "too steep"],
  ["hitbox", "lacks a hitbox"],
  ["chain", "already ran in this chain"],
  ["missing", "no source or target"],
]);

/** @param {string | undefined} word */
export function reason(word = "") {
  return REASONS.get(word) ?? word;
}

/**
 * The same name has the same colour in the arena, the inspector and the timeline.
 * @param {string} name
 * @param {number} [alpha]
 */
export function colourOf(name, alpha = 1) {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) % 100003;
  return `hsl(${(hash * 47) % 360} 70% 68% / ${alpha})`;
}

const TEAM_COLOURS = ["#4fb0ff", "#ff7a66", "#7fd97a", "#e0c15a", "#d58cff", "#5fd8d0"];
/** @type {Map<string, string>} */
const teams = new Map();

/**
 * Teams take their colours in the order in which they are first seen.
 * @param {string} team
 */
export function teamColour(team) {
  if (!team) return "#a59d8f";
  if (!teams.has(team)) teams.set(team, TEAM_COLOURS[teams.size % TEAM_COLOURS.length]);
  return /** @type {string} */ (teams.get(team));
}

export function forgetTeams() {
  teams.clear();
}

// The log, newest first, with what each event caused beneath it; and the calculation behind a hit.
import { byId, h, inputById, update } from "./dom.js";
import { clock, number, reason } from "./format.js";
import { ask, paced } from "./link.js";
import { state } from "./state.js";
import { openSheet, placeLink, skipReason, termsTable } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { FightEvent } from "./types.js" */

/** @type {Record<string, string[]>} */
const FILTERS = {
  Combat: ["hit", "heal", "death", "revived", "effect_applied", "effect_refused", "encounter_ended", "error", "print"],
  Hits: ["hit", "held"],
  Effects: ["effect_applied", "effect_removed", "effect_refused", "item_changed", "adjusted"],
  Abilities: ["ability_activated", "ability_refused", "ability_ended"],
  Deaths: ["death", "revived"],
  Skipped: ["rule_skipped"],
  Errors: ["error", "print"],
  All: [],
};
/** Shown only to those who ask for everything, or for them. */
const DETAILS = ["rule_skipped", "cue", "signal", "vanished"];

const rows = byId("log-rows");
/** Set while the mouse is over the rows, so that they hold still to be clicked. */
let pointedAt = false;

/**
 * @param {string | undefined} kind
 * @param {number | undefined} unit
 */
function who(kind, unit) {
  return h("span", {}, kind, h("small", {}, `#${unit}`));
}

/**
 * @param {FightEvent} event
 * @returns {Child[]}
 */
function hitSentence(event) {
  const unit = who(event.unit_kind, event.unit);
  const source = event.source ? who(event.source_kind, event.source) : undefined;
  if (event.cancelled) return [unit, " avoids a hit", source && " by ", source];
  const amount = h(`strong.${event.weakened ? "weakened" : event.crit ? "crit" : ""}`, {}, number(event.amount));
  const blow = source ? [source, event.crit ? " crits " : " hits ", unit, " for ", amount] : [unit, " takes ", amount];
  return [...blow, event.part && ` in the ${event.part}`, event.shield_broken && ", breaking its shield"];
}

/**
 * @param {FightEvent} event
 * @returns {Child[]}
 */
function sentence(event) {
  const unit = who(event.unit_kind, event.unit);
  const name = h("span.name", {}, event.name);
  const stacks = (event.stacks ?? 0) > 1 && ` ×${event.stacks}`;
  const why = h("small", {}, ` (${reason(event.reason)})`);
  const lasting = Boolean(event.duration) && ` for\u00a0${number(event.duration)}\u00a0s`;
  /** @type {Record<string, () => Child[]>} */
  const sentences = {
    hit: () => hitSentence(event),
    held: () => [name, " holds a hit on ", unit, lasting],
    heal: () =>
      event.cancelled
        ? ["a heal on ", unit, " is stopped"]
        : [unit, " regains ", h("strong.good", {}, number(event.dealt)), " ", name],
    knockback: () => [unit, event.cancelled ? " stands its ground" : ` is knocked ${number(event.distance)} m`],
    spawned: () => [unit, " appears"],
    despawned: () => [unit, " is gone"],
    death: () => [unit, h("span.bad", {}, " dies")],
    revived: () => [unit, " is back"],
    effect_applied: () => [unit, event.again && !stacks ? " renews " : " gains ", name, stacks, lasting],
    effect_removed: () => [
      unit,
      event.stacks ? " is down to " : " loses ",
      name,
      Boolean(event.stacks) && ` ×${event.stacks}`,
      why,
    ],
    effect_refused: () => [unit, " refuses ", name, why],
    item_changed: () => [unit, event.stacks ? " holds " : " loses ", name, stacks],
    ability_activated: () => [unit, " uses ", name],
    ability_refused: () => [unit, " cannot use ", name, why],
    ability_ended: () => [unit, "’s ", name, ` is ${event.reason}`],
    signal: () => [unit, " hears ", name],
    cue: () => [unit, " shows ", name],
    placed: () => [unit, event.speed ? " launches " : " places ", name],
    adjusted: () => [unit, "’s ", name, ` goes to ${number(event.left)}`],
    vanished: () => [unit, "’s ", name, " ends", why],
    encounter_ended: () => [name, ` is ${event.reason}`],
    rule_skipped: () => [
      h("small", {}, `${event.name} ${event.key} did not run: ${skipReason(event.reason, event.chance ?? 0)}`),
    ],
    print: () => [event.name],
    error: () => [h("span.bad", {}, event.message?.split("\n")[0]), " ", placeLink(event)],
  };
  return sentences[event.type]?.() ?? [event.type];
}

/** @param {number} id */
async function explain(id) {
  /** @type {FightEvent} */
  const hit = await ask("explain", { event: id });
  const chips = [hit.via && `via ${hit.via}`, ...(hit.tags ?? []), hit.killed && "killing blow"];
  const outcome = `${number(hit.dealt)} taken from its pools, ${number(hit.left)} left`;
  openSheet(
    `Why this hit, at ${clock(hit.time)}`,
    h("p.event", {}, hitSentence(hit)),
    h(
      "p.chips",
      {},
      chips.map((chip) => chip && h("span.chip", {}, chip)),
    ),
    termsTable(hit.terms ?? [], false),
    h(
      "footer",
      {},
      h("small.grow", {}, !hit.cancelled && outcome),
      h("span.result", {}, hit.cancelled ? "stopped" : number(hit.amount)),
    ),
  );
}

/**
 * A rule has no line of its own; its name leads the lines of what it did.
 * @param {FightEvent} event
 * @param {Map<number | undefined, FightEvent[]>} caused
 * @param {FightEvent} [rule]
 * @param {FightEvent} [above] The nearest event over it that has a line.
 * @returns {HTMLElement[]}
 */
function tree(event, caused, rule, above) {
  const below = (caused.get(event.id) ?? []).filter(({ type }) => event.type !== "spawned" || type !== "item_changed");
  if (event.type === "rule") return below.flatMap((child) => tree(child, caused, event, above));
  const children = below.flatMap((child) => tree(child, caused, undefined, event));
  const filter = inputById("log-types").value;
  if (!children.length && DETAILS.includes(event.type) && filter !== "All" && !FILTERS[filter].includes(event.type))
    return [];
  const named = rule && rule.name !== rule.unit_kind && rule.name !== above?.name;
  const words = [
    named && h("span.rule", { title: `${rule.key}, ${rule.file}:${rule.line}` }, `${rule.name}: `),
    ...sentence(event),
  ];
  const line =
    event.type === "hit" ? h("button.event", { onclick: () => explain(event.id) }, words) : h("div.event", {}, words);
  return children.length ? [line, h("div.caused", {}, children)] : [line];
}

async function show() {
  const request = {
    text: inputById("log-text").value.trim(),
    types: FILTERS[inputById("log-types").value],
    unit: inputById("log-unit").checked ? state.selected : 0,
  };
  /** @type {FightEvent[]} */
  const events = await ask("search", request);
  const caused = Map.groupBy(events, (event) => event.cause);
  const chain = (/** @type {FightEvent} */ root) =>
    h(
      "div.chain",
      {},
      h(
        "button.plain",
        { title: "Go to this moment", onclick: () => ask("seek", { time: root.time }) },
        clock(root.time),
      ),
      h("div", {}, tree(root, caused), Boolean(root.more) && h("small", {}, `and ${root.more} more`)),
    );
  const chains = (caused.get(undefined) ?? []).reverse().map(chain);
  const empty =
    request.text || request.unit
      ? "Nothing fits this filter."
      : "Events appear here. Click a hit to see its calculation.";
  update(rows, chains.length ? chains : h("p.empty", {}, empty));
}

const showSoon = paced(200, show);

export function refreshLog() {
  if (state.frame?.paused || !(pointedAt || rows.scrollTop)) showSoon();
}

byId("log-types").append(...Object.keys(FILTERS).map((name) => h("option", {}, name)));
for (const id of ["log-text", "log-types", "log-unit"]) byId(id).oninput = showSoon;
rows.onmouseenter = () => (pointedAt = true);
rows.onmouseleave = () => (pointedAt = false);

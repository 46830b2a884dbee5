// Pieces that several panels show.
import { byId, h } from "./dom.js";
import { number, reason } from "./format.js";
import { ask } from "./link.js";

/** @import { Child } from "./dom.js" */
/** @import { Ability, Place, Pool, Source, Term } from "./types.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

/**
 * @param {string} title
 * @param {() => void} close
 */
export function heading(title, close) {
  return h(
    "header",
    {},
    h("h2.grow", { title }, title),
    h("button.plain", { type: "button", "aria-label": "Close", onclick: close }, "✕"),
  );
}

export function closeDialog() {
  dialog.close();
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} body
 * @param {() => unknown} [submit]
 */
export function openDialog(title, body, submit) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit?.();
  };
  dialog.replaceChildren(h("form", { onsubmit }, heading(title, closeDialog), ...body));
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("input")?.select();
}

export function closeSheet() {
  byId("sheet").hidden = true;
}

/**
 * Shows a card over the arena, which leaves the fight playable.
 * @param {string} title
 * @param {...(Child | Child[])} body
 */
export function openSheet(title, ...body) {
  byId("sheet").replaceChildren(h("div", {}, heading(title, closeSheet), ...body));
  byId("sheet").hidden = false;
}

/**
 * @param {Source} source
 * @param {number | undefined} marked
 */
export function listing({ first, lines }, marked) {
  const row = (/** @type {string} */ text, /** @type {number} */ index) =>
    h(first + index === marked ? "div.marked" : "div", {}, h("span", {}, String(first + index)), text);
  return h("pre", {}, lines.map(row));
}

/**
 * A `file:line` that opens the lines around it.
 * @param {Place} place
 * @param {string} [text]
 */
export function placeLink({ file, line }, text) {
  if (!file) return undefined;
  if (!line) return h("small", {}, file);
  const name = `${file}:${line}`;
  const onclick = async () => openDialog(name, [listing(await ask("source", { file, line }), line)]);
  return h("button.place", { type: "button", title: name, onclick }, text ?? name);
}

/** @param {Pool[]} pools */
export function poolBars(pools) {
  const health = pools.findLast((pool) => pool.own);
  return pools.map((pool) =>
    h(
      `div.bar.${pool === health ? "health" : pool.own ? "shield" : ""}`,
      { "$--part": (pool.value / (pool.max ?? Infinity)).toFixed(3) },
      h("span.grow", {}, pool.name),
      `${number(pool.value, pool.value < 10 ? 1 : 0)}/${number(pool.max, 0)}`,
    ),
  );
}

/**
 * Whether it can be used now, and if not, why.
 * @param {Ability} ability
 */
export function readiness(ability) {
  if (ability.aiming) return ability.refusal ? reason(ability.refusal) : "click to confirm";
  if (ability.refusal !== "cooldown") return ability.refusal ? reason(ability.refusal) : "ready";
  return ability.cooldown_left === undefined ? "no charges" : `in ${ability.cooldown_left.toFixed(1)} s`;
}

/** @param {Ability} ability */
export function charges(ability) {
  return ability.most_charges > 1 && h("small", {}, `${ability.charges}/${ability.most_charges}`);
}

/** @param {Term} term */
function operation({ kind, value }) {
  const amount = number(value, 4);
  const signed = (/** @type {number} */ size) => `${size < 0 ? "−" : "+"} ${number(Math.abs(size), 4)}`;
  /** @type {Record<string, string>} */
  const words = {
    base: `base ${amount}`,
    add: signed(value),
    increase: `${signed(100 * value)}%`,
    divisor: `divisor ${signed(value)}`,
    multiply: `× ${amount}`,
    add_final: `then ${signed(value)}`,
    override: `override ${amount}`,
    bound: `bound to ${amount}`,
    falloff: `falloff × ${amount}`,
    set: `set to ${amount}`,
    absorb: `absorb ${amount}`,
    drain: `drain ${amount}`,
    crit: value ? "crit" : "no crit",
    cancel: "cancelled",
    skip: "skipped",
  };
  return words[kind] ?? kind;
}

/**
 * @param {string | undefined} word
 * @param {number} chance
 */
export function skipReason(word, chance) {
  return word === "roll" ? `failed its ${number(100 * chance)}% roll` : reason(word);
}

/** @param {Term} term */
function remark(term) {
  if (term.reason) return skipReason(term.reason, term.value);
  if (term.state === "off") return "off";
  if (term.state === "lost") return term.subject ? `lost in ${term.subject}` : "outranked";
  return term.state === "summed" ? `summed in ${term.subject}` : term.subject;
}

/**
 * @param {Term[]} terms
 * @param {boolean} narrow Names each file without its folders.
 */
export function termsTable(terms, narrow) {
  const row = (/** @type {Term} */ term) => {
    const unused = term.state === "lost" || term.state === "off" || term.kind === "skip";
    const moves = !unused && !["drain", "crit", "cancel"].includes(term.kind);
    const short = narrow ? `${term.file?.split("/").at(-1)}:${term.line}` : undefined;
    return h(
      unused ? `tr.unused.${term.kind === "skip" ? "" : "outranked"}` : "tr",
      {},
      h("td", {}, operation(term)),
      h("td.number", {}, moves && h("strong", {}, number(term.total))),
      h("td", { title: term.stage }, term.origin, " ", h("small", {}, remark(term))),
      h("td", {}, placeLink(term, short)),
    );
  };
  return h("table.terms", {}, terms.map(row));
}

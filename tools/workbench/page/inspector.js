// The selected unit, taken apart.
import { byId, h, update } from "./dom.js";
import { colourOf, number, reason, teamColour } from "./format.js";
import { ask, paced } from "./link.js";
import { toast } from "./notices.js";
import { bySlot, definitionOf, state } from "./state.js";
import { charges, placeLink, poolBars, readiness, termsTable } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { Ability, Attribute, Inspection, Instance } from "./types.js" */

/** The attributes whose terms are shown. @type {Set<string>} */
const opened = new Set();
let shownTab = "Status";

/**
 * Gives an order about the selected unit, and says so if the rules refuse it.
 * @param {string} verb
 * @param {string} [name]
 */
export async function orderSelected(verb, name) {
  const answer = await ask(verb, { unit: state.selected, name });
  if (answer?.refused) toast(`${name} was refused: ${reason(answer.refused)}`, { failed: true });
}

/** @param {Inspection} unit */
function header(unit) {
  const button = (/** @type {string} */ text, /** @type {string} */ verb) =>
    h("button.order", { onclick: () => orderSelected(verb) }, text);
  const about = [unit.team || "no team", unit.level !== 1 && `level ${number(unit.level)}`, !unit.alive && "dead"];
  return h(
    "header.line",
    {},
    h("span.dot", { $background: teamColour(unit.team) }),
    h("h2.grow", {}, `${unit.kind} ${unit.unit} `, h("small", {}, about.filter(Boolean).join(" · "))),
    !unit.alive && button("Revive", "revive"),
    unit.controlled ? button("Leave to AI", "leave") : button("Take over", "control"),
    h(
      "button.plain.order",
      { title: "Despawn", "aria-label": "Despawn", onclick: () => orderSelected("despawn") },
      "✕",
    ),
  );
}

/** @param {unknown} value */
function fieldText(value) {
  if (typeof value === "number") return number(value);
  if (Array.isArray(value)) return `(${value.map((part) => number(part)).join(", ")})`;
  if (value && typeof value === "object" && "unit" in value) return `unit ${value.unit}`;
  return String(value ?? "nil");
}

/** @param {string} name */
function sourceLink(name) {
  return placeLink(definitionOf(name) ?? {}, "source");
}

/** @param {Instance} instance */
function instanceRow({ name, kind, stacks, source, active, remaining, state: fields }) {
  const from = source !== state.selected && state.units.get(source);
  const effect = kind === "effect";
  const action = effect ? `Remove ${name}` : `Take one ${name}`;
  return h(
    `div.${kind}.${active ? "" : "off"}`,
    {},
    h(
      "div.line",
      { title: definitionOf(name)?.description },
      effect && h("span.dot", { $background: colourOf(name) }),
      h(
        "span.grow",
        {},
        name,
        stacks > 1 && h("strong", {}, ` ×${stacks}`),
        from && h("small", {}, ` from ${from.kind} ${source}`),
      ),
      h("small", {}, !active && "off ", remaining !== undefined && `${remaining.toFixed(1)} s`),
      sourceLink(name),
      h(
        "button.plain.order",
        { title: action, "aria-label": action, onclick: () => orderSelected(effect ? "remove" : "take", name) },
        "✕",
      ),
    ),
    fields.length > 0 && h("small.state", {}, fields.map(([key, value]) => `${key} = ${fieldText(value)}`).join(", ")),
  );
}

/** @param {Ability} ability */
function abilityRow(ability) {
  return h(
    "div.line",
    { title: definitionOf(ability.name)?.description },
    h("span.grow", {}, ability.name, " ", h("small", {}, ability.slot)),
    charges(ability),
    h(ability.refusal ? "small" : "small.good", {}, readiness(ability)),
    sourceLink(ability.name),
  );
}

/** @param {Attribute} attribute */
function attributeRow({ name, value, modified, terms }) {
  const onclick = () => {
    if (!opened.delete(name)) opened.add(name);
    refreshInspector();
  };
  return h(
    "div",
    {},
    h(
      "button.attribute",
      { "aria-expanded": String(Boolean(terms)), onclick },
      h("span.grow", {}, name),
      h(modified ? "span.modified" : "span", {}, number(value)),
    ),
    terms && termsTable(terms, true),
  );
}

/**
 * @param {string} title
 * @param {Child[]} rows
 */
function section(title, rows) {
  return h("section", { "aria-label": title, hidden: !rows.length }, h("h3", {}, title), rows);
}

/** @param {Inspection} unit */
function body(unit) {
  const ofKind = (/** @type {string} */ wanted) =>
    unit.instances.filter(({ kind }) => kind === wanted).map(instanceRow);
  const tags = unit.tags.map(({ tag, origin, count }) =>
    h(
      "div.line",
      {},
      h("span.grow", {}, tag, count > 1 && ` ×${count}`),
      h("small", {}, `from ${origin || "add_tag"}`),
    ),
  );
  /** @type {Record<string, () => HTMLElement[]>} */
  const tabs = {
    Status: () => [
      section("Effects", ofKind("effect")),
      section("Abilities", bySlot(unit.abilities).map(abilityRow)),
      section("Tags", tags),
    ],
    Attributes: () => unit.attributes.map(attributeRow),
    Items: () => ofKind("item"),
  };
  const tab = (/** @type {string} */ name) => {
    const onclick = () => {
      shownTab = name;
      refreshInspector();
    };
    return h("button", { role: "tab", "aria-selected": String(name === shownTab), onclick }, name);
  };
  const rows = tabs[shownTab]();
  return [
    header(unit),
    h("div.pools", {}, poolBars(unit.pools)),
    h("nav", { role: "tablist" }, Object.keys(tabs).map(tab)),
    h("div.tab", { role: "tabpanel" }, rows.length ? rows : h("p.empty", {}, "None.")),
  ];
}

export const refreshInspector = paced(80, async () => {
  state.inspection = await ask("inspect", { unit: state.selected, opened: [...opened] });
  const empty = h("p.empty", {}, "Shift-click a unit to see its attributes, tags, effects and abilities.");
  update(byId("inspector"), state.inspection ? body(state.inspection) : empty);
});

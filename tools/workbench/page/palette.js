// Spawning units, and giving items, effects and abilities, from a list that can be searched.
import { pointer } from "./camera.js";
import { byId, h, update } from "./dom.js";
import { orderSelected } from "./inspector.js";
import { ask } from "./link.js";
import { state } from "./state.js";
import { closeDialog, openDialog } from "./widgets.js";

/** @import { Definition } from "./types.js" */

/** @type {Record<string, string>} */
const VERBS = { unit: "spawn", item: "give", effect: "apply", ability: "grant" };
const MOST_SHOWN = 200;

/**
 * Names that start with the text come first, then those that hold it, then descriptions that do.
 * @param {string} text
 * @param {boolean} unitsOnly
 */
function search(text, unitsOnly) {
  const rank = (/** @type {Definition} */ { name, kind, description }) => {
    const lower = name.toLowerCase();
    const fits = [
      lower === text,
      lower.startsWith(text),
      lower.includes(text),
      `${kind} ${description}`.toLowerCase().includes(text),
    ];
    return fits.indexOf(true);
  };
  const kinds = unitsOnly ? ["unit"] : Object.keys(VERBS);
  return state.catalogue.definitions
    .filter((definition) => kinds.includes(definition.kind) && rank(definition) >= 0)
    .sort((a, b) => rank(a) - rank(b) || kinds.indexOf(a.kind) - kinds.indexOf(b.kind))
    .slice(0, MOST_SHOWN);
}

export function openPalette() {
  const at = pointer();
  const unit = state.units.get(state.selected);
  const field = (/** @type {import("./dom.js").Props} */ props) => /** @type {HTMLInputElement} */ (h("input", props));
  const text = field({
    type: "search",
    placeholder: unit ? "Search units, items, effects and abilities" : "Search units",
    "aria-label": "Search",
  });
  const count = field({ type: "number", min: 1, max: 1000, value: 1, required: true });
  const team = field({ placeholder: "its own", list: "teams", maxlength: 100 });
  const teams = [...new Set([...state.units.values()].map((other) => other.team))].filter(Boolean);
  const list = h("div.choices");
  let found = search("", !unit);
  let current = 0;

  const choose = (/** @type {Definition | undefined} */ definition) => {
    if (!definition || !count.reportValidity()) return;
    closeDialog();
    if (definition.kind === "unit")
      ask("spawn", { name: definition.name, at, count: count.valueAsNumber, team: team.value });
    else orderSelected(VERBS[definition.kind], definition.name);
  };
  const show = () => {
    const choice = (/** @type {Definition} */ definition, /** @type {number} */ index) =>
      h(
        index === current ? "button.current" : "button",
        { type: "button", tabindex: -1, title: definition.description, onclick: () => choose(definition) },
        h("span.chip", {}, definition.kind),
        h("span.grow", {}, h("strong", {}, definition.name), " ", h("small", {}, definition.description)),
      );
    update(list, found.length ? found.map(choice) : h("p.empty", {}, "Nothing has that name."));
    list.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  };
  text.oninput = () => {
    [found, current] = [search(text.value.trim().toLowerCase(), !unit), 0];
    show();
  };
  text.onkeydown = (event) => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!move) return;
    event.preventDefault();
    current = Math.max(0, Math.min(found.length - 1, current + move));
    show();
  };
  const footer = h(
    "div.line",
    {},
    h("label.line", {}, "Units to spawn", count),
    h("label.line", {}, "Team", team),
    h(
      "datalist",
      { id: "teams" },
      teams.map((value) => h("option", { value })),
    ),
    h("button", { hidden: true }),
  );
  const title = unit ? `Spawn at the mouse, or give to ${unit.kind} ${unit.number}` : "Spawn at the mouse";
  openDialog(title, [text, list, footer], () => choose(found[current]));
  show();
}

byId("add").onclick = openPalette;

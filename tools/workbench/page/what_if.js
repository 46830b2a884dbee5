// The same inputs under two sets of rules, side by side.
import { byId, h } from "./dom.js";
import { clock, number } from "./format.js";
import { ask } from "./link.js";
import { changeList } from "./notices.js";
import { closeSheet, openSheet } from "./widgets.js";

/** @import { Comparison, Totals } from "./types.js" */

const MOST_SOURCES = 8;

/**
 * @param {string} name
 * @param {number} before
 * @param {number} after
 */
function row(name, before, after) {
  const change = after - before;
  const same = Math.abs(change) < 1e-9;
  const sign = change > 0 ? "+" : "−";
  const share = before ? ` (${sign}${number((100 * Math.abs(change)) / before, 1)}%)` : "";
  return h(
    "tr",
    {},
    h("td", {}, name),
    h("td.number", {}, number(before)),
    h("td.number", {}, number(after)),
    h(
      same ? "td.number.faint" : "td.number.modified",
      {},
      same ? "same" : `${sign}${number(Math.abs(change))}${share}`,
    ),
  );
}

/** @param {Totals} totals */
function damageBySource({ sources }) {
  return new Map(
    Object.entries(sources).flatMap(([kind, ways]) =>
      Object.entries(ways).map(([via, amount]) => [[kind || "No source", via].filter(Boolean).join(" · "), amount]),
    ),
  );
}

/** @param {Comparison} comparison */
function sourceRows({ before, after }) {
  const [old, fresh] = [before, after].map(damageBySource);
  return [...new Set([...old.keys(), ...fresh.keys()])]
    .map((name) => ({ name, was: old.get(name) ?? 0, is: fresh.get(name) ?? 0 }))
    .sort((a, b) => Math.abs(b.is - b.was) - Math.abs(a.is - a.was) || b.is - a.is)
    .slice(0, MOST_SOURCES)
    .map(({ name, was, is }) => row(name, was, is));
}

/** @param {Comparison} comparison */
function table(comparison) {
  const { before, after } = comparison;
  const titles = (/** @type {string[]} */ ...names) =>
    h(
      "tr",
      {},
      names.map((name, index) => h(index ? "th.number" : "th", {}, name)),
    );
  const ending = (/** @type {Totals} */ { outcome, ended }) =>
    h("td.number", {}, outcome ? `${outcome} at ${clock(ended)}` : "undecided");
  const sources = sourceRows(comparison);
  return h(
    "table",
    {},
    titles("", "As played", "Latest rules", "Change"),
    row("Damage", before.damage, after.damage),
    row("Taken from pools", before.dealt, after.dealt),
    before.healed + after.healed > 0 && row("Healing", before.healed, after.healed),
    row("Hits", before.hits, after.hits),
    before.crits + after.crits > 0 && row("Crits", before.crits, after.crits),
    row("Deaths", before.deaths, after.deaths),
    before.errors + after.errors > 0 && row("Rule errors", before.errors, after.errors),
    (before.outcome || after.outcome) && h("tr", {}, h("td", {}, "Encounter"), ending(before), ending(after), h("td")),
    sources.length > 0 && titles("Damage by source, most changed first"),
    sources,
  );
}

export async function whatIf() {
  /** @type {Comparison} */
  const comparison = await ask("what_if");
  const { from, to, changes, after } = comparison;
  const keep = async () => {
    closeSheet();
    await ask("seek", { time: from });
    await ask("branch", { again: true });
    await ask("pace", { paused: false });
  };
  openSheet(
    `What if: the same inputs from ${clock(from)} to ${clock(to)}`,
    changes.length
      ? changeList(changes)
      : h("p.faint", {}, "No definition has changed since then. Edit a script and save it."),
    table(comparison),
    after.misfits > 0 &&
      h("p.bad", {}, `${after.misfits} inputs named something that is no longer there, and were left out.`),
    h("footer", {}, h("button.primary", { title: "Replace what was played", onclick: keep }, "Keep and watch it")),
  );
}

byId("what-if").onclick = whatIf;

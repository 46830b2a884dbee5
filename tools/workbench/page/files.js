// Saves, recordings and scenarios, all written into the project.
import { byId, h } from "./dom.js";
import { ask, Refusal } from "./link.js";
import { changeList, showProblems, toast } from "./notices.js";
import { state } from "./state.js";
import { closeDialog, closeSheet, openDialog } from "./widgets.js";

/** @import { Props } from "./dom.js" */
/** @import { Diagnostic } from "./types.js" */

/** @param {Props} props */
function field(props) {
  return /** @type {HTMLInputElement} */ (h("input", { required: true, ...props }));
}

/**
 * @param {string} verb
 * @param {string} title
 * @param {string} about
 */
async function write(verb, title, about) {
  await ask("pace", { paused: true });
  const { start = 0, head = 0, time = 0, live = true, encounter = "" } = state.frame ?? {};
  const seconds = (/** @type {number} */ value) =>
    field({ type: "number", step: "any", min: 0, value: value.toFixed(2) });
  const name = field({ value: encounter.toLowerCase().replace(/\W+/g, "_") || "fight", maxlength: 80, class: "grow" });
  const [from, to] = [seconds(live ? start : time), seconds(head)];
  const note = h("span.grow", { role: "status", "$white-space": "normal" });
  const submit = h("button.primary", {}, "Write");
  let overwrite = false;
  const say = (/** @type {string} */ text, /** @type {boolean} */ asks) => {
    overwrite = asks;
    note.replaceChildren(h("span.bad", {}, text));
    submit.textContent = asks ? "Replace it" : "Write";
  };
  name.oninput = () => say("", false);
  const send = async () => {
    try {
      const answer = await ask(verb, { name: name.value, from: from.valueAsNumber, to: to.valueAsNumber, overwrite });
      if (answer.exists) return say(`${answer.path} already exists.`, true);
      closeDialog();
      toast(`Wrote ${answer.path}`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(error.message, false);
    }
  };
  const stretch = h("div.line", {}, h("label.line", {}, "From second", from), h("label.line", {}, "to", to));
  const body = [h("p.faint", {}, about), h("label.line", {}, "Name", name), verb !== "save" && stretch];
  openDialog(title, [body, h("footer", {}, note, submit)], send);
}

/** @param {string} name */
async function load(name) {
  closeDialog();
  closeSheet();
  /** @type {{ loaded: boolean, notes: Diagnostic[] }} */
  const { loaded, notes } = await ask("load", { name });
  if (loaded) toast(`Loaded ${name}`, { details: changeList(notes) });
  else showProblems(`${name} was not loaded. The fight is as it was.`, notes);
}

async function chooseSave() {
  /** @type {string[]} */
  const names = await ask("saves");
  const choices = names.sort().map((name) => h("button", { type: "button", onclick: () => load(name) }, name));
  openDialog("Load a save", [
    h("p.faint", {}, "It replaces this fight and its timeline, and runs under today’s rules."),
    choices.length ? h("div.choices", {}, choices) : h("p.empty", {}, "There is nothing in saves/ yet."),
  ]);
}

byId("load").onclick = chooseSave;
byId("save").onclick = () =>
  write("save", "Save the world", "The moment shown goes into saves/. It loads under edited rules too.");
byId("recording").onclick = () =>
  write(
    "recording",
    "Write a recording",
    "The stretch goes into recordings/ with its inputs and rules, for onhit replay.",
  );
byId("scenario").onclick = () =>
  write("scenario", "Save as scenario", "The stretch goes into tests/ as Lua that onhit test plays again.");

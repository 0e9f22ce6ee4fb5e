// Opening, saving, and the list of keys.

import { element, h, patch } from "../dom.js";
import { edit } from "../editing.js";
import { ask, perform, Refusal, send, vessel, WORLD } from "../link.js";
import { notify, state } from "../state.js";
import { button, iconButton } from "./widgets.js";

const KEYS = [
  ["Space", "Fire the next stage"],
  ["Z X", "Full throttle; none"],
  ["W S", "More throttle; less"],
  ["U G R T B", "Light, gear, RCS, SAS, brakes"],
  ["1 … 0", "Custom action groups"],
  ["P N", "Pause; step one tick"],
  [", .", "Less warp; more"],
  ["D / `", "Go to the diagram; find a part; the Lua prompt"],
  ["← ↑ ↓ →", "In the diagram, choose a part; with Shift, pan"],
  ["+ − F", "In the diagram, zoom; show all"],
  ["A Delete Ctrl+Z", "In the editor, search the parts; delete; undo"],
  ["Ctrl+O Ctrl+S", "Open; save"],
  ["Esc", "Leave a text box; choose nothing"],
];

const dialog = /** @type {HTMLDialogElement} */ (element("dialog"));

/**
 * @param {string} title
 * @param {...Child} content
 */
function show(title, ...content) {
  if (!dialog.open) dialog.replaceChildren();
  dialog.ariaLabel = title;
  patch(dialog, [h("h2", null, title, iconButton("close", "Close", () => dialog.close())), ...content]);
  if (!dialog.open) dialog.showModal();
}

/**
 * @param {string} verb
 * @param {string | undefined} value
 * @param {(path: string) => unknown} act
 */
function pathForm(verb, value, act) {
  const onsubmit = (/** @type {SubmitEvent & {target: HTMLFormElement}} */ event) => {
    event.preventDefault();
    act(String(new FormData(event.target).get("path")));
  };
  return h("form", { onsubmit },
    h("input", { type: "text", name: "path", "aria-label": "File name", required: true, autofocus: true, spellcheck: "false", value }),
    h("button.primary", null, verb));
}

export function showHelp() {
  show("Keys", h("dl.keys", null, KEYS.flatMap(([keys, meaning]) =>
    [h("dt", null, keys.split(" ").map((key) => (key === "…" ? key : h("kbd", null, key)))), h("dd", null, meaning)])));
}

/** @param {string} path */
const isSave = (path) => /\.sfs$/i.test(path);

export async function showOpen() {
  const isEditing = state.frame?.editing;
  const paths = /** @type {string[]} */ (await ask({ do: "files" })).filter((path) => !(isEditing && isSave(path)));
  const open = (/** @type {string} */ path) => {
    dialog.close();
    return isEditing ? edit(["world:edit", WORLD, path]) : send({ do: "open", path });
  };
  show(isEditing ? "Open a vessel" : "Open a vessel or a save",
    pathForm("Open", undefined, open),
    h("p.hint", null, isEditing ? "Undo brings back the vessel that is here now." : "It takes the place of this flight."),
    h("div.list", null, paths.map((path) => button(path, () => open(path), { class: "entry" }))));
}

export function showSave() {
  const stem = state.frame?.vessel?.name.replace(/[^\p{L}\p{N} _-]/gu, "").trim() || "flight";
  showSaveAs(`${stem}.${state.frame?.editing ? "craft" : "sfs"}`, null);
}

/**
 * @param {string} path
 * @param {Refusal | null} refusal
 */
function showSaveAs(path, refusal) {
  show("Save",
    pathForm("Save", path, (given) => save(given, false)),
    h("p.hint", null, "A .craft or .toml holds the vessel, and an .sfs the whole flight. It is written in the folder where the host was started."),
    refusal && h("p.refusal", { role: "alert" }, refusal.exists ? `${path} exists already.` : refusal.message,
      refusal.exists && button("Replace it", () => save(path, true), { class: "danger" })));
}

/**
 * @param {string} path
 * @param {boolean} overwrite
 */
async function save(path, overwrite) {
  try {
    await perform([isSave(path) ? ["world:save", WORLD, path] : ["vessel:save", vessel(), path]], { overwrite });
    dialog.close();
    notify(`Saved ${path}.`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showSaveAs(path, error);
  }
}

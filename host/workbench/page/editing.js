// What buttons and keys do in the editor: operations, and the choices that a user would expect to have made for them.

import { figureOf } from "./diagram/figures.js";
import { ask, perform, Refusal, send, vessel } from "./link.js";
import { choices, choose, chosenBox, raise, state } from "./state.js";

/** Where the next part goes, which is a node, `surface` or nothing for the likeliest; and how many of it. */
export const placing = { attach: "", symmetry: 1 };

/**
 * Performs operations as one step, which can be undone if the editor is open.
 * @template T
 * @param {...Call} calls
 * @returns {Promise<T | undefined>}
 */
export function edit(...calls) {
  return perform(calls, { undoable: state.frame?.editing });
}

export function undo() {
  send({ do: "undo" });
}

/**
 * The vessel as it is this moment, and the chosen part, which the last frame may be too old to have.
 * @returns {Promise<{parts: Part[], panel?: PartPanel | null}>}
 */
async function lookAfresh(part = choices.part) {
  const frame = /** @type {Frame} */ (await ask({ do: "look", part, log: Number.MAX_SAFE_INTEGER, run: state.frame?.run }));
  return { parts: frame.shape?.parts ?? [], panel: frame.panel };
}

/**
 * @param {Figure} figure
 * @param {string[]} free The parent's free nodes.
 */
function attachment(figure, free) {
  if (placing.attach === "surface" || free.includes(placing.attach)) return placing.attach;
  if (figure.nodes.size === 0 && "node_attach" in figure.kind.geometry) return "surface";
  const wanted = figure.role === "nose" || figure.role === "chute" ? "top" : "bottom";
  return free.find((node) => node.startsWith(wanted)) ?? free[0] ?? "surface";
}

/** One part is added at a time, since each hangs on the one before. @type {Promise<unknown>} */
let adding = Promise.resolve();

/** @param {Kind} kind */
export function add(kind) {
  const added = adding.then(() => addNow(figureOf(kind)));
  adding = added.catch(() => {});
  return added.then(() => {});
}

/** @param {Figure} figure */
async function addNow(figure) {
  const { parts, panel } = await lookAfresh();
  if (parts.length > 0 && !panel) throw new Refusal("Choose the part that it is to hang on first.");
  const attach = panel && attachment(figure, panel.free_nodes);
  const parent = panel && { $part: panel.handle };
  const handle = /** @type {{$part: number}} */ (await edit(["vessel:add", vessel(), figure.kind.name, parent, attach]));
  const after = (await lookAfresh()).parts;
  const part = /** @type {Part} */ (after.find((each) => each.handle === handle.$part));
  const calls = stagingFor(part, after);
  if (part.on_surface && placing.symmetry > 1) calls.push(["part.symmetry", handle, placing.symmetry]);
  await perform(calls);
  Object.assign(placing, { attach: "", symmetry: 1 });
  // A fitting is seldom built upon, so the next part goes where this one went.
  const isFitting = part.on_surface && figure.nodes.size === 0 && !["bracket", "duct"].includes(figure.role);
  choose(isFitting ? {} : { part: part.id });
  if (figure.role === "duct") lead(part);
}

/**
 * Gives a new part the stage that a rocket built from the top down would want.
 * @param {Part} part
 * @param {Part[]} parts
 * @returns {Call[]}
 */
function stagingFor(part, parts) {
  if (!part.staging || part.stage !== null) return [];
  /** @type {(part: Part, stage: number) => Call} */
  const put = (each, stage) => ["part.stage", { $part: each.handle }, stage];
  const first = parts.reduce((most, each) => Math.max(most, each.stage ?? 0), 0);
  const above = [];
  for (let place = part.parent; place !== null; place = parts[place].parent) above.push(parts[place]);
  const cutter = above.find((each) => each.staging === "cut" && each.stage !== null);

  if (part.staging === "light") return [put(part, cutter ? Math.max((cutter.stage ?? 0) + 1, cutter.on_surface ? first : 0) : 0)];
  if (part.staging === "activate") return [put(part, 0)];
  if (!part.on_surface) return [put(part, above.reduce((most, each) => Math.max(most, each.stage ?? 0), 0))];
  if (/clamp/i.test(part.name)) return [put(part, first)];
  // Boosters leave just after the first stage, which moves up to make room.
  return [...parts.filter((each) => each.stage === first).map((each) => put(each, first + 1)), put(part, first)];
}

/**
 * @param {string} question
 * @param {(part: Part) => void} answer
 */
function askForPart(question, answer) {
  state.picking = { question, answer };
  raise("draw");
}

/** @param {Part} duct */
export function lead(duct) {
  askForPart("Choose the part that the duct leads to", (target) => {
    edit(["part.target", { $part: duct.handle }, { $part: target.handle }]);
  });
}

/**
 * @param {"part:copy" | "part:attach"} op
 * @param {Box} box
 */
export function hangElsewhere(op, { part, figure }) {
  askForPart(`Choose the part to ${op === "part:copy" ? "copy" : "move"} it onto`, async (parent) => {
    const { panel } = await lookAfresh(parent.id);
    const attach = part.on_surface && !placing.attach ? "surface" : attachment(figure, panel?.free_nodes ?? []);
    await edit([op, { $part: part.handle }, { $part: parent.handle }, attach]);
  });
}

export async function remove() {
  const part = chosenBox()?.part;
  if (!part) return;
  const parent = state.drawing?.shape.parts[part.parent ?? -1];
  await edit(["part:delete", { $part: part.handle }]);
  choose({ part: parent?.id ?? null });
}

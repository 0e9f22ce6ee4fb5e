// The editor's part list.

import { paintBody } from "../diagram/bodies.js";
import { figureOf } from "../diagram/figures.js";
import { h, memo } from "../dom.js";
import { add, placing } from "../editing.js";
import { figures } from "../format.js";
import { chosenBox, raise, state } from "../state.js";
import { row, select } from "./widgets.js";

const MOST_LISTED = 200;
const PICTURE = 28;
/** A vessel is built in about this order. */
const FIRST_CATEGORIES = ["Pods", "FuelTank", "Engine", "Coupling"];

let query = "";

/** @param {Frame} frame */
export function catalog({ panel, vessel }) {
  const found = search(state.catalog, query);
  /** @param {Partial<typeof placing>} changes */
  const place = (changes) => Object.assign(placing, changes) && raise("draw");
  /** @type {[string, string][]} */
  const nodes = [...(panel?.free_nodes ?? []), "surface"].map((node) => [node, node]);
  const attach = nodes.some(([node]) => node === placing.attach) ? placing.attach : "";
  const oninput = (/** @type {Typed} */ event) => {
    query = event.target.value;
    raise("draw");
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const [first] = search(state.catalog, query);
    if (event.key === "Enter" && first) add(first);
  };
  const parent = chosenBox()?.figure.kind.title;
  return h("section.catalog", { key: "catalog", "aria-label": "Parts" },
    h("input", { id: "search", type: "search", "aria-label": "Search the parts", placeholder: "Search the parts", value: query, oninput, onkeydown }),
    list(found),
    h("p.hint", null, !vessel?.parts ? "The first part is the root." : parent ? `A new part hangs on ${parent}.` : "Choose a part to build on."),
    row("Attach",
      select("Attach at", [["", "likeliest"], ...nodes], attach, (node) => place({ attach: node })),
      select("Symmetry of a new part", [1, 2, 3, 4, 6, 8].map((count) => [String(count), `×${count}`]), String(placing.symmetry),
        (count) => place({ symmetry: Number(count) }))));
}

const search = memo((/** @type {Kind[]} */ kinds, /** @type {string} */ text) => {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = kinds.filter(({ name, title, category, modules, tanks }) => {
    const all = [name, title, category, ...modules, ...tanks.map(([resource]) => resource)].join(" ").toLowerCase();
    // The game's retired parts have no category, and are listed only when asked for.
    return words.length > 0 ? words.every((word) => all.includes(word)) : category !== "none";
  });
  const isNamed = (/** @type {Kind} */ kind) => [kind.name, kind.title].some((own) => own.toLowerCase() === words.join(" "));
  const rank = (/** @type {Kind} */ kind) => (isNamed(kind) ? -1 : FIRST_CATEGORIES.indexOf(kind.category) + 1 || 9);
  return matches.sort((a, b) => rank(a) - rank(b) || a.category.localeCompare(b.category) || a.mass - b.mass);
});

const list = memo((/** @type {Kind[]} */ kinds) => {
  const groups = [...Map.groupBy(kinds.slice(0, MOST_LISTED), (kind) => kind.category)];
  return h("div.list", null,
    groups.flatMap(([category, alike]) => [h("h3", null, category.replace(/(?<=[a-z])(?=[A-Z])/, " ") || "Other"), ...alike.map(entry)]),
    kinds.length === 0 && h("p.hint", null, "No part matches."),
    kinds.length > MOST_LISTED && h("p.hint", null, `Search to see the other ${kinds.length - MOST_LISTED}.`));
});

/** @param {Kind} kind */
function entry(kind) {
  const mass = kind.tanks.reduce((sum, [, , tonnes]) => sum + tonnes, kind.mass);
  return partButton(kind, `${figures(mass)} t`, () => add(kind));
}

/**
 * @param {Kind} kind
 * @param {string} note
 * @param {() => unknown} onclick
 */
export function partButton(kind, note, onclick) {
  return h("button.entry", { type: "button", title: kind.name, onclick }, picture(kind), h("span", null, kind.title), h("small", null, note));
}

/** @param {Kind} kind */
export function picture(kind) {
  const figure = figureOf(kind);
  const size = PICTURE * 3;
  const oncreate = (/** @type {HTMLCanvasElement} */ canvas) => {
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const scale = (size - 4) / Math.max(figure.width, figure.height, 0.7);
    pen.setTransform(scale, 0, 0, -scale, size / 2, size / 2);
    paintBody(pen, figure, scale / 3);
  };
  return h("canvas.picture", { key: figure, width: size, height: size, oncreate, "aria-hidden": true });
}

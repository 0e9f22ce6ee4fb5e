// The panel of the chosen part, or with none a list of the vessel's parts.

import { reveal } from "../diagram/diagram.js";
import { h, memo } from "../dom.js";
import { edit, hangElsewhere, lead, remove } from "../editing.js";
import { colourOf, figures, fixed } from "../format.js";
import { perform } from "../link.js";
import { choices, chosenBox, notify, pick, state } from "../state.js";
import { partButton, picture } from "./catalog.js";
import { moduleCard } from "./module.js";
import { reach } from "./reach.js";
import { button, iconButton, numberBox, row, slider, sourceOf, stats } from "./widgets.js";

const MOST_SUGGESTED = 2000;

/**
 * @param {Frame} frame
 * @returns {Child[]}
 */
export function partPanel(frame) {
  const [box, { panel }] = [chosenBox(), frame];
  // The frame may still be of the part that was chosen before, which is better shown than nothing.
  const shown = box && panel && state.drawing?.byId.get(panel.id);
  return [finder(state.drawing), shown ? details(frame, panel, shown) : inventory(state.drawing)];
}

const finder = memo((/** @type {Drawing | null} */ drawing) => {
  const onchange = (/** @type {Typed} */ { target }) => {
    const text = target.value.toLowerCase();
    const box = state.drawing?.byId.get(target.value) ??
      state.drawing?.boxes.find(({ part, figure }) => `${part.id} ${figure.kind.title}`.toLowerCase().includes(text));
    if (text && !box) notify(`No part matches “${target.value}”.`, true);
    else if (text) reveal(box);
    target.value = "";
  };
  const options = drawing?.boxes.slice(0, MOST_SUGGESTED).map(({ part, figure }) => h("option", { label: figure.kind.title, value: part.id }));
  return h("div.finder", null,
    h("input", { id: "find", type: "search", list: "part-ids", "aria-label": "Find a part", placeholder: "Find a part on the vessel", onchange }),
    h("datalist", { id: "part-ids" }, options));
});

const inventory = memo((/** @type {Drawing | null} */ drawing) => {
  const kinds = [...Map.groupBy(drawing?.boxes ?? [], ({ part }) => part.name).values()];
  return h("section.list", { key: "inventory" },
    h("h2", null, "Parts", h("output", null, fixed(drawing?.boxes.length ?? 0))),
    kinds.map((alike) => partButton(alike[0].figure.kind, `×${alike.length}`, () => reveal(alike[0]))),
    h("p.hint", null, "Choose a part to see its modules, its tanks and what it can reach."));
});

/**
 * @param {Frame} frame
 * @param {PartPanel} panel
 * @param {Box} box
 */
function details(frame, panel, box) {
  const [{ part, figure: { kind } }, handle] = [box, { $part: panel.handle }];
  const inert = panel.modules.filter((module) => module.status === "inert").map((module) => module.name);
  return h("div.details", { key: panel.id },
    h("section", null,
      h("div.title", null, picture(kind), h("div", null, h("h2", null, kind.title), h("code", null, panel.id)), iconButton("close", "Close", () => pick(null))),
      stats([["Mass", figures(panel.mass), "t"], ["Cost", fixed(panel.cost)], ["Priority", String(panel.priority)], ["Crossfeed", panel.crossfeed ? "yes" : "no"]]),
      frame.editing && h("div.buttons", null,
        button("Copy", () => hangElsewhere("part:copy", box)),
        button("Move", () => hangElsewhere("part:attach", box), { disabled: part.parent === null }),
        ["duct", "fitting"].includes(box.figure.role) && button("Lead to", () => lead(part)),
        button("Delete", remove, { class: "danger" })),
      frame.editing && part.on_surface &&
        row("Symmetry", numberBox("Symmetry", panel.symmetry, (count) => edit(["part.symmetry", handle, count]), { min: 1, step: 1 })),
      (part.staging || part.stage !== null) &&
        row("Stage", numberBox("Stage", part.stage, (stage) => edit(["part.stage", handle, stage]), { min: 0, step: 1, placeholder: "none" })),
      panel.tanks.length > 0 &&
        row("Priority offset", numberBox("Priority offset", panel.priority_offset, (to) => edit(["part.priority_offset", handle, to ?? 0]), { step: 1 })),
      h("div", null, panel.tanks.map(tank))),
    h("div", null, panel.modules.map((module, place) => module.status !== "inert" && moduleCard(module, panel.id, place))),
    reach(frame, panel),
    h("section", null,
      h("details", null, h("summary", null, "Config"), choices.part === panel.id && config(state.full?.config)),
      inert.length > 0 && h("p.hint", null, `Inert: ${inert.join(", ")}.`)));
}

/** @param {TankPanel} tank */
function tank({ handle, resource, amount, capacity, locked }) {
  const own = { $tank: handle };
  const fill = (/** @type {number} */ to) => perform([["tank.amount", own, to]], { slider: `tank ${handle}` });
  return h("div.tank", { role: "group", "aria-label": resource },
    h("span.label", null, resource),
    h("output", null, figures(amount), h("small", null, ` / ${figures(capacity)}`)),
    iconButton(locked ? "locked" : "unlocked", `Lock ${resource}`, () => edit(["tank.locked", own, !locked]), { "aria-pressed": locked }),
    slider(`${resource} amount`, amount, { min: 0, max: capacity }, fill, { "--colour": colourOf(resource) }));
}

/** @type {(node: ConfigView | null | undefined) => Child} */
const configNode = (node) => node && h("div.node", null,
  h("h3", null, node.label),
  node.values.map(([key, value, source]) => row(key, h("span.value", { title: value }, value), sourceOf(source))),
  node.children.map(configNode));

const config = memo(configNode);

// A module's card, made from its schema alone.

import { GROUPS } from "../actions.js";
import { h } from "../dom.js";
import { plain } from "../format.js";
import { perform } from "../link.js";
import { chartButton, fieldCharts } from "./charts.js";
import { button, numberBox, row, select, slider, sourceOf, toggle } from "./widgets.js";

/** A module with no more other fields than this shows them from the start. */
const FEW = 5;

/**
 * @param {ModulePanel} module
 * @param {string} part Its part's id.
 * @param {number} place Its place on that.
 */
export function moduleCard(module, part, place) {
  const [handle, ui, isRunning] = [{ $module: module.handle }, new Map(Object.entries(module.ui ?? {})), module.status === "running"];
  const fields = module.fields.flatMap((field) => {
    const member = ui.get(field.name);
    return member?.kind === "field" ? [{ ...field, ...member }] : [];
  });
  const { tweaks = [], readings = [], settings = [] } = Object.groupBy(fields, (field) =>
    (!field.visible ? "settings" : field.tweakable && isRunning ? "tweaks" : "readings"));
  const events = [...ui].filter(([, member]) => isRunning && member.kind === "event" && member.visible);
  /** @param {FieldPanel & Member} field */
  const reading = ({ name, label, value, units = "", doc, source, visible, is_default }) =>
    h("div.row", { title: doc, role: "group", "aria-label": label },
      h("span.label", null, label),
      h("output.value", null, plain(value), units && h("small", null, ` ${units}`)),
      visible ? h("span.slot", null, fieldCharts(module, part, place, name).map(chartButton))
        : sourceOf(source) ?? h("span.source", null, is_default ? "default" : "set since"));

  return h("section.module", { key: module.name, "aria-label": module.name },
    h("h2", { title: module.doc }, module.name, isRunning ? h("small", null, module.owner) : h("small.fault", null, "stopped")),
    h("div", null, tweaks.map((field) => h("div", { key: field.name, title: [field.doc, field.source].filter(Boolean).join("\n") || null },
      row(field.label, ...control(field, (value) => perform([["module:tweak", handle, field.name, value]], { slider: `${module.handle} ${field.name}` })))))),
    h("div.buttons", null, events.map(([name, { label }]) => button(label, () => perform([["module:press", handle, name]])))),
    h("div", null, readings.map(reading)),
    settings.length > 0 && h("details", { open: settings.length <= FEW }, h("summary", null, "Other fields"),
      settings.toSorted((a, b) => Number(!a.source) - Number(!b.source)).map(reading)),
    module.actions.length > 0 && h("details", null, h("summary", null, "Actions"), module.actions.map((each) => action(handle, each))));
}

/**
 * @param {FieldPanel & Member} field
 * @param {(value: unknown) => unknown} set
 * @returns {Child[]}
 */
function control({ label, type, value, min, max, step, choices, units }, set) {
  if (choices) return [select(label, choices.map((choice) => [choice, choice]), String(value), set)];
  if (type === "boolean") return [toggle(label, value === true, set)];
  if (type === "number" || type === "integer") {
    const [number, stride] = [typeof value === "number" ? value : null, step ?? (type === "integer" ? 1 : undefined)];
    const hasRange = min !== undefined && max !== undefined;
    return [
      hasRange && slider(label, number ?? min, { min, max, step: stride }, set),
      numberBox(hasRange ? `${label}, exactly` : label, number, set, { min, max, step: stride ?? "any" }),
      units && h("small", null, units),
    ];
  }
  const isList = type === "vector" || type === "colour";
  const onchange = (/** @type {Typed} */ { target }) => set(isList ? target.value.split(",").map(Number) : target.value);
  return [h("input", { type: "text", "aria-label": label, value: isList ? Object.values(value ?? []).join(", ") : value ?? "", onchange })];
}

/**
 * @param {Handle} module
 * @param {ModulePanel["actions"][number]} action
 */
function action(module, [name, label, groups]) {
  const now = groups.join(", ");
  /** @type {[string, string][]} */
  const options = [...new Set(["", now, "Stage", ...GROUPS.map(([group]) => group)])].map((group) => [group, group || "no group"]);
  return row(label, select(`Group of ${label}`, options, now, (chosen) => perform([["module:set_groups", module, name, chosen ? chosen.split(", ") : []]])));
}

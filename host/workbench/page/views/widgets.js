// Small pieces that several views are made of.

import { h } from "../dom.js";
import { colourOf } from "../format.js";

/** Strokes on a grid of 16. */
const ICONS = {
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3l8 5-8 5z",
  step: "M4 3.5l6 4.5-6 4.5zM12.5 3.5v9",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  close: "M4 4l8 8M12 4l-8 8",
  chart: "M2 11.5l3.5-4.5 3 2.5L14 3.5",
  locked: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 015 0v2.5",
  unlocked: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 014.8-1",
  theme: "M13.5 9.5A5.75 5.75 0 116.5 2.5a4.95 4.95 0 007 7z",
  help: "M5.5 5.75a2.5 2.5 0 113.75 2.2C8.4 8.45 8 8.9 8 10M8 12.75v.1",
  light: "M8 2c.5 3 4 4.5 4 8a4 4 0 01-8 0c0-2 1-3 2-4 .3 1 .7 1.3 1 1.5C7 6 7 4 8 2z",
  cut: "M3 5.5h10M3 10.5h10M8 5.5V2M8 10.5V14",
  activate: "M9 2L4 9h4l-1 5 5-7H8z",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: ICONS[name] }));
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Record<string, unknown>} [props]
 */
export function iconButton(name, label, onclick, props) {
  return h("button.square", { type: "button", title: label, "aria-label": label, onclick, ...props }, icon(name));
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Record<string, unknown>} [props]
 */
export function button(label, onclick, props) {
  return h("button", { type: "button", onclick, ...props }, label);
}

/**
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} value
 * @param {(value: string) => unknown} choose
 */
export function select(label, options, value, choose) {
  const onchange = (/** @type {Typed} */ event) => choose(event.target.value);
  return h("select", { "aria-label": label, value, onchange }, options.map(([own, text]) => h("option", { value: own }, text)));
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} set
 */
export function toggle(label, checked, set) {
  const onchange = (/** @type {Typed} */ event) => set(event.target.checked);
  return h("input", { type: "checkbox", role: "switch", "aria-label": label, checked, onchange });
}

/**
 * @param {string} label
 * @param {number | null} value
 * @param {(value: number | null) => unknown} set Null is for a box that has been emptied.
 * @param {Record<string, unknown>} [props]
 */
export function numberBox(label, value, set, props) {
  const onchange = (/** @type {Typed} */ { target }) => set(target.value === "" ? null : target.valueAsNumber);
  const shown = value === null ? "" : Number(value.toPrecision(6));
  return h("input", { type: "number", step: "any", "aria-label": label, value: shown, onchange, ...props });
}

/**
 * @param {string} label
 * @param {number} value
 * @param {{min: number, max: number, step?: number}} range
 * @param {(value: number) => unknown} set
 * @param {Record<string, unknown>} [props]
 */
export function slider(label, value, { min, max, step }, set, props) {
  const oninput = (/** @type {Typed} */ event) => set(event.target.valueAsNumber);
  const share = max > min ? (value - min) / (max - min) : 0;
  return h("input", { type: "range", "aria-label": label, min, max, step: step ?? "any", value, oninput, "--share": share, ...props });
}

/**
 * @param {string} resource
 * @param {{amount: number, capacity: number}} tank
 */
export function gauge(resource, { amount, capacity }) {
  return h("span.gauge", { "--colour": colourOf(resource), "--share": capacity > 0 ? (amount / capacity).toFixed(3) : 0 });
}

/**
 * @param {string} label
 * @param {...Child} content
 */
export function row(label, ...content) {
  return h("div.row", null, h("span.label", { title: label }, label), ...content);
}

/** @param {[label: string, value: string, units?: string][]} figures */
export function stats(figures) {
  return h("dl.stats", null, figures.map(([label, value, units]) =>
    h("div", null, h("dt", null, label), h("dd", null, value, units && h("small", null, ` ${units}`)))));
}

/**
 * The end of a path says most, so that is what stays in view.
 * @param {string | null} source
 */
export function sourceOf(source) {
  return source && h("span.source", { title: source }, source.split(/[/\\]/).at(-1));
}

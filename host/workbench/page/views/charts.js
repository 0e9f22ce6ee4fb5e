// Live charts of totals, resources and fields, each on a scale of its own.

import { h, memo } from "../dom.js";
import { colourOf, duration, figures } from "../format.js";
import { choices, choose, raise, state } from "../state.js";
import { iconButton, select } from "./widgets.js";

const MOST_CHARTS = 8;
/** @type {Chart[]} */
const TOTALS = [
  { series: "mass", label: "Mass", units: "t" },
  { series: "thrust", label: "Thrust", units: "kN" },
  { series: "delta_v", label: "Δv spent", units: "m/s" },
];

/** How far along the charts the pointer is, from 0 to 1. @type {number | null} */
let pointer = null;

/** @param {Chart} chart */
const keyOf = (chart) => JSON.stringify(chart.series);

/** @param {Chart} chart */
export function isCharted(chart) {
  return choices.charts.some((other) => keyOf(other) === keyOf(chart));
}

/** @param {Chart} chart */
export function toggleChart(chart) {
  const others = choices.charts.filter((other) => keyOf(other) !== keyOf(chart));
  choose({ charts: isCharted(chart) ? others : [chart, ...others].slice(0, MOST_CHARTS) });
}

/**
 * @param {string} resource
 * @returns {Chart}
 */
export function resourceChart(resource) {
  return { series: { resource }, label: resource, units: "" };
}

/**
 * The charts that a module's fields would make, or one of them.
 * @param {ModulePanel} module
 * @param {string} part
 * @param {number} place
 * @param {string} [only]
 * @returns {Chart[]}
 */
export function fieldCharts({ fields, ui }, part, place, only) {
  return fields.filter(({ name, value }) => name === (only ?? name) && ["number", "boolean"].includes(typeof value))
    .map(({ name }) => ({ series: { field: [part, place, name] }, label: ui?.[name].label ?? name, units: ui?.[name].units ?? "" }));
}

/** @param {Chart} chart */
export function chartButton(chart) {
  return iconButton("chart", `Chart ${chart.label}`, () => toggleChart(chart), { "aria-pressed": isCharted(chart) });
}

/**
 * @param {Frame} frame
 * @returns {Child[]}
 */
export function charts({ vessel, panel }) {
  const fields = panel?.modules.flatMap((module, place) => fieldCharts(module, panel.id, place)) ?? [];
  const offered = [...TOTALS, ...Object.keys(vessel?.resources ?? {}).map(resourceChart), ...fields].filter((chart) => !isCharted(chart));
  /** @type {[string, string][]} */
  const options = offered.map((chart) => [keyOf(chart), chart.label]);
  const addChart = (/** @type {string} */ key) => offered.filter((chart) => keyOf(chart) === key).forEach(toggleChart);
  return [h("h2", null, "Charts", select("Add a chart", [["", "Add"], ...options], "", addChart)), plots(state.full, pointer)];
}

const plots = memo((/** @type {typeof state.full} */ full, /** @type {number | null} */ at) =>
  h("div.plots", null, full?.shown.map((chart, place) => plot(chart, full.charts.times, full.charts.series[place], at))));

/**
 * @param {Chart} chart
 * @param {number[]} times
 * @param {(number | null)[]} values
 * @param {number | null} at
 */
function plot(chart, times, values, at) {
  const points = values.flatMap((value, place) => (value === null ? [] : [{ time: times[place], value }]));
  const [start, end] = [points[0]?.time ?? 0, points.at(-1)?.time ?? 0];
  const [least, most] = [Math.min, Math.max].map((extreme) => extreme(...points.map(({ value }) => value)));
  const heightOf = (/** @type {number} */ value) => (most - least > Math.abs(most) * 1e-9 ? (value - least) / (most - least) : Number(value > 0) / 2);
  const line = points.map(({ time, value }) =>
    `${((100 * (time - start)) / (end - start || 1)).toFixed(2)} ${(94 - 88 * heightOf(value)).toFixed(2)}`).join("L");
  const read = at === null ? points.at(-1) : points.find(({ time }) => time >= start + at * (end - start));
  const point = (/** @type {number | null} */ share) => {
    pointer = share;
    raise("draw");
  };
  const onpointermove = (/** @type {PointerEvent & {target: HTMLElement}} */ event) => point(event.offsetX / event.target.clientWidth);
  const { series, label, units } = chart;
  const colour = typeof series === "object" && "resource" in series ? colourOf(series.resource) : null;
  const title = typeof series === "object" && "field" in series ? `${label} on ${series.field[0]}` : label;
  return h("figure", { key: keyOf(chart), "aria-label": `Chart of ${label}`, "--colour": colour },
    h("figcaption", null,
      h("span.label", { title }, label),
      h("output", null, read ? figures(read.value) : "–", h("small", null, ` ${units}`)),
      iconButton("close", `Remove the chart of ${label}`, () => toggleChart(chart))),
    h("div.plot", { onpointermove, onpointerleave: () => point(null), class: at !== null && "pointed", "--at": at },
      h("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
        line && h("path.area", { d: `M0 100L${line}V100Z` }), line && h("path.line", { d: `M${line}` }))),
    h("div.axis", null, 
      h("small", null, read && least < most && `${figures(least)} to ${figures(most)}`),
      h("small", null, at === null ? duration(end - start) : `at ${duration(read?.time ?? end)}`)));
}

// What lies over the diagram: the vessel's figures, its resources, problems and notices.

import { fit, reveal, zoom } from "../diagram/diagram.js";
import { h } from "../dom.js";
import { count, figures, fixed } from "../format.js";
import { pick, state } from "../state.js";
import { isCharted, resourceChart, toggleChart } from "./charts.js";
import { button, gauge, iconButton, stats } from "./widgets.js";

const ADRIFT = {
  lost: ["The host does not answer", "This page goes on as soon as it is back."],
  refused: ["This page needs the host's address", "Each run of crossfeed serve prints a new one. Open it in any tab, and this one goes on too."],
};

/**
 * @param {Frame | null} frame
 * @returns {Child[]}
 */
export function overlay(frame) {
  const [vessel, { link, notice, picking }] = [frame?.vessel, state];
  const emptiness = frame?.editing ? "Add a part from the list to begin." : "No vessel is active. Choose one above, revert, or open a file.";
  return [
    frame && vessel && stats([
      ["Mass", fixed(vessel.mass, 2), "t"],
      frame.editing ? ["Cost", fixed(vessel.cost)] : ["Thrust", fixed(vessel.thrust), "kN"],
      frame.editing ? ["Parts", fixed(vessel.parts)] : ["Δv spent", fixed(vessel.delta_v_spent), "m/s"],
    ]),
    vessel && h("div.resources", { role: "group", "aria-label": "Resources" }, Object.entries(vessel.resources).map(([name, total]) => {
      const chart = resourceChart(name);
      const title = `${figures(total.amount)} of ${figures(total.capacity)}. Click to chart it.`;
      return h("button", { type: "button", title, "aria-pressed": isCharted(chart), onclick: () => toggleChart(chart) },
        h("span.label", null, name), h("span", null, figures(total.amount)), gauge(name, total));
    })),
    frame && !vessel?.parts && h("p.empty", null, emptiness),
    h("div.zoom", null, iconButton("plus", "Zoom in", () => zoom(1)), iconButton("minus", "Zoom out", () => zoom(-1)), iconButton("fit", "Show all", fit)),
    h("div.problems", { role: "alert", "aria-label": "Problems" }, frame?.problems.map(problem)),
    h("div.notices", { role: "status" },
      picking && h("p.picking", null, picking.question, button("Cancel", () => pick(null))),
      notice && h("p", { class: notice.isError && "error" }, notice.text)),
    link !== "open" && h("div.veil", { role: "alert" }, h("div", null, h("h2", null, ADRIFT[link][0]), h("p", null, ADRIFT[link][1]))),
  ];
}

/** @param {Problem} problem */
function problem({ message, file, line, excerpt, part, count: parts }) {
  const box = state.drawing?.byId.get(part ?? "");
  return h("article", null,
    h("p", null, message),
    h("div.place", null,
      h("code", null, file, line !== null && `:${line}`),
      box && button(parts > 1 ? `${part} and ${count(parts - 1, "other")}` : box.part.id, () => reveal(box), { class: "chip" })),
    excerpt.length > 0 && h("pre", null, excerpt.map(([number, text]) =>
      h(number === line ? "mark" : "span", null, h("small", null, String(number)), text))));
}

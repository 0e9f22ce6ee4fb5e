// Which tanks a part can draw a resource from, in what order, and what blocks the rest.

import { reveal } from "../diagram/diagram.js";
import { h, memo } from "../dom.js";
import { colourOf, count, figures } from "../format.js";
import { choices, choose, state } from "../state.js";
import { button, row, toggle } from "./widgets.js";

/** Of the groups, and of the tanks in each. */
const MOST_LISTED = 12;

/**
 * @param {Frame} frame
 * @param {PartPanel} panel
 */
export function reach({ vessel }, panel) {
  const resources = [...new Set([...panel.uses, ...Object.keys(vessel?.resources ?? {})])];
  const found = state.full?.reach;
  const isCurrent = found?.part === panel.id && found.resource === choices.resource;
  return h("section.reach", { "aria-label": "Reach" },
    h("h2", null, "Reach"),
    h("div.buttons", null, resources.map((resource) => {
      const isChosen = resource === choices.resource;
      const props = { class: "resource", "aria-pressed": isChosen, "--colour": colourOf(resource) };
      return button(resource, () => choose({ resource: isChosen ? null : resource }), props);
    })),
    isCurrent && row("Giving, not taking", toggle("Giving, not taking", choices.push, (push) => choose({ push }))),
    isCurrent && report(found));
}

const report = memo((/** @type {Reach} */ { tanks, mode, available }) => {
  const { open = [], blocked = [] } = Object.groupBy(tanks, (tank) => (tank.turn === null ? "blocked" : "open"));
  const turns = [...Map.groupBy(open, (tank) => tank.turn)].map(([turn, alike]) => group(String(turn), `Priority ${alike[0].priority}`, alike));
  const reasons = [...Map.groupBy(blocked, (tank) => tank.blocker)].map(([reason, alike]) => group("×", reason ?? "", alike));
  return h("div", null,
    h("p.hint", null, `${figures(available)} in ${count(open.length, "tank")}, by ${mode}`),
    h("ol", { "aria-label": "In reach" }, firstOf(turns)),
    h("ul", { "aria-label": "Out of reach" }, firstOf(reasons)));
});

/** @param {VNode[]} items */
function firstOf(items) {
  return [...items.slice(0, MOST_LISTED), items.length > MOST_LISTED && h("small", null, `and ${items.length - MOST_LISTED} more`)];
}

/**
 * @param {string} mark
 * @param {string} heading
 * @param {Reach["tanks"]} tanks
 */
function group(mark, heading, tanks) {
  const chips = tanks.map(({ part, amount }) =>
    h("button.chip", { type: "button", onclick: () => reveal(state.drawing?.byId.get(part)) }, h("span", null, part), h("small", null, figures(amount))));
  return h("li", null, h("b", null, mark), h("div", null, h("p", null, heading), h("div.chips", null, firstOf(chips))));
}

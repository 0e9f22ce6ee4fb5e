// The controls of a flight.

import { GROUPS, setThrottle, stage, toggleGroup } from "../actions.js";
import { h } from "../dom.js";
import { fixed } from "../format.js";
import { perform, send, WORLD } from "../link.js";
import { button, numberBox, row, slider, toggle } from "./widgets.js";

/** @param {Frame} frame */
export function cockpit({ vessel, pilot }) {
  const [next, throttle] = [vessel?.next_stage ?? null, vessel?.throttle ?? 0];
  return h("section.cockpit", { key: "cockpit" },
    h("button.primary.fire", { type: "button", onclick: stage, disabled: next === null },
      next === null ? "No stage left" : `Fire stage ${next}`, next !== null && h("kbd", { "aria-hidden": true }, "Space")),
    row("Throttle", slider("Throttle", throttle, { min: 0, max: 1, step: 0.01 }, setThrottle), h("output", null, `${fixed(throttle * 100)}%`)),
    row("Autopilot", toggle("Autopilot", pilot, (on) => send({ do: "pilot", on }))));
}

/** @param {Frame} frame */
export function systems({ vessel, pressure, sunlight }) {
  const groups = GROUPS.map(([group, key]) => button(group.replace(/^Custom0?/, ""), () => toggleGroup(group), {
    "aria-pressed": vessel?.groups.includes(group) ?? false,
    title: key ? `${group} (${key})` : group,
  }));
  return h("section", { key: "systems" },
    h("h2", null, "Action groups"),
    h("div.groups", null, groups.slice(0, 6)),
    h("div.groups", null, groups.slice(6)),
    surroundings("Pressure", "world.pressure", pressure, 1),
    surroundings("Sunlight", "world.sunlight", sunlight, 2));
}

/**
 * @param {string} label
 * @param {string} op
 * @param {number} value
 * @param {number} max The slider's. More can be typed.
 */
export function surroundings(label, op, value, max) {
  const set = (/** @type {number | null} */ to) => perform([[op, WORLD, to]], { slider: op });
  return row(label, slider(label, value, { min: 0, max, step: 0.01 }, set), numberBox(`${label}, exactly`, value, set, { min: 0 }));
}

// What buttons and keys do in flight.

import { perform, send, vessel } from "./link.js";
import { state } from "./state.js";

export const WARPS = [0.1, 0.5, 1, 2, 5, 10, 50, 100, 1000, 10000, 100000];

/** Each action group, with its key. */
export const GROUPS = [
  ["Light", "U"], ["Gear", "G"], ["RCS", "R"], ["SAS", "T"], ["Brakes", "B"], ["Abort", ""],
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((number) => [`Custom${String(number).padStart(2, "0")}`, `${number % 10}`]),
];

export function stage() {
  perform([["vessel:stage", vessel()]]);
}

/** @param {number} throttle */
export function setThrottle(throttle) {
  perform([["vessel.throttle", vessel(), Math.max(0, Math.min(1, throttle))]], { slider: "throttle" });
}

/** @param {string} group */
export function toggleGroup(group) {
  perform([["vessel:toggle_group", vessel(), group]]);
}

export function togglePause() {
  send({ do: "pause", paused: !state.frame?.paused });
}

export function step() {
  send({ do: "step" });
}

/** @param {number} steps */
export function shiftWarp(steps) {
  const warp = WARPS[WARPS.indexOf(state.frame?.warp ?? 1) + steps];
  if (warp) send({ do: "warp", warp });
}

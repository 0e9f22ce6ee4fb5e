// The bar at the top: the scene, the vessel, the clock and the files.

import { step, togglePause, WARPS } from "../actions.js";
import { h } from "../dom.js";
import { edit, undo } from "../editing.js";
import { clock, count, fixed } from "../format.js";
import { perform, send, vessel, WORLD } from "../link.js";
import { toggleTheme } from "../theme.js";
import { showHelp, showOpen, showSave } from "./dialogs.js";
import { button, iconButton, select } from "./widgets.js";

/**
 * @param {Frame | null} frame
 * @returns {Child[]}
 */
export function header(frame) {
  return [
    h("h1", null, h("img", { src: "icon.svg", alt: "" }), "Crossfeed"),
    frame && (frame.editing ? editorTools(frame) : flightTools(frame)),
    frame && timeTools(frame),
    h("div.tools.last", null,
      frame && button("Open", showOpen),
      frame && button("Save", showSave),
      iconButton("theme", "Light or dark", toggleTheme),
      iconButton("help", "Keys", showHelp)),
  ];
}

/** @param {Frame} frame */
function flightTools({ vessels, vessel: active }) {
  /** @type {[string, string][]} */
  const options = vessels.map(({ handle, name, parts, scene }) =>
    [String(handle), `${name} · ${count(parts, "part")}${scene === "unloaded" ? ", unloaded" : ""}`]);
  const choose = (/** @type {string} */ handle) => perform([["world.active_vessel", WORLD, { $vessel: Number(handle) }]]);
  return h("div.tools", { key: "flight" },
    select("Vessel", active ? options : [["", "Choose a vessel"], ...options], String(active?.handle ?? ""), choose),
    button("Revert", () => send({ do: "revert" }), { title: "Start again from the launch" }),
    button("Edit", () => send({ do: "edit" }), { title: "Open the vessel in the editor" }));
}

/** @param {Frame} frame */
function editorTools({ vessel: edited, can_undo }) {
  const onchange = (/** @type {Typed} */ event) => edit(["vessel.name", vessel(), event.target.value]);
  return h("div.tools", { key: "editor" },
    h("input.name", { type: "text", "aria-label": "Vessel's name", value: edited?.name ?? "", onchange }),
    button("New", () => edit(["world:edit", WORLD])),
    button("Undo", undo, { disabled: !can_undo }),
    button("Launch", () => send({ do: "launch" }), { class: "primary", disabled: !edited?.parts }));
}

/** @param {Frame} frame */
function timeTools({ time, paused, warp }) {
  /** @type {[string, string][]} */
  const warps = WARPS.map((factor) => [String(factor), `${factor < 1 ? factor : fixed(factor)}×`]);
  return h("div.tools.time", null,
    h("time", { class: paused && "paused", role: "timer", "aria-label": "Clock" }, clock(time)),
    iconButton(paused ? "play" : "pause", paused ? "Resume" : "Pause", togglePause),
    iconButton("step", "Step one tick", step),
    select("Warp", warps, String(warp), (factor) => send({ do: "warp", warp: Number(factor) })));
}

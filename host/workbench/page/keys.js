// The keys that work wherever nothing is being typed.

import { GROUPS, setThrottle, shiftWarp, stage, step, toggleGroup, togglePause } from "./actions.js";
import { element } from "./dom.js";
import { remove, undo } from "./editing.js";
import { pick, state } from "./state.js";
import { showHelp, showOpen, showSave } from "./views/dialogs.js";

/** @param {number} change */
function nudgeThrottle(change) {
  setThrottle(Math.round(((state.frame?.vessel?.throttle ?? 0) + change) * 100) / 100);
}

/** @type {Record<string, () => void>} */
const ALWAYS = {
  p: togglePause,
  n: step,
  ",": () => shiftWarp(-1),
  ".": () => shiftWarp(1),
  "/": () => element("find").focus(),
  "`": () => element("prompt").focus(),
  d: () => element("diagram").focus(),
  "?": showHelp,
  escape: () => pick(null),
  "ctrl s": showSave,
  "ctrl o": showOpen,
};

/** @type {Record<string, () => void>} */
const IN_FLIGHT = {
  " ": stage,
  z: () => setThrottle(1),
  x: () => setThrottle(0),
  w: () => nudgeThrottle(0.1),
  s: () => nudgeThrottle(-0.1),
  ...Object.fromEntries(GROUPS.filter(([, key]) => key).map(([group, key]) => [key.toLowerCase(), () => toggleGroup(group)])),
};

/** @type {Record<string, () => void>} */
const IN_EDITOR = { delete: remove, backspace: remove, "ctrl z": undo, a: () => element("search").focus() };

// A button that has been clicked would keep the focus, and take the next Space for itself.
addEventListener("click", ({ detail }) => {
  if (detail > 0 && document.activeElement?.matches(":is(button, summary, [type=checkbox]):not(dialog *)")) element("diagram").focus();
});

addEventListener("keydown", press);

/** @param {KeyboardEvent} event */
function press(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.altKey || !state.frame || target.closest("dialog")) return;
  if (target.matches("textarea, select, input:not([type=range], [type=checkbox])")) {
    if (event.key === "Escape") element("diagram").focus();
    return;
  }
  if (event.key === " " && target.matches("button, summary, [type=checkbox]")) return;
  const key = `${event.ctrlKey || event.metaKey ? "ctrl " : ""}${event.key.toLowerCase()}`;
  const act = ALWAYS[key] ?? (state.frame.editing ? IN_EDITOR : IN_FLIGHT)[key];
  if (!act) return;
  event.preventDefault();
  if (!event.repeat || "nws".includes(key)) act();
}

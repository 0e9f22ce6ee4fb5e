// The log, and the Lua prompt beneath it.

import { element } from "../dom.js";
import { send } from "../link.js";
import { choices } from "../state.js";

const MOST_LINES = 500;
const MOST_REMEMBERED = 100;

const log = element("log");
const prompt = /** @type {HTMLTextAreaElement} */ (element("prompt"));
/** How far back in the history the prompt is. */
let back = 0;

/** @param {LogLine[]} lines */
export function addToLog(lines) {
  if (lines.length === 0) return;
  const follows = log.scrollHeight - log.scrollTop - log.clientHeight < 24 || lines.some(({ kind }) => kind === "input");
  log.append(...lines.map(({ kind, text }) => Object.assign(document.createElement("li"), { className: kind, textContent: text })));
  while (log.childElementCount > MOST_LINES) log.firstElementChild?.remove();
  if (follows) log.scrollTop = log.scrollHeight;
}

prompt.addEventListener("keydown", (event) => {
  const text = prompt.value;
  const isAtEdge = !(event.key === "ArrowUp" ? text.slice(0, prompt.selectionStart) : text.slice(prompt.selectionEnd)).includes("\n");
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    if (text.trim()) send({ do: "lua", text });
    choices.history = [text, ...choices.history.filter((line) => line !== text)].filter((line) => line.trim()).slice(0, MOST_REMEMBERED);
    [prompt.value, back] = ["", 0];
  } else if (["ArrowUp", "ArrowDown"].includes(event.key) && isAtEdge) {
    const next = back + (event.key === "ArrowUp" ? 1 : -1);
    if (next >= 0 && next <= choices.history.length) [prompt.value, back] = [choices.history[next - 1] ?? "", next];
  } else {
    return;
  }
  event.preventDefault();
});

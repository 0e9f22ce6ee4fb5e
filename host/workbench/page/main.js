// Asks the host for frames, and draws the page from them.

import { LAMP_FIELDS } from "./diagram/motion.js";
import { refresh } from "./diagram/diagram.js";
import { layOut } from "./diagram/layout.js";
import { element, inNextFrame, patch, setStale } from "./dom.js";
import "./keys.js";
import { ask, commands, Refusal } from "./link.js";
import { choices, notify, on, state } from "./state.js";
import { catalog } from "./views/catalog.js";
import { charts } from "./views/charts.js";
import { addToLog } from "./views/console.js";
import { cockpit, systems } from "./views/flight.js";
import { header } from "./views/header.js";
import { overlay } from "./views/overlay.js";
import { partPanel } from "./views/part.js";
import { stageTable } from "./views/stages.js";

/** Milliseconds between frames, between full ones, and between either when no one looks or the host is away. */
const PACE = { frame: 50, full: 250, idle: 1000 };
/** A frame that took the host long is followed by so many times as long a rest. */
const THRIFT = 2;

let lastLogged = 0;
let fullIsDue = 0;
let catalogVersion = "";
let wake = () => {};

async function look() {
  const { answered } = commands;
  const [full, shown, last] = [performance.now() >= fullIsDue, choices.charts, state.frame];
  if (full) fullIsDue = performance.now() + PACE.full;
  const { part, resource, push } = choices;
  const known = { run: last?.run, shape: state.drawing?.shape.version, log: lastLogged };
  const wanted = { part, resource, push, full, lamp: LAMP_FIELDS, charts: shown.map((chart) => chart.series) };
  const frame = /** @type {Frame} */ (await ask({ do: "look", ...known, ...wanted }));

  const version = `${frame.run} ${frame.loads}`;
  if (frame.editing && version !== catalogVersion) [state.catalog, catalogVersion] = [await ask({ do: "parts" }), version];
  setStale(commands.given !== answered);
  if (frame.run !== last?.run) lastLogged = 0;
  if (last && frame.run !== last.run) notify("The host has restarted.");
  else if (last && frame.loads !== last.loads && frame.problems.length === 0) notify("Reloaded.");
  lastLogged = frame.log.at(-1)?.number ?? lastLogged;
  addToLog(frame.log);
  if (frame.shape || !frame.vessel) state.drawing = frame.shape ? layOut(frame.shape) : null;
  if (frame.full || !frame.vessel) state.full = frame.full ? { ...frame.full, shown } : null;
  state.frame = frame;
}

async function follow() {
  for (;;) {
    const start = performance.now();
    const woken = new Promise((resolve) => (wake = () => resolve(null)));
    try {
      await look();
      state.link = "open";
    } catch (error) {
      state.link = error instanceof Refusal && error.unknown ? "refused" : "lost";
    }
    const taken = performance.now() - start;
    drawSoon();
    const isIdle = document.hidden || state.link !== "open";
    const rest = isIdle ? PACE.idle : Math.max(PACE.frame - taken, Math.min(taken * THRIFT - PACE.frame, PACE.idle));
    await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, rest))]);
  }
}

const drawSoon = inNextFrame(draw);

function draw() {
  const { frame } = state;
  const title = frame?.vessel ? `${frame.vessel.name} · Crossfeed` : "Crossfeed";
  if (document.title !== title) document.title = title;
  document.body.classList.toggle("adrift", state.link !== "open");
  patch(element("header"), header(frame));
  patch(element("overlay"), overlay(frame));
  if (!frame) return;
  patch(element("left"), frame.editing ? [catalog(frame), stageTable(frame)] : [cockpit(frame), stageTable(frame), systems(frame)]);
  patch(element("right"), partPanel(frame));
  patch(element("charts"), charts(frame));
  element("prompt-row").classList.toggle("waiting", frame.waiting);
  refresh();
}

on("draw", drawSoon);
on("ask", () => {
  fullIsDue = 0;
  setStale(true);
  wake();
});
addEventListener("visibilitychange", () => wake());
follow();

// The stage table, with the parts that each stage fires. They can be dragged to another.

import { reveal } from "../diagram/diagram.js";
import { h, memo } from "../dom.js";
import { edit } from "../editing.js";
import { duration, fixed } from "../format.js";
import { state } from "../state.js";
import { surroundings } from "./flight.js";
import { icon } from "./widgets.js";

const MOST_STAGES = 100;

/** @type {Box[]} */
let dragged = [];

/** By stage: the parts that it has yet to fire. */
const waitingIn = memo((/** @type {Drawing | null} */ drawing) => {
  const waiting = drawing?.boxes.filter(({ part }) => part.stage !== null && !part.activated) ?? [];
  return Map.groupBy(waiting, ({ part }) => part.stage ?? 0);
});

/** @param {Frame} frame */
export function stageTable({ vessel, editing, pressure }) {
  const { full, drawing } = state;
  const left = [...(full?.omissions.ignored_modules ?? []), ...(full?.omissions.inert_modules ?? [])];
  const title = left.length > 0 ? `Left out of these figures: ${left.join(", ")}` : null;
  return h("section.staging", { key: "stages", "aria-label": "Stages" },
    h("h2", null, "Stages", h("output", { "aria-label": "Total delta-v", title }, full && `${fixed(full.stages.total_delta_v)} m/s`, title && "*")),
    rows(drawing, full?.stages.stages, vessel?.next_stage ?? null),
    editing && surroundings("Pressure", "world.pressure", pressure, 1));
}

const rows = memo((/** @type {Drawing | null} */ drawing, /** @type {Stage[] | undefined} */ burns, /** @type {number | null} */ next) => {
  const waiting = waitingIn(drawing);
  const byStage = new Map(burns?.map((burn) => [burn.stage, burn]));
  const stages = [...new Set([...waiting.keys(), ...byStage.keys()])].sort((a, b) => b - a);
  const most = burns?.reduce((greatest, burn) => Math.max(greatest, burn.delta_v ?? 0), 1) ?? 1;
  return h("ol.stages", null,
    stages.length === 0 && h("li.hint", null, "Nothing is left to fire or to burn."),
    stages.slice(0, MOST_STAGES).map((stage) => stageRow(stage, byStage.get(stage), waiting.get(stage) ?? [], stage === next, most)),
    stages.length > MOST_STAGES && h("li.hint", null, `and ${stages.length - MOST_STAGES} more`));
});

/**
 * @param {number} stage
 * @param {Stage | undefined} burn
 * @param {Box[]} boxes
 * @param {boolean} isNext
 * @param {number} most The greatest delta-v of any stage.
 */
function stageRow(stage, burn, boxes, isNext, most) {
  const ondragover = (/** @type {DragEvent} */ event) => dragged.length > 0 && event.preventDefault();
  const ondrop = () => edit(...dragged.map(({ part }) => /** @type {Call} */ (["part.stage", { $part: part.handle }, stage])));
  const title = burn && `${fixed(burn.start_mass, 2)} t to ${fixed(burn.end_mass, 2)} t, ${fixed(burn.thrust)} kN, Isp ${fixed(burn.isp)} s`;
  const share = ((burn ? burn.delta_v ?? most : 0) / most).toFixed(2);
  return h("li", { class: isNext ? "next" : boxes.length === 0 && "burning", "aria-label": `Stage ${stage}`, ondragover, ondrop, "--share": share },
    h("b", null, String(stage)),
    h("div", null,
      burn && h("div.figures", { title },
        h("strong", null, `${fixed(burn.delta_v)} m/s`), h("span", null, `TWR ${fixed(burn.twr, 2)}`), h("span", null, duration(burn.burn_time))),
      h("div.chips", null, [...Map.groupBy(boxes, ({ part }) => part.name).values()].map(chip))));
}

/** @param {Box[]} alike */
function chip(alike) {
  const [{ part, figure }] = alike;
  const drag = { draggable: "true", ondragstart: () => (dragged = alike), ondragend: () => (dragged = []) };
  return h("button.chip", { type: "button", class: part.staging, title: figure.kind.title, onclick: () => reveal(alike[0]), ...drag },
    icon(part.staging ?? "activate"), h("span", null, figure.kind.title), alike.length > 1 && h("small", null, `×${alike.length}`));
}

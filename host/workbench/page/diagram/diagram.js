// The diagram's two canvases, and the pointer and the keys on them. Each is painted only when it has changed.

import { element, inNextFrame } from "../dom.js";
import { choices, choose, chosenBox, pick, state } from "../state.js";
import { isDark } from "../theme.js";
import { camera } from "./camera.js";
import { clamp } from "./figures.js";
import { paintHulls } from "./hulls.js";
import { paintMarks } from "./marks.js";
import { FALL, paintBeams, paintCurrents, paintFalling, paintFlames } from "./motion.js";

const ZOOM_STEP = 1.4;
/** Pixels that the pointer may miss a part by, or slip during a click. */
const SLACK = 5;
const MOST_FALLING = 300;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const surface = element("diagram");
const [hulls, motion] = ["hulls", "motion"].map(
  (id) => /** @type {CanvasRenderingContext2D} */ (/** @type {HTMLCanvasElement} */ (element(id)).getContext("2d")),
);
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {{drawing: Drawing | null, vessel?: number, hulls: string, at: number}} */
const painted = { drawing: null, hulls: "", at: 0 };
let falling = { boxes: /** @type {Box[]} */ ([]), since: 0 };
/** @type {Box | null} */
let pointed = null;
/** Seconds that things have moved for, which stands still in a pause. */
let seconds = 0;

export const refresh = inNextFrame(paint);

/** @param {number} steps */
export function zoom(steps) {
  camera.zoom(ZOOM_STEP ** steps);
  refresh();
}

export function fit() {
  camera.fits = true;
  refresh();
}

/**
 * Chooses a part, and brings it into view.
 * @param {Box | undefined} box
 */
export function reveal(box) {
  if (!box) return;
  if (!camera.sees(box, -SLACK / camera.scale)) Object.assign(camera, { x: box.x, y: box.y });
  pick(box.part);
}

/** @param {CanvasRenderingContext2D} pen */
function clear(pen) {
  pen.resetTransform();
  pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
}

/** @param {number} now */
function paint(now) {
  const { drawing, frame } = state;
  const elapsed = Math.min((now - painted.at) / 1000, 0.1);
  const isNew = painted.vessel !== frame?.vessel?.handle && !(frame?.editing && painted.drawing);
  if (drawing !== painted.drawing) {
    const gone = painted.drawing?.boxes.filter((box) => !box.span && !drawing?.byId.has(box.part.id)) ?? [];
    falling = { boxes: isNew || prefersStill.matches || gone.length > MOST_FALLING ? [] : gone, since: now };
    camera.fits ||= isNew;
    [painted.hulls, pointed] = ["", null];
  }
  Object.assign(painted, { drawing, vessel: frame?.vessel?.handle, at: now });
  clear(motion);
  if (!drawing || !frame?.vessel) return clear(hulls);

  const isGliding = camera.fits && camera.approach(drawing.bounds, isNew || prefersStill.matches ? 1 : elapsed * 7);
  const { engines, levels } = frame.vessel;
  const look = JSON.stringify([camera, isDark(), levels]);
  if (look !== painted.hulls) {
    clear(hulls);
    paintHulls(hulls, drawing, levels, isDark());
    painted.hulls = look;
  }
  const currents = frame.currents ?? [];
  const flows = !frame.paused && !prefersStill.matches && state.link === "open" && engines.length + currents.length > 0;
  const age = (now - falling.since) / 1000;
  if (flows) seconds += elapsed;
  if (age < FALL) paintFalling(motion, falling.boxes, age);
  paintFlames(motion, drawing, engines, seconds);
  paintCurrents(motion, drawing, currents, seconds);
  paintBeams(motion, drawing, frame.lamps ?? [], isDark());
  const reach = choices.resource && state.full?.reach?.part === choices.part ? state.full.reach : null;
  paintMarks(motion, drawing, { chosen: chosenBox(), pointed, reach, engines, isDark: isDark() });
  if (isGliding || flows || age < FALL) refresh();
}

/**
 * The part under a point of the screen, or the nearest within the slack. A duct lies on top.
 * @param {Point} point
 */
function boxAt(point) {
  const { x, y } = camera.toWorld(point);
  return nearest(({ span, figure, ...centre }) => {
    if (span) {
      const [dx, dy] = [span[1].x - span[0].x, span[1].y - span[0].y];
      const along = clamp(((x - span[0].x) * dx + (y - span[0].y) * dy) / (dx * dx + dy * dy), 0, 1);
      return Math.hypot(span[0].x + along * dx - x, span[0].y + along * dy - y) * camera.scale < SLACK ? -1 : Infinity;
    }
    const miss = Math.max(0, Math.abs(x - centre.x) - figure.width / 2, Math.abs(y - centre.y) - figure.height / 2) * camera.scale;
    return miss < SLACK ? miss : Infinity;
  });
}

/** @param {(box: Box) => number} distanceOf */
function nearest(distanceOf) {
  let [best, least] = [/** @type {Box | null} */ (null), Infinity];
  for (const box of state.drawing?.boxes ?? []) {
    const distance = distanceOf(box);
    if (distance < least) [best, least] = [box, distance];
  }
  return best;
}

/** @param {[number, number]} way */
function walk([dx, dy]) {
  const from = (state.picking && pointed) || chosenBox();
  const next = nearest(({ x, y, part }) => {
    if (!from) return part.parent === null ? 0 : Infinity;
    const [ahead, aside] = [(x - from.x) * dx + (y - from.y) * dy, Math.abs((x - from.x) * dy + (y - from.y) * dx)];
    return ahead > 0.01 ? ahead + 3 * aside : Infinity;
  });
  if (!next) return;
  if (state.picking) pointed = next;
  else reveal(next);
}

/** @type {{x: number, y: number, hasMoved: boolean} | null} */
let drag = null;
/** @param {MouseEvent} event */
const pointOf = (event) => ({ x: event.offsetX, y: event.offsetY });

surface.addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || !event.isPrimary) return;
  drag = { ...pointOf(event), hasMoved: false };
  surface.setPointerCapture(event.pointerId);
});
surface.addEventListener("pointermove", (event) => {
  const { x, y } = pointOf(event);
  if (drag && (drag.hasMoved || Math.hypot(x - drag.x, y - drag.y) > SLACK)) {
    camera.pan(x - drag.x, y - drag.y);
    drag = { x, y, hasMoved: true };
  }
  pointed = drag?.hasMoved ? null : boxAt({ x, y });
  surface.title = pointed ? `${pointed.figure.kind.title} (${pointed.part.id})` : "";
  surface.style.cursor = drag?.hasMoved ? "grabbing" : pointed ? "pointer" : "";
  refresh();
});
surface.addEventListener("pointerup", (event) => {
  if (drag && !drag.hasMoved) pick(boxAt(pointOf(event))?.part ?? null);
  drag = null;
});
surface.addEventListener("pointercancel", () => (drag = null));
surface.addEventListener("pointerleave", () => {
  pointed = null;
  refresh();
});
surface.addEventListener("dblclick", (event) => boxAt(pointOf(event)) || fit());
surface.addEventListener("wheel", (event) => {
  event.preventDefault();
  // A pinch on a touchpad arrives as a fine turn of the wheel with Ctrl.
  camera.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.0018)), pointOf(event));
  refresh();
}, { passive: false });
surface.addEventListener("keydown", (event) => {
  const way = ARROWS[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (way && event.shiftKey) camera.pan(-60 * way[0], 60 * way[1]);
  else if (way) walk(way);
  else if (event.key === "Enter" && state.picking) pick(pointed?.part ?? null);
  else if (["+", "=", "-"].includes(event.key)) zoom(event.key === "-" ? -1 : 1);
  else if (event.key === "f") fit();
  else return;
  event.preventDefault();
  choose({});
});

new ResizeObserver(() => {
  Object.assign(camera, { width: surface.clientWidth, height: surface.clientHeight });
  for (const { canvas } of [hulls, motion]) {
    Object.assign(canvas, { width: camera.width * devicePixelRatio, height: camera.height * devicePixelRatio });
  }
  painted.hulls = "";
  refresh();
}).observe(surface);

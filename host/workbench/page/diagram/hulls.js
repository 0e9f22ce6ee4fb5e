// Paints what stands still: the parts, the levels in their tanks, and the ducts.

import { colourOf } from "../format.js";
import { bodyOf, mirrorOf, paintBody } from "./bodies.js";
import { camera } from "./camera.js";
import { clamp } from "./figures.js";
import { spanBetween } from "./layout.js";

export const WINDOW = "#121826";
/** Past this many pixels, a part is painted afresh and not stamped. */
const LARGEST_STAMP = 160;

/** A picture of each figure at one scale, since stamping is far quicker than painting. */
const stamps = { scale: 0, pictures: /** @type {Map<Figure, HTMLCanvasElement>} */ (new Map()), drawing: /** @type {Drawing | null} */ (null) };

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Drawing} drawing
 * @param {number[]} levels
 * @param {boolean} isDark
 */
export function paintHulls(pen, drawing, levels, isDark) {
  const scale = camera.scale * devicePixelRatio;
  if (stamps.scale !== scale || stamps.drawing !== drawing) Object.assign(stamps, { scale, drawing, pictures: new Map() });
  const seen = drawing.boxes.filter((box) => !box.span && camera.sees(box));
  paintPylons(pen, drawing, isDark);
  for (const box of seen) paintPart(pen, box);
  camera.aim(pen);
  for (const box of seen) if (box.part.tanks.length > 0) paintTanks(pen, box, levels);
  paintLines(pen, drawing);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} box
 */
function paintPart(pen, box) {
  const { figure } = box;
  const [width, height] = [figure.width, figure.height].map((length) => Math.ceil(length * stamps.scale) + 2);
  camera.aim(pen, box, mirrorOf(box), box.flip);
  if (Math.max(width, height) > LARGEST_STAMP) return paintBody(pen, figure, camera.scale);
  let picture = stamps.pictures.get(figure);
  if (!picture) {
    picture = Object.assign(document.createElement("canvas"), { width: width * 2, height: height * 2 });
    const own = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
    own.setTransform(stamps.scale * 2, 0, 0, stamps.scale * 2, width, height);
    paintBody(own, figure, camera.scale);
    stamps.pictures.set(figure, picture);
  }
  pen.drawImage(picture, -width / 2 / stamps.scale, -height / 2 / stamps.scale, width / stamps.scale, height / stamps.scale);
}

/**
 * Unrolling moves a part away from the one that it hangs on, so a bar joins them, behind all else.
 * @param {CanvasRenderingContext2D} pen
 * @param {Drawing} drawing
 * @param {boolean} isDark
 */
function paintPylons(pen, { boxes }, isDark) {
  camera.aim(pen);
  pen.fillStyle = isDark ? "#56637b" : "#9aa6b8";
  for (const box of boxes) {
    const parent = boxes[box.part.parent ?? -1];
    if (!parent || box.span || Math.abs(box.x - parent.x) < (box.figure.width + parent.figure.width) / 2 + 0.02) continue;
    const y = box.stacked ? (box.y > parent.y ? -1 : 1) * box.figure.height / 2 : box.figure.role === "clamp" ? box.figure.height * 0.44 : 0;
    const [from, to] = [parent, box].map(({ x }) => camera.toScreen({ x, y: box.y + y }));
    const thickness = Math.max(1, Math.min(0.12, box.figure.height / 6) * camera.scale);
    pen.fillRect(from.x, from.y - thickness / 2, to.x - from.x, thickness);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} box
 * @param {number[]} levels
 */
function paintTanks(pen, box, levels) {
  const { figure, part: { tanks } } = box;
  const [middle, ...size] = bodyOf(figure, pen).window ?? [0, 0, 0];
  const [room, height] = size.map((length) => length * camera.scale);
  if (room === 0) return;
  const { x, y } = camera.toScreen({ x: box.x, y: box.y + middle * box.flip });
  // Far out there is room for the levels alone, each on whole pixels so that their colours do not mix.
  const isFar = room < 12;
  const width = isFar ? 2 * Math.max(1, Math.round(room * 0.6)) : room;
  const rim = isFar ? 0 : Math.min(2, width / 14, height / 8);
  pen.fillStyle = WINDOW;
  pen.fillRect(x - width / 2, y - height / 2, width, height);
  // Two tanks leave a channel between them, which the flow is seen to run in.
  const gap = tanks.length === 2 && !isFar ? width * 0.16 : rim;
  const [each, depth] = [(width - 2 * rim - gap * (tanks.length - 1)) / tanks.length, height - 2 * rim];
  tanks.forEach(([resource, locked], place) => {
    const [left, full] = [x - width / 2 + rim + place * (each + gap), (depth * (levels[box.firstTank + place] ?? 0)) / 1000];
    pen.fillStyle = colourOf(resource);
    pen.fillRect(left, y + depth / 2 - full, each, full);
    if (!locked) return;
    pen.fillStyle = `${WINDOW}a0`;
    for (let bar = 0; bar < depth - 2; bar += 5) pen.fillRect(left, y - depth / 2 + bar, each, 2.5);
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Drawing} drawing
 */
function paintLines(pen, { boxes, shape }) {
  const ducts = new Set(shape.links.map((link) => boxes[link.duct ?? -1]));
  const struts = boxes.filter((box) => box.span && !ducts.has(box));
  const thickness = clamp(0.2 * camera.scale, 1.5, 12);
  pen.lineCap = pen.lineJoin = "round";
  for (const { span } of struts) strokeLine(pen, (span ?? []).map((end) => camera.toScreen(end)), "#939fb2", thickness * 0.4);
  for (const link of shape.links) {
    const [from, to] = spanBetween(boxes[link.from], boxes[link.to]).map((end) => camera.toScreen(end));
    const [angle, head] = [Math.atan2(to.y - from.y, to.x - from.x), thickness * 1.5 + 1.5];
    /** @type {(back: number, aside: number) => Point} */
    const at = (back, aside) => ({
      x: to.x - head * (back * Math.cos(angle) + aside * Math.sin(angle)),
      y: to.y - head * (back * Math.sin(angle) - aside * Math.cos(angle)),
    });
    strokeLine(pen, [from, at(0.8, 0)], "#ffd23f", thickness);
    pen.beginPath();
    for (const { x, y } of [at(-0.1, 0), at(1, 0.62), at(1, -0.62)]) pen.lineTo(x, y);
    pen.closePath();
    Object.assign(pen, { fillStyle: "#ffd23f", strokeStyle: WINDOW, lineWidth: 1.5 });
    pen.stroke();
    pen.fill();
    // The bore, which the flow is seen to run in.
    if (thickness > 4) strokeLine(pen, [from, at(1, 0)], WINDOW, thickness * 0.5 - 1.5);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point[]} points
 * @param {string} colour
 * @param {number} thickness
 */
function strokeLine(pen, points, colour, thickness) {
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(x, y);
  Object.assign(pen, { strokeStyle: WINDOW, lineWidth: thickness + 1.5 }).stroke();
  Object.assign(pen, { strokeStyle: colour, lineWidth: thickness }).stroke();
}

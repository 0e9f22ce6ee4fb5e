// Paints what moves: flames, beams, the flow of resources, and parts that have just been dropped.

import { colourOf } from "../format.js";
import { mirrorOf, paintBody } from "./bodies.js";
import { camera } from "./camera.js";
import { clamp } from "./figures.js";
import { WINDOW } from "./hulls.js";
import { spanBetween } from "./layout.js";

/** Any module with the first of these fields is drawn as a lamp. */
export const LAMP_FIELDS = ["lightR", "lightG", "lightB", "brightness", "pitchAngle"];
/** Seconds for which a dropped part is seen to fall. */
export const FALL = 1.2;
/** Pixels a second. */
const FLOW_SPEED = 34;

/** A flame of width 1 and length 1, hanging from the origin. */
const FLAME = new Path2D("M-.5 0C-.72 -.22 -.4 -.62 0 -1C.4 -.62 .72 -.22 .5 0Z");

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Drawing} drawing
 * @param {Readings["engines"]} engines
 * @param {number} seconds
 */
export function paintFlames(pen, { boxes }, engines, seconds) {
  const [outer, inner] = [["#ffb03a", "#ff6a2bcc", "#ff3d2e00"], ["#ffffff", "#fff1b0", "#ffd25a00"]].map((colours) => {
    const fill = pen.createLinearGradient(0, 0, 0, -1);
    colours.forEach((colour, stop) => fill.addColorStop([0, 0.45, 1][stop], colour));
    return fill;
  });
  for (const [place, pace] of engines) {
    const box = boxes[place];
    if (!(pace > 0) || !camera.sees(box, box.figure.height + box.figure.width * 3)) continue;
    const flicker = 1 + 0.06 * Math.sin(seconds * 31 + place * 2.4) + 0.04 * Math.sin(seconds * 53 + place);
    const width = box.figure.width * (box.figure.role === "thruster" ? 0.4 : 0.74);
    camera.aim(pen, { x: box.x, y: box.y - (box.flip * box.figure.height) / 2 }, 1, box.flip);
    pen.scale(width, width * (0.7 + 2.3 * Math.min(pace, 1)) * flicker);
    Object.assign(pen, { fillStyle: outer }).fill(FLAME);
    pen.scale(0.6, 0.6);
    Object.assign(pen, { fillStyle: inner }).fill(FLAME);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Drawing} drawing
 * @param {NonNullable<Frame["lamps"]>} lamps
 * @param {boolean} isDark
 */
export function paintBeams(pen, { boxes }, lamps, isDark) {
  for (const [place, fields] of lamps) {
    const [box, brightness] = [boxes[place], clamp(fields[3] ?? 1, 0, 1)];
    if (!camera.sees(box, 4)) continue;
    const channels = fields.slice(0, 3).map((channel) => clamp(channel ?? 1, 0, 1));
    // A white beam would be lost on a light page.
    const isPale = !isDark && Math.min(...channels) > 0.75;
    const tint = (isPale ? [1, 0.8, 0.25] : channels).map((channel) => Math.round(channel * 255)).join(" ");
    const edge = box.figure.role === "lamp" ? 0.02 : box.figure.width / 2;
    camera.aim(pen, { x: box.x + box.side * edge, y: box.y }, box.side);
    pen.rotate(((fields[4] ?? 0) * Math.PI) / 180);
    if (brightness > 0) {
      const fill = pen.createRadialGradient(0, 0, 0, 0, 0, 3.2);
      fill.addColorStop(0, `rgb(${tint} / ${brightness * 0.9})`);
      fill.addColorStop(1, `rgb(${tint} / 0)`);
      Object.assign(pen, { fillStyle: fill }).fill(new Path2D("M0 .07L3.2 1.1V-1.1L0 -.07Z"));
    }
    pen.beginPath();
    pen.arc(0, 0, 0.085 + 0.04 * brightness, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: `rgb(${tint} / ${0.4 + 0.6 * brightness})` }).fill();
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Drawing} drawing
 * @param {NonNullable<Frame["currents"]>} currents
 * @param {number} seconds
 */
export function paintCurrents(pen, { boxes, shape }, currents, seconds) {
  const size = clamp(camera.scale * 0.075, 1.5, 4.5);
  const spacing = size * 4.2 * Math.max(2, currents.length);
  camera.aim(pen);
  currents.forEach(({ resource, down, up, links }, turn) => {
    const phase = seconds * FLOW_SPEED + (spacing * turn) / currents.length;
    /** @param {Point[]} points */
    const march = (...points) => {
      for (let end = 1; end < points.length; end++) addArrows(pen, points[end - 1], points[end], { size, spacing, phase });
    };
    /** @param {number} place */
    const joint = (place) => {
      const box = boxes[place];
      const parent = boxes[box.part.parent ?? place];
      return [box.stacked ? parent : { x: parent.x, y: box.y }, box];
    };
    pen.beginPath();
    for (const place of down) march(...joint(place));
    for (const place of up) march(...joint(place).reverse());
    for (const { from, to } of links.map((place) => shape.links[place])) {
      const [start, end] = spanBetween(boxes[from], boxes[to]);
      // The last of the way is the duct's own arrowhead.
      const share = 1 - 0.36 / Math.max(0.36, Math.hypot(end.x - start.x, end.y - start.y));
      march({ x: boxes[from].x, y: start.y }, start, { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share });
    }
    if (size > 2) Object.assign(pen, { strokeStyle: WINDOW, lineWidth: 1.6, lineJoin: "round" }).stroke();
    Object.assign(pen, { fillStyle: `color-mix(in srgb, ${colourOf(resource)} 55%, white)` }).fill();
  });
}

/**
 * Arrows stand at the same marks on every stretch of one line, so they pass smoothly from part to part.
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} start
 * @param {Point} end
 * @param {{size: number, spacing: number, phase: number}} style
 */
function addArrows(pen, start, end, { size, spacing, phase }) {
  const [from, to] = [camera.toScreen(start), camera.toScreen(end)];
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  if (length < 0.5) return;
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const first = (((phase - from.x * dx - from.y * dy) % spacing) + spacing) % spacing;
  for (let along = first; along < length; along += spacing) {
    const [x, y] = [from.x + dx * along, from.y + dy * along];
    if (x < 0 || y < 0 || x > camera.width || y > camera.height) continue;
    pen.moveTo(x + dx * size, y + dy * size);
    pen.lineTo(x - (dx + dy * 0.9) * size, y - (dy - dx * 0.9) * size);
    pen.lineTo(x - (dx - dy * 0.9) * size, y - (dy + dx * 0.9) * size);
    pen.lineTo(x + dx * size, y + dy * size);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Box[]} boxes
 * @param {number} age In seconds.
 */
export function paintFalling(pen, boxes, age) {
  pen.globalAlpha = Math.max(0, 1 - age / FALL) ** 2;
  for (const box of boxes) {
    camera.aim(pen, { x: box.x + Math.sign(box.x) * age * 1.5, y: box.y - 5 * age * age }, mirrorOf(box), box.flip);
    paintBody(pen, box.figure, camera.scale);
  }
  pen.globalAlpha = 1;
}

// Paints what points at parts: the choice, the pointer, faults, flame-outs, and a resource's reach.

import { camera } from "./camera.js";
import { clamp } from "./figures.js";

const RED = "#f0483e";

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} box
 * @param {string} colour
 * @param {number} thickness
 */
function frame(pen, box, colour, thickness) {
  const { x, y } = camera.toScreen(box);
  const size = box.span ? [box.span[1].x - box.span[0].x, box.span[1].y - box.span[0].y] : [box.figure.width, box.figure.height];
  const [width, height] = size.map((length) => Math.abs(length) * camera.scale + (box.span ? 16 : 5));
  pen.beginPath();
  pen.roundRect(x - width / 2, y - height / 2, width, height, 4);
  Object.assign(pen, { strokeStyle: colour, lineWidth: thickness }).stroke();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} box
 * @param {string} text
 * @param {string} colour
 */
function badge(pen, box, text, colour) {
  if (!camera.sees(box)) return;
  const { x, y } = camera.toScreen(box);
  const radius = clamp(box.figure.width * camera.scale * 0.5, 2, 10);
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: colour }).fill();
  if (radius < 6) return;
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 1.5 }).stroke();
  Object.assign(pen, { fillStyle: "#fff", font: `700 ${radius * 1.2}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, x, y + 0.5);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Drawing} drawing
 * @param {{chosen: Box | null, pointed: Box | null, reach: Reach | null, engines: Readings["engines"], isDark: boolean}} marks
 */
export function paintMarks(pen, { boxes, byId }, { chosen, pointed, reach, engines, isDark }) {
  const accent = isDark ? "#7db4ff" : "#1f62d6";
  camera.aim(pen);
  for (const { part, turn } of reach?.tanks ?? []) {
    const box = byId.get(part);
    if (box) badge(pen, box, turn === null ? "×" : String(turn), turn === null ? "#6b7689" : "#1c8a54");
  }
  for (const [place, , stalled] of engines) if (stalled) badge(pen, boxes[place], "!", "#c9770a");
  for (const box of boxes) {
    if (box.part.faulted) badge(pen, box, "!", RED);
    if (box.part.faulted && camera.sees(box)) frame(pen, box, RED, 1.5);
    if (box.part.symmetry !== null && box.part.symmetry === chosen?.part.symmetry) frame(pen, box, `${accent}70`, 1.5);
  }
  if (pointed) frame(pen, pointed, `${accent}a0`, 1.5);
  if (chosen) frame(pen, chosen, accent, 2.5);
}

// Which piece of the drawing is in view.

import { clamp } from "./figures.js";

/** Pixels to the metre. */
const [LEAST, MOST, MOST_FITTED] = [0.01, 400, 64];
const MARGIN = 22;

export const camera = {
  x: 0,
  y: 0,
  scale: 30,
  width: 1,
  height: 1,
  /** Until the user moves it, it keeps the whole vessel in view. */
  fits: true,

  /** @param {Point} point */
  toScreen({ x, y }) {
    // On whole pixels across, parts that are alike look alike however small they are.
    const across = Math.round((this.width / 2 + (x - this.x) * this.scale) * devicePixelRatio) / devicePixelRatio;
    return { x: across, y: this.height / 2 - (y - this.y) * this.scale };
  },

  /** @param {Point} point */
  toWorld({ x, y }) {
    return { x: this.x + (x - this.width / 2) / this.scale, y: this.y - (y - this.height / 2) / this.scale };
  },

  /**
   * Whether anything within so many metres of a box's centre is in view.
   * @param {Box} box
   */
  sees({ x, y, figure }, radius = Math.max(figure.width, figure.height) / 2) {
    return Math.abs(x - this.x) - radius < this.width / 2 / this.scale && Math.abs(y - this.y) - radius < this.height / 2 / this.scale;
  },

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    Object.assign(this, { x: this.x - right / this.scale, y: this.y + down / this.scale, fits: false });
  },

  /**
   * @param {number} factor
   * @param {Point} [about] On the screen.
   */
  zoom(factor, about) {
    about ??= { x: this.width / 2, y: this.height / 2 };
    const held = this.toWorld(about);
    this.scale = clamp(this.scale * factor, LEAST, MOST);
    const moved = this.toWorld(about);
    Object.assign(this, { x: this.x + held.x - moved.x, y: this.y + held.y - moved.y, fits: false });
  },

  /**
   * Goes a share of the way to where it shows all, with room below for flames. False if it is there.
   * @param {Drawing["bounds"]} bounds
   * @param {number} share
   */
  approach({ left, right, bottom, top }, share) {
    const floor = bottom - Math.min(4, Math.max(1.5, (top - bottom) * 0.24));
    const fitted = Math.min((this.width - 2 * MARGIN) / (right - left), (this.height - 2 * MARGIN) / (top - floor));
    const goal = { x: (left + right) / 2, y: (top + floor) / 2, scale: clamp(fitted, LEAST, MOST_FITTED) };
    const gap = Math.hypot(goal.x - this.x, goal.y - this.y) * goal.scale + Math.abs(Math.log(goal.scale / this.scale)) * this.height;
    if (gap === 0) return false;
    if (gap < 1 || share >= 1) return Boolean(Object.assign(this, goal));
    this.x += (goal.x - this.x) * share;
    this.y += (goal.y - this.y) * share;
    this.scale *= (goal.scale / this.scale) ** share;
    return true;
  },

  /**
   * Has the pen draw in metres about a point, or with none in pixels.
   * @param {CanvasRenderingContext2D} pen
   * @param {Point} [origin]
   */
  aim(pen, origin, mirror = 1, flip = 1) {
    const [dots, { x, y }] = [devicePixelRatio, origin ? this.toScreen(origin) : { x: 0, y: 0 }];
    if (origin) pen.setTransform(mirror * this.scale * dots, 0, 0, -flip * this.scale * dots, x * dots, y * dots);
    else pen.setTransform(dots, 0, 0, dots, 0, 0);
  },
};

// Unrolls a vessel into a plane, so that no part hides another.
//
// Parts joined end to end form a column. Any other child heads a column of its own, which is pushed
// against the outline of its parent's column from the left or from the right.

import { clamp, figureOf, numbers } from "./figures.js";

/** Outlines are kept in rows of this many metres. */
const ROW = 0.1;
/** A column that is no taller than this may slide along its parent to find room. */
const FITTING = 1;
const INWARD = 0;
const OUTWARD = 1;

/**
 * Its boxes have their heights from its head. `outline` has, for each side and row, how far it reaches.
 * @typedef {object} Column
 * @property {Box} head
 * @property {Box[]} boxes
 * @property {Column | null} parent
 * @property {Box | null} anchor The part that its head hangs on.
 * @property {number} depth
 * @property {Column[]} children
 * @property {Column | null} feeds A column beside it that one of its ducts leads to.
 * @property {[Map<number, number>, Map<number, number>]} outline
 * @property {number} side On which side of its parent it is, once that is settled.
 * @property {number} x
 * @property {number} y
 */

/**
 * @param {Shape} shape
 * @returns {Drawing}
 */
export function layOut(shape) {
  const figures = new Map(shape.kinds.map((kind) => [kind.name, figureOf(kind)]));
  let tanks = 0;
  /** @type {Box[]} */
  const boxes = shape.parts.map((part) => {
    const figure = /** @type {Figure} */ (figures.get(part.name));
    tanks += part.tanks.length;
    return { part, figure, x: 0, y: 0, flip: 1, side: 1, stacked: false, span: null, firstTank: tanks - part.tanks.length };
  });
  const children = new Map(boxes.map((box) => [box, /** @type {Box[]} */ ([])]));
  for (const box of boxes) children.get(boxes[box.part.parent ?? -1])?.push(box);
  const lines = new Set(boxes.filter((box) => box.part.target !== null && box.part.parent !== null && !children.get(box)?.length));
  const root = boxes.find((box) => box.part.parent === null);

  if (root) {
    const up = upOf(root.part) ?? [0, 1, 0];
    const columns = formColumns(root, up, (box) => children.get(box)?.filter((child) => !lines.has(child)) ?? []);
    noteFeeds(columns, [...lines].map(({ part }) => [boxes[part.parent ?? 0], boxes[part.target ?? 0]]));
    for (const column of columns.toReversed()) pack(column, up);
    columns.forEach(settle);
  }
  for (const line of lines) {
    const [from, to] = (line.span = spanBetween(boxes[line.part.parent ?? 0], boxes[line.part.target ?? 0]));
    Object.assign(line, { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 });
  }
  return { shape, boxes, byId: new Map(boxes.map((box) => [box.part.id, box])), bounds: boundsOf(boxes) };
}

/**
 * The direction of a part's own axis, if its file gives its rotation.
 * @param {Part} part
 */
function upOf({ rotation }) {
  const [x, y, z, w] = numbers(rotation);
  return w === undefined ? null : [2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)];
}

/** @type {(a: number[], b: number[]) => number} */
const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * (b[axis] ?? 0), 0);

/**
 * @param {Box} box
 * @param {string | null} node
 */
function facing(box, node) {
  return node === null ? 0 : box.figure.nodes.get(node)?.facing ?? (node.startsWith("top") ? 1 : -1);
}

/**
 * @param {Box} root
 * @param {number[]} up
 * @param {(box: Box) => Box[]} childrenOf
 * @returns {Column[]} Parents first.
 */
function formColumns(root, up, childrenOf) {
  /** @type {Column[]} */
  const columns = [];
  /** @type {(head: Box, parent: Column | null, anchor: Box | null) => void} */
  const begin = (head, parent, anchor) => {
    const depth = parent ? parent.depth + 1 : 0;
    /** @type {Column} */
    const column = { head, boxes: [head], parent, anchor, depth, children: [], feeds: null, outline: [new Map(), new Map()], side: 0, x: 0, y: 0 };
    parent?.children.push(column);
    columns.push(column);
  };
  begin(root, null, null);
  for (const column of columns) {
    /** By box: the direction in which its parent is. @type {Map<Box, number>} */
    const taken = new Map();
    for (const box of column.boxes) {
      const ends = Map.groupBy(childrenOf(box), ({ part }) => (part.on_surface ? 0 : facing(box, part.parent_node) * box.flip) || 0);
      for (const [way, group] of ends) {
        const inLine = group.length === 1 ? group[0] : group.find(({ part }) => box.figure.nodes.get(part.parent_node ?? "")?.central);
        for (const child of group) {
          child.flip = way ? -way * facing(child, child.part.node) || 1 : dot(upOf(child.part) ?? up, up) < -0.5 ? -1 : 1;
          child.stacked = way !== 0;
          if (way === 0 || child !== inLine || taken.get(box) === way) {
            begin(child, column, box);
          } else {
            child.y = box.y + (way * (box.figure.height + child.figure.height)) / 2;
            taken.set(child, -way);
            column.boxes.push(child);
          }
        }
      }
    }
  }
  return columns;
}

/**
 * @param {Column[]} columns
 * @param {Box[][]} ducts The two ends of each.
 */
function noteFeeds(columns, ducts) {
  const homes = new Map(columns.flatMap((column) => column.boxes.map((box) => [box, column])));
  for (const ends of ducts) {
    let [from, to] = ends.map((box) => homes.get(box) ?? null);
    while (from && to && from.parent !== to.parent) {
      if (from.depth > to.depth) from = from.parent;
      else to = to.parent;
    }
    if (from && from !== to) from.feeds = to;
  }
}

/** @param {Column} column */
function isFitting({ boxes, children, head }) {
  return boxes.length === 1 && children.length === 0 && head.figure.height <= FITTING && !head.stacked;
}

/**
 * Works out a column's outline, and where its children go. They have been packed already.
 * @param {Column} column
 * @param {number[]} up
 */
function pack(column, up) {
  for (const { y, figure } of column.boxes) {
    const last = Math.ceil((y + figure.height / 2) / ROW - 0.25);
    for (let row = Math.floor((y - figure.height / 2) / ROW + 0.25); row < last; row++) {
      for (const side of column.outline) side.set(row, Math.max(side.get(row) ?? 0, figure.width / 2));
    }
  }
  // What stays longest lies nearest.
  const rank = (/** @type {Column} */ child) =>
    (child.head.figure.role === "wing" ? -3 : isFitting(child) ? -2 : child.head.part.stage ?? -1);
  const loads = new Map([[true, [0, 0]], [false, [0, 0]]]);
  /** By symmetry group: the side that its last member took. @type {Map<unknown, number>} */
  const lastSides = new Map();
  for (const child of column.children.toSorted((a, b) => rank(a) - rank(b))) {
    const load = loads.get(isFitting(child)) ?? [];
    const { symmetry } = child.head.part;
    const lighter = load[INWARD] < load[OUTWARD] ? -1 : 1;
    child.side = child.feeds?.side || -(lastSides.get(symmetry ?? child) ?? -lighter);
    lastSides.set(symmetry, child.side);
    load[child.side > 0 ? OUTWARD : INWARD] += 1;
    pushAgainst(column, child, up);
  }
}

/**
 * The heights at which a column might hang, the best first.
 * @param {Column} child
 * @param {number[]} up
 */
function heightsFor(child, up) {
  const { head } = child;
  const anchor = /** @type {Box} */ (child.anchor);
  const [own, theirs] = [head.figure.height / 2, anchor.figure.height / 2];
  if (head.stacked) return [anchor.y + facing(anchor, head.part.parent_node) * anchor.flip * (own + theirs)];
  const [here, there] = [head, anchor].map(({ part }) => (part.position === null ? null : dot(numbers(part.position), up)));
  const usual = head.figure.role === "clamp" ? -theirs : isFitting(child) ? theirs * 0.4 : 0;
  const leeway = Math.max(Math.abs(theirs - own), head.figure.role === "clamp" ? theirs : 0);
  const best = clamp(here === null || there === null ? usual : here - there, -leeway, leeway);
  const slides = isFitting(child) ? [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6] : [0];
  return slides.map((slide) => best + slide * (2 * own + ROW)).filter((y) => Math.abs(y) <= leeway).map((y) => anchor.y + y);
}

/**
 * @param {Column} column
 * @param {Column} child
 * @param {number[]} up
 */
function pushAgainst(column, child, up) {
  const [near, far] = child.side > 0 ? column.outline.toReversed() : column.outline;
  const gap = child.head.figure.nodes.size > 0 && child.anchor?.figure.role !== "bracket" ? 0.04 : 0;
  let [x, shift] = [Infinity, 0];
  for (const rows of heightsFor(child, up).map((y) => Math.round(y / ROW))) {
    let reach = 0;
    for (const [row, inward] of child.outline[INWARD]) reach = Math.max(reach, Math.max(near.get(row + rows) ?? 0, 0) + inward + gap);
    if (reach < x - 1e-9) [x, shift] = [reach, rows];
  }
  for (const [row, outward] of child.outline[OUTWARD]) near.set(row + shift, x + outward);
  for (const [row, inward] of child.outline[INWARD]) if (!far.has(row + shift)) far.set(row + shift, inward - x);
  Object.assign(child, { x, y: shift * ROW });
}

/**
 * Turns a column's place on its parent, which has been settled, into its place in the diagram.
 * @param {Column} column
 */
function settle(column) {
  const { parent } = column;
  column.side = parent ? column.side * parent.side : 1;
  if (parent) Object.assign(column, { x: parent.x + column.side * column.x, y: parent.y + column.y });
  for (const box of column.boxes) Object.assign(box, { x: column.x, y: box.y + column.y, side: column.side });
}

/**
 * The ends of a line from the skin of one part to that of another.
 * @param {Box} from
 * @param {Box} to
 * @returns {[Point, Point]}
 */
export function spanBetween(from, to) {
  const way = Math.sign(to.x - from.x);
  /** @type {(box: Box, side: number, y: number) => Point} */
  const skin = ({ x, y, figure }, side, height) => ({
    x: x + side * (figure.width / 2 - Math.min(0.1, figure.width / 4)),
    y: clamp(height, y - figure.height * 0.4, y + figure.height * 0.4),
  });
  const start = skin(from, way || from.side, from.y - from.figure.height * 0.32);
  return [start, skin(to, -way || from.side, start.y)];
}

/** @param {Box[]} boxes */
function boundsOf(boxes) {
  const bounds = { left: -1, right: 1, bottom: -1, top: 1 };
  for (const { x, y, figure: { width, height } } of boxes) {
    bounds.left = Math.min(bounds.left, x - width / 2);
    bounds.right = Math.max(bounds.right, x + width / 2);
    bounds.bottom = Math.min(bounds.bottom, y - height / 2);
    bounds.top = Math.max(bounds.top, y + height / 2);
  }
  return bounds;
}

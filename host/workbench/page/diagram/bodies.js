// The outlines and the paint of each role, in metres about the part's centre, with y upwards and x outwards.

/** From the shaded edge to the highlight. */
const PAINTS = {
  white: ["#97a3b6", "#dde3ec", "#ffffff"],
  cream: ["#a89c88", "#e3dbcb", "#fbf6ea"],
  steel: ["#566173", "#939fb2", "#c9d2df"],
  dark: ["#222936", "#465063", "#77839a"],
  gold: ["#96671a", "#dca93c", "#fbe08c"],
  yellow: ["#b9880f", "#f2c12e", "#ffe47a"],
  red: ["#8f2c27", "#d5493f", "#f58b7b"],
  blue: ["#17336b", "#2a5cb8", "#5f9bef"],
  brown: ["#4d2f1e", "#87573a", "#b98460"],
};

/** @typedef {keyof typeof PAINTS} Paint */
/** A path with no paint is drawn as lines. @typedef {[Paint | null, Path2D]} Piece */
/** The window on its tanks is its middle, its width and its height. @typedef {{pieces: Piece[], window?: [number, number, number]}} Body */

/** @type {(x: number, y: number, width: number, height: number, radius?: number) => Path2D} */
function slab(x, y, width, height, radius = 0.03) {
  const path = new Path2D();
  path.roundRect(x - width / 2, y - height / 2, width, height, radius);
  return path;
}

/** @type {(top: number, bottom: number, topWidth: number, bottomWidth: number) => Path2D} */
function cone(top, bottom, topWidth, bottomWidth) {
  return new Path2D(`M${-topWidth / 2} ${top}H${topWidth / 2}L${bottomWidth / 2} ${bottom}H${-bottomWidth / 2}Z`);
}

/** @type {(x: number, y: number, radius: number) => Path2D} */
const disc = (x, y, radius) => slab(x, y, 2 * radius, 2 * radius, radius);

/** @type {(top: number, bottom: number, width: number) => Path2D} */
function bell(top, bottom, width) {
  const [throat, rim, waist] = [width * 0.17, width / 2, top - (top - bottom) * 0.3];
  return new Path2D(`M${-throat} ${top}H${throat}Q${rim * 0.9} ${waist} ${rim} ${bottom}H${-rim}Q${-rim * 0.9} ${waist} ${-throat} ${top}Z`);
}

/** @type {(width: number, height: number, across: number, down: number) => Path2D} */
function grid(width, height, across, down) {
  const upright = Array.from({ length: across - 1 }, (_, at) => `M${width * ((at + 1) / across - 0.5)} ${-height / 2}v${height}`);
  const level = Array.from({ length: down - 1 }, (_, at) => `M${-width / 2} ${height * ((at + 1) / down - 0.5)}h${width}`);
  return new Path2D([...upright, ...level].join(""));
}

/** @type {(paint: Paint, width: number, height: number) => Piece[]} */
function lattice(paint, width, height) {
  const bays = Math.max(1, Math.round(height / width));
  const [bar, rise] = [Math.min(0.09, width / 6), height / bays];
  const braces = Array.from({ length: bays }, (_, bay) => {
    const x = (bay % 2 ? 1 : -1) * (width / 2 - bar);
    return `M${x} ${bay * rise - height / 2}l${-2 * x} ${rise - bar}v${bar}l${2 * x} ${bar - rise}Z`;
  });
  const rails = [-1, 1].flatMap((end) => [slab((end * (width - bar)) / 2, 0, bar, height, 0), slab(0, (end * (height - bar)) / 2, width, bar, 0)]);
  return [new Path2D(braces.join("")), ...rails].map((path) => [paint, path]);
}

/**
 * @param {Figure} figure
 * @param {Paint} paint
 * @returns {Body}
 */
function barrel({ width, height, topWidth, bottomWidth, nodes }, paint) {
  /** @type {Body["window"]} */
  const window = [0, Math.min(topWidth, bottomWidth) * 0.6, height - Math.min(0.44, height * 0.4)];
  if (topWidth !== bottomWidth) return { pieces: [[paint, cone(height / 2, -height / 2, topWidth, bottomWidth)]], window };
  if (nodes.size === 0) return { pieces: [[paint, slab(0, 0, width, height, width * 0.3)]], window };
  const band = Math.min(0.1, height * 0.1);
  /** @type {Piece[]} */
  const bands = [-1, 1].map((end) => ["steel", slab(0, (end * (height - band)) / 2, width, band, 0.02)]);
  return { pieces: [[paint, slab(0, 0, width, height)], ...bands], window };
}

/** @type {Record<Role, (w: number, h: number, figure: Figure) => Body>} */
const BODIES = {
  tank: (w, h, figure) => barrel(figure, "white"),
  hull: (w, h, figure) => barrel(figure, "white"),
  battery: (w, h, figure) => barrel(figure, "dark"),
  probe: (w, h, figure) => barrel(figure, "gold"),
  fitting: (w, h) => ({ pieces: [["steel", slab(0, 0, w, h, w * 0.2)]], window: [0, w * 0.6, h * 0.6] }),
  duct: (w) => ({ pieces: [["yellow", disc(0, 0, w / 2)], ["dark", disc(0, 0, w / 5)]] }),
  pod: (w, h, { topWidth, bottomWidth }) => ({
    pieces: [
      ["white", cone(h / 2, -h / 2, topWidth, bottomWidth)],
      ["dark", slab(0, -h * 0.46, bottomWidth, h * 0.08)],
      ["steel", slab(0, h * 0.45, topWidth * 1.06, h * 0.1)],
      ["blue", disc(0, h * 0.16, Math.min(w, h) * 0.12)],
    ],
    window: [-h * 0.2, w * 0.36, h * 0.24],
  }),
  engine: (w, h) => ({
    pieces: [
      ["dark", bell(h * 0.14, -h / 2, w * 0.8)],
      ["gold", slab(w * 0.23, h * 0.17, w * 0.13, h * 0.26, w * 0.05)],
      ["steel", slab(0, h * 0.2, w * 0.34, h * 0.24, w * 0.06)],
      ["steel", cone(h / 2, h * 0.29, w, w * 0.66)],
      ["steel", slab(0, -h * 0.48, w * 0.83, h * 0.04, 0.01)],
    ],
  }),
  booster: (w, h) => {
    const nozzle = Math.min(h * 0.25, w * 0.6);
    return {
      pieces: [
        ["dark", bell(nozzle * 1.3 - h / 2, -h / 2, w * 0.8)],
        ["cream", slab(0, nozzle / 2, w, h - nozzle, w * 0.06)],
        ["red", slab(0, h / 2 - w * 0.1, w, w * 0.2)],
      ],
      window: [nozzle / 2 - w * 0.08, w * 0.44, Math.max(h - nozzle - w * 0.5, h * 0.2)],
    };
  },
  ring: (w, h) => {
    const marks = [-2, -1, 0, 1, 2].map((at) => `M${(at - 0.3) * w * 0.18} ${-h * 0.3}l${w * 0.035} ${h * 0.6}h${w * 0.08}l${-w * 0.035} ${-h * 0.6}Z`);
    return { pieces: [["dark", slab(0, 0, w, h)], ["yellow", new Path2D(marks.join(""))]] };
  },
  bracket: (w, h) => ({
    pieces: [
      ["steel", new Path2D(`M${-w / 2} ${h * 0.16}L${w * 0.3} ${h * 0.34}V${-h * 0.34}L${-w / 2} ${-h * 0.16}Z`)],
      ["dark", slab(w * 0.39, 0, w * 0.22, h * 0.9)],
      ["yellow", slab(-w * 0.02, 0, w * 0.16, h * 0.56, 0.01)],
    ],
  }),
  clamp: (w, h) => ({ pieces: [...lattice("red", w * 0.8, h), ["dark", slab(0, -h * 0.475, w, h * 0.05)], ["dark", slab(0, h * 0.44, w, h * 0.12)]] }),
  truss: (w, h) => ({ pieces: lattice("steel", w * 0.6, h) }),
  nose: (w, h) => ({
    pieces: [
      ["white", new Path2D(`M${-w / 2} ${-h / 2}C${-w / 2} ${-h * 0.05} ${-w * 0.2} ${h / 2} 0 ${h / 2}S${w / 2} ${-h * 0.05} ${w / 2} ${-h / 2}Z`)],
      ["red", new Path2D(`M${-w * 0.262} ${h * 0.25}Q${-w * 0.12} ${h / 2} 0 ${h / 2}T${w * 0.262} ${h * 0.25}Z`)],
    ],
  }),
  lamp: (w, h) => ({ pieces: [["dark", slab(0, 0, w, h, w * 0.3)], ["steel", disc(w * 0.08, 0, w * 0.28)]] }),
  panel: (w, h) => ({ pieces: [["blue", slab(0, 0, w, h)], [null, grid(w, h, 5, 2)]] }),
  radiator: (w, h) => ({ pieces: [["white", slab(0, 0, w, h)], [null, grid(w, h, 1, 5)]] }),
  wing: (w, h) => ({ pieces: [["white", new Path2D(`M${-w / 2} ${h / 2}L${w / 2} ${-h * 0.15}V${-h / 2}L${-w / 2} ${-h * 0.4}Z`)]] }),
  wheel: (w, h) => ({ pieces: [["dark", disc(0, 0, Math.min(w, h) / 2)], ["steel", disc(0, 0, Math.min(w, h) / 4)]] }),
  thruster: (w, h) => ({
    pieces: [["dark", cone(h / 2, 0, w * 0.6, 0)], ["dark", cone(0, -h / 2, 0, w * 0.6)], ["white", slab(0, 0, w, h * 0.4)]],
  }),
  antenna: (w, h) => ({
    pieces: [["steel", slab(0, 0, w * 0.14, h)], ["white", slab(-w * 0.15, -h * 0.38, w * 0.7, h * 0.24)], ["red", disc(0, h * 0.43, w * 0.17)]],
  }),
  chute: (w, h) => ({ pieces: [["white", slab(0, 0, w, h, Math.min(w, h) * 0.45)], ["blue", slab(0, 0, w, h * 0.24, 0)]] }),
  shield: (w, h) => ({ pieces: [["brown", new Path2D(`M${-w / 2} ${h / 2}H${w / 2}V0Q0 ${-h} ${-w / 2} 0Z`)]], window: [h * 0.1, w * 0.4, h * 0.4] }),
};

/** @type {WeakMap<Figure, Body & {fills: (CanvasGradient | null)[]}>} */
const bodies = new WeakMap();

/**
 * @param {Figure} figure
 * @param {CanvasRenderingContext2D} pen
 */
export function bodyOf(figure, pen) {
  let body = bodies.get(figure);
  if (!body) {
    const { pieces, window } = BODIES[figure.role](figure.width, figure.height, figure);
    const fills = pieces.map(([paint]) => {
      if (!paint) return null;
      const [shade, tone, light] = PAINTS[paint];
      const fill = pen.createLinearGradient(-figure.width / 2, 0, figure.width / 2, 0);
      [tone, light, tone, shade].forEach((colour, stop) => fill.addColorStop([0, 0.25, 0.65, 1][stop], colour));
      return fill;
    });
    bodies.set(figure, (body = { pieces, window, fills }));
  }
  return body;
}

/**
 * Paints a part about the origin of the pen's transform.
 * @param {CanvasRenderingContext2D} pen
 * @param {Figure} figure
 * @param {number} scale Pixels to the metre.
 */
export function paintBody(pen, figure, scale) {
  const { pieces, fills } = bodyOf(figure, pen);
  pen.strokeStyle = "#141b29b0";
  pen.lineWidth = Math.min(1.2, 0.35 + scale / 60) / scale;
  pieces.forEach(([, path], place) => {
    const fill = fills[place];
    if (fill) {
      pen.fillStyle = fill;
      pen.fill(path);
    }
    pen.stroke(path);
  });
}

/** A stack is lit from the left wherever it is, and a fitting faces outwards. @param {Box} box */
export function mirrorOf({ figure, side }) {
  return figure.nodes.size > 0 ? 1 : side;
}

// Guesses what a part looks like, and how large it is, from its config. Nothing but the picture depends on it.

/** The first of these that one of a part's modules matches gives its role. @type {[RegExp, Role][]} */
const BY_MODULE = [
  [/FuelLine|CModuleStrut/, "duct"],
  [/LaunchClamp/, "clamp"],
  [/Engines/, "engine"],
  [/Parachute|RealChute/, "chute"],
  [/Wheel(Base|Motor)/, "wheel"],
  [/Ablator/, "shield"],
  [/AnchoredDecoupler/, "bracket"],
  [/Decouple|DockingNode/, "ring"],
  [/SolarPanel/, "panel"],
  [/Radiator/, "radiator"],
  [/^ModuleRCS/, "thruster"],
  [/^ModuleLight/, "lamp"],
  [/Transmitter|Antenna/, "antenna"],
];

/** The width and the height of a part that has no stack nodes to measure. @type {Partial<Record<Role, [number, number]>>} */
const SIZES = {
  bracket: [0.7, 1], clamp: [0.7, 3.2], lamp: [0.3, 0.3], duct: [0.25, 0.25], chute: [0.3, 0.6], thruster: [0.3, 0.45],
  antenna: [0.35, 0.9], wheel: [0.7, 0.7], booster: [0.25, 0.55], engine: [0.4, 0.7], battery: [0.25, 0.45],
};

const USUAL_WIDTH = 1.25;
/** Cubic metres of tank for each tonne that it holds. */
const BULK = 1.15;

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @param {string | null | undefined} text */
export function numbers(text) {
  return (text ?? "").split(/[,|]/).map((piece) => Number.parseFloat(piece)).map((it) => (Number.isFinite(it) ? it : 0));
}

/**
 * @param {Kind} kind
 * @param {boolean} stacks
 * @returns {Role}
 */
function roleOf(kind, stacks) {
  const names = `${kind.name} ${kind.title}`;
  const byModule = BY_MODULE.find(([pattern]) => kind.modules.some((name) => pattern.test(name)))?.[1];
  if (kind.seats > 0 || /capsule/i.test(names)) return "pod";
  if (stacks && (kind.category === "Pods" || kind.modules.includes("ModuleCommand"))) return "probe";
  if (/escape/i.test(names)) return "nose";
  if (byModule === "engine" && kind.tanks.some(([, , tonnes]) => tonnes > 0)) return "booster";
  if (byModule === "ring" && !stacks) return "bracket";
  if (byModule && !(stacks && ["lamp", "antenna", "panel", "radiator", "thruster"].includes(byModule))) return byModule;
  if (/nose|cone\b/i.test(names) && stacks) return "nose";
  if (kind.modules.some((name) => /LiftingSurface|ControlSurface/.test(name)) && !stacks) return "wing";
  if (kind.tanks.length > 0) return kind.tanks.some(([, , tonnes]) => tonnes > 0) ? "tank" : "battery";
  if (/girder|truss|strut|beam/i.test(names)) return "truss";
  return stacks ? "hull" : "fitting";
}

/** @param {Kind} kind */
function stackNodes({ geometry, saved_nodes }) {
  const scale = (numbers(geometry.scale)[0] || 1) * (numbers(geometry.rescaleFactor)[0] || 1);
  const saved = new Map(saved_nodes.map((line) => [line.split(",")[0], line.split("_").find((piece) => piece.includes("|"))]));
  return Object.entries(geometry).filter(([key]) => key.startsWith("node_stack_")).map(([key, text]) => {
    const id = key.slice("node_stack_".length);
    const [x, y = 0, z = 0, dx = 0, dy = 0, dz = 0, size] = numbers(text);
    const isSideways = Math.hypot(dx, dz) > Math.abs(dy);
    const facing = isSideways ? 0 : id.startsWith("bottom") ? -1 : Math.sign(dy) || 1;
    const place = saved.get(id);
    const width = size === undefined ? undefined : clamp(size * USUAL_WIDTH, USUAL_WIDTH / 2, 10);
    return { id, y: place ? numbers(place)[1] ?? 0 : y * scale, facing, central: Math.hypot(x, z) * scale < 0.1, width };
  });
}

/** @type {WeakMap<Kind, Figure>} */
const figures = new WeakMap();

/**
 * @param {Kind} kind
 * @returns {Figure}
 */
export function figureOf(kind) {
  const figure = figures.get(kind) ?? measure(kind);
  figures.set(kind, figure);
  return figure;
}

/**
 * @param {Kind} kind
 * @returns {Figure}
 */
function measure(kind) {
  const listed = stackNodes(kind);
  const nodes = new Map(listed.map((node) => [node.id, node]));
  const role = roleOf(kind, listed.length > 0);
  const volume = BULK * kind.tanks.reduce((sum, [, , tonnes]) => sum + tonnes, 0);
  const bulk = clamp(Math.cbrt(kind.mass + volume), 0.22, 6);
  if (listed.length === 0) {
    /** @type {Partial<Record<Role, [number, number]>>} */
    const byMass = { panel: [bulk * 4, bulk * 1.6], radiator: [bulk * 2.5, bulk * 2], wing: [bulk * 3, bulk * 3.5], pod: [1.25, 1.2] };
    const usual = role === "booster" && volume > 0.3 ? undefined : SIZES[role];
    const [width, height] = usual ?? byMass[role] ?? [bulk * 0.8, bulk * 1.7];
    return { kind, role, nodes, width, height, topWidth: width, bottomWidth: width };
  }

  /** @param {string} name */
  const end = (name) => nodes.get(name) ?? listed.find((node) => node.id.startsWith(name));
  const [top, bottom] = [end("top"), end("bottom")];
  const bottomWidth = bottom?.width ?? (role === "pod" ? undefined : top?.width) ?? USUAL_WIDTH;
  const topWidth = role === "pod" && bottomWidth <= USUAL_WIDTH ? bottomWidth * 0.48 : top?.width ?? bottomWidth;
  const width = Math.max(topWidth, bottomWidth);
  const likely = volume > 0 ? volume / (0.785 * width * width) : width * (role === "ring" ? 0.15 : 0.9);
  const measured = top && bottom ? Math.abs(top.y - bottom.y) : 2 * Math.abs((top ?? bottom)?.y ?? 0);
  // Some configs give their nodes in the units of a model that is scaled elsewhere.
  const isSound = measured > 0.02 && measured < 6 * Math.max(likely, width);
  const height = clamp(isSound ? measured : Math.max(likely, width * 0.3), role === "nose" ? width * 0.95 : 0.22, 60);
  return { kind, role, nodes, width, height, topWidth, bottomWidth };
}

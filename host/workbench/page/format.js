// Numbers, times and colours as the page shows them.

const FIXED = [0, 1, 2, 3].map((digits) => new Intl.NumberFormat("en", { maximumFractionDigits: digits }));
const STEADY = [0, 1, 2].map(
  (digits) => new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);

/**
 * With the same number of decimals always, so that it does not jitter.
 * @param {number | null} value Null stands for infinity.
 */
export function fixed(value, digits = 0) {
  return value === null ? "∞" : STEADY[digits].format(value);
}

/**
 * To about four figures.
 * @param {number} value
 */
export function figures(value) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size >= 1e12 || size < 1e-4) return value.toExponential(2);
  if (size < 1) return String(Number(value.toPrecision(3)));
  return FIXED[Math.max(0, 3 - Math.floor(Math.log10(size)))].format(value);
}

/** @param {number | null} seconds */
export function duration(seconds) {
  if (seconds === null) return "∞";
  if (seconds < 1000) return `${fixed(seconds)} s`;
  if (seconds < 2 * 3600) return `${fixed(seconds / 60)} min`;
  return seconds < 2 * 86400 ? `${fixed(seconds / 3600, 1)} h` : `${fixed(seconds / 86400, 1)} d`;
}

/** @param {number} seconds */
export function clock(seconds) {
  const hundredths = Math.round(seconds * 100);
  const [days, ...rest] = [[8640000, Infinity], [360000, 24], [6000, 60], [100, 60], [1, 100]].map(
    ([unit, wrap]) => Math.floor(hundredths / unit) % wrap,
  );
  const [hours, minutes, whole, fraction] = rest.map((units) => String(units).padStart(2, "0"));
  return days ? `${days}d ${hours}:${minutes}:${whole}` : `${hours}:${minutes}:${whole}.${fraction}`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${fixed(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * @param {unknown} value
 * @returns {string}
 */
export function plain(value) {
  if (value == null) return "–";
  if (typeof value === "number") return figures(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "object") return Object.values(value).map(plain).join(", ");
  return String(value);
}

const COLOURS = new Map([
  ["LiquidFuel", "#f5a623"],
  ["Oxidizer", "#3fb6f2"],
  ["ElectricCharge", "#8fd14f"],
  ["MonoPropellant", "#b48cf2"],
  ["SolidFuel", "#e8704f"],
  ["XenonGas", "#35d0c0"],
  ["Ore", "#b58863"],
]);

/** @param {string} resource */
export function colourOf(resource) {
  if (!COLOURS.has(resource)) {
    const hue = [...resource].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
    COLOURS.set(resource, `hsl(${hue} 68% 60%)`);
  }
  return /** @type {string} */ (COLOURS.get(resource));
}

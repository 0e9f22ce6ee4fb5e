// What the host sends, and what the page's modules share. Parts refer to each other by their place in `Shape.parts`.

type Handle = { $world: 0 } | { $vessel: number } | { $part: number } | { $tank: number } | { $module: number };
/** An operation as the reference writes it, its subject, and its other arguments. */
type Call = [op: string, subject: Handle, ...args: unknown[]];

interface Kind {
  name: string;
  title: string;
  category: string;
  mass: number;
  cost: number;
  seats: number;
  modules: string[];
  tanks: [resource: string, units: number, tonnes: number][];
  geometry: Record<string, string>;
  saved_nodes: string[];
}

interface Part {
  handle: number;
  id: string;
  name: string;
  parent: number | null;
  target: number | null;
  node: string | null;
  parent_node: string | null;
  on_surface: boolean;
  stage: number | null;
  activated: boolean;
  staging: "light" | "cut" | "activate" | null;
  symmetry: number | null;
  position: string | null;
  rotation: string | null;
  tanks: [resource: string, locked: boolean][];
  faulted: boolean;
}

interface Shape {
  version: string;
  parts: Part[];
  links: { from: number; to: number; duct: number | null }[];
  kinds: Kind[];
}

interface VesselEntry {
  handle: number;
  name: string;
  parts: number;
  scene: "flight" | "unloaded" | "editor";
}

interface Readings extends VesselEntry {
  mass: number;
  cost: number;
  thrust: number;
  delta_v_spent: number;
  throttle: number;
  next_stage: number | null;
  groups: string[];
  resources: Record<string, { amount: number; capacity: number }>;
  levels: number[];
  engines: [part: number, pace: number, stalled: boolean][];
}

interface Member {
  kind: "field" | "event" | "action";
  label: string;
  visible: boolean;
  type?: string;
  tweakable?: boolean;
  min?: number;
  max?: number;
  step?: number;
  choices?: string[];
  units?: string;
}

interface FieldPanel {
  name: string;
  value: unknown;
  doc: string | null;
  is_default: boolean;
  source: string | null;
}

interface ModulePanel {
  handle: number;
  name: string;
  status: "running" | "inert" | "faulted";
  owner: string | null;
  doc: string | null;
  ui: Record<string, Member> | null;
  fields: FieldPanel[];
  actions: [name: string, label: string, groups: string[]][];
}

interface TankPanel {
  handle: number;
  resource: string;
  amount: number;
  capacity: number;
  locked: boolean;
}

interface PartPanel {
  handle: number;
  id: string;
  mass: number;
  cost: number;
  priority: number;
  priority_offset: number;
  crossfeed: boolean;
  symmetry: number;
  free_nodes: string[];
  tanks: TankPanel[];
  uses: string[];
  modules: ModulePanel[];
}

interface ConfigView {
  label: string;
  values: [key: string, value: string, source: string | null][];
  children: ConfigView[];
}

/** What is infinite arrives as null. */
interface Stage {
  stage: number;
  delta_v: number | null;
  burn_time: number | null;
  start_mass: number;
  end_mass: number;
  thrust: number;
  isp: number | null;
  twr: number;
}

interface Reach {
  part: string;
  resource: string;
  mode: string;
  available: number;
  tanks: { part: string; amount: number; turn: number | null; priority: number; blocker: string | null }[];
}

type Series = "mass" | "thrust" | "delta_v" | { resource: string } | { field: [part: string, module: number, name: string] };

interface Chart {
  series: Series;
  label: string;
  units: string;
}

interface Full {
  stages: { stages: Stage[]; total_delta_v: number | null };
  omissions: { ignored_modules: string[]; inert_modules: string[] };
  config: ConfigView | null;
  charts: { times: number[]; series: (number | null)[][] };
  reach: Reach | null;
}

interface Problem {
  message: string;
  file: string | null;
  line: number | null;
  excerpt: [number, string][];
  part: string | null;
  count: number;
}

interface LogLine {
  number: number;
  kind: string;
  text: string;
}

interface Frame {
  run: string;
  loads: number;
  time: number;
  paused: boolean;
  warp: number;
  pilot: boolean;
  waiting: boolean;
  editing: boolean;
  can_undo: boolean;
  pressure: number;
  sunlight: number;
  vessels: VesselEntry[];
  problems: Problem[];
  log: LogLine[];
  vessel?: Readings;
  lamps?: [part: number, fields: (number | null)[]][];
  currents?: { resource: string; down: number[]; up: number[]; links: number[] }[];
  panel?: PartPanel | null;
  shape?: Shape;
  full?: Full;
}

type Role =
  | "pod" | "probe" | "tank" | "battery" | "engine" | "booster" | "ring" | "bracket" | "clamp" | "duct" | "nose"
  | "lamp" | "panel" | "radiator" | "wing" | "wheel" | "thruster" | "antenna" | "chute" | "truss" | "shield" | "hull" | "fitting";

/** How a kind of part is drawn. Lengths are in metres. */
interface Figure {
  kind: Kind;
  role: Role;
  width: number;
  height: number;
  topWidth: number;
  bottomWidth: number;
  /** By stack node: 1 if it faces up, -1 down or 0 sideways, and whether it is on the axis. */
  nodes: Map<string, { facing: number; central: boolean }>;
}

/** A part in the diagram, about its centre, with y upwards. */
interface Box {
  part: Part;
  figure: Figure;
  x: number;
  y: number;
  /** -1 if it is upside down. */
  flip: number;
  /** The direction in x that is away from what it hangs on. */
  side: number;
  /** Whether it is above or below its parent, and not beside it. */
  stacked: boolean;
  /** For a duct or a strut, which has no body: its two ends. */
  span: [Point, Point] | null;
  /** The place of its first tank among the vessel's levels. */
  firstTank: number;
}

interface Point {
  x: number;
  y: number;
}

interface Drawing {
  shape: Shape;
  boxes: Box[];
  byId: Map<string, Box>;
  bounds: { left: number; right: number; bottom: number; top: number };
}

interface VNode {
  tag: string;
  props: Record<string, unknown>;
  children: Child[];
}

type Child = VNode | string | false | null | undefined;
/** An event on a form's control. */
type Typed = Event & { target: HTMLInputElement };

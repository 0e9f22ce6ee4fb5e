// What the page knows. The host has all that matters; the rest is this tab's choice of what to look at.

/** What a refresh keeps. */
export const choices = {
  /** The id of the chosen part. @type {string | null} */
  part: null,
  /** The resource whose reach is shown. @type {string | null} */
  resource: null,
  push: false,
  /** @type {Chart[]} */
  charts: [
    { series: "mass", label: "Mass", units: "t" },
    { series: "thrust", label: "Thrust", units: "kN" },
  ],
  /** What has been typed at the prompt. @type {string[]} */
  history: [],
};
Object.assign(choices, JSON.parse(sessionStorage.getItem("choices") ?? "{}"));
addEventListener("pagehide", () => sessionStorage.setItem("choices", JSON.stringify(choices)));

export const state = {
  /** @type {"open" | "lost" | "refused"} */
  link: "open",
  /** @type {Frame | null} */
  frame: null,
  /** The last frame's costlier part, with the charts that it was asked for. @type {(Full & {shown: Chart[]}) | null} */
  full: null,
  /** @type {Drawing | null} */
  drawing: null,
  /** The editor's part list. @type {Kind[]} */
  catalog: [],
  /** A question that the next part chosen answers. @type {{question: string, answer: (part: Part) => void} | null} */
  picking: null,
  /** @type {{text: string, isError: boolean} | null} */
  notice: null,
};

const events = new EventTarget();

/**
 * `draw` asks for the page to be drawn, and `ask` for a full frame from the host.
 * @param {"draw" | "ask"} name
 */
export function raise(name) {
  events.dispatchEvent(new Event(name));
}

/**
 * @param {"draw" | "ask"} name
 * @param {() => void} listener
 */
export function on(name, listener) {
  events.addEventListener(name, listener);
}

/** @param {Partial<typeof choices>} changes */
export function choose(changes) {
  Object.assign(choices, changes);
  raise("ask");
  raise("draw");
}

export function chosenBox() {
  return state.drawing?.byId.get(choices.part ?? "") ?? null;
}

/**
 * What a click on a part does: it answers the question in hand, or else chooses the part.
 * @param {Part | null} part
 */
export function pick(part) {
  const { picking } = state;
  state.picking = null;
  if (picking && part) picking.answer(part);
  choose(picking ? {} : { part: part?.id ?? null });
}

/** @param {string} text */
export function notify(text, isError = false) {
  const notice = (state.notice = { text, isError });
  raise("draw");
  setTimeout(() => {
    if (state.notice === notice) state.notice = null;
    raise("draw");
  }, isError ? 8000 : 3500);
}

// Talks to the host. Commands go one at a time, in the order that they were given.

import { notify, raise, state } from "./state.js";

/** @type {Handle} */
export const WORLD = { $world: 0 };

// Every tab of this origin shares the token, so opening a restarted host's address revives them all.
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  localStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname);
}
takeToken();
addEventListener("hashchange", takeToken);

export class Refusal extends Error {
  /** Whether a file was in the way. */
  exists = false;
  /** Whether the token was wrong. */
  unknown = false;
}

/**
 * @template T
 * @param {{do: string} & Record<string, unknown>} message
 * @returns {Promise<T>}
 */
export async function ask(message) {
  const headers = { authorization: `Bearer ${localStorage.getItem("token")}` };
  const response = await fetch("api", { method: "POST", headers, body: JSON.stringify(message) });
  if (!response.ok) throw Object.assign(new Refusal(await response.text()), { unknown: response.status === 401 });
  const { result, error, exists } = await response.json();
  if (error !== undefined) throw Object.assign(new Refusal(error), { exists });
  return result;
}

/** How many commands have been given, and how many of them have been answered. */
export const commands = { given: 0, answered: 0 };
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** By slider: the last command given for it. @type {Map<string, unknown>} */
const latest = new Map();

/**
 * Sends a command after all earlier ones. Of those that wait with one `slider`, only the last is sent.
 * @template T
 * @param {{do: string} & Record<string, unknown>} message
 * @param {string} [slider]
 * @returns {Promise<T | undefined>}
 */
export function send(message, slider) {
  commands.given += 1;
  if (slider) latest.set(slider, message);
  const answer = queue.then(() => (slider && latest.get(slider) !== message ? undefined : ask(message)));
  queue = answer.catch(() => {});
  return /** @type {Promise<T | undefined>} */ (answer).finally(() => {
    commands.answered += 1;
    raise("ask");
  });
}

/**
 * Performs operations as a script would, and gives the last one's result.
 * @template T
 * @param {Call[]} calls
 * @param {{undoable?: boolean, overwrite?: boolean, slider?: string}} [options]
 * @returns {Promise<T | undefined>}
 */
export function perform(calls, { slider, ...options } = {}) {
  const listed = calls.map(([op, ...args]) => ({ op, args }));
  return send({ do: "perform", run: state.frame?.run, calls: listed, ...options }, slider);
}

/** @returns {Handle} */
export function vessel() {
  return { $vessel: state.frame?.vessel?.handle ?? -1 };
}

// A command that fails is shown, whoever gave it.
addEventListener("unhandledrejection", (event) => {
  const isRefusal = event.reason instanceof Refusal;
  if (isRefusal) event.preventDefault();
  notify(isRefusal || state.link === "open" ? event.reason.message : "The host does not answer.", true);
});

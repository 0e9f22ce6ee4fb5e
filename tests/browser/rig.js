// Runs the real binary in a temporary folder, and opens its page in Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { browser, viewport } from "./chromium.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = process.env.CROSSFEED ?? join(REPOSITORY, "target/debug/crossfeed");
/** Milliseconds. It is reached only by a test that fails, so it is ample for a machine under load. */
const PATIENCE = 90_000;

after(() => browser.close());

/**
 * Asks until the check no longer throws.
 * @param {() => unknown} check
 */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/**
 * @param {Locator} locator
 * @param {RegExp} pattern
 */
export function shows(locator, pattern) {
  return eventually(async () => assert.match(await locator.innerText(), pattern));
}

/**
 * Starts `crossfeed serve` among these files, and opens its page. The test fails on any error in a page.
 * @param {import("node:test").TestContext} test
 * @param {Record<string, string | Uint8Array>} [files]
 * @param {string[]} words
 */
export async function serve(test, files = {}, ...words) {
  const folder = mkdtempSync(join(tmpdir(), "crossfeed-browser-"));
  /** @type {(path: string, text: string | Uint8Array) => void} */
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);

  write(".tmp/.keep", "");
  const env = { ...process.env, TMPDIR: join(folder, ".tmp") };
  let stop = async () => {};
  const start = async (port = "0") => {
    const host = spawn(BINARY, ["serve", "--port", port, ...words], { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] });
    const ended = once(host, "close");
    let said = "";
    host.stderr.on("data", (text) => (said += text));
    stop = async () => void (host.kill("SIGINT"), await ended);
    for await (const address of createInterface(host.stdout)) {
      host.stdout.resume();
      return address;
    }
    throw new Error(`it did not start: ${said}`);
  };
  const context = await browser.newContext({ viewport });
  context.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const errors = [];
  context.on("weberror", (error) => errors.push(String(error.error().stack)));
  test.after(async () => {
    await context.close();
    await stop();
    rmSync(folder, { recursive: true });
    assert.deepEqual(errors, []);
  });

  /** @param {string} url */
  const open = async (url) => {
    const page = await context.newPage();
    await page.goto(url);
    await page.getByRole("timer").waitFor();
    return page;
  };
  const address = await start();
  /** @param {string} path */
  const read = (path) => readFileSync(join(folder, path), "utf8");
  return { page: await open(address), address, context, folder, open, read, write, start, stop: () => stop() };
}

/**
 * @param {Page | Locator} scope
 * @param {string} name
 */
export function press(scope, name) {
  return scope.getByRole("button", { name, exact: true }).click();
}

/**
 * @param {Page | Locator} scope
 * @param {string} label
 * @param {string} text
 */
export async function enter(scope, label, text) {
  const box = scope.getByLabel(label, { exact: true });
  await box.fill(text);
  await box.press("Enter");
}

/**
 * Chooses a part by its id, and waits for its panel.
 * @param {Page} page
 * @param {string} id
 */
export async function choose(page, id) {
  await enter(page, "Find a part", id);
  await isChosen(page, id);
}

/**
 * @param {Page} page
 * @param {string} id
 */
export function isChosen(page, id) {
  return eventually(async () => assert.equal(await page.locator(".title code").textContent(), id));
}

let questions = 0;

/**
 * The value of an expression, as the prompt shows it.
 * @param {Page} page
 * @param {string} expression
 */
export async function lua(page, expression) {
  const mark = `#${++questions}`;
  await enter(page, "Lua prompt", `"${mark}", ${expression}`);
  const answer = await page.locator("#log .answer", { hasText: `"${mark}"` }).textContent();
  return String(answer).slice(mark.length + 4);
}

/**
 * Where on one of the diagram's canvases the pixels of about a colour are.
 * @param {Page} page
 * @param {"hulls" | "motion"} canvas
 * @param {[number, number, number]} colour
 */
export function pixels(page, canvas, colour) {
  return page.locator(`#${canvas}`).evaluate((/** @type {HTMLCanvasElement} */ { width, height, id }, wanted) => {
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d"));
    pen.drawImage(/** @type {HTMLCanvasElement} */ (document.getElementById(id)), 0, 0);
    const { data } = pen.getImageData(0, 0, width, height);
    const found = { count: 0, x: 0, y: 0 };
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] < 60 || wanted.some((channel, place) => Math.abs(data[at + place] - channel) > 14)) continue;
      found.count += 1;
      found.x += (at / 4) % width;
      found.y += Math.floor(at / 4 / width);
    }
    return { count: found.count, x: found.x / found.count, y: found.y / found.count };
  }, colour);
}

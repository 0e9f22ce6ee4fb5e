import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { choose, eventually, isChosen, lua, press, serve, shows } from "./rig.js";

test("a refresh keeps the flight and the choice, and a second tab sees the same flight", async (t) => {
  const { page, open } = await serve(t);
  await choose(page, "coreTank");
  await press(page, "Fire stage 3");
  await page.getByRole("button", { name: "Fire stage 2" }).waitFor();
  await page.reload();
  await isChosen(page, "coreTank");
  await shows(page.getByRole("log"), /Stage 3 lights/);
  assert.doesNotMatch(page.url(), /token/);

  const other = await open(page.url());
  await press(other, "Fire stage 2");
  await page.getByRole("button", { name: "Fire stage 1" }).waitFor();
});

test("a tab that has stopped holds up no other, and catches up", async (t) => {
  const { page, context, open, address } = await serve(t);
  const debug = await context.newCDPSession(page);
  await debug.send("Debugger.enable");
  const stopped = new Promise((resolve) => debug.once("Debugger.paused", resolve));
  await debug.send("Debugger.pause");
  await stopped;
  const other = await open(address);
  await press(other, "Fire stage 3");
  await eventually(async () => assert.equal(await lua(other, "ship.delta_v_spent > 20"), "true"));
  await debug.send("Debugger.resume");
  await page.getByRole("button", { name: "Fire stage 2" }).waitFor();
  await shows(page.getByRole("log"), /Stage 3 lights/);
});

test("after a restart of the host, its new address revives every tab", async (t) => {
  const { page, address, open, start, stop } = await serve(t);
  await press(page, "Fire stage 3");
  await page.getByRole("button", { name: "Fire stage 2" }).waitFor();
  await stop();
  await page.getByText("The host does not answer").waitFor();
  const fresh = await start(new URL(address).port);
  assert.notEqual(fresh, address);
  await page.getByText("This page needs the host's address").waitFor();
  await open(fresh);
  await press(page, "Fire stage 3");
  await page.getByRole("button", { name: "Fire stage 2" }).waitFor();
});

test("a page of another origin is refused, even with the token", async (t) => {
  const { page, context, address } = await serve(t);
  const site = createServer((request, response) => response.end('<!doctype html><link rel="icon" href="data:,">')).listen(0, "127.0.0.1");
  t.after(() => site.close());
  await once(site, "listening");
  const foreign = await context.newPage();
  await foreign.goto(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (site.address()).port}/`);
  const { origin, hash } = new URL(address);

  // The browser hides the answers from the page, so they are read from its debugger.
  const debug = await context.newCDPSession(foreign);
  /** @type {number[]} */
  const statuses = [];
  debug.on("Network.responseReceivedExtraInfo", ({ statusCode }) => statuses.push(statusCode));
  await debug.send("Network.enable");
  const outcomes = await foreign.evaluate(async ([api, token]) => {
    const request = { method: "POST", body: JSON.stringify({ do: "lua", text: "ship:stage()" }) };
    const outcome = (/** @type {RequestInit} */ more) => fetch(api, { ...request, ...more }).then(() => "read", () => "refused");
    return [await outcome({ mode: "no-cors" }), await outcome({ headers: { authorization: `Bearer ${token}` } })];
  }, [`${origin}/api`, hash.replace("#token=", "")]);
  assert.deepEqual(outcomes, ["refused", "refused"]);
  await eventually(() => assert.deepEqual([...new Set(statuses)], [403]));
  assert.equal(await lua(page, "ship.next_stage"), "3");
});

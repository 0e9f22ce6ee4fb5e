import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, enter, eventually, isChosen, lua, pixels, press, serve, shows } from "./rig.js";

/** @type {[number, number, number]} */
const FUEL = [0xf5, 0xa6, 0x23];

test("the demo flies and stages, and its tanks are seen to drain", async (t) => {
  const { page } = await serve(t);
  const stages = page.getByLabel("Stages");
  await shows(page.getByLabel("Total delta-v"), /^6,6\d\d m\/s$/);
  await press(page, "Pause");
  await press(page, "Revert");
  await shows(page.getByRole("timer"), /^00:00:00\.00$/);
  await eventually(async () => assert.ok((await pixels(page, "hulls", FUEL)).count > 5000));
  assert.equal((await pixels(page, "motion", [255, 255, 255])).count, 0);

  // After a click, Space stages, and does not press that button again.
  await page.keyboard.press("Space");
  await shows(page.locator("#overlay > .stats"), /Thrust\s+1,075/);
  await eventually(async () => assert.ok((await pixels(page, "motion", [255, 255, 255])).count > 50));
  await page.getByLabel("Warp").selectOption("1000");
  const full = (await pixels(page, "hulls", FUEL)).count;
  await press(page, "Step one tick");
  // 33.98 t, less 20 s of 1,075 kN at an Isp of 320 s.
  await shows(page.locator("#overlay > .stats"), /Mass\s+27\.13/);
  await eventually(async () => assert.ok((await pixels(page, "hulls", FUEL)).count < full * 0.85));
  assert.equal(await lua(page, "ship:part('innerTank'):tank('LiquidFuel').amount"), "360.0");

  await press(page, "Fire stage 2");
  await shows(page.getByLabel("Vessel", { exact: true }).locator(":checked"), /Asparagus · 16 parts/);
  await eventually(async () => assert.equal(await stages.getByLabel("Stage 3").count(), 0));
  await shows(page.getByRole("log"), /Drops 10 parts/);

  await page.getByLabel("Autopilot").click();
  await press(page, "Resume");
  await page.getByRole("button", { name: "No stage left" }).waitFor();
  await page.getByLabel("Vessel", { exact: true }).selectOption({ label: "Asparagus Debris · 5 parts" });
  await eventually(async () => assert.equal(await page.title(), "Asparagus Debris · Crossfeed"));
  await press(page, "Revert");
  await page.getByRole("button", { name: "Fire stage 3" }).waitFor();
  assert.equal(await lua(page, "#world.vessels, #ship.parts"), "1, 28");
});

test("a part's panel shows its reach and its config, and locks a tank", async (t) => {
  const { page } = await serve(t);
  await choose(page, "coreEngine");
  await press(page.getByLabel("Reach", { exact: true }), "LiquidFuel");
  await shows(page.getByLabel("In reach"), /^1\s+Priority 20\s+outerTank.*2\s+Priority 10\s+innerTank.*3\s+Priority 0\s+coreTank/s);
  await shows(page.getByLabel("Out of reach"), /interstage has no crossfeed\s+upperTank/);
  await page.getByText("Other fields").click();
  await shows(page.getByRole("group", { name: "maxThrust" }), /215 kN\s+engines\.cfg:\d+/);

  await page.getByLabel("In reach").getByRole("button", { name: "coreTank" }).click();
  await isChosen(page, "coreTank");
  await press(page, "Lock LiquidFuel");
  await shows(page.getByLabel("Out of reach"), /it is locked\s+coreTank/);
  await enter(page, "Priority offset", "7");
  assert.equal(await lua(page, "ship:part('coreTank').priority"), "7");
});

test("a light is tweaked, and shines in its colour and at its pitch", async (t) => {
  const vessel = `part = [
    { id = "core", name = "probeCore" },
    { id = "lamp", name = "searchlight", parent = "core", attach = "surface" },
    { id = "beacon", name = "beacon", parent = "core", attach = "surface" },
  ]`;
  const { page } = await serve(t, { "lit.toml": vessel }, "lit.toml");
  const red = () => pixels(page, "motion", [255, 0, 0]);
  await choose(page, "lamp");
  await enter(page, "Green, exactly", "0");
  await page.getByRole("slider", { name: "Blue" }).press("Home");
  await press(page, "Turn light on");
  await shows(page.getByRole("group", { name: "brightness" }), /brightness\s+1$/);
  await eventually(async () => assert.ok((await red()).count > 3000));
  const level = (await red()).y;
  await page.getByRole("slider", { name: "Pitch" }).press("End");
  await eventually(async () => assert.ok((await red()).y < level - 40));
  assert.equal(await lua(page, "ship:part('lamp'):module('ModuleLight').pitchAngle"), "60.0");
  await enter(page, "Pitch, exactly", "-500");
  await page.getByText(/pitchAngle.*-500/).waitFor();
  await eventually(async () => assert.equal(await page.getByLabel("Pitch, exactly").inputValue(), "60"));

  await press(page, "Chart brightness");
  await shows(page.getByLabel("Chart of brightness", { exact: true }).locator("output"), /^1/);
  await press(page, "Turn light off");
  await eventually(async () => assert.ok((await red()).count < 300));

  await choose(page, "beacon");
  await enter(page, "Red, exactly", "0");
  await enter(page, "Blue, exactly", "0");
  await page.getByRole("switch", { name: "Blink" }).click();
  await press(page, "Light");
  for (const isLit of [true, false, true]) {
    await eventually(async () => assert.equal((await pixels(page, "motion", [0, 255, 0])).count > 1000, isLit));
  }
});

test("the keyboard alone chooses a part and flies, and the pointer picks, pans and zooms", async (t) => {
  const { page } = await serve(t);
  for (const key of ["d", "ArrowDown"]) await page.keyboard.press(key);
  await isChosen(page, "capsule");
  await page.keyboard.press("ArrowDown");
  await isChosen(page, "upperTank");
  for (const key of ["x", "u", "3"]) await page.keyboard.press(key);
  assert.equal(await lua(page, "ship.throttle, ship:group('Light'), ship:group(3)"), "0.0, true, true");
  await enter(page, "Pressure, exactly", "1");
  await shows(page.getByLabel("Total delta-v"), /^[34],\d{3} m\/s$/);

  const diagram = page.getByRole("application");
  const before = await pixels(page, "hulls", FUEL);
  await diagram.click({ position: { x: 390, y: before.y } });
  await isChosen(page, "coreTank");
  await page.mouse.down();
  await page.mouse.move(563, 46 + before.y, { steps: 3 });
  await page.mouse.up();
  await eventually(async () => assert.ok(Math.abs((await pixels(page, "hulls", FUEL)).x - (before.x - 100)) < 5));
  await page.mouse.wheel(0, 400);
  await eventually(async () => assert.ok((await pixels(page, "hulls", FUEL)).count < before.count / 2));
});

test("no part of a large, branching vessel hides another", async (t) => {
  const vessel = `part = [
    { id = "pod", name = "capsule" },
    { id = "core", name = "tank1600", parent = "pod" },
    { id = "mount", name = "sideDecoupler", parent = "core", symmetry = 7, stage = 0 },
    { id = "side", name = "tank800", parent = "mount", attach = "surface" },
    { id = "nose", name = "noseCap", parent = "side", attach = "top" },
    { id = "motor", name = "engine200", parent = "side", stage = 1 },
    { id = "pack", name = "tank100", parent = "side", attach = "surface", symmetry = 5 },
    { id = "lamp", name = "beacon", parent = "pack", symmetry = 27 },
  ]`;
  const { page } = await serve(t, { "big.toml": vessel }, "big.toml");
  await shows(page.getByRole("heading", { name: "Parts" }), /1,010/);
  const boxes = await page.evaluate(async (path) => {
    const { state } = /** @type {typeof import("../../host/workbench/page/state.js")} */ (await import(path));
    return state.drawing?.boxes.map(({ part, x, y, figure }) => ({ id: part.id, x, y, width: figure.width, height: figure.height })) ?? [];
  }, "/state.js");
  assert.equal(boxes.length, 1010);
  for (const [place, a] of boxes.entries()) {
    const hidden = boxes.slice(place + 1).find((b) =>
      Math.abs(a.x - b.x) < (a.width + b.width) / 2 - 0.06 && Math.abs(a.y - b.y) < (a.height + b.height) / 2 - 0.06);
    assert.equal(hidden, undefined, a.id);
  }
});

test("a ninth chart takes the place of the oldest", async (t) => {
  const { page } = await serve(t);
  await choose(page, "upperEngine");
  const [picker, charts] = [page.getByLabel("Add a chart"), page.locator(".plots figure")];
  for (let added = 0; added < 9; added++) {
    const label = await picker.locator("option").last().textContent();
    await picker.selectOption({ index: (await picker.locator("option").count()) - 1 });
    await eventually(async () => assert.equal(await charts.first().getAttribute("aria-label"), `Chart of ${label}`));
  }
  assert.equal(await charts.count(), 8);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, enter, eventually, isChosen, lua, press, serve, shows } from "./rig.js";

/**
 * @param {import("./rig.js").Page} page
 * @param {string} name
 */
async function add(page, name, id = name) {
  await enter(page, "Search the parts", name);
  await isChosen(page, id);
}

test("a rocket is built, saved and launched", async (t) => {
  const { page, read } = await serve(t);
  const [total, parts] = [page.getByLabel("Total delta-v"), page.locator("#overlay > .stats")];
  await press(page, "Edit");
  await press(page, "New");
  await shows(parts, /Parts\s+0/);
  await page.getByLabel("Search the parts").fill("walnut");
  await page.getByRole("button", { name: "Walnut Capsule" }).click();
  await isChosen(page, "capsule");
  await add(page, "tank400");
  await add(page, "engine200");
  const alone = Number(await lua(page, "ship:stages()[1].delta_v"));
  assert.ok(alone > 1500);
  await shows(total, new RegExp(`^${Math.round(alone).toLocaleString("en")} m/s`));

  await choose(page, "tank400");
  await page.getByLabel("Symmetry of a new part").selectOption("2");
  await add(page, "sideDecoupler");
  await add(page, "tank800");
  await add(page, "noseCap");
  await choose(page, "tank800");
  await add(page, "fuelDuct");
  await enter(page, "Find a part", "tank400");
  await shows(parts, /Parts\s+11/);
  await eventually(async () => assert.equal(await lua(page, "ship:part('fuelDuct#2').target.id"), '"tank400"'));
  assert.equal(await lua(page, "ship:part('engine200').stage, ship:part('sideDecoupler#2').stage, #ship:stages()"), "1, 0, 2");
  await shows(total, /^[4-9],\d{3} m\/s/);

  await enter(page, "Vessel's name", "Twin");
  await eventually(async () => assert.equal(await page.title(), "Twin · Crossfeed"));
  await press(page, "Save");
  await press(page.getByRole("dialog"), "Save");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  assert.equal(read("Twin.craft").match(/^PART/gm)?.length, 11);

  await press(page, "Launch");
  await press(page, "Fire stage 1");
  await eventually(async () => assert.equal(await lua(page, "ship:part('tank800#2'):tank('LiquidFuel').amount < 360"), "true"));
  assert.equal(await lua(page, "ship.name, ship:part('tank400'):tank('LiquidFuel').amount"), '"Twin", 180.0');
  await press(page, "Revert");
  await page.getByRole("button", { name: "Fire stage 1" }).waitFor();
  await press(page, "Edit");
  await shows(parts, /Parts\s+11/);
});

test("parts are copied, repeated, restaged and deleted, and that is undone", async (t) => {
  const { page } = await serve(t);
  const parts = page.locator("#overlay > .stats");
  await press(page, "Edit");
  await shows(parts, /Parts\s+28/);
  await choose(page, "outerMount");
  await enter(page, "Symmetry", "0");
  await page.getByText("it must be 1 or more, not 0").waitFor();
  await enter(page, "Symmetry", "4");
  await shows(parts, /Parts\s+38/);
  await press(page, "Copy");
  await enter(page, "Find a part", "upperTank");
  await shows(parts, /Parts\s+43/);

  await page.getByLabel("Stage 1", { exact: true }).getByRole("button").dragTo(page.getByLabel("Stage 0", { exact: true }));
  await eventually(async () => assert.equal(await lua(page, "ship:part('innerMount#2').stage"), "0"));
  await choose(page, "upperEngine");
  await enter(page, "Stage", "9");
  await page.getByLabel("Stage 9").waitFor();
  await press(page, "Delete");
  await shows(parts, /Parts\s+7/);
  await page.keyboard.press("Control+z");
  await shows(parts, /Parts\s+43/);
  assert.equal(await lua(page, "ship:part('upperEngine').stage, ship:part('outerMount').symmetry"), "9, 4");
});

test("a file is replaced only after asking, and can be opened again", async (t) => {
  const { page, read } = await serve(t);
  const dialog = page.getByRole("dialog");
  const saveAs = async (/** @type {string} */ path) => {
    await press(page.getByRole("banner"), "Save");
    await enter(dialog, "File name", path);
  };
  await saveAs("one.sfs");
  await dialog.waitFor({ state: "hidden" });
  const first = read("one.sfs");
  await press(page, "Fire stage 3");
  await saveAs("one.sfs");
  await shows(dialog.getByRole("alert"), /one\.sfs exists already/);
  assert.equal(read("one.sfs"), first);
  await press(dialog, "Replace it");
  await dialog.waitFor({ state: "hidden" });
  assert.notEqual(read("one.sfs"), first);

  await press(page, "Revert");
  await page.getByRole("button", { name: "Fire stage 3" }).waitFor();
  await press(page, "Open");
  await press(dialog, "one.sfs");
  await page.getByRole("button", { name: "Fire stage 2" }).waitFor();
});

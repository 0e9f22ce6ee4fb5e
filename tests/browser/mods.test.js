import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { choose, enter, eventually, lua, press, REPOSITORY, serve, shows } from "./rig.js";

const METER = "mods/meter/modules/Meter.lua";
const VESSEL = 'part = [{ id = "box", name = "meterBox" }]';

/** @param {string} tick The body of its `fixed_update`, on line 3. */
function meter(tick) {
  return `local Meter = part_module { fields = { reading = { default = 0, persistent = true }, gain = 1 } }
function Meter:fixed_update()
  ${tick}
end
return Meter`;
}

const PART = "PART\n{\n  name = meterBox\n  MODULE\n  {\n    name = Meter\n    gain = 2\n  }\n}";
const MOD = { [METER]: meter("self.reading = 11 * self.gain"), "mods/meter/box.cfg": PART, "v.toml": VESSEL };

test("an edit on disk shows at once, with the line that set each value", async (t) => {
  const { page, write } = await serve(t, MOD, "v.toml");
  const [reading, gain] = ["reading", "gain"].map((name) => page.getByRole("group", { name }));
  await choose(page, "box");
  await shows(reading, /22/);
  await shows(gain, /2\s+box\.cfg:7/);
  write(METER, meter("self.reading = 21 * self.gain"));
  await shows(reading, /42/);
  write("mods/meter/more.cfg", "@PART[meterBox]\n{\n  @MODULE[Meter]\n  {\n    @gain *= 5\n  }\n}");
  await shows(reading, /210/);
  await shows(gain, /10\s+more\.cfg:5/);
  await shows(page.getByRole("log"), /reloaded mods\/meter\/more\.cfg/);
});

test("a fault shows its source line, and clears when it is mended", async (t) => {
  const { page, write } = await serve(t, MOD, "v.toml");
  const [problems, reading] = [page.getByLabel("Problems"), page.getByRole("group", { name: "reading" })];
  await choose(page, "box");
  /** @type {[string, RegExp][]} */
  const slips = [["self.reading = = 3", /unexpected symbol/], ["self.reading = missing.value", /failed in fixed_update.*'missing'/]];
  for (const [place, [slip, message]] of slips.entries()) {
    write(METER, meter(slip));
    await shows(problems, message);
    await shows(problems, /mods\/meter\/modules\/Meter\.lua:3/);
    assert.equal(await problems.locator("mark").textContent(), `3  ${slip}`);
    write(METER, meter(`self.reading = 77${place}`));
    await shows(reading, new RegExp(`77${place}`));
    await shows(problems, /^$/);
  }
  write("mods/meter/box.cfg", PART.replace("gain = 2", "gain = two"));
  await shows(problems.locator("mark"), /gain = two/);
  write("mods/meter/box.cfg", PART);
  await shows(problems, /^$/);
});

test("text from a mod stays text, wherever it is shown", async (t) => {
  const tag = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>";
  const module = `local M = part_module { fields = { note = { default = "${tag}", persistent = true, label = "${tag}", units = "${tag}" } } }
function M:on_start() print("${tag}") end
M:event("Fail", { label = "${tag}" }, function() error("${tag}") end)
return M`;
  const part = `PART\n{\nname = meterBox\ntitle = ${tag}\ncategory = ${tag}\nMODULE\n{\nname = Meter\n}\n}`;
  const { page } = await serve(t, { [METER]: module, "mods/meter/box.cfg": part, "v.toml": `name = "${tag}"\n${VESSEL}` }, "v.toml");
  const has = (/** @type {import("./rig.js").Locator} */ place) => eventually(async () => assert.ok((await place.textContent())?.includes(tag)));
  await choose(page, "box");
  await press(page.getByLabel("Meter"), tag);
  for (const place of [page.locator(".title h2"), page.getByRole("log"), page.getByLabel("Problems"), page.getByRole("banner")]) await has(place);
  await press(page, "Edit");
  await has(page.getByLabel("Parts", { exact: true }));
  assert.equal(await page.locator("body script, img:not(h1 img)").count(), 0);
  assert.equal(await page.evaluate("window.ran"), undefined);
});

test("the page outlives a plugin that crashes, and the flight goes on", async (t) => {
  const { page, folder, read, write } = await serve(t, MOD, "v.toml");
  const flags = ["-shared", "-fPIC", "-I", join(REPOSITORY, "sdk/include"), "-o", join(folder, "wild.so")];
  execFileSync("cc", [...flags, join(REPOSITORY, "tests/native/fixtures/wild.c")]);
  write("mods/meter/plugins/libwild.so", readFileSync(join(folder, "wild.so")));
  await shows(page.getByRole("log"), /reloaded .*libwild/);
  write("mods/meter/wild.cfg", "@PART[meterBox]\n{\nMODULE\n{\nname = Wild\n}\n}");
  await choose(page, "box");
  await page.getByLabel("Wild").waitFor();
  await enter(page, "Lua prompt", "ship.name = 'Survivor'");
  await eventually(() => {
    const snapshot = readdirSync(join(folder, ".tmp"), { recursive: true }).find((path) => String(path).endsWith("snapshot.sfs"));
    assert.match(read(`.tmp/${snapshot}`), /Survivor/);
  });
  await enter(page, "Lua prompt", "wild = ship.root:module('Wild') wild.ticks, wild.deed = 0, 'segfault'");

  await shows(page.getByLabel("Problems"), /Wild/);
  await shows(page.getByLabel("Wild"), /stopped/);
  assert.equal(await lua(page, "ship.name, ship.root:module('Meter').run_status"), '"Survivor", "running"');
});

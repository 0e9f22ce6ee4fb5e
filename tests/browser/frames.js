// For `cargo bench`: opens the workbench at the address given, and prints the seconds that this took,
// and the frames a second when still and when panning.

import { browser, viewport } from "./chromium.js";

const SECONDS = 3;

const page = await browser.newPage({ viewport });

/** @returns {Promise<number>} */
function frameRate() {
  return page.evaluate(async (seconds) => {
    let frames = 0;
    for (const end = performance.now() + seconds * 1000; performance.now() < end; frames++) {
      await new Promise(requestAnimationFrame);
    }
    return frames / seconds;
  }, SECONDS);
}

const start = performance.now();
await page.goto(process.argv[2]);
await page.getByRole("timer").waitFor();
const opening = (performance.now() - start) / 1000;
const still = await frameRate();

const [x, y] = [viewport.width / 2, viewport.height / 2];
await page.mouse.move(x, y);
await page.mouse.down();
let isCounting = true;
const panning = frameRate().finally(() => (isCounting = false));
for (let step = 0; isCounting; step++) await page.mouse.move(x + 80 * Math.sin(step / 10), y);

console.log(`${opening} ${still} ${await panning}`);
await browser.close();

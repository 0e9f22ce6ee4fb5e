// The browser that the tests and the benchmark use.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export const viewport = { width: 1366, height: 768 };

export const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});

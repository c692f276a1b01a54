// A whole game in Firefox, from the server and from the single file. Playwright drives only a
// Firefox of its own, so an installed one is driven by Puppeteer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { boutonMove } from "./actions.js";
import { findProgram, HOSTS, QUICK } from "./harness.js";

for (const [host, start] of Object.entries(HOSTS)) {
  test(`Nim is won in Firefox, with a hint (${host})`, { skip: QUICK }, async (context) => {
    const executablePath = findProgram(["firefox-esr", "firefox"]);
    const browser = await launch({ browser: "firefox", executablePath, timeout: 120_000 });
    context.after(() => browser.close());
    const { address, stop } = await start("h 4 3 4 5 --play normal".split(" "));
    context.after(stop);
    const page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    /** @type {unknown[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error));
    await page.setViewport({ width: 1280, height: 720 });
    await page.goto(address);
    await page.waitForSelector("[data-phase=human]");
    await page.click("#hint");
    await page.waitForSelector("#verdict[data-outcome=win]");

    for (let ply = 1; !(await page.$("[data-phase=over]")); ply += 2) {
      const sizes = await page.$$eval(".heap", (rows) =>
        rows.map((row) => row.getAttribute("data-size")),
      );
      const { heap, take } = boutonMove(sizes.map(Number));
      await page.click(`[data-move="${heap}:${take}"]`);
      await page.waitForSelector(`#moves li:nth-child(${ply + 1}), [data-phase=over]`);
    }
    assert.equal(await page.$eval("#status", (status) => status.textContent), "You win!");
    assert.deepEqual(faults, []);
    await page.close();
  });
}

// A test of the page: a server and a page of its own, and no error in the console.

/** @import { BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, openPage, startServer } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

/**
 * @param {string} name
 * @param {string | string[]} args Those of `nim`.
 * @param {(page: Page, rig: {stop: () => Promise<void>, faults: string[]}) => Promise<unknown>} body
 * @param {BrowserContextOptions} options Motion is off unless asked for, which saves its time.
 */
export function pageTest(name, args, body, options = {}) {
  test(name, async (context) => {
    const { address, stop } = await startServer(
      typeof args === "string" ? args.split(" ").filter(Boolean) : args,
    );
    context.after(stop);
    const { page, faults } = await openPage(browser, address, {
      reducedMotion: "reduce",
      ...options,
    });
    try {
      await body(page, { stop, faults });
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

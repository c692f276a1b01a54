// A test of the page. It runs against the server and the single file, at a laptop's size and a
// phone's, each time on a page of its own that must log no error.

/** @import { BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { HOSTS, launchBrowser, openPage, QUICK, SIZES } from "./harness.js";

export const browser = await launchBrowser();
after(() => browser.close());

/**
 * @param {string} name
 * @param {string | string[]} args Those of `nim`.
 * @param {(page: Page, rig: {stop: () => Promise<void>, faults: string[]}) => Promise<unknown>} body
 * @param {BrowserContextOptions & {host?: keyof typeof HOSTS, size?: keyof typeof SIZES}} options `host` and
 *   `size` keep a test to one. Motion is off unless asked for, which saves its time.
 */
export function pageTest(name, args, body, { host, size, ...options } = {}) {
  const words = typeof args === "string" ? args.split(" ").filter(Boolean) : args;
  for (const [hostName, start] of Object.entries(HOSTS)) {
    for (const [sizeName, screen] of Object.entries(SIZES)) {
      if ((host ?? hostName) !== hostName || (size ?? sizeName) !== sizeName) continue;
      if (QUICK && (hostName === "file" || sizeName !== (size ?? "laptop"))) continue;
      test(`${name} (${hostName}, ${sizeName})`, async (context) => {
        const { address, stop } = await start(words);
        context.after(stop);
        /** @type {BrowserContextOptions} */
        const settings = { reducedMotion: "reduce", ...screen, ...options };
        const { page, faults } = await openPage(browser, address, settings);
        try {
          await body(page, { stop, faults });
          assert.deepEqual(faults, []);
        } finally {
          await page.close();
        }
      });
    }
  }
}

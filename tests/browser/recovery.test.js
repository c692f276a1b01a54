// The address, and what happens when the server or a worker is gone.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { isInView, typeMove, visit } from "./actions.js";
import { HOSTS, PAGE, QUICK, sees, showsHeaps } from "./harness.js";
import { browser, pageTest } from "./suite.js";

/**
 * Runs a script in one of the two workers.
 * @param {Page} page
 * @param {"game" | "solver"} name
 * @param {string} script
 */
async function inWorker(page, name, script) {
  while (page.workers().length < 2) await page.waitForEvent("worker");
  for (const worker of page.workers()) {
    if ((await worker.evaluate("name")) !== name) continue;
    await worker.evaluate(`(async () => {
      while (!wasm) await new Promise((done) => setTimeout(done, 10));
      ${script}
    })()`);
  }
}

pageTest("an address opens its game, and a reload keeps the moves", "", async (page) => {
  await visit(page, "#game=kayles&play=normal&heaps=10,6");
  await sees(page, "#title", "Kayles, normal play");
  await typeMove(page, "1 2 3");
  await sees(page, "#detail", "Computer");
  const moves = await page.locator("#moves code").allTextContents();
  await page.reload();
  await sees(page, "#detail", "Computer");
  assert.deepEqual(await page.locator("#moves code").allTextContents(), moves);
  await page.evaluate(() => location.assign("#heaps=4,4"));
  await showsHeaps(page, "4 4");
});

pageTest("a bad address gets a message, and stays text", "", async (page) => {
  await visit(page, "#game=<img src=x onerror=alert(1)>");
  await sees(page, "#alarm", "'<img src=x onerror=alert(1)>' is not a");
  assert.equal(await page.locator("#alarm img").count(), 0);
  await page.click('[data-move="4:7"]');
  await sees(page, "#detail", "Computer takes");
  assert.ok(await page.isHidden("#alarm"));
});

pageTest("Back returns to the game of the bare address", "", async (page) => {
  await page.evaluate(() => location.assign("#heaps=4,4"));
  await showsHeaps(page, "4 4");
  await page.goBack();
  await showsHeaps(page, "1 3 5 7");
  await page.goForward();
  await showsHeaps(page, "4 4");
});

pageTest("an odd ply keeps the later moves, and ? does as # does", "", async (page) => {
  await visit(page, "?heaps=5,6&moves=1:1,2:1,1:2,2:3&ply=1");
  await showsHeaps(page, "4 6");
  await sees(page, "#detail", "Redo plays the computer's move");
  assert.equal(await page.locator("#moves li").count(), 4);
  await page.click("#redo");
  await showsHeaps(page, "4 5");
});

pageTest("a misspelt game gets the nearest name, in view and only for now", "", async (page) => {
  await page.locator(".history").scrollIntoViewIfNeeded();
  await page.evaluate(() => location.assign("#game=kayls"));
  await sees(page, "#alarm", "kayles");
  await isInView(page, "#alarm");
  await page.evaluate(() => location.assign("#game=kayles"));
  await sees(page, "#title", "Kayles");
  assert.ok(await page.isHidden("#alarm"));

  await page.click("#open-setup");
  await page.selectOption("#named", "");
  await page.fill("#game", "wytoff");
  await page.click("#start");
  await sees(page, "#game-error", "wythoff");
  await isInView(page, "#game-error");
  await page.fill("#game", "wythoff");
  assert.equal(await page.textContent("#game-error"), "");
});

test("the file plays in a frame that may only run scripts", { skip: QUICK }, async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "bouton-"));
  const page = await browser.newPage();
  context.after(() => page.close().then(() => rmSync(folder, { recursive: true })));
  const course = join(folder, "course.html");
  const source = `${pathToFileURL(PAGE)}#heaps=4,4`;
  writeFileSync(
    course,
    `<iframe sandbox="allow-scripts" src="${source}" width="1200" height="700">`,
  );
  await page.goto(pathToFileURL(course).href);
  const frame = page.frameLocator("iframe");
  await frame.locator("#table[data-phase=human]").waitFor();
  await frame.locator("#move").fill("1 1");
  await frame.locator("#move").press("Enter");
  await frame.locator("#detail").getByText("Computer takes 1 from heap 2").waitFor();
  await frame.locator("#open-setup").click();
  await frame.locator("#heaps").fill("900");
  await frame.locator("#start").click();
  await frame.getByLabel("Take", { exact: true }).fill("899");
  await frame.getByLabel("Take", { exact: true }).press("Enter");
  await frame.locator("#status").getByText("You win!").waitFor();
});

pageTest(
  "the advice after the server stops is true",
  "h 4 4 4",
  async (page, { stop, faults }) => {
    await typeMove(page, "1 1");
    await showsHeaps(page, "3 3");
    await stop();
    await sees(page, "#alarm", /The server has stopped.*open the new address/);
    const hash = (await page.textContent("#alarm-text"))?.split(" ").at(-1);
    const again = await HOSTS.server([]);
    try {
      await page.goto(again.address + hash);
      await showsHeaps(page, "3 3");
      await page.goto("about:blank");
    } finally {
      await again.stop();
    }
    // The browser itself logs the failed request, and the new server is not the one that was opened.
    for (const fault of faults.splice(0))
      assert.ok(/net::ERR_/.test(fault) || fault.includes(again.address));
  },
  { host: "server" },
);

pageTest(
  "a solver that runs out of memory is replaced",
  "h 4 4 4",
  async (page) => {
    // The memory is grown to its limit behind the allocator's back, so that it can get no more.
    await inWorker(
      page,
      "solver",
      "wasm.memory.grow(65536 - wasm.memory.buffer.byteLength / 65536)",
    );
    await typeMove(page, "1 1");
    await sees(page, "#alarm", "The engine ran out of memory or failed. Your game is kept.");
    await page.getByRole("button", { name: "Try again" }).click();
    await showsHeaps(page, "3 3");
  },
  { host: "file" },
);

pageTest(
  "the game outlasts a failure of the worker that holds it",
  "h 4 4 4",
  async (page) => {
    await typeMove(page, "1 1");
    await showsHeaps(page, "3 3");
    await inWorker(page, "game", "performance.now = () => { throw new Error('a fault'); }");
    await typeMove(page, "1 1");
    await sees(page, "#alarm", "started again, and your game is kept");
    assert.equal(await page.locator("#moves li").count(), 2);
    await typeMove(page, "1 1");
    await showsHeaps(page, "2 2");
  },
  { host: "file" },
);

pageTest(
  "an engine that can never start gets a message",
  "",
  async (page) => {
    // The workers are given a module that exports nothing.
    await page.addInitScript(() => {
      WebAssembly.compile = async () =>
        new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));
    });
    await page.reload();
    await sees(page, "#alarm", "could not be started again");
  },
  { host: "file" },
);

pageTest(
  "the file is under 2 MB, and plays with no network",
  "c 4 3 4 5",
  async (page) => {
    assert.ok(statSync(PAGE).size < 2e6);
    await showsHeaps(page, "1 4 5");
  },
  { host: "file", offline: true },
);

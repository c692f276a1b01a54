// Stepping through alpha-beta, and sending it as an exercise.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { isInView, saved, visit } from "./actions.js";
import { sees } from "./harness.js";
import { pageTest } from "./suite.js";
import { openTab, TEXTBOOK } from "./views.js";

/** @param {Page} page */
const labels = (page) =>
  page.getByRole("treeitem").evaluateAll((items) => items.map((item) => item.ariaLabel));

pageTest("alpha-beta steps forwards and backwards, and explains a cut-off", "", async (page) => {
  await visit(page, TEXTBOOK);
  await sees(page, "#step-count", /^0 of/);
  const blank = await labels(page);
  assert.equal(blank.filter((label) => label?.includes("value")).length, 9);

  const seen = [blank];
  while ((await page.locator("#step-text.cut-off").count()) === 0) {
    await page.click("#step-next");
    seen.push(await labels(page));
  }
  await sees(page, "#step-text", /α = 3 ≥ β = 2.*Max can already get 3.*skips 2 moves/);
  await isInView(page, "#step-text");
  assert.deepEqual(await page.locator("#tree .pruned b").allTextContents(), ["4", "6"]);
  for (const earlier of seen.slice(0, -1).reverse()) {
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await labels(page), earlier);
  }
  await page.click("#step-last");
  await sees(page, "#step-text", "has the value 3. Alpha-beta visits 11 nodes and skips 2.");
});

pageTest("an exercise is sent as a link, and saved with its key", "h 4 2 3", async (page) => {
  await openTab(page, "Alpha-beta");
  await page.fill("#leaves", "1, 2");
  await page.press("#leaves", "Enter");
  await sees(page, "#tree-error", /needs \d+ values/);
  await page.click("#random-leaves");
  await page.locator("#leaves[aria-invalid=false]").waitFor();
  const exercise = await labels(page);
  assert.match(await saved(page, "Save as SVG"), /Fill in α/);

  await page.click("#tree-link");
  await visit(page, new URL(await page.inputValue("#link")).hash);
  await sees(page, "#step-count", /^0 of/);
  assert.deepEqual(await labels(page), exercise);
  await page.click("#step-last");
  assert.match(await saved(page, "Save as SVG"), /Alpha-beta visits/);
  await page.click("#tree-link");
  await visit(page, new URL(await page.inputValue("#link")).hash);
  await sees(page, "#step-text", "The search ends");
});

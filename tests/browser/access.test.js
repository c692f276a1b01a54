// Every view passes axe's accessibility rules in light and in dark, and fits a small phone.

import assert from "node:assert/strict";
import axe from "axe-core";
import { QUICK } from "./harness.js";
import { pageTest } from "./suite.js";
import { VIEWS } from "./views.js";

for (const [name, { args, reach }] of Object.entries(QUICK ? {} : VIEWS)) {
  pageTest(
    `the ${name} view is accessible`,
    args,
    async (page) => {
      await reach(page);
      await page.evaluate(axe.source);
      // An open node holds its children, whose text this rule would want in the node's own name.
      const enabled = await page.isHidden("#tree");
      const options = { preload: false, rules: { "label-content-name-mismatch": { enabled } } };
      for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
        await page.emulateMedia({ colorScheme });
        /** @type {axe.AxeResults} */
        const { violations } = await page.evaluate(`axe.run(${JSON.stringify(options)})`);
        const found = violations.map(
          ({ id, nodes }) => `${id}: ${nodes.map((node) => node.target)}`,
        );
        assert.deepEqual(found, [], colorScheme);
      }
      await page.setViewportSize({ width: 320, height: 600 });
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    },
    { size: "laptop" },
  );
}

pageTest("both themes have their colours without light-dark()", "", async (page) => {
  const colours = () => page.evaluate(() => getComputedStyle(document.body).color);
  assert.equal(await colours(), "rgb(34, 40, 42)");
  await page.click("#theme");
  assert.equal(await colours(), "rgb(236, 232, 222)");
  // Safari before 17.5 would drop any rule that had it.
  const rules = await page.evaluate(() =>
    [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText)),
  );
  assert.doesNotMatch(rules.join(), /light-dark/);
});

// Times the page for the benchmark, and prints the figures as JSON.

import { launchBrowser, openPage, sees, startServer } from "./harness.js";

const [LOADS, CLICKS] = [11, 21];

/** Runs in the page: notes when each new board has been painted, and each press of the mouse. */
function instrument() {
  const painted = () => requestAnimationFrame(() => setTimeout(() => performance.mark("painted")));
  new MutationObserver((changes) => {
    if (changes.some(({ target }) => target instanceof Element && target.id === "board")) painted();
  }).observe(document, { childList: true, subtree: true });
  addEventListener("click", ({ timeStamp }) => performance.mark("click", { startTime: timeStamp }));
}

/** Runs in the page: milliseconds from the last click, or else from navigation, to the next paint. */
async function sinceClick() {
  const from = performance.getEntriesByName("click").at(-1)?.startTime ?? 0;
  for (;;) {
    const paint = performance.getEntriesByName("painted").find((mark) => mark.startTime > from);
    if (paint) return paint.startTime - from;
    await new Promise((done) => setTimeout(done, 100));
  }
}

const browser = await launchBrowser();
const server = await startServer([]);
try {
  const { page, faults } = await openPage(browser, server.address);
  await page.addInitScript(instrument);
  const [ready, click] = /** @type {[number[], number[]]} */ ([[], []]);
  // The server forbids caching, so each load fetches and compiles everything anew.
  while (ready.length < LOADS) {
    await page.goto("about:blank");
    await page.goto(server.address);
    ready.push(await page.evaluate(sinceClick));
  }
  const bytes = await page.evaluate(() =>
    performance
      .getEntries()
      .filter((entry) => entry instanceof PerformanceResourceTiming)
      .reduce((sum, entry) => sum + entry.decodedBodySize, 0),
  );
  while (click.length < CLICKS) {
    await page.click('[data-move="4:3"]');
    click.push(await page.evaluate(sinceClick));
    await sees(page, "#detail", "Computer takes");
    await page.click("#undo");
    await page.locator('[data-heap="4"][data-size="7"]').waitFor();
  }
  console.log(JSON.stringify({ ready, click, bytes, faults }));
} finally {
  await browser.close();
  await server.stop();
}

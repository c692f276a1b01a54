// Starts `nim --gui` and a headless Chromium on it.

/** @import { BrowserContextOptions, Page } from "playwright-core" */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** The binary under test, which `run` builds. */
export const NIM = process.env.NIM ?? "nim";

export function launchBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error("these tests need chromium on PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** @param {string[]} args */
export async function startServer(args) {
  const child = spawn(NIM, [...args, "--gui", "--no-open"], { stdio: ["ignore", "pipe", "pipe"] });
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors += chunk;
  });
  const ended = once(child, "close");
  const stop = async () => {
    child.kill();
    await ended;
  };
  for await (const address of createInterface({ input: child.stdout })) return { address, stop };
  await ended;
  throw new Error(`nim gave no address: ${errors}`);
}

/**
 * Opens the page, and gathers whatever goes wrong in it: errors, and requests that leave the server.
 * @param {Awaited<ReturnType<typeof launchBrowser>>} browser
 * @param {string} address
 * @param {BrowserContextOptions} options
 */
export async function openPage(browser, address, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
  page.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => {
    if (!request.url().startsWith(address)) faults.push(`a request for ${request.url()}`);
  });
  await page.goto(address);
  await page.locator("#table[data-phase]").waitFor();
  return { page, faults };
}

/**
 * Waits until an element's text matches.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export const sees = (page, selector, hasText) =>
  page.locator(selector).filter({ hasText }).first().waitFor();

/**
 * Waits until the board holds these heaps.
 * @param {Page} page
 * @param {string} heaps
 */
export const showsHeaps = (page, heaps) =>
  page.locator("#board").evaluate(async (board, wanted) => {
    const sizes = () => [...board.children].map((row) => row.getAttribute("data-size")).join(" ");
    const deadline = Date.now() + 60_000;
    while (sizes() !== wanted) {
      if (Date.now() > deadline) throw new Error(`the heaps are ${sizes()}, not ${wanted}`);
      await new Promise((done) => setTimeout(done, 10));
    }
  }, heaps);

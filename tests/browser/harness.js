// Starts a headless browser, and the page under test: from `nim --gui`, or as the single file.

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** The binary and the single file under test, which `run` builds. */
const NIM = process.env.NIM ?? "nim";
export const PAGE = process.env.PAGE ?? "nim.html";

/** Whether to leave out the single file, Firefox, axe's rules, and each test's second size. */
export const QUICK = Boolean(process.env.QUICK);

/** After this many milliseconds, a wait is taken for a hang. */
const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

export const SIZES = {
  laptop: { viewport: { width: 1280, height: 720 } },
  phone: { viewport: { width: 360, height: 640 }, hasTouch: true },
};

/** @param {string[]} names */
export function findProgram(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = paths.find(existsSync);
  if (!path) throw new Error(`these tests need ${names[0]} on PATH`);
  return path;
}

export function launchBrowser() {
  const executablePath = findProgram(["chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Each way to get the page, for the arguments of `nim`. */
export const HOSTS = { server: startServer, file: addressInFile };

/** @param {string[]} args */
async function addressInFile(args) {
  const [plain = "", ...options] = args.join(" ").split(" --");
  const [first, depth, ...heaps] = plain.split(" ");
  const pairs = [`first=${first}`, `depth=${depth}`, `heaps=${heaps}`];
  pairs.push(...options.map((option) => option.replace(" ", "=")));
  const hash = args.length > 0 ? `#${pairs.join("&")}` : "";
  return { address: pathToFileURL(PAGE).href + hash, stop: async () => {} };
}

/** @param {string[]} args */
async function startServer(args) {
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
 * Opens the page, and gathers whatever goes wrong in it: errors, and requests for anything else.
 * @param {Browser} browser
 * @param {string} address
 * @param {BrowserContextOptions} options
 */
export async function openPage(browser, address, options = {}) {
  const page = await browser.newPage({ ...SIZES.laptop, ...options });
  page.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => {
    const own = [address.split("#")[0] ?? "", "data:", "blob:"];
    if (!own.some((start) => request.url().startsWith(start)))
      faults.push(`asked ${request.url()}`);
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
  page.locator("#board").evaluate(
    async (board, { wanted, patience }) => {
      const sizes = () => [...board.children].map((row) => row.getAttribute("data-size")).join(" ");
      const deadline = Date.now() + patience;
      while (sizes() !== wanted) {
        if (Date.now() > deadline) throw new Error(`the heaps are ${sizes()}, not ${wanted}`);
        await new Promise((done) => setTimeout(done, 10));
      }
    },
    { wanted: heaps, patience: PATIENCE },
  );

// Carries requests to the engine inside the single file, by messages to Web Workers.
//
// One worker holds the game and answers requests, which are all quick. The other runs the solver's
// jobs, one at a time. A busy worker reads no messages, so a job is stopped by ending its worker
// and starting another. The game is never lost with it.

/** @import { View } from "../types.js" */
import { byId } from "../dom.js";

/** Only the address keeps the game across a reload. */
export const KEEPS_GAME = false;

/** A job that is told to stop has this many milliseconds to end, and so keep what it has learnt. */
const GRACE = 80;
const FAILED = "ran out of memory or failed";

const script = URL.createObjectURL(
  new Blob([byId("worker").textContent], { type: "text/javascript" }),
);
const compiled = compile();

/** The requests that await a reply, by id. */
const pending = /** @type {Map<number, {resolve: Function, reject: Function}>} */ (new Map());
let lastId = 0;
/** @type {Worker | undefined} */
let game;
/** @type {Worker | undefined} */
let solver;
let jobRuns = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let stopTimer;

async function compile() {
  try {
    const text = atob(byId("wasm").textContent);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return await WebAssembly.compile(await new Response(unzipped).arrayBuffer());
  } catch (error) {
    const message = `The engine cannot start, as this browser does not run it: ${error}`;
    throw new Error(message, { cause: "failed" });
  }
}

/**
 * @param {string} name
 * @param {WebAssembly.Module} module
 * @param {(message: any) => void} receive
 */
function startWorker(name, module, receive) {
  const worker = new Worker(script, { name });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = () => receive({ type: "failed" });
  worker.postMessage({ type: "load", module });
  return worker;
}

/** @param {Worker | undefined} worker */
function endWorker(worker) {
  if (!worker) return;
  worker.onmessage = worker.onerror = null;
  worker.terminate();
}

/** @param {WebAssembly.Module} module */
function startGame(module) {
  game = startWorker("game", module, (message) => {
    if (message.type === "reply") {
      const request = pending.get(message.id);
      pending.delete(message.id);
      if (message.ok) request?.resolve(JSON.parse(message.text));
      else request?.reject(new Error(message.text, { cause: "failed" }));
    } else if (message.type === "job") {
      jobRuns = true;
      solver?.postMessage(message);
    } else if (message.type === "stop") {
      if (jobRuns) stopTimer ??= setTimeout(() => abortJob(module, "Aborted"), GRACE);
    } else {
      // The next request starts another, so one that cannot start is not tried again for ever.
      for (const worker of [game, solver]) endWorker(worker);
      game = undefined;
      const failure = new Error(`The engine ${FAILED}.`, { cause: "restarted" });
      for (const { reject } of pending.values()) reject(failure);
      pending.clear();
    }
  });
  game.postMessage({ type: "start", seed: crypto.getRandomValues(new BigUint64Array(1))[0] });
  startSolver(module);
}

/** @param {WebAssembly.Module} module */
function startSolver(module) {
  endWorker(solver);
  jobEnded();
  solver = startWorker("solver", module, (message) => {
    if (message.type === "failed") return abortJob(module, { Failed: `the engine ${FAILED}` });
    if (message.last) jobEnded();
    game?.postMessage(message);
  });
}

function jobEnded() {
  clearTimeout(stopTimer);
  [jobRuns, stopTimer] = [false, undefined];
}

/**
 * @param {WebAssembly.Module} module
 * @param {"Aborted" | {Failed: string}} report The `Report` that stands for the job's own.
 */
function abortJob(module, report) {
  if (!jobRuns) return;
  startSolver(module);
  game?.postMessage({ type: "report", body: JSON.stringify(report) });
}

/** @returns {Promise<View>} */
export const firstView = () => send("view", "{}", null);

/**
 * @param {string} action
 * @param {string | ArrayBuffer} body
 * @param {AbortSignal | null} _signal A request that waits costs nothing here, so it is left to wait.
 * @returns {Promise<any>}
 */
export async function send(action, body, _signal) {
  const module = await compiled;
  if (!game) startGame(module);
  const id = ++lastId;
  game?.postMessage({ type: "request", id, action, body });
  return new Promise((resolve, reject) => pending.set(id, { resolve, reject }));
}

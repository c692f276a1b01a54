// Talking to the server, which holds the game and knows the rules. The page only shows its view.

/** @import { Answer, Refusal, View } from "./types.js" */
import { pause } from "./dom.js";
import { beat } from "./motion.js";

/** The server did not answer. The message is for the player. */
export class Unreachable extends Error {}

/** @type {View | undefined} */
let view;
/** @type {((view: View, before: View | undefined) => void)[]} */
const watchers = [];
let waiting = false;

/**
 * The address is relative, so it carries the token that the page's own address has.
 * @param {string} path
 * @param {object} body
 * @returns {Promise<Answer<any>>}
 */
export async function ask(path, body = {}) {
  const response = await fetch(`api/${path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Unreachable("The server has stopped. Run nim --gui again to play on.");
  });
  if (!response.ok) throw new Unreachable(await response.text());
  return response.json();
}

/**
 * Asks for a change to the game, and shows the result.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Refusal | undefined>}
 */
export async function act(path, body) {
  /** @type {Answer<View>} */
  const answer = await ask(path, body);
  if (answer.refusal) return answer.refusal;
  show(answer);
  return undefined;
}

/** @param {View} answer */
export function show(answer) {
  // Answers can overtake each other.
  if (view && answer.version < view.version) return;
  const before = view;
  view = answer;
  for (const watcher of watchers) watcher(answer, before);
  if (!waiting) keepWaiting();
}

/** Follows the server's work until it is done: the computer's move, or judging a replay. */
async function keepWaiting() {
  waiting = true;
  try {
    let seen;
    while (view?.busy) {
      // Let the player's own move be seen before the reply to it.
      if (view.phase === "computer" && seen !== view.version) {
        seen = view.version;
        await pause(beat());
      } else {
        await act("wait");
      }
    }
  } finally {
    waiting = false;
  }
}

/** @param {string} move */
export const play = (move) => act("move", { move, version: view?.version });

export const current = () => view;

/**
 * Calls `watcher` with every view from now on.
 * @param {(typeof watchers)[number]} watcher
 */
export const watch = (watcher) => watchers.push(watcher);

/**
 * Calls `watcher` with each view whose position is new.
 * @param {(typeof watchers)[number]} watcher
 */
export const watchPosition = (watcher) =>
  watch((next, before) => next.version !== before?.version && watcher(next, before));

/**
 * The name of a player's colour.
 * @param {View} shown
 * @param {number} player
 */
export const side = (shown, player) => (player === shown.warm ? "warm" : "cool");

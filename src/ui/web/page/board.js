// The board: a row for each heap, and aiming at a move by mouse, finger or keyboard.

/** @import { Advice, Heap, View } from "./types.js" */
import { all, byId, enable, make, typed, write } from "./dom.js";
import { animate } from "./motion.js";
import { drawPile } from "./pile.js";
import { current, play, side, watchPosition } from "./server.js";
import { drawSticks, preview, targetOf } from "./sticks.js";

/** With more heaps than this, the rows stand in columns. */
const MOST_ROWS = 9;
/** A finger cannot be trusted to hit a button that is narrower, in pixels. */
const FINGER = 20;
const STOPS = '.target[tabindex="0"], .pile label:first-child input';
const INVITATION = "Point at the sticks to choose your move.";
const KEY = "A dot marks a winning move, a dash a losing one.";
const MARKS = { win: "a winning move", loss: "a losing move", unknown: "not proved" };

const board = byId("board");
/** @type {Element | null} */
let aimed = null;
/** The move that the hint shows while the player aims at no other. */
let hinted = "";

/**
 * @param {Heap} heap
 * @param {View} view
 */
function drawHeap(heap, view) {
  const { last } = view;
  const source = last?.heap === heap.number;
  const moved = last !== null && (source || last.newHeap === heap.number);
  const tag = source && last.take !== "0" ? `−${last.take}` : source ? "split" : "new";
  return make(
    "div",
    {
      class: `heap${heap.playable ? "" : " spent"}${moved ? " moved" : ""}`,
      role: heap.targets?.length ? "toolbar" : "group",
      "aria-label": `Heap ${heap.number}: ${heap.size} ${heap.size === "1" ? "stick" : "sticks"}`,
      "data-heap": heap.number,
      "data-size": heap.size,
      "data-side": moved ? side(view, last.player) : null,
    },
    make(
      "span",
      { class: "number", "aria-hidden": true },
      make("small", {}, "heap"),
      `${heap.number}`,
    ),
    heap.targets ? drawSticks(heap, source ? last.ghosts : 0) : drawPile(heap, view.phase),
    make(
      "span",
      { class: "tally", "aria-hidden": true },
      // A long number has no room here, and the line above the board gives it.
      moved && tag.length < 6 ? make("span", { class: "tag" }, tag) : null,
      heap.targets && make("span", { class: "count" }, heap.size),
    ),
  );
}

/** What each row was drawn from. @type {WeakMap<Element, string>} */
const sources = new WeakMap();

/** Draws only the rows that differ, which are few after a move. @param {View} view */
function drawHeaps(view) {
  const rows = [...board.children];
  view.heaps.forEach((heap, at) => {
    const moved = [view.last?.heap, view.last?.newHeap].includes(heap.number);
    const context = [view.serial, moved && view.last, heap.targets === null && view.phase];
    const [old, source] = [rows[at], JSON.stringify([heap, context])];
    if (old && sources.get(old) === source) return;
    const row = drawHeap(heap, view);
    sources.set(row, source);
    if (old) old.replaceWith(row);
    else board.append(row);
  });
  for (const row of rows.slice(view.heaps.length)) row.remove();
}

watchPosition((view, before) => {
  const focused = all(board, ".heap").findIndex((row) => row.contains(document.activeElement));
  const crowded = view.heaps.length > MOST_ROWS;
  board.classList.toggle("crowded", crowded);
  board.style.setProperty("--rows", String(Math.min(view.heaps.length, MOST_ROWS) || 1));
  board.style.setProperty("--slots", String(Math.max(view.slots, 3) + 0.5));
  drawHeaps(view);
  for (const button of all(board, ".target")) enable(button, view.phase === "human");
  byId("more-heaps").hidden = view.moreHeaps === 0;
  write("more-heaps", `${view.moreHeaps} more heaps are not shown. A typed move can reach them.`);
  hinted = "";
  aim(null);
  markMoves(null);

  if (focused >= 0 && !board.contains(document.activeElement)) {
    const rows = all(board, ".heap");
    const stops = [...rows.slice(focused), ...rows].flatMap((row) => all(row, STOPS));
    stops[0]?.focus({ preventScroll: true });
  }
  if (view.last && view.serial === before?.serial && view.ply === before.ply + 1) {
    const row = board.querySelector(`[data-heap="${view.last.heap}"]`);
    requestAnimationFrame(() => row?.scrollIntoView({ block: "nearest" }));
    animate(board, view.last, before.phase !== "human");
  }
});

/** @param {Element | null} button The move to preview, or null for the hinted one. */
function aim(button) {
  if (aimed?.parentElement) preview(aimed.parentElement);
  aimed = button ?? buttonFor(hinted);
  const move = aimed && targetOf(aimed);
  if (move && aimed?.parentElement) preview(aimed.parentElement, move);
  const mayMove = current()?.phase === "human";
  const idle = board.querySelector("[data-mark]") ? KEY : mayMove ? INVITATION : "";
  write("caption", move ? `${aimed?.getAttribute("aria-label")} (${move.move})` : idle);
}

/** @param {string} move */
const buttonFor = (move) =>
  all(board, ".target").findLast((button) => button.dataset.move === move) ?? null;

/** @param {string} move A move to preview, or nothing for the hinted one. */
export const showMove = (move) => aim(buttonFor(move));

/** @param {string} move */
export function showHint(move) {
  hinted = move;
  aim(null);
}

/** @param {Advice | null} advice */
export function markMoves(advice) {
  const winning = new Set(advice?.winning);
  for (const button of all(board, ".target")) {
    const move = targetOf(button);
    if (!move) continue;
    const mark = winning.has(move.listed) ? "win" : advice?.complete ? "loss" : "unknown";
    if (advice) button.dataset.mark = mark;
    else delete button.dataset.mark;
    button.setAttribute("aria-label", advice ? `${move.words}: ${MARKS[mark]}` : move.words);
  }
  aim(aimed);
}

/** @param {Event} event */
const buttonOf = ({ target }) =>
  target instanceof HTMLElement && targetOf(target) ? target : null;

/** Previews are for a player who may move, or who studies the marks. @param {Event} event */
function aimBy(event) {
  const button = buttonOf(event);
  const wanted = current()?.phase === "human" || button?.dataset.mark !== undefined;
  if (button !== aimed) aim(wanted ? button : null);
}

// Aiming follows movement, so that a resting mouse does not hide the move that was just played.
board.addEventListener("pointermove", aimBy);
board.addEventListener("pointerleave", (event) => event.pointerType === "touch" || aim(null));
board.addEventListener(
  "focusin",
  (event) => buttonOf(event)?.matches(":focus-visible") && aimBy(event),
);
board.addEventListener("focusout", () => aim(null));

board.addEventListener("click", (event) => {
  const button = buttonOf(event);
  const move = button?.dataset.move;
  if (!button || !move || current()?.phase !== "human") return;
  const touched = event instanceof PointerEvent && event.pointerType === "touch";
  if (touched && button.offsetWidth < FINGER) {
    showHint(move);
    typed("move", HTMLInputElement).value = move;
    write("caption", `${button.getAttribute("aria-label")}? Press Play.`);
  } else {
    play(move);
  }
});

board.addEventListener("keydown", (event) => {
  const from = event.target;
  if (!(from instanceof HTMLElement) || event.altKey || event.ctrlKey || event.metaKey) return;
  const stops = all(board, STOPS);
  const row = stops.findIndex((stop) => stop.closest(".heap")?.contains(from));
  const moves = buttonOf(event) && from.parentElement ? all(from.parentElement, ".target") : [];
  const at = moves.indexOf(from);
  /** @type {Record<string, HTMLElement | undefined>} */
  const keys = {
    ArrowUp: stops[row - 1] ?? from,
    ArrowDown: stops[row + 1] ?? from,
    ArrowLeft: moves[Math.max(at - 1, 0)],
    ArrowRight: moves[at + 1] ?? moves[at],
    Home: moves[0],
    End: moves.at(-1),
  };
  const to = keys[event.key];
  if (!to) return;
  event.preventDefault();
  if (moves.includes(to)) [from.tabIndex, to.tabIndex] = [-1, 0];
  to.focus();
});

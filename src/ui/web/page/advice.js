// The hint, and the solver's side of analysis: who wins, why, and by which moves.

/** @import { Advice, Answer } from "./types.js" */
import { markMoves, showHint, showMove } from "./board.js";
import { drawColumns } from "./columns.js";
import { byId, enable, make, onPress, typed, write } from "./dom.js";
import { ask, current, play, watchPosition } from "./server.js";

const MOST_CHIPS = 24;
const analysis = typed("analyse", HTMLInputElement);
const card = byId("advice");
/** Counts the questions, so that only the answer to the latest is shown. */
let latest = 0;

/** @param {boolean} hint Whether to show a winning move on the board. */
async function advise(hint) {
  const question = ++latest;
  const everyMove = analysis.checked;
  // Most answers come at once, and the card would flicker if it were cleared for those.
  const slow = setTimeout(() => question === latest && draw(null), 150);
  /** @type {Answer<Advice>} */
  const advice = await ask("advice", { everyMove }).finally(() => clearTimeout(slow));
  if (advice.refusal || question !== latest || advice.version !== current()?.version) return;
  draw(advice);
  markMoves(everyMove ? advice : null);
  if (!hint) return;
  showHint(advice.winning[0] ?? "");
  byId("verdict").scrollIntoView({ block: "nearest" });
}

/** @param {Advice | null} advice */
function draw(advice) {
  card.hidden = false;
  write("advice-title", analysis.checked ? "Analysis" : "Hint");
  write("verdict", advice?.verdict ?? "Working it out…");
  write("reason", advice?.reason ?? "");
  byId("verdict").dataset.outcome = advice?.outcome;
  byId("columns").replaceChildren(...(advice?.columns ? [drawColumns(advice.columns)] : []));
  byId("winning").replaceChildren(...(advice && analysis.checked ? chips(advice) : []));
}

/** @param {Advice} advice */
function chips({ winning, complete }) {
  if (winning.length === 0) return [];
  const buttons = winning.slice(0, MOST_CHIPS).map((move) => {
    const chip = make("button", { type: "button" }, move);
    enable(chip, current()?.phase === "human");
    onPress(chip, () => play(move));
    for (const type of ["pointerenter", "focus"]) chip.addEventListener(type, () => showMove(move));
    for (const type of ["pointerleave", "blur"]) chip.addEventListener(type, () => showMove(""));
    return chip;
  });
  const rest =
    winning.length > MOST_CHIPS
      ? "and more."
      : complete
        ? "All others lose."
        : "Others may win too.";
  return [make("span", {}, "Winning:"), ...buttons, make("span", {}, rest)];
}

function refresh() {
  const over = current()?.example === null;
  enable(byId("hint"), !over && current()?.phase !== "computer");
  if (analysis.checked && !over) {
    advise(false);
  } else {
    latest++;
    card.hidden = true;
    markMoves(null);
  }
}

watchPosition(refresh);
analysis.addEventListener("change", refresh);
onPress(byId("hint"), () => advise(true));

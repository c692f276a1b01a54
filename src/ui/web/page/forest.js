// The tabs, and the panel that holds the game tree or the winning strategy.

/** @import { Answer, Tree } from "./types.js" */
import { all, byId, complain, enable, make, onPress, save, typed, write } from "./dom.js";
import { ask, watchPosition } from "./server.js";
import { drawTree, openLevel } from "./tree.js";

const tabs = all(byId("tabs"), "[role=tab]");
const depth = typed("tree-depth", HTMLInputElement);
let shown = "board";
/** Counts the questions, so that only the answer to the latest is drawn. */
let latest = 0;

/** @type {Record<string, [string, string][]>} */
const LEGENDS = {
  tree: [
    ["max", "Max takes the largest"],
    ["min", "Min takes the smallest"],
    ["", "+1: Max wins, −1: Min wins, 0: not known"],
    ["best", "best line"],
    ["pruned", "pruned"],
  ],
  strategy: [
    ["max", "The winner plays the one move shown"],
    ["min", "The opponent may play any"],
  ],
};

const request = () => ({
  strategy: shown === "strategy",
  depth: depth.value,
  prune: typed("tree-prune", HTMLInputElement).checked,
  exact: typed("tree-exact", HTMLInputElement).checked,
});

/** @param {boolean} keep Whether the tree on show is still of this position, and may stay. */
async function grow(keep) {
  if (shown === "board") return;
  const question = ++latest;
  const slow = setTimeout(() => question === latest && draw(null, "Working it out…"), 150);
  /** @type {Answer<Tree>} */
  const tree = await ask("tree", request()).finally(() => clearTimeout(slow));
  if (question !== latest) return;
  complain(depth, tree.refusal?.message ?? "");
  if (!tree.refusal) draw(tree, tree.summary);
  else if (!keep || byId("tree").hidden) draw(null, "");
}

/**
 * @param {Tree | null} tree
 * @param {string} summary
 */
function draw(tree, summary) {
  const nodes = tree?.nodes ?? [];
  write("tree-summary", summary);
  depth.placeholder = String(tree?.depth ?? "");
  byId("tree").hidden = byId("tree-legend").hidden = nodes.length === 0;
  for (const id of ["tree-more", "tree-save"]) enable(byId(id), nodes.length > 0);
  drawTree(nodes);
}

/** @param {HTMLElement} chosen */
function select(chosen) {
  shown = chosen.dataset.view ?? "board";
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
  }
  byId("table").hidden = shown !== "board";
  byId("forest").hidden = shown === "board";
  byId("forest").ariaLabel = chosen.textContent;
  byId("tree-options").hidden = shown !== "tree";
  const keys = (LEGENDS[shown] ?? []).map(([key, text]) => make("span", { "data-key": key }, text));
  byId("tree-legend").replaceChildren(...keys);
  grow(false);
}

tabs.forEach((tab, at) => {
  onPress(tab, () => select(tab));
  tab.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && tabs.at((at + step) % tabs.length);
    if (!next) return;
    event.preventDefault();
    next.focus();
    select(next);
  });
});

watchPosition(() => grow(false));
byId("tree-options").addEventListener("change", () => grow(true));
onPress(byId("tree-more"), openLevel);
onPress(byId("tree-save"), async () => {
  const answer = await ask("tree", { ...request(), svg: true });
  complain(depth, answer.refusal?.message ?? "");
  if (!answer.refusal) save(`${shown}.svg`, "image/svg+xml", answer.svg);
});

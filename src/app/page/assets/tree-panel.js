// The tabs, and the panel that holds the game tree, the steps of alpha-beta or the winning strategy.

/** @import { Answer, Tree, TreeNode } from "./types.js" */
import { act, ask, latestOnly, onPosition, side } from "./client.js";
import { all, byId, element, enable, onPress, save, showError, write } from "./dom.js";
import { retryHint } from "./hint.js";
import { KEEPS_GAME } from "./transport.js";
import { drawTree, forgetOpenNodes, openLevel, openNodes, revealCurrent } from "./tree.js";

const tabs = all(byId("tabs"), "[role=tab]");
const depth = element("tree-depth", HTMLInputElement);
const prune = element("tree-prune", HTMLInputElement);
const exact = element("tree-exact", HTMLInputElement);
const leaves = element("leaves", HTMLInputElement);
const link = element("link", HTMLInputElement);

let tab = "board";
/** The tree on show, and the request that it answers. @type {Tree & {request: object} | null} */
let shown = null;
/** How many steps of alpha-beta have been taken. */
let taken = 0;

const askTree = latestOnly("tree", () => {
  draw(null, "Working it out…");
  byId("tree-stop").hidden = false;
});

/** @param {boolean} keep Whether the tree on show is of this tab and position, and may stay. */
async function load(keep, step = 0) {
  if (!keep) forgetOpenNodes();
  const options = { depth: depth.value, prune: prune.checked, exact: exact.checked };
  const request = { tab, ...options, leaves: leaves.value };
  /** @type {Answer<Tree> | null} */
  const tree = await askTree(tab === "board" ? null : request);
  if (!tree) return;
  byId("tree-stop").hidden = true;
  for (const field of [depth, leaves]) showError(field, "");
  if (tree.refusal) {
    showError(tree.refusal.field === "leaves" ? leaves : depth, tree.refusal.message);
    return keep && shown ? undefined : draw(null, "");
  }
  taken = step;
  draw({ ...tree, request }, tree.summary);
  if (tab === "strategy") retryHint();
}

/**
 * @param {typeof shown} tree
 * @param {string} summary
 */
function draw(tree, summary) {
  shown = tree;
  const isEmpty = !tree?.nodes.length;
  write("tree-summary", summary);
  depth.placeholder = String(tree?.depth ?? "");
  byId("tree").hidden = byId("tree-legend").hidden = isEmpty;
  byId("stepper").hidden = byId("step-text").hidden = !tree?.steps.length;
  for (const id of ["tree-more", "tree-save", "tree-link"]) enable(byId(id), !isEmpty);
  if (tree?.steps.length) return drawStep(taken);
  hideLink();
  drawTree(tree?.nodes ?? [], false);
}

/** Draws the tree as alpha-beta leaves it after some of its steps. @param {number} count */
function drawStep(count) {
  if (!shown) return;
  const { steps } = shown;
  taken = Math.max(0, Math.min(count, steps.length));
  const last = steps[taken - 1];
  /** Before the first step, only the leaves have values. @type {TreeNode[]} */
  const nodes = shown.nodes.map((node) => ({
    ...node,
    best: false,
    pruned: false,
    value: node.children.length > 0 ? null : node.value,
  }));
  for (const step of steps.slice(0, taken)) {
    const node = nodes[step.node];
    if (node) node.current = step.node === last?.node;
    if (node?.children.length) Object.assign(node, { value: step.value, window: step.window });
    for (const index of step.skipped) Object.assign(nodes[index] ?? {}, { pruned: true });
  }
  // A parent comes before its children, so one pass marks all that lies below a cut-off.
  for (const node of nodes) {
    if (node.pruned)
      for (const [, child] of node.children) Object.assign(nodes[child] ?? {}, { pruned: true });
  }
  drawTree(nodes, true);
  revealCurrent();
  hideLink();
  const task =
    "Work out each node's value, and which branches alpha-beta never visits. Step shows the answer, one step at a time.";
  write("step-text", last?.sentence ?? task);
  write("step-count", `${taken} of ${steps.length}`);
  byId("step-text").classList.toggle("cut-off", Boolean(last?.skipped.length));
  for (const id of ["step-first", "step-back"]) enable(byId(id), taken > 0);
  for (const id of ["step-next", "step-last"]) enable(byId(id), taken < steps.length);
}

/** @param {string} name */
function select(name, step = 0) {
  tab = name;
  for (const button of tabs) {
    const isChosen = button.dataset.view === tab;
    button.ariaSelected = String(isChosen);
    button.tabIndex = isChosen ? 0 : -1;
    if (isChosen) byId("tree-panel").ariaLabel = button.textContent;
  }
  byId("table").hidden = tab !== "board";
  byId("tree-panel").hidden = tab === "board";
  for (const part of all(byId("tree-panel"), "[data-for]")) {
    part.hidden = !part.dataset.for?.split(" ").includes(tab);
  }
  draw(null, "");
  load(false, step);
}

tabs.forEach((button, at) => {
  onPress(button, () => select(button.dataset.view ?? "board"));
  button.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && tabs.at((at + step) % tabs.length);
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  });
});

onPosition((view) => {
  const result = byId("tree-result");
  result.hidden = view.phase !== "over" && (view.phase !== "replay" || view.canRedo);
  result.dataset.side = side(view, view.active);
  write("tree-result", `${view.status.replace(/[^.!]$/, "$&.")} ${view.detail}`);
  if (view.phase === "over") result.scrollIntoView({ block: "nearest" });
  // A teacher's values are for the leaves of one position.
  leaves.value = "";
  load(false);
});

/** Shows the tab that a link names, with its settings. @param {URLSearchParams} keys */
export function openLinkedTab(keys) {
  /** @param {string} name */
  const value = (name) =>
    [...keys].find(([key]) => key.toLowerCase() === name)?.[1].toLowerCase() ?? "";
  if (value("tab") === "") return;
  depth.value = value("tree-depth");
  exact.checked = value("tree-eval") !== "none";
  prune.checked = value("tree-prune") !== "no";
  leaves.value = value("leaves");
  select(value("tab"), Number(value("step")));
}

function hideLink() {
  byId("link-field").hidden = true;
  write("link-note", "");
}

onPress(byId("tree-link"), async () => {
  const base = location.href.split(/[?#]/)[0];
  link.value = `${base}#${shown?.address}${taken > 0 ? `&step=${taken}` : ""}`;
  byId("link-field").hidden = false;
  link.select();
  const copied = await navigator.clipboard?.writeText(link.value).then(
    () => true,
    () => false,
  );
  const local =
    " It works only while this server runs. To send it, put the part from # on after the address of the single file.";
  write(
    "link-note",
    `${copied ? "The link is copied." : "Copy this link."}${KEEPS_GAME ? local : ""}`,
  );
});

onPress(byId("tree-save"), async () => {
  const blank = tab === "alpha-beta" && taken === 0;
  const picture = await ask("tree", { ...shown?.request, open: openNodes(), blank });
  if (picture.refusal) showError(depth, picture.refusal.message);
  else save(`${tab}${blank ? "-exercise" : ""}.svg`, "image/svg+xml", picture.text);
});

onPress(byId("random-leaves"), () => {
  const count = shown?.nodes.filter((node) => node.children.length === 0).length ?? 0;
  leaves.value = Array.from({ length: count }, () => Math.floor(Math.random() * 20)).join(", ");
  depth.value ||= depth.placeholder;
  load(true);
});
onPress(byId("step-first"), () => drawStep(0));
onPress(byId("step-back"), () => drawStep(taken - 1));
onPress(byId("step-next"), () => drawStep(taken + 1));
onPress(byId("step-last"), () => drawStep(Number.POSITIVE_INFINITY));
onPress(byId("tree-stop"), () => act("stop"));
onPress(byId("tree-more"), openLevel);
byId("tree-options").addEventListener("change", () => load(true));

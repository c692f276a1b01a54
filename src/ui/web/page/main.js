// Starts the page, and keeps what belongs to all of it: the theme, the keys and the alarm.

import "./board.js";
import "./controls.js";
import "./moves.js";
import "./advice.js";
import "./engine.js";
import "./setup.js";
import "./replay.js";
import "./forest.js";
import { all, byId, onPress, typed, write } from "./dom.js";
import { act, current, show, Unreachable, watch } from "./server.js";

const root = document.documentElement;
const analysis = typed("analyse", HTMLInputElement);

/** @param {string | null} message */
function alarm(message) {
  byId("alarm").hidden = message === null;
  write("alarm-text", message ?? "");
}

watch((view) => alarm(view.trouble));
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Unreachable)) return;
  event.preventDefault();
  alarm(event.reason.message);
});
onPress(byId("retry"), () => act("retry"));

root.dataset.theme = sessionStorage.getItem("theme") ?? "";
onPress(byId("theme"), () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  sessionStorage.setItem("theme", root.dataset.theme);
});

analysis.checked = sessionStorage.getItem("analysis") === "true";
analysis.ariaChecked = String(analysis.checked);
analysis.addEventListener("change", () => {
  analysis.ariaChecked = String(analysis.checked);
  sessionStorage.setItem("analysis", analysis.ariaChecked);
});

for (const button of all(document, "[data-close]")) {
  onPress(button, () => button.closest("dialog")?.close());
}

/** @type {Record<string, string>} */
const KEYS = { u: "undo", r: "redo", h: "hint", a: "analyse", n: "open-setup" };
/** @type {Record<string, string>} */
const REPLAY_KEYS = { ...KEYS, arrowleft: "undo", arrowright: "redo" };

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const typing = "input:not([type=checkbox]), select, dialog";
  if (event.target instanceof Element && event.target.closest(typing)) return;
  const id = (current()?.phase === "replay" ? REPLAY_KEYS : KEYS)[event.key.toLowerCase()];
  if (!id) return;
  event.preventDefault();
  byId(id).click();
});

// Another tab may have played on meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || act("view"));
show(JSON.parse(byId("first-view").textContent));

// The words around the board, and the controls under it.

import { byId, complain, enable, onPress, typed, write } from "./dom.js";
import { act, play, side, watch, watchPosition } from "./server.js";

const field = typed("move", HTMLInputElement);

watch((view) => {
  document.title = `${view.title} · Bouton`;
  write("title", view.title);
  write("rule", view.rule);
  write("status", view.status);
  write("detail", view.detail);
  write("spoken", `${view.detail} ${view.status}`);
  byId("table").dataset.phase = view.phase;
  byId("status").dataset.side = side(view, view.active);
  view.players.forEach((name, player) => {
    write(`seat-${player}`, name);
    byId(`seat-${player}`).dataset.side = side(view, player);
    byId(`seat-${player}`).classList.toggle("active", player === view.active);
  });

  const replaying = view.phase === "replay";
  const [back, forward] = replaying ? ["Back", "Next"] : ["Undo", "Redo"];
  byId("undo").querySelector("span")?.replaceChildren(back);
  byId("redo").querySelector("span")?.replaceChildren(forward);
  enable(byId("undo"), view.canUndo);
  enable(byId("redo"), view.canRedo);
  byId("hurry").hidden = view.phase !== "computer" || view.engine === null;
  byId("typed").hidden = replaying;
  byId("ending").hidden = view.phase !== "over";
  field.placeholder = view.example ?? "";
});

watchPosition((view) => {
  complain(field, "");
  // The board has no buttons left, so the keyboard would be left nowhere.
  if (view.phase === "over" && document.activeElement === document.body) byId("again").focus();
});

byId("typed").addEventListener("submit", async (event) => {
  event.preventDefault();
  const refusal = await play(field.value);
  complain(field, refusal?.message ?? "");
  if (!refusal) field.value = "";
});

for (const action of ["undo", "redo", "hurry", "again"]) onPress(byId(action), () => act(action));

// Records: opening one to replay, choosing among its games, and saving the game just played.

import { byId, complain, make, onPress, save, typed } from "./dom.js";
import { act, ask, watchPosition } from "./server.js";

/** As much of a file as the server takes. */
const MOST_BYTES = 4 << 20;

const dialog = typed("replay", HTMLDialogElement);
const file = typed("record", HTMLInputElement);
const games = typed("games", HTMLSelectElement);

onPress(byId("open-replay"), () => {
  complain(file, "");
  dialog.showModal();
});

/** @param {File} chosen */
async function upload(chosen) {
  if (chosen.size > MOST_BYTES) {
    return { message: "This file is over 4 MiB. Copy the games that you want to a smaller one." };
  }
  const bytes = await chosen.arrayBuffer().catch(() => null);
  return bytes ? act("replay/open", new Blob([bytes])) : { message: "This file cannot be read." };
}

file.addEventListener("change", async () => {
  const chosen = file.files?.[0];
  if (!chosen) return;
  const refusal = await upload(chosen);
  complain(file, refusal?.message ?? "");
  // Or else the same file, once mended, could not be chosen again.
  file.value = "";
  if (refusal) return;
  dialog.close();
  byId("redo").focus();
});

watchPosition(async (view, before) => {
  const replaying = view.replayed !== null;
  byId("close-replay").hidden = byId("play-here").hidden = !replaying;
  byId("save-record").hidden = view.phase !== "over";
  if (view.serial === before?.serial) return;
  /** @type {string[]} */
  const labels = replaying ? ((await ask("replay/games")).games ?? []) : [];
  games.replaceChildren(...labels.map((label) => make("option", {}, label)));
  games.selectedIndex = view.replayed ?? -1;
  byId("games-field").hidden = labels.length < 2;
});

games.addEventListener("change", () => act("replay/choose", { index: games.selectedIndex }));
onPress(byId("close-replay"), () => act("replay/close"));
onPress(byId("review"), async () => {
  await act("replay/review");
  byId("redo").focus();
});
onPress(byId("save-record"), async () => {
  const answer = await ask("record");
  if (!answer.refusal) save("game.jsonl", "application/jsonl", answer.text);
});

// The new-game panel. The server checks each entry, and says which field is at fault.

/** @import { Answer, Setup } from "./types.js" */
import { all, byId, complain, make, onPress, typed, write } from "./dom.js";
import { act, ask } from "./server.js";

const dialog = typed("setup", HTMLDialogElement);
const form = typed("setup-form", HTMLFormElement);
const named = typed("named", HTMLSelectElement);
const game = typed("game", HTMLInputElement);
const skill = typed("skill", HTMLInputElement);
const heaps = typed("heaps", HTMLInputElement);
const CHECKED = ["heaps", "game", "depth", "skill"];

/** @param {boolean} fromHere Whether to start from the position on show, under its rules. */
async function openSetup(fromHere) {
  /** @type {Answer<{setup: Setup, games: {name: string, title: string, rule: string}[]}>} */
  const answer = await ask("setup", { fromHere });
  if (answer.refusal) return;
  for (const [name, value] of Object.entries(answer.setup)) {
    const field = form.elements.namedItem(name);
    if (field && "value" in field) field.value = value;
  }
  named.replaceChildren(
    ...answer.games.map(({ name, title, rule }) =>
      make("option", { value: name, "data-rule": rule }, title),
    ),
    make("option", { value: "" }, "A subtraction set or an octal code…"),
  );
  named.value = answer.games.some(({ name }) => name === game.value) ? game.value : "";
  for (const id of CHECKED) complain(byId(id), "");
  describe();
  dialog.showModal();
  heaps.select();
}

function describe() {
  game.hidden = named.value !== "";
  write("game-rule", named.selectedOptions[0]?.dataset.rule ?? "");
  write("skill-shown", skill.value === "100" ? "100: its best" : `${skill.value}: errs on purpose`);
}

named.addEventListener("change", () => {
  game.value = named.value;
  complain(game, "");
  describe();
});
skill.addEventListener("input", describe);

/** @param {number} most */
const upTo = (most) => 1 + Math.floor(Math.random() * most);

for (const preset of all(byId("presets"), "button")) {
  onPress(preset, () => {
    const random = Array.from({ length: 2 + upTo(3) }, () => upTo(11));
    heaps.value = preset.getAttribute("value") || random.join(" ");
    complain(heaps, "");
  });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const refusal = await act("new", Object.fromEntries(new FormData(form)));
  for (const id of CHECKED) complain(byId(id), refusal?.field === id ? refusal.message : "");
  if (refusal) document.getElementById(refusal.field)?.focus();
  else dialog.close();
});

onPress(byId("open-setup"), () => openSetup(false));
onPress(byId("play-here"), () => openSetup(true));

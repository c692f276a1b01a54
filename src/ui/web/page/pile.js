// A heap too large to draw as sticks: its exact size, and fields for a move in it.

/** @import { Heap, View } from "./types.js" */
import { complain, make } from "./dom.js";
import { play } from "./server.js";

/**
 * @param {Heap} heap
 * @param {View["phase"]} phase
 */
export function drawPile(heap, phase) {
  // The groups of digits are set apart by style alone, so a copy of the number is the number.
  const groups = heap.size.split(/(?=(?:\d{3})+$)/).map((group) => make("span", {}, group));
  const size = make("span", { class: "count", "aria-hidden": true }, ...groups);
  const pile = make("div", { class: "pile" }, size);
  if (!heap.example || phase === "replay") return pile;

  const error = make("p", { id: `pile-error-${heap.number}`, class: "error", role: "alert" });
  /** @param {string} placeholder */
  const field = (placeholder) =>
    make("input", { inputmode: "numeric", placeholder, "aria-describedby": error.id });
  const take = field(heap.example.take);
  const stay = heap.example.stay === null ? null : field(heap.example.stay);
  const form = make(
    "form",
    {},
    make("label", {}, "Take", take),
    stay && make("label", {}, "Split after", stay),
    make("button", { type: "submit", "aria-disabled": phase !== "human" }, "Play"),
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    // An empty field stands for the number that it shows in grey.
    const [taken, left] = [take, stay].map(
      (input) => input?.value.replace(/\s/g, "") || input?.placeholder,
    );
    const refusal = await play([heap.number, taken, left].filter(Boolean).join(":"));
    if (refusal) complain(take, refusal.message);
  });
  pile.append(form, error);
  return pile;
}

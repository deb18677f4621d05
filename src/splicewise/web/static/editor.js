// A sequence whose bases can be changed in place, by keyboard or by buttons.

import { button, clamp, fill, h } from "./dom.js";
import { count } from "./text.js";

const BLOCK = 10;
const SHOWN = matchMedia("(max-width: 46rem)").matches ? 100 : 300;

/**
 * `edits` maps the index of a base to what stands in its place: nothing, another base, or more.
 * `motifs` maps indexes to the kind of site that covers them. `onChange` gets the edited sequence.
 */
export function editor({ bases, edits, motifs, cursor, onChange }) {
  const grid = h("div", {
    class: "bases",
    tabindex: 0,
    role: "application",
    "aria-label": "Bases. Arrow keys move; A, C, G or T replaces a base, and Delete removes it.",
    onkeydown,
  });
  const place = h("input", { inputmode: "numeric", size: 7, onchange: goToTyped });
  const spoken = h("span", { class: "unseen", role: "status" });
  const inserting = h("input", { type: "checkbox" });
  const made = h("div", { class: "tools edits" });
  let first = 0;

  const now = (index) => edits.get(index) ?? bases[index];
  const inOrder = () => [...edits.keys()].sort((a, b) => a - b);

  function edited() {
    let [text, done] = ["", 0];
    for (const index of inOrder()) {
      text += bases.slice(done, index) + edits.get(index);
      done = index + 1;
    }
    return text + bases.slice(done);
  }

  function put(index, text) {
    if (text === bases[index]) edits.delete(index);
    else edits.set(index, text);
    draw();
    onChange(edited());
  }

  function type(base) {
    if (inserting.checked) return put(cursor, now(cursor) + base);
    put(cursor, base + now(cursor).slice(1));
  }

  function goTo(index, recentre = false) {
    cursor = clamp(index, 0, bases.length - 1);
    if (recentre || cursor < first || cursor >= first + SHOWN) {
      const start = clamp(cursor - SHOWN / 2, 0, Math.max(bases.length - SHOWN + BLOCK - 1, 0));
      first = BLOCK * Math.floor(start / BLOCK);
    }
    draw();
  }

  function goToTyped() {
    goTo((parseInt(place.value.replace(/[, ]/g, "")) || cursor + 1) - 1);
  }

  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const blocks = [...grid.children];
    const line = BLOCK * blocks.filter((block) => block.offsetTop === blocks[0].offsetTop).length;
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -line, ArrowDown: line };
    const step = { ...steps, PageUp: -SHOWN, PageDown: SHOWN }[event.key];
    if (step) goTo(cursor + step);
    else if (/^[acgtu]$/i.test(event.key)) type(event.key.toUpperCase().replace("U", "T"));
    else if (["Delete", "Backspace"].includes(event.key)) put(cursor, "");
    else return;
    event.preventDefault();
  }

  /** As in HGVS, but numbered from the start of this sequence. */
  function name(index) {
    const [at, text] = [index + 1, now(index)];
    if (!text) return `${at}del`;
    if (text.length === 1) return `${at}${bases[index]}>${text}`;
    return text[0] === bases[index] ? `${at}_${at + 1}ins${text.slice(1)}` : `${at}delins${text}`;
  }

  function letter(index) {
    const state = edits.has(index) && (now(index) ? "edited" : "deleted");
    const classes = [state, motifs.get(index), index === cursor && "cursor"].filter(Boolean);
    const attributes = {
      class: classes.join(" "),
      "data-base": index + 1,
      onclick: () => goTo(index),
    };
    return h("span", attributes, now(index) || bases[index]);
  }

  function draw() {
    const end = Math.min(first + SHOWN, bases.length);
    const blocks = [];
    for (let start = first; start < end; start += BLOCK) {
      const letters = Array.from({ length: Math.min(BLOCK, end - start) }, (_, i) =>
        letter(start + i),
      );
      blocks.push(h("div", null, h("small", null, count(start + 1)), letters));
    }
    fill(grid, blocks);
    place.value = cursor + 1;
    fill(spoken, `Base ${cursor + 1}: ${now(cursor) || "deleted"}`);
    const undo = (index) => () => (put(index, bases[index]), grid.focus());
    const chips = inOrder().map((index) =>
      button(`${name(index)} ×`, undo(index), { "aria-label": `Undo ${name(index)}` }),
    );
    fill(made, h("span", null, edits.size ? "Edits" : "No edits yet"), chips);
  }

  const keys = [..."ACGT"].map((base) => button(base, () => type(base), { class: `base-${base}` }));
  const toolbar = h(
    "div",
    { class: "toolbar" },
    h(
      "div",
      { class: "tools" },
      h("label", { class: "menu" }, h("span", null, "Base"), place),
      button("Earlier", () => goTo(cursor - SHOWN / 2, true)),
      button("Later", () => goTo(cursor + SHOWN / 2, true)),
    ),
    h(
      "div",
      { class: "tools keys" },
      keys,
      button("Delete", () => put(cursor, "")),
      h("label", { class: "menu" }, inserting, h("span", null, "Insert after")),
    ),
  );
  goTo(cursor, true);
  onChange(edited());
  return h("div", { class: "editor" }, toolbar, grid, spoken, made);
}

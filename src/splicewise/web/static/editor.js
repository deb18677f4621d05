// Shows a draft as a grid of bases, and changes it by keyboard or by buttons.

import { button, clamp, fill, h } from "./dom.js";
import { draft, nameRun } from "./draft.js";
import { count, wholeNumber } from "./text.js";

const BLOCK = 10;
const SHOWN = matchMedia("(max-width: 46rem)").matches ? 100 : 300;
const KEYS =
  "Bases. Arrow keys move. Type A, C, G or T to replace bases, or to insert them after pressing " +
  "Insert. Backspace, Delete and Control Z work as usual.";

/**
 * `memory` holds the edits and the cursor; see `draft`. `motifs` maps indexes to the kind of site
 * that covers them. `onChange` gets the edited sequence.
 */
export function editor({ bases, memory, motifs, onChange }) {
  const copy = draft(bases, memory);
  const grid = h("div", {
    class: "bases",
    tabindex: 0,
    role: "application",
    "aria-label": KEYS,
    onkeydown,
    // Not on click: leaving the position box draws the grid again before the button is let go.
    onmousedown(event) {
      const number = event.target.closest("[data-base]")?.dataset.base;
      if (!number) return;
      event.preventDefault();
      grid.focus({ preventScroll: true });
      goTo(number - 1);
    },
  });
  const place = h("input", {
    inputmode: "numeric",
    size: 6,
    onchange: goToTyped,
    onkeydown: ({ key }) => key === "Enter" && goToTyped() && grid.focus(),
  });
  const complaint = h("p", { class: "error", role: "alert" });
  const spoken = h("span", { class: "unseen", role: "status" });
  const inserting = h("input", { type: "checkbox", onchange: () => (draw(), grid.focus()) });
  const made = h("div", { class: "tools edits" });
  let first = 0;
  let lost = false; // the position box names no base, so there is none to edit

  function change(action, ...values) {
    const before = memory.edits;
    action(...values);
    goTo(memory.cursor);
    if (String(memory.edits) !== String(before)) onChange(copy.text());
  }

  const edit = (...action) => lost || change(...action);

  function type(text) {
    const letters = text.toUpperCase().replace(/[\s\d]/g, "").replaceAll("U", "T");
    if (/^[ACGT]+$/.test(letters)) edit(copy.type, letters, inserting.checked);
    else if (!lost) fill(complaint, "Only A, C, G, T and U can be typed or pasted here.");
  }

  function goTo(index, recentre = false) {
    const cursor = copy.moveTo(index);
    if (recentre || cursor < first || cursor >= first + SHOWN) {
      const start = clamp(cursor - SHOWN / 2, 0, Math.max(bases.length - SHOWN + BLOCK, 0));
      first = BLOCK * Math.floor(start / BLOCK);
    }
    lost = false;
    place.value = cursor + 1;
    draw();
  }

  function goToTyped() {
    const number = wholeNumber(place.value.trim());
    lost = !(number >= 1 && number <= bases.length);
    if (lost) draw();
    else goTo(number - 1);
    return !lost;
  }

  function onkeydown(event) {
    const blocks = [...grid.children];
    const line = BLOCK * blocks.filter((block) => block.offsetTop === blocks[0].offsetTop).length;
    const column = (memory.cursor - first) % line;
    const move = (step) => () => goTo(memory.cursor + step);
    const withControl = {
      z: () => change(event.shiftKey ? copy.redo : copy.undo),
      y: () => change(copy.redo),
      home: move(-Infinity),
      end: move(Infinity),
    };
    const alone = {
      arrowleft: move(-1),
      arrowright: move(1),
      arrowup: move(-line),
      arrowdown: move(line),
      pageup: move(-SHOWN),
      pagedown: move(SHOWN),
      home: move(-column),
      end: move(line - 1 - column),
      insert: () => inserting.click(),
      delete: () => edit(copy.deleteAhead),
      backspace: () => edit(copy.deleteBehind),
    };
    const key = event.key.toLowerCase();
    const letter = /^[a-z]$/.test(key) && (() => type(key));
    const action = event.ctrlKey || event.metaKey ? withControl[key] : (alone[key] ?? letter);
    if (!action || event.altKey) return;
    event.preventDefault();
    action();
  }

  /** The last cell is empty: it is the place after the last base. */
  function cell(index) {
    const [inserted, base] = copy.at(index);
    const state = base !== (bases[index] ?? "") && (base ? "edited" : "deleted");
    const classes = [state, motifs.get(index), !lost && index === memory.cursor && "cursor"];
    const attributes = { class: classes.filter(Boolean).join(" "), "data-base": index + 1 };
    return [
      inserted && h("span", { class: "edited inserted" }, inserted),
      h("span", attributes, base || bases[index] || "\u00a0"),
    ];
  }

  function draw() {
    const end = Math.min(first + SHOWN, bases.length + 1);
    const blocks = [];
    for (let start = first; start < end; start += BLOCK) {
      const cells = Array.from({ length: Math.min(BLOCK, end - start) }, (_, i) => cell(start + i));
      blocks.push(h("div", null, h("small", null, count(start + 1)), cells));
    }
    fill(grid, blocks).classList.toggle("inserting", inserting.checked);
    place.ariaInvalid = lost ? "true" : null;
    const range = `Enter the number of a base in this sequence, from 1 to ${count(bases.length)}.`;
    fill(complaint, lost && `“${place.value}” is not a position here. ${range}`);
    fill(spoken, `Base ${memory.cursor + 1}: ${copy.at(memory.cursor)[1] || "none"}`);
    const chips = copy.runs().map((run) => {
      const name = nameRun(bases, run);
      const revert = () => (change(copy.revert, run), grid.focus());
      return button(`${name} ×`, revert, { "aria-label": `Take back ${name}` });
    });
    fill(made, h("span", null, chips.length ? "Edits" : "No edits yet"), chips);
  }

  // Browsers differ in where they send a paste if no text box has the focus.
  document.onpaste = (event) => {
    if (document.activeElement !== grid) return;
    event.preventDefault();
    type(event.clipboardData.getData("text"));
  };

  const key = (label, action, attributes) =>
    button(label, () => (action(), grid.focus({ preventScroll: true })), attributes);
  const toolbar = h(
    "div",
    { class: "toolbar" },
    h(
      "div",
      { class: "tools" },
      h("label", { class: "menu" }, h("span", null, "Base"), place),
      button("Earlier", () => goTo(memory.cursor - SHOWN / 2, true)),
      button("Later", () => goTo(memory.cursor + SHOWN / 2, true)),
    ),
    h(
      "div",
      { class: "tools keys" },
      [..."ACGT"].map((base) => key(base, () => type(base), { class: `base-${base}` })),
      key("Delete", () => edit(copy.deleteAhead)),
      key("Undo edit", () => change(copy.undo)),
      h("label", { class: "menu" }, inserting, h("span", null, "Insert")),
    ),
  );
  goTo(memory.cursor, true);
  onChange(copy.text());
  return h("div", { class: "editor" }, toolbar, complaint, grid, spoken, made);
}

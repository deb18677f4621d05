// The picture of a sequence: a ruler between its two strands, which can be zoomed and moved.

import { button, clamp, fill, h, menu, svg } from "./dom.js";
import { complement, count } from "./text.js";

const LEFT = 44;
const RIGHT = 12;
const RULER = 20; // half the height of the band between the strands
const PER_LETTER = 14; // pixels at the closest zoom
const MOST_LISTED = 1000;

/**
 * `layer.draw(rows, frame)` gives the marks of the rows in view, each with its `row`, `x` and `y`.
 * `layer.span(row)` is where a row lies, and `layer.lane` the height for one strand.
 */
export function track({ sequences, rows, layer, legend, onSelect }) {
  const { lane } = layer;
  const middle = lane + RULER + 12;
  const picture = svg("svg", {
    class: "track",
    height: 2 * middle,
    tabindex: 0,
    role: "img",
    "aria-label": "The sequence with the table's rows. Arrow keys move it; plus and minus zoom.",
  });
  const range = h("span", { class: "hint range" });
  const names = [...sequences.keys()].slice(0, MOST_LISTED).map((name) => [name, name]);
  const chooser = menu("Sequence", names, (name) => (choose(name), draw()));
  const title = h("p", { class: "name hint", hidden: sequences.size === 1 }); // a menu cuts it short
  let [contig, bases, start, size, selected, marks, width] = ["", "", 0, 0, null, [], 0];

  const y = (strand, height) => middle + (strand === "+" ? -1 : 1) * (RULER + height);
  const x = (position) => LEFT + ((position - start) / size) * width;

  function choose(name) {
    [contig, bases] = [name, sequences.get(name)];
    [start, size] = [0, Math.max(bases.length, 1)];
    const select = chooser.querySelector("select");
    fill(title, name);
    select.value = name;
    if (select.value !== name) select.add(new Option(name, name, true, true));
  }

  function move(newStart, newSize = size) {
    size = Math.min(newSize, Math.max(bases.length, 1));
    start = clamp(newStart, 0, bases.length - size);
    draw();
  }

  /** Keeps the point `anchor` where it is: by default the chosen row, if it is in view. */
  function zoom(factor, anchor) {
    anchor ??= selected && inView(selected) ? layer.span(selected)[0] : start + size / 2;
    const newSize = Math.max(size * factor, width / PER_LETTER);
    move(anchor - ((anchor - start) * newSize) / size, newSize);
  }

  function inView(row) {
    if (row.contig !== contig) return false;
    const [from, to] = layer.span(row);
    return to >= start && from <= start + size;
  }

  function draw() {
    width = picture.clientWidth - LEFT - RIGHT;
    if (width <= 0) return;
    const frame = { x, y, left: LEFT, right: LEFT + width, selected };
    const drawn = layer.draw(rows.filter(inView), frame);
    marks = drawn.marks;
    const strands = ["+", "-"].map((strand) =>
      svg("text", { class: "strand", x: 2, y: y(strand, -8) + 4 }, strand === "+" ? "+ →" : "− ←"),
    );
    fill(
      picture,
      drawn.under,
      ruler(),
      strands,
      marks.map((mark) => mark.element),
    );
    picture.classList.toggle("zoomed", size < bases.length);
    const end = Math.min(Math.round(start + size), bases.length);
    fill(range, `Bases ${count(Math.round(start) + 1)}–${count(end)} of ${count(bases.length)}`);
  }

  function ruler() {
    const parts = [
      svg("rect", { class: "band", x: LEFT, y: middle - RULER, width, height: 2 * RULER }),
    ];
    const rough = Math.max((size / width) * 90, 5);
    const unit = 10 ** Math.floor(Math.log10(rough));
    const step = unit * [1, 2, 5, 10].find((multiple) => multiple * unit >= rough);
    const spelt = width / size >= 8;
    for (let base = (Math.floor(start / step) + 1) * step; base <= start + size; base += step) {
      const at = x(base - 0.5);
      if (at < LEFT + 24 || at > LEFT + width - 24) continue;
      parts.push(svg("text", { class: "tick", x: at, y: middle + 4 }, count(base)));
      const d = `M${at} ${middle - RULER}v8m0 ${2 * RULER - 16}v8`;
      if (!spelt) parts.push(svg("path", { class: "axis", d }));
    }
    const last = Math.min(start + size, bases.length);
    for (let index = Math.round(start); spelt && index + 0.5 < last; index++) {
      for (const [strand, base] of [
        ["+", bases[index]],
        ["-", complement(bases[index])],
      ]) {
        const place = { x: x(index + 0.5), y: y(strand, -8) + 4 };
        parts.push(svg("text", { class: `letter base-${base}`, ...place }, base));
      }
    }
    return parts;
  }

  function pointAt(event) {
    const box = picture.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  const positionAt = (event) => start + ((pointAt(event)[0] - LEFT) / width) * size;

  function pick(event) {
    const [atX, atY] = pointAt(event);
    const far = (mark) =>
      Math.hypot(Math.max(Math.abs(mark.x - atX) - (mark.half ?? 0), 0), mark.y - atY);
    const nearest = marks.reduce((a, b) => (far(b) < far(a) ? b : a), marks[0]);
    if (nearest && far(nearest) < 30) onSelect(nearest.row);
  }

  let [drag, dragged] = [null, false];
  picture.onpointerdown = (event) => {
    [drag, dragged] = [{ from: event.clientX, start }, false];
    picture.setPointerCapture(event.pointerId);
  };
  picture.onpointermove = (event) => {
    if (!drag) return;
    dragged ||= Math.abs(event.clientX - drag.from) > 4;
    if (dragged) move(drag.start - ((event.clientX - drag.from) / width) * size);
  };
  // Not when the finger lifts: the page may scroll, and the click would then hit something else.
  picture.onclick = (event) => dragged || pick(event);
  picture.onlostpointercapture = () => (drag = null);
  picture.ondblclick = (event) => zoom(1 / 4, positionAt(event));
  picture.onwheel = (event) => {
    if (!event.ctrlKey) return; // a pinch on a touchpad counts; plain scrolling is the page's
    event.preventDefault();
    zoom(Math.exp(clamp(event.deltaY, -40, 40) / 100), positionAt(event));
  };
  picture.addEventListener("keydown", (event) => {
    const keys = {
      ArrowLeft: () => move(start - size / 4),
      ArrowRight: () => move(start + size / 4),
      "+": () => zoom(1 / 4),
      "=": () => zoom(1 / 4),
      "-": () => zoom(4),
    };
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  new ResizeObserver(draw).observe(picture);
  choose(names[0][0]);

  const tools = h(
    "div",
    { class: "tools" },
    sequences.size > 1 && chooser,
    range,
    button("+", () => zoom(1 / 4), { "aria-label": "Zoom in" }),
    button("−", () => zoom(4), { "aria-label": "Zoom out" }),
    button("Whole", () => move(0, Infinity)),
  );
  const caption = h("figcaption", null, h("p", { class: "legend" }, legend), tools);
  return {
    element: h("figure", null, caption, title, picture),
    setRows(newRows) {
      rows = newRows;
      draw();
    },
    /** Marks a row, and brings it into view. */
    mark(row) {
      selected = row;
      if (!row) return draw();
      if (row.contig !== contig) choose(row.contig);
      move(inView(row) ? start : layer.span(row)[0] - size / 2);
    },
  };
}

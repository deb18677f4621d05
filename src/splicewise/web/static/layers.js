// What is drawn on a track: sites as pins, and exons as boxes.

import { clamp, svg } from "./dom.js";
import { count, describeSite, fixed } from "./text.js";

/** A donor is a circle and an acceptor a diamond, so that colour is never the only sign. */
export function head(site, x, y, size, kind = site) {
  const attributes = { class: `head ${kind}` };
  if (site === "donor") return svg("circle", { ...attributes, cx: x, cy: y, r: size });
  const r = 1.25 * size;
  return svg("path", { ...attributes, d: `M${x} ${y - r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z` });
}

/** Of rows that would be drawn on top of each other, only the likeliest and the chosen one. */
function thin(rows, slotOf, selected) {
  const slots = new Map();
  for (const row of rows) {
    const slot = row === selected ? -1 : 2 * slotOf(row) + (row.strand === "+");
    if (!(slots.get(slot)?.probability >= row.probability)) slots.set(slot, row);
  }
  const weight = (row) => (row === selected ? 2 : row.probability);
  return [...slots.values()].sort((a, b) => weight(a) - weight(b));
}

/** A pin's height is its probability, on a scale that ends just above the highest. */
export function siteLayer(all) {
  const lane = 84;
  const highest = all.reduce((most, row) => Math.max(most, row.probability), 0);
  const top = [0.001, 0.01, 0.05, 0.1, 0.2, 0.5, 1].find((end) => end >= highest);
  const height = (probability) => 5 + ((lane - 5) * probability) / top;

  function draw(rows, { x, y, left, right, selected }) {
    const under = ["+", "-"].flatMap((strand) =>
      [top / 2, top].map((level) => {
        const at = y(strand, height(level));
        const line = svg("path", { class: "grid", d: `M${left} ${at}H${right}` });
        return [line, svg("text", { class: "scale", x: left - 6, y: at + 4 }, level)];
      }),
    );
    const slotOf = (row) => 2 * Math.round(x(row.junction) / 5) + (row.site === "donor");
    const marks = thin(rows, slotOf, selected).map((row) => {
      const [atX, atY] = [x(row.junction), y(row.strand, height(row.probability))];
      const element = svg(
        "g",
        { class: "mark" },
        svg("title", null, `${describeSite(row)}: score ${fixed(row.score)}`),
        svg("path", { class: `stem ${row.site}`, d: `M${atX} ${y(row.strand, 0)}V${atY}` }),
        row === selected && svg("circle", { class: "ring", cx: atX, cy: atY, r: 9 }),
        head(row.site, atX, atY, 2.5 + (2 * row.probability) / top),
      );
      return { row, element, x: atX, y: atY };
    });
    return { under, marks };
  }

  return { lane, draw, span: (row) => [row.junction, row.junction] };
}

/** A box, with a pin at each end that shows the verdict on that boundary. */
export const exonLayer = {
  lane: 44,
  span: (row) => [row.start, row.end],
  draw(rows, { x, y, left, right, selected }) {
    const marks = thin(rows, (row) => Math.round(x(row.start) / 3), selected).map((row) => {
      const [from, to] = [row.start, row.end].map((end) => clamp(x(end), left, right));
      const [atY, half] = [y(row.strand, 14), Math.max(to - from, 2) / 2];
      const sites = row.strand === "+" ? ["acceptor", "donor"] : ["donor", "acceptor"];
      const pins = [row.start, row.end].map((junction, side) => {
        const [at, verdict] = [x(junction), row[`${sites[side]}_verdict`]];
        if (at < left || at > right) return null;
        // The two pins differ in height, or those of a short exon would hide each other.
        const tip = y(row.strand, sites[side] === "donor" ? 32 : 44);
        const cross = `M${at - 4} ${tip - 4}l8 8m0 -8l-8 8`;
        return [
          svg("path", { class: `stem ${verdict}`, d: `M${at} ${y(row.strand, 0)}V${tip}` }),
          verdict === "false"
            ? svg("path", { class: "cross", d: cross })
            : head(sites[side], at, tip, 4, verdict),
        ];
      });
      const box = { x: from, y: atY - 9, width: 2 * half, height: 18, rx: 2 };
      const element = svg(
        "g",
        { class: "mark" },
        svg("title", null, `Exon ${count(row.start + 1)}–${count(row.end)}: ${row.verdict}`),
        svg("rect", { class: `exon ${row === selected ? "chosen" : ""}`, ...box }),
        pins,
      );
      return { row, element, x: from + half, y: atY, half };
    });
    return { marks };
  },
};

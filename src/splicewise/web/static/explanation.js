// Why a site scores as it does: each base's contribution, and what every substitution would do.

import { call, latestOnly } from "./api.js";
import { clamp, fill, h, svg } from "./dom.js";
import { fixed, sentence, signed } from "./text.js";

const SPELT = { donor: [-10, 18], acceptor: [-24, 4] };
const MOTIF = { donor: [1, 2], acceptor: [-2, -1] };
const SIDES = { donor: ["exon", "intron"], acceptor: ["intron", "exon"] };
const [WIDTH, LEFT] = [440, 22];

/** An element, and a function that fills it for a site of some bases. */
export function explanation({ reach }) {
  const element = h("div", { class: "why" });
  const ask = latestOnly((job) => call("explain", job));

  async function show(bases, { junction, site, strand, score }, model) {
    element.ariaBusy = "true";
    // The last site's picture must not stand under this one's name. Its room is kept meanwhile.
    element.style.minHeight = `${element.offsetHeight}px`;
    fill(element);
    try {
      const start = Math.max(junction - reach, 0);
      const sequence = bases.slice(start, junction + reach);
      const why = await ask({ sequence, junction: junction - start, site, strand, model });
      fill(element, render(why, site, score));
    } catch (error) {
      fill(element, h("p", { class: "error" }, sentence(error.message)));
    }
    element.style.minHeight = "";
    element.ariaBusy = "false";
  }

  return { element, show };
}

function render(why, site, score) {
  const all = why.positions.map((position, i) => ({
    position,
    base: why.bases[i],
    changes: why.changes[i],
    contribution: why.contributions[i] ?? 0,
  }));
  const [first, last] = SPELT[site];
  const near = all.filter(({ position }) => position >= first && position <= last);
  // The GT or AG dwarfs the rest and is the same at every site, so it does not set the scale.
  const flanking = all.filter(({ position }) => !MOTIF[site].includes(position));
  const ranked = flanking.toSorted((a, b) => b.contribution - a.contribution);
  const scale = Math.max(0.1, ranked[0].contribution, -ranked.at(-1).contribution);
  const list = (entries) => entries.slice(0, 3).map(describe).join(", ") || "none";
  const support = score - why.score;
  return [
    h("h4", null, "Why this score, base by base"),
    closeUp(near, site, scale),
    h(
      "p",
      { class: "hint" },
      "Bars: what a base adds to the score, against the other three (grey bars are cut short). " +
        "Squares: the effect of each substitution, from ",
      h("span", { class: "key down" }, "weaker"),
      " to ",
      h("span", { class: "key up" }, "stronger"),
      ".",
    ),
    h("p", null, h("b", null, "Helps most: "), list(ranked.filter((e) => e.contribution >= 0.05))),
    h(
      "p",
      null,
      h("b", null, "Hurts most: "),
      list(ranked.filter((e) => e.contribution <= -0.05).reverse()),
    ),
    all.length > near.length + 20 && surroundings(all, near, site),
    Math.abs(support) >= 0.05 &&
      h(
        "p",
        null,
        h("b", null, "Neighbouring sites: "),
        `${signed(support)}, on top of ${fixed(why.score)} from these bases alone`,
      ),
  ];
}

const describe = ({ base, position, contribution }) =>
  `${base} at ${signed(position, 0)} (${signed(contribution, 1)})`.replaceAll(" ", "\u00a0");

const direction = (value) => (value < 0 ? "down" : "up");

function closeUp(entries, site, scale) {
  const cell = Math.min((WIDTH - LEFT) / entries.length, 38);
  const left = LEFT + (WIDTH - LEFT - cell * entries.length) / 2;
  const [zero, tall, letters, squares, row] = [84, 56, 140, 162, 15];
  const low = letters - zero - 18;
  const unit = Math.min(tall / scale, low / Math.max(0.01, ...entries.map((e) => -e.contribution)));
  const cut = left + cell * entries.filter(({ position }) => position < 0).length;
  const right = left + cell * entries.length;

  const columns = entries.map((entry, i) => {
    const { position, base, changes, contribution } = entry;
    const [x, centre] = [left + cell * i, left + cell * (i + 0.5)];
    const size = Math.min(Math.abs(contribution) * unit, tall + 8);
    const bar = {
      x: x + 1.5,
      width: cell - 3,
      y: contribution > 0 ? zero - size : zero,
      height: size,
    };
    const motif = MOTIF[site].includes(position);
    const numbered = cell > 30 || position % 5 === 0 || position === (site === "donor" ? 1 : -1);
    return [
      svg(
        "rect",
        { class: motif ? "motif" : direction(contribution), ...bar },
        svg("title", null, describe(entry)),
      ),
      svg("text", { class: `letter base-${base}`, x: centre, y: letters }, base),
      numbered && svg("text", { class: "tick", x: centre, y: letters + 15 }, signed(position, 0)),
      changes.map((change, j) => {
        const [other, y] = ["ACGT"[j], squares + row * j];
        if (other === base)
          return svg("circle", { class: "same", cx: centre, cy: y + row / 2, r: 1.5 });
        const strength = clamp(Math.abs(change) / scale, 0.04, 1);
        const place = { x: x + 0.5, y: y + 0.5, width: cell - 1, height: row - 1 };
        const title = svg(
          "title",
          null,
          `${signed(position, 0)} ${base}>${other}: ${signed(change)}`,
        );
        return svg("rect", { class: direction(change), "fill-opacity": strength, ...place }, title);
      }),
    ];
  });
  const exon = site === "donor" ? { x: left, width: cut - left } : { x: cut, width: right - cut };
  const bottom = squares + 4 * row;
  return svg(
    "svg",
    {
      class: "close-up",
      viewBox: `0 0 ${WIDTH} ${bottom + 2}`,
      role: "img",
      "aria-label": "Each base's contribution",
    },
    svg("rect", { class: "band", y: 0, height: letters + 5, ...exon }),
    sideLabels(site, cut, 12),
    svg("path", { class: "axis", d: `M${left} ${zero}H${right}` }),
    columns,
    [..."ACGT"].map((base, j) =>
      svg("text", { class: "scale", x: left - 6, y: squares + row * j + 11 }, base),
    ),
    svg("path", { class: "cut", d: `M${cut} 0V${letters + 5}` }),
  );
}

function sideLabels(site, cut, y) {
  return [
    svg("text", { class: "scale", x: cut - 5, y }, SIDES[site][0]),
    svg("text", { class: "scale after", x: cut + 5, y }, SIDES[site][1]),
  ];
}

/** The rest of a long window, in which single bases are too many to spell out. */
function surroundings(all, near, site) {
  const spelt = new Set(near);
  const step = (WIDTH - LEFT) / all.length;
  const scale = Math.max(0.05, ...all.map((e) => (spelt.has(e) ? 0 : Math.abs(e.contribution))));
  const paths = { up: "", down: "" };
  all.forEach((entry, i) => {
    if (spelt.has(entry)) return;
    paths[direction(entry.contribution)] +=
      `M${LEFT + step * i} 42v${(-26 * entry.contribution) / scale}h${step}V42z`;
  });
  const from = LEFT + step * all.indexOf(near[0]);
  const cut = LEFT + step * all.filter(({ position }) => position < 0).length;
  const label = "The contributions of more distant bases";
  return [
    h(
      "p",
      null,
      h("b", null, "Further out: "),
      `no single base counts for more than ${fixed(scale)}`,
    ),
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} 72`, role: "img", "aria-label": label },
      svg("rect", { class: "band", x: from, width: step * near.length, y: 16, height: 52 }),
      Object.entries(paths).map(([kind, d]) => svg("path", { class: kind, d })),
      svg("path", { class: "cut", d: `M${cut} 0V68` }),
      sideLabels(site, cut, 11),
      svg("text", { class: "scale after", x: LEFT, y: 11 }, signed(all[0].position, 0)),
      svg("text", { class: "scale", x: WIDTH, y: 11 }, signed(all.at(-1).position, 0)),
    ),
  ];
}

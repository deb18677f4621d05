// The regions behind a protein's score, drawn along it.

import { h } from "./dom.js";
import { count } from "./text.js";

const KINDS = { match: "Match", rs_rich: "RS-rich", low_complexity: "Low complexity" };

/** From text such as `match:14-91:x35;rs_rich:198-247`. */
function regionsOf({ regions, nearest_factor }) {
  return (regions?.split(";") ?? []).map((text) => {
    const [kind, span, odds] = text.split(":");
    const [first, last] = span.split("-").map(Number);
    const name = kind === "match" ? `Match to ${nearest_factor}` : KINDS[kind];
    const effect = odds ? `, odds ×${odds.slice(1)}` : "";
    return { kind, first, last, words: `${name}, ${count(first)}–${count(last)}${effect}` };
  });
}

/** The protein as a line, with its biased regions above and its match below. */
export function regionStrip(row) {
  const share = (residues) => `${(100 * residues) / row.length}%`;
  const regions = regionsOf(row);
  const label = regions.map(({ words }) => words).join("; ") || "No regions";
  return h(
    "span",
    { class: "protein", role: "img", "aria-label": label },
    regions.map(({ kind, first, last, words }) =>
      h("i", {
        class: kind,
        title: words,
        style: { left: share(first - 1), width: share(last - first + 1) },
      }),
    ),
  );
}

/** The strip at full width, with its scale and each region in words. */
export function regionFigure(row) {
  const keys = regionsOf(row).map(({ kind, words }) => h("span", { class: `key ${kind}` }, words));
  return h(
    "figure",
    { class: "regions" },
    regionStrip(row),
    h("div", { class: "ends hint" }, h("span", null, "1"), h("span", null, count(row.length))),
    h("figcaption", { class: "legend" }, keys.length ? keys : "No region stands out."),
  );
}

// How numbers, sites and sequence are worded, in one way throughout.

import { h } from "./dom.js";

const NUMBER = new Intl.NumberFormat("en");
const COMPLEMENT = { A: "T", C: "G", G: "C", T: "A", N: "N" };

export const count = (number) => NUMBER.format(number);
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const fixed = (number, digits = 2) => number?.toFixed(digits).replace("-", "−") ?? "NA";
export const signed = (number, digits = 2) => (number > 0 ? "+" : "") + fixed(number, digits);
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const sentence = (text) => capital(text) + (/[.?]$/.test(text) ? "" : ".");
export const strandSign = (strand) => (strand === "+" ? "+" : "−");

/** It may have thousands separators, as the page prints them. Anything else gives NaN. */
export const wholeNumber = (text) =>
  /^(\d{1,15}|\d{1,3}([,\s]\d{3}){1,4})$/.test(text) ? Number(text.replace(/\D/g, "")) : NaN;

export const describeSite = ({ site, junction, strand }) =>
  `${capital(site)} after base ${count(junction)}, ${strandSign(strand)} strand`;

export const badge = (kind, text = kind) => h("span", { class: `badge ${kind}` }, text);
export const siteLabel = (site) => h("span", { class: `key ${site}` }, site);

export const meter = (probability, digits = 3) =>
  h(
    "span",
    { class: "meter" },
    h("i", null, h("b", { style: { width: `${100 * (probability ?? 0)}%` } })),
    fixed(probability, digits),
  );

/** The index of the first forward-strand base of a site's GT or AG. */
export const motifStart = ({ junction, site, strand }) =>
  junction - 2 * ((site === "donor") !== (strand === "+"));

export const complement = (base) => COMPLEMENT[base];

/** The bases around a site on its own strand: the exon's in capitals, the GT or AG in bold. */
export function flanks(bases, { junction, strand, site }, exon = 3, intron = 8) {
  const reach = Math.max(exon, intron);
  let before = bases.slice(Math.max(junction - reach, 0), junction);
  let after = bases.slice(junction, junction + reach);
  if (strand === "-") {
    [before, after] = [after, before].map((side) => [...side].reverse().map(complement).join(""));
  }
  const bold = (text) => h("b", { class: site }, text.toLowerCase());
  const parts =
    site === "donor"
      ? [before.slice(-exon), bold(after.slice(0, 2)), after.slice(2, intron).toLowerCase()]
      : [before.slice(-intron, -2).toLowerCase(), bold(before.slice(-2)), after.slice(0, exon)];
  return h("code", null, parts);
}

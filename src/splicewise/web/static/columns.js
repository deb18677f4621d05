// Table columns that several views share.

import { badge, count, fixed, meter, siteLabel, strandSign } from "./text.js";

export const nameColumn = (title, key) => ({ title, key, name: true });

export const scoreColumn = (title, key) => ({
  title,
  key,
  number: true,
  falling: true,
  cell: (row) => fixed(row[key]),
});

export const probabilityColumn = (digits) => ({
  title: "Probability",
  key: "probability",
  falling: true,
  cell: (row) => meter(row.probability, digits),
});

export const JUNCTION = {
  title: "After base",
  help: "The cut falls after this base of the sequence as you gave it, on either strand",
  key: "junction",
  number: true,
  cell: (row) => count(row.junction),
};
export const STRAND = { title: "Strand", key: "strand", cell: (row) => strandSign(row.strand) };
export const SITE = { title: "Site", key: "site", cell: (row) => siteLabel(row.site) };
export const VERDICT = { title: "Verdict", key: "verdict", cell: (row) => badge(row.verdict) };

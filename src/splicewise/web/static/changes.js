// The sites that an edit changes, as a heading, a table and the picture of a look-up.

import { PICTURE_FORMATS, isNarrow, picture, verdict } from "./answer.js";
import { call, latestOnly } from "./api.js";
import { JUNCTION, SITE, STRAND } from "./columns.js";
import { fill, h } from "./dom.js";
import { downloads, resultHeading } from "./heading.js";
import { table } from "./table.js";
import { badge, fixed, plural, sentence, signed } from "./text.js";

const CLEAR = 0.01; // the change in probability from which the server lists any site
const CAUSES = {
  deleted: () => "deleted",
  motif_destroyed: (site) => `${site === "donor" ? "GT or GC" : "AG"} destroyed`,
  weakened: () => "weakened",
  inserted: () => "inserted",
  motif_created: (site) => `new ${site === "donor" ? "GT or GC" : "AG"}`,
  strengthened: () => "strengthened",
  near_end: () => "too near the sequence's end; give more flank",
  ambiguous_base: () => "too near an N, R or other ambiguous base",
};
const FAINT =
  "The model gives a weak site little probability to lose. If your gene uses that site, it is " +
  "lost all the same.";

const isFaint = ({ event, change }) => event === "loss" && change !== null && change > -CLEAR;
const probability = (value) => (value === null ? "?" : value < 0.005 ? "<0.01" : fixed(value));

function score(row, side) {
  const absent = row.cause === (side === "ref" ? "inserted" : "deleted");
  return row[`${side}_score`] === null ? (absent ? "none" : "?") : fixed(row[`${side}_score`]);
}

function change(row) {
  const size = Math.abs(row.change) >= CLEAR ? ` ${signed(row.change)}` : "";
  return badge(row.event, row.event === "unscored" ? "not scored" : row.event + size);
}

const COLUMNS = [
  { title: "Change", key: "change", cell: change },
  SITE,
  JUNCTION,
  STRAND,
  {
    title: "Probability",
    cell: (row) => `${probability(row.ref_probability)} → ${probability(row.alt_probability)}`,
  },
  { title: "Score", cell: (row) => `${score(row, "ref")} → ${score(row, "alt")}` },
  { title: "Why", key: "cause", wide: true, cell: (row) => CAUSES[row.cause](row.site) },
];

/** It arrives after the table, so that typing in the editor never waits for it. */
function drawing(draw, job, listed) {
  const element = h("div", { class: "drawn", "aria-busy": "true" });
  // Nothing tells which sites the gene uses, so a weak site in the table is no ground for comfort.
  const show = (drawn) => [
    (["likely", "uncertain"].includes(drawn.row.verdict) || !listed) && verdict(drawn),
    picture(drawn),
    drawn.svg && downloads("Download the picture", "mutation-picture", job, PICTURE_FORMATS),
  ];
  draw(job)
    .then(show, (error) => h("p", { class: "hint" }, sentence(error.message)))
    .then((parts) => (fill(element, parts).ariaBusy = "false"));
  return element;
}

/** For one place on the page: a function that shows the reply of /api/mutation to a job. */
export function changesShower() {
  const draw = latestOnly((job) => call("mutation-picture", { ...job, narrow: isNarrow() }));
  return (answer, job) => [siteTable(answer, job), drawing(draw, job, answer.rows.length)];
}

function siteTable({ rows, notes }, job) {
  if (!rows.length) {
    const why = `No GT, GC or AG is destroyed, and no probability moves by ${CLEAR} or more.`;
    return resultHeading("No site is lost or gained", [...notes, why], "mutation", job, []);
  }
  const tally = (fits, noun, words) => {
    const number = rows.filter(fits).length;
    return number ? [`${plural(number, noun)} ${words}`] : [];
  };
  const title = [
    ...tally((row) => row.event === "loss" && !isFaint(row), "site", "weakened or lost"),
    ...tally((row) => row.event === "gain", "site", "strengthened or gained"),
    ...tally(isFaint, "weak site", "lost"),
    ...tally((row) => row.event === "unscored", "site", "cannot be scored"),
  ];
  const reading = "The change is in probability. Positions are on the original.";
  return [
    resultHeading(title.join(", "), [...notes, reading], "mutation", job),
    table({ label: "Changes", rows, columns: COLUMNS }).element,
    rows.some(isFaint) && h("p", { class: "hint" }, FAINT),
  ];
}

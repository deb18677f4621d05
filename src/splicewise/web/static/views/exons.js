import { call, readSequences } from "../api.js";
import { browser } from "../browser.js";
import { STRAND, VERDICT, nameColumn, probabilityColumn } from "../columns.js";
import { button, card, facts, h } from "../dom.js";
import { choiceField, modelField, shareField } from "../fields.js";
import { resultHeading } from "../heading.js";
import { exonLayer } from "../layers.js";
import { DNA, sequenceField } from "../sequence-field.js";
import { badge, capital, count, fixed, flanks, plural, strandSign } from "../text.js";
import { view } from "../view.js";

const STRANDS = [
  ["both", "Both"],
  ["+", "+ (as given)"],
  ["-", "− (reverse)"],
];

export function exonsView(settings, open) {
  return view({
    title: "Find exons",
    lead: "Predict internal coding exons, and check both ends. First and last exons are not found.",
    action: "Find exons",
    inputs: [sequenceField("sequence", "DNA or RNA", settings, DNA)],
    options: [
      modelField(settings, "exons", { rules: true }),
      choiceField("strand", "Strand", STRANDS),
      shareField("prior", "Prior", { placeholder: "0.02", hint: "Higher finds more." }, 0.5),
    ],
    sample: { file: "genes.fa", label: "two human genes" },
    compute: (job) => Promise.all([call("exons", job), readSequences(job.sequence)]),
    render: ([{ rows }, sequences], job, memory) => results(rows, sequences, job, memory, open),
  });
}

function results(rows, sequences, job, memory, open) {
  if (!rows.length) {
    const advice = "An exon needs intron on both sides, so use genomic DNA, or try a higher prior.";
    return card(resultHeading("No exons found", [advice], "exons", job, []));
  }
  for (const row of rows) row.length = row.end - row.start;

  function boundary(row, site) {
    const { contig, strand } = row;
    const bases = sequences.get(contig);
    const place = {
      site,
      strand,
      junction: (site === "donor") === (strand === "+") ? row.end : row.start,
    };
    const carried = { ...place, sequence: `>${contig}\n${bases}`, model: job.model };
    return h(
      "div",
      { class: "boundary" },
      h("h4", null, `${capital(site)} `, badge(row[`${site}_verdict`])),
      facts(
        ["Sequence", flanks(bases, place, 5, 10)],
        ["Score", fixed(row[`${site}_score`])],
        ["Rule", row[`${site}_rule`]],
      ),
      button(`Compare ${site}s nearby`, () => open("check", carried)),
    );
  }

  const passed = rows.filter(({ verdict }) => verdict === "real").length;
  const title = `${plural(rows.length, "exon")}, ${count(passed)} with two real boundaries`;
  const key = (kind, text) => h("span", { class: `key ${kind}` }, text);
  return browser({
    heading: resultHeading(title, [], "exons", job, ["tsv", "bed", "gff3"]),
    sequences,
    rows,
    memory,
    layer: exonLayer,
    legend: [key("exon", "exon"), key("real", "real boundary"), key("false", "false boundary")],
    label: "Exons",
    columns: [
      nameColumn("Name", "contig"),
      { title: "From", key: "start", number: true, cell: (row) => count(row.start + 1) },
      { title: "To", key: "end", number: true, cell: (row) => count(row.end) },
      STRAND,
      { title: "Length", key: "length", number: true },
      probabilityColumn(3),
      VERDICT,
    ],
    describe: (row) => [
      h(
        "h3",
        null,
        `Exon ${count(row.start + 1)}–${count(row.end)}, ${strandSign(row.strand)} strand`,
      ),
      facts(
        ["Length", row.length],
        ["Probability", fixed(row.probability, 3)],
        ["Phase", row.phase],
      ),
      boundary(row, "acceptor"),
      boundary(row, "donor"),
    ],
  });
}

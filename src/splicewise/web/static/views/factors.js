import { call } from "../api.js";
import { nameColumn, probabilityColumn } from "../columns.js";
import { card, facts, fill, h } from "../dom.js";
import { shareField } from "../fields.js";
import { resultHeading } from "../heading.js";
import { regionFigure, regionStrip } from "../regions.js";
import { sequenceField } from "../sequence-field.js";
import { table } from "../table.js";
import { fixed, plural, sentence } from "../text.js";
import { view } from "../view.js";

const ADVICE = "Among proteins that are known to bind RNA, sort by “Factor if RNA”.";
const ODDS = "Odds ×3 means that the odds of a factor are three times those without the region.";
const LEARNT_AS = {
  factor: "Yes, as a factor",
  rna_binding: "Yes, as RNA-binding but no factor",
  other: "Yes, as an ordinary protein",
  no: "No",
};

const chanceColumn = (title, key, help) => ({
  title,
  key,
  help,
  number: true,
  falling: true,
  cell: (row) => fixed(row[key], 3),
});

const COLUMNS = [
  nameColumn("Protein", "protein"),
  probabilityColumn(5),
  chanceColumn("RNA-related", "rna_related", "The chance that it is a factor or binds RNA"),
  chanceColumn("Factor if RNA", "factor_if_rna", "The chance of a factor, if it is RNA-related"),
  { title: "In training", cell: (row) => (row.in_training === "no" ? "no" : "yes") },
  { title: "Nearest factor", cell: (row) => row.nearest_factor ?? "none" },
  { title: "Regions", cell: regionStrip },
];

export function factorsView(settings) {
  const proteins = sequenceField("sequence", "Proteins", settings, {
    placeholder: ">my_protein\nMSGGGVIRGPAGNNDCRIYVGNLPPDIRTK…",
    hint: "FASTA, UniProt text or just the residues. Numbers and spaces are ignored.",
  });
  const prevalence = shareField("prevalence", "Expected share of factors", {
    placeholder: "As in the human proteome",
    hint: "For a list rich in factors, such as a pull-down, try 20%.",
  });
  const rnaBinding = shareField("rna_binding", "Share of the others that bind RNA", {
    placeholder: "As in the human proteome",
    hint: "For a pull-down with RNA, try 80%.",
  });
  return view({
    title: "Splicing factors",
    lead: "Estimate, from its sequence alone, the chance that a protein is a splicing factor.",
    action: "Predict",
    inputs: [proteins],
    options: [prevalence, rnaBinding],
    sample: { file: "proteins.fa", label: "seven human proteins" },
    modelTitle: "Family (composition and known relatives)",
    compute: (job) => call("factors", job),
    render({ rows, notes }, job, memory) {
      const details = card();
      const proteinTable = table({
        label: "Proteins",
        rows,
        columns: COLUMNS,
        memory,
        sortBy: "probability",
        onSelect(row, reveal) {
          fill(details, evidence(row));
          if (reveal) details.scrollIntoView({ block: "nearest" });
        },
      });
      proteinTable.mark(proteinTable.first());
      fill(details, evidence(proteinTable.first()));
      const remarks = [...notes.map(sentence), ADVICE];
      const heading = resultHeading(plural(rows.length, "protein"), remarks, "factors", job);
      return [card(heading, proteinTable.element), details];
    },
  });
}

function evidence(row) {
  const percent = (share) => `${Math.round(100 * share)}%`;
  const nearest =
    row.nearest_factor &&
    `${row.nearest_factor}, ${percent(row.identity)} identical over ${percent(row.coverage)}`;
  return [
    h("h3", { style: { overflowWrap: "anywhere" } }, `The evidence for ${row.protein}`),
    facts(
      ["Nearest known factor", nearest ?? "None is clearly similar"],
      ["In training", LEARNT_AS[row.in_training]],
    ),
    regionFigure(row),
    row.regions && h("p", { class: "hint" }, ODDS),
  ];
}

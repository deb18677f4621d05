import { call } from "../api.js";
import { nameColumn, probabilityColumn } from "../columns.js";
import { card } from "../dom.js";
import { shareField } from "../fields.js";
import { resultHeading } from "../heading.js";
import { sequenceField } from "../sequence-field.js";
import { table } from "../table.js";
import { plural, sentence } from "../text.js";
import { view } from "../view.js";

const CAVEAT = "Other RNA-binding proteins tend to score high too.";

export function factorsView(settings) {
  const proteins = sequenceField("sequence", "Proteins", settings, {
    placeholder: ">my_protein\nMSGGGVIRGPAGNNDCRIYVGNLPPDIRTK…",
    hint: "FASTA, UniProt text or just the residues. Numbers and spaces are ignored.",
  });
  const prevalence = shareField("prevalence", "Expected share of factors", {
    placeholder: "As in the human proteome",
    hint: "For a list rich in factors, such as a pull-down, try 20%.",
  });
  return view({
    title: "Splicing factors",
    lead: "Estimate, from its sequence alone, the chance that a protein is a splicing factor.",
    action: "Predict",
    inputs: [proteins],
    options: [prevalence],
    sample: { file: "proteins.fa", label: "seven human proteins" },
    modelTitle: "Family (composition and known relatives)",
    compute: (job) => call("factors", job),
    render({ rows, notes }, job, memory) {
      const columns = [nameColumn("Protein", "protein"), probabilityColumn(5)];
      const list = { label: "Proteins", rows, columns, memory, sortBy: "probability", pageSize: 25 };
      return card(
        resultHeading(
          plural(rows.length, "protein"),
          [...notes.map(sentence), CAVEAT],
          "factors",
          job,
        ),
        table(list).element,
      );
    },
  });
}

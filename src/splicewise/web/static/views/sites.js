import { call, readSequences } from "../api.js";
import { browser } from "../browser.js";
import { JUNCTION, SITE, STRAND, nameColumn, probabilityColumn, scoreColumn } from "../columns.js";
import { button, card, facts, h, menu } from "../dom.js";
import { explanation } from "../explanation.js";
import { decimalField, modelField } from "../fields.js";
import { resultHeading } from "../heading.js";
import { siteLayer } from "../layers.js";
import { DNA, sequenceField } from "../sequence-field.js";
import { count, describeSite, fixed, flanks, motifStart, plural, siteLabel } from "../text.js";
import { view } from "../view.js";

export function sitesView(settings, open) {
  const model = modelField(settings, "sites");
  const least = decimalField("min_score", "Minimum score", { placeholder: "The model's cut-off" });

  function showCutoffs() {
    const { donor, acceptor } = settings.models.find(({ name }) => name === model.get()).cutoffs;
    least.help.textContent = `If empty: ${fixed(donor)} for donors, ${fixed(acceptor)} for acceptors.`;
  }
  model.control.addEventListener("input", showCutoffs);
  showCutoffs();

  return view({
    title: "Find sites",
    lead: "Find the donor (5′) and acceptor (3′) splice sites on both strands of genomic DNA.",
    action: "Find sites",
    inputs: [sequenceField("sequence", "DNA or RNA", settings, DNA)],
    options: [model, least],
    sample: { file: "genes.fa", label: "two human genes" },
    compute: (job) => Promise.all([call("sites", job), readSequences(job.sequence)]),
    render: ([answer, sequences], job, memory) =>
      results(answer, sequences, job, memory, settings, open),
  });
}

function results({ rows, notes }, sequences, job, memory, settings, open) {
  const bases = [...sequences.values()].reduce((sum, { length }) => sum + length, 0);
  const title = `${plural(rows.length, "site")} in ${plural(bases, "base")}`;
  if (!rows.length) {
    const advice = "Nothing reaches the minimum score. Lower it to see weaker candidates.";
    return card(resultHeading(title, [advice, ...notes], "sites", job, []));
  }

  const why = explanation(settings);
  function describe(row) {
    const sequence = sequences.get(row.contig);
    const start = motifStart(row);
    const carried = { ...row, sequence: `>${row.contig}\n${sequence}`, model: job.model };
    const toMutate = { sequence: carried.sequence, memory: { cursor: start } };
    why.show(sequence, row, job.model);
    return [
      h("h3", null, describeSite(row)),
      facts(
        ["Score", fixed(row.score)],
        ["Probability", fixed(row.probability, 4)],
        [`${row.motif} at`, `${count(start + 1)}–${count(start + 2)}`],
      ),
      why.element,
      h(
        "div",
        { class: "tools" },
        button("Check this boundary", () => open("check", carried)),
        button("Mutate this site", () => open("mutation", toMutate)),
      ),
    ];
  }

  return browser({
    heading: resultHeading(title, notes, "sites", job, ["tsv", "bed", "gff3"]),
    filters: filters((memory.filters ??= {})),
    memory,
    sequences,
    rows,
    layer: siteLayer(rows),
    legend: [siteLabel("donor"), siteLabel("acceptor"), h("span", null, "Height: probability")],
    label: "Sites",
    sortBy: "probability",
    columns: [
      nameColumn("Name", "contig"),
      JUNCTION,
      STRAND,
      SITE,
      {
        title: "Motif",
        help: "The exon is in capitals",
        key: "motif",
        cell: (row) => flanks(sequences.get(row.contig), row),
      },
      scoreColumn("Score", "score"),
      probabilityColumn(4),
    ],
    describe,
  });
}

function filters(wanted) {
  const choice = (label, name, choices) =>
    menu(label, Object.entries(choices), (value) => (wanted[name] = value), wanted[name]);
  const levels = Object.fromEntries([0.01, 0.1, 0.5, 0.9].map((level) => [level, `≥ ${level}`]));
  return {
    element: h(
      "div",
      { class: "tools filters" },
      choice("Site", "site", { "": "Both", donor: "Donors", acceptor: "Acceptors" }),
      choice("Strand", "strand", { "": "Both", "+": "+", "-": "−" }),
      choice("Probability", "least", { "": "Any", ...levels }),
    ),
    fits: (row) =>
      (!wanted.site || row.site === wanted.site) &&
      (!wanted.strand || row.strand === wanted.strand) &&
      (!wanted.least || row.probability >= wanted.least),
  };
}

import { Problem, call, latestOnly, readSequences } from "../api.js";
import { JUNCTION, SITE, STRAND } from "../columns.js";
import { card, fill, h } from "../dom.js";
import { editor } from "../editor.js";
import { modelField, sequenceField } from "../fields.js";
import { table } from "../table.js";
import { badge, count, fixed, motifStart, plural, sentence, signed } from "../text.js";
import { DNA, resultHeading, view } from "../view.js";

const UNDERLINED = 0.05; // the probability from which the editor marks a site

export function mutationView(settings) {
  const copy = sequenceField("edited", "Edited copy", settings, {
    rows: 3,
    hint: "With any substitutions, insertions and deletions. Leave it empty to edit on this page.",
  });
  let work = {};
  return view({
    title: "Try a mutation",
    lead: "Change, insert or delete bases, and see which splice sites are lost and gained.",
    action: "Edit or compare",
    inputs: [
      sequenceField("sequence", "One DNA or RNA sequence", settings, { ...DNA, rows: 4 }),
      copy,
    ],
    more: h("details", null, h("summary", null, "Already have the mutant sequence?"), copy.element),
    options: [modelField(settings)],
    sample: {
      file: "exon.fa",
      label: "GATA1 c.220G>C",
      values: { cursor: 539, edits: [[539, "C"]] },
    },
    compute,
    render(answer, job, { cursor, edits }) {
      if (job.edited.trim()) return card(changes(answer, job));
      // Edits outlive a change of model, so that models can be compared on them.
      if (cursor !== undefined || answer.bases !== work.bases) {
        work = { bases: answer.bases, edits: new Map(edits) };
      }
      return workbench(answer, job, work.edits, cursor);
    },
  });
}

async function compute(job) {
  const { sequence, model, edited } = job;
  if (edited.trim()) return call("mutation", job);
  const [sequences, sites] = await Promise.all([
    readSequences(sequence),
    call("sites", { sequence, model }),
  ]);
  if (sequences.size > 1) {
    throw new Problem(
      `There are ${count(sequences.size)} sequences here; give just one`,
      "sequence",
    );
  }
  return { bases: [...sequences.values()][0], sites: sites.rows };
}

function workbench({ bases, sites }, { model }, edits, cursor) {
  const motifs = new Map();
  for (const row of sites.filter(({ probability }) => probability >= UNDERLINED)) {
    motifs.set(motifStart(row), row.site).set(motifStart(row) + 1, row.site);
  }
  const outcome = h("div", { class: "card", "aria-live": "polite" });
  const compare = latestOnly((job) => call("mutation", job));

  async function onChange(edited) {
    const job = { sequence: bases, edited, model };
    outcome.ariaBusy = "true";
    try {
      const answer = await compare(job);
      fill(
        outcome,
        edited === bases
          ? h("p", { class: "hint" }, "Edit a base to see its effect.")
          : changes(answer, job),
      );
    } catch (error) {
      fill(outcome, h("p", { class: "error" }, sentence(error.message)));
    }
    outcome.ariaBusy = "false";
  }

  cursor ??= [...edits.keys()].at(-1) ?? motifs.keys().next().value ?? 0;
  const hint = h(
    "p",
    { class: "hint" },
    "Choose a base, then type or press its replacement. Likely ",
    h("u", { class: "donor" }, "donors"),
    " and ",
    h("u", { class: "acceptor" }, "acceptors"),
    " of the original, on either strand, are underlined.",
  );
  const bench = editor({ bases, motifs, cursor, edits, onChange });
  return [card(h("h2", null, "Edit the sequence"), hint, bench), outcome];
}

function changes({ rows, notes }, job) {
  if (!rows.length) {
    const why = notes.length ? notes : ["No site's probability moves by 0.01 or more."];
    return resultHeading("No site is lost or gained", why, "mutation", job, []);
  }
  const lost = rows.filter(({ event }) => event === "loss").length;
  const title = `${plural(lost, "site")} weakened or lost, ${count(rows.length - lost)} strengthened or gained`;
  const arrow = (before, after) => `${fixed(before)} → ${fixed(after)}`.replace("NA", "none");
  const columns = [
    {
      title: "Change",
      key: "change",
      cell: (row) => badge(row.event, `${row.event} ${signed(row.change)}`),
    },
    SITE,
    JUNCTION,
    STRAND,
    {
      title: "Probability",
      cell: (row) => arrow(row.ref_probability, row.alt_probability),
    },
    { title: "Score", cell: (row) => arrow(row.ref_score, row.alt_score) },
  ];
  const note = "The change is in probability. Positions are on the original.";
  return [
    resultHeading(title, [note], "mutation", job),
    table({ label: "Changes", rows, columns }).element,
  ];
}

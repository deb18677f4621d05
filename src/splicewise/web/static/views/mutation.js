import { Problem, call, latestOnly, readSequences } from "../api.js";
import { changesShower } from "../changes.js";
import { card, fill, h } from "../dom.js";
import { editor } from "../editor.js";
import { modelField } from "../fields.js";
import { DNA, sequenceField } from "../sequence-field.js";
import { count, motifStart, sentence } from "../text.js";
import { view } from "../view.js";

const UNDERLINED = 0.05; // the probability from which the editor marks a site

export function mutationView(settings) {
  const copy = sequenceField("edited", "Edited copy", settings, {
    rows: 3,
    hint: "With any substitutions, insertions and deletions. Leave it empty to edit on this page.",
  });
  // A copy decides what is compared, so it cannot be folded away.
  const reveal = () => copy.typed().trim() && (more.open = true);
  const more = h(
    "details",
    { ontoggle: reveal, oninput: reveal },
    h("summary", null, "Already have the mutant sequence?"),
    copy.element,
  );
  return view({
    title: "Try a mutation",
    lead: "Change, insert or delete bases, and see which splice sites are lost and gained.",
    action: "Edit or compare",
    inputs: [
      sequenceField("sequence", "One DNA or RNA sequence", settings, { ...DNA, rows: 4 }),
      copy,
    ],
    more,
    options: [modelField(settings, "mutation")],
    live: true,
    sample: {
      file: "exon.fa",
      label: "GATA1 c.220G>C",
      values: { memory: { cursor: 539, edits: [[539, "", "C"]] } },
    },
    compute,
    render: (answer, job, memory) =>
      job.edited.trim() ? card(changesShower()(answer, job)) : workbench(answer, job, memory),
  });
}

async function compute(job) {
  const { sequence, edited } = job;
  if (edited.trim()) return call("mutation", job);
  const [sequences, sites] = await Promise.all([
    readSequences(sequence),
    call("sites", { sequence }),
  ]);
  if (sequences.size > 1) {
    throw new Problem(
      `There are ${count(sequences.size)} sequences here; give just one`,
      "sequence",
    );
  }
  return { bases: [...sequences.values()][0], sites: sites.rows };
}

function workbench({ bases, sites }, { model }, memory) {
  const motifs = new Map();
  for (const row of sites.filter(({ probability }) => probability >= UNDERLINED)) {
    motifs.set(motifStart(row), row.site).set(motifStart(row) + 1, row.site);
  }
  const outcome = h("div", { class: "card", "aria-live": "polite" });
  const changes = changesShower();
  const compare = latestOnly(async (job) =>
    job.edited === bases
      ? h("p", { class: "hint" }, "Edit a base to see its effect.")
      : changes({ ...(await call("mutation", job)), notes: [] }, job), // the editor names the edits
  );

  async function onChange(edited) {
    outcome.ariaBusy = "true";
    const complain = (error) => h("p", { class: "error" }, sentence(error.message));
    fill(outcome, await compare({ sequence: bases, edited, model }).catch(complain));
    outcome.ariaBusy = "false";
  }

  memory.cursor ??= motifs.keys().next().value;
  const hint = h(
    "p",
    { class: "hint" },
    "Choose a base, then type over it or press a button. Likely ",
    h("u", { class: "donor" }, "donors"),
    " and ",
    h("u", { class: "acceptor" }, "acceptors"),
    " of the original, on either strand, are underlined.",
  );
  const bench = editor({ bases, motifs, memory, onChange });
  return [card(h("h2", null, "Edit the sequence"), hint, bench), outcome];
}

import { PICTURE_FORMATS, isNarrow, picture, verdict } from "../answer.js";
import { Problem, call, latestOnly } from "../api.js";
import { card, facts, fill, h, menu } from "../dom.js";
import { choiceField, modelField } from "../fields.js";
import { downloads, resultHeading } from "../heading.js";
import { sequenceField } from "../sequence-field.js";
import { table } from "../table.js";
import { badge, count, fixed, plural, sentence } from "../text.js";
import { view } from "../view.js";

const HOME = "#variant";
const LONGEST_LINKED = 2000; // characters of a name
const SHOWN = [
  ["main", "Main, and any harmed"],
  ["all", "All"],
];

export function variantView(settings) {
  const { reference, reference_note: note } = settings;
  const input = sequenceField("variants", "A variant, a list or a VCF", settings, {
    rows: 3,
    placeholder: "TSC2:c.976-15G>A",
    hint:
      "HGVS names or chr-pos-ref-alt, one to a line. Enter looks a single name up, and " +
      "Shift+Enter starts a new line.",
    oneFile: true,
  });
  input.control.addEventListener("keydown", (event) => {
    const plain = !event.shiftKey && !event.ctrlKey && !event.metaKey && !event.isComposing;
    if (event.key !== "Enter" || !plain || input.typed().includes("\n")) return;
    event.preventDefault();
    input.control.form.requestSubmit();
  });
  const setAddress = (hash) => made.element.hidden || history.replaceState(null, "", hash);

  function linkTo({ variants, model }, { transcript }) {
    const name = variants.trim();
    if (/[\r\n]/.test(name) || name.length > LONGEST_LINKED) return HOME;
    const parts = new URLSearchParams({ name });
    if (transcript) parts.set("transcript", transcript);
    if (model !== settings.default_models.variants) parts.set("model", model);
    return `${HOME}?${parts}`;
  }

  const made = view({
    title: "Look up a variant",
    lead: "See whether a variant is predicted to alter splicing, and what becomes of the transcript.",
    action: "Look up",
    inputs: [input],
    more: note && h("p", { class: "advice reference" }, note),
    options: [
      modelField(settings, "variants"),
      choiceField("transcripts", "Transcripts in the table", SHOWN),
    ],
    live: true,
    sample: { text: "TSC2:c.976-15G>A", label: "TSC2 c.976-15G>A" },
    compute(job) {
      setAddress(HOME);
      if (!job.variants.trim()) throw new Problem("Type a variant, or choose a file", "variants");
      return call("variants", job).catch((error) => {
        error.message = error.message.replace(/ Say with --column.*/, ""); // not on this page
        throw error;
      });
    },
    render: (answer, job, memory) =>
      results(answer, job, memory, { reference, note }, () => setAddress(linkTo(job, memory))),
  });

  /** A link is followed unless it is that of the results, as after a reload. */
  function resume() {
    const { shown, notes } = made.save(false);
    const own = shown ? linkTo(shown.job, notes.memory) : HOME;
    const asked = Object.fromEntries(new URLSearchParams(location.hash.replace(/^[^?]*/, "")));
    if (!asked.name || location.hash === own) return (made.resume(), shown && setAddress(own));
    const { name, transcript, model = settings.default_models.variants } = asked;
    made.run({ variants: name, model, memory: { transcript } });
  }

  return { ...made, resume };
}

const label = ({ id, contig, position, ref, alt }) =>
  id && id !== "." ? id : [contig, position, ref, alt].map(shortened).join("-");
const shortened = (part) => (part?.length > 20 ? `[${count(part.length)}]` : part);
const words = (name) => name?.replaceAll("_", " ");

/** A line of a list that is no name: alone, the server would refuse it. */
const unread = (row) => ({ title: row.id, verdict: "Not scored", row, transcripts: [] });

function results(answer, job, memory, server, onShown) {
  const { queries, own_columns: own, is_vcf: isVcf, notes } = answer;
  const rows = answer.rows.map((row, index) => ({
    index,
    variant: label(row),
    gene: [row.gene, row.transcript !== row.gene && row.transcript].filter(Boolean).join(" "),
    transcript: row.transcript,
    verdict: row.verdict,
    score: row.score,
    outcome: words(row.verdict ? row.consequence : row.status) ?? "",
    ...Object.fromEntries(own.map((name, column) => [`own${column}`, row[name]])),
  }));
  const details = h("div", { class: "card details", "aria-live": "polite" });
  const ask = latestOnly(async (one, row) =>
    row.status === "unreadable_name" ? unread(row) : call("variant", { ...one, narrow: isNarrow() }),
  );

  async function show(row, transcript, reveal) {
    const one = { variants: queries[row.index], model: job.model };
    Object.assign(memory, { row: row.index, transcript });
    one.transcript = transcript ?? row.transcript;
    const choosing = details.contains(document.activeElement);
    details.ariaBusy = "true";
    try {
      const choose = (name) => show(row, name === row.transcript ? undefined : name);
      fill(details, describe(await ask(one, answer.rows[row.index]), one, server, choose));
      if (choosing) details.querySelector("select")?.focus();
      if (details.isConnected) onShown();
    } catch (error) {
      fill(details, h("p", { class: "error", role: "alert" }, sentence(error.message)));
      memory.transcript = undefined; // so that Look up mends a link to a transcript that is gone
    }
    details.ariaBusy = "false";
    if (reveal) details.scrollIntoView({ block: "nearest" });
  }

  const columns = [
    { title: "Variant", key: "variant", name: true },
    { title: "Gene", key: "gene" },
    { title: "Verdict", cell: (row) => badge(row.verdict ?? "", row.verdict ?? "not scored") },
    { title: "Score", key: "score", falling: true, cell: (row) => fixed(row.score, 3) },
    { title: "Predicted", key: "outcome", wide: true },
    ...own.map((title, column) => ({ title, key: `own${column}`, wide: true })),
  ];
  const onSelect = (row, reveal) => show(row, undefined, reveal);
  const list = table({ label: "Variants", rows, columns, memory, onSelect, sortBy: "score" });
  // Other options give other rows, so the place of the chosen one is good only with these.
  const options = `${job.model} ${job.transcripts}`;
  const chosen = rows.find(({ index }) => index === memory.row && memory.options === options);
  const isOne = new Set(queries).size === 1;
  memory.options = options;
  // Of one variant's rows with the worst verdict, the first is on the transcript that was asked for.
  const opening = isOne ? rows.find((row) => row.verdict === list.first().verdict) : list.first();
  list.mark(chosen ?? opening);
  show(chosen ?? opening, chosen || isOne ? memory.transcript : undefined);

  const formats = isVcf ? ["tsv", "vcf"] : ["tsv"];
  if (rows.length === 1) return [details, downloads("Download the table", "variants", job, formats)];
  const heading = resultHeading(plural(rows.length, "row"), notes, "variants", job, formats);
  const overview = card(heading, list.element);
  return isOne ? [details, overview] : [overview, details];
}

function describe(drawn, one, { reference, note }, choose) {
  const { row, transcripts } = drawn;
  const choices = transcripts.map(({ gene, transcript, verdict }) => [
    transcript,
    `${transcript}${gene === transcript ? "" : ` (${gene})`}: ${verdict ?? "not scored"}`,
  ]);
  const changes = (site) =>
    ["loss", "gain"].map((event) => `${event} ${fixed(row[`${site}_${event}`], 3)}`).join(", ");
  return [
    h(
      "div",
      { class: "result-heading" },
      h("div", null, h("h2", null, drawn.title), h("p", { class: "hint" }, drawn.subtitle)),
      choices.length > 0 && menu("Transcript", choices, choose, row.transcript),
    ),
    verdict(drawn),
    !drawn.svg && note && h("p", { class: "hint" }, note),
    picture(drawn),
    drawn.svg && [
      facts(
        row.rna && ["Predicted RNA", row.rna],
        ["Donors", changes("donor")],
        ["Acceptors", changes("acceptor")],
      ),
      downloads("Download the picture", "variant", one, PICTURE_FORMATS),
    ],
    h("p", { class: "hint" }, `Genome: ${reference}.`),
  ];
}

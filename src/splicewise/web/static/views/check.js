import { call, readSequences } from "../api.js";
import { JUNCTION, VERDICT, scoreColumn } from "../columns.js";
import { button, card, facts, h } from "../dom.js";
import { explanation } from "../explanation.js";
import { choiceField, modelField, positionField } from "../fields.js";
import { resultHeading } from "../heading.js";
import { DNA, sequenceField } from "../sequence-field.js";
import { table } from "../table.js";
import { badge, count, describeSite, fixed, flanks, plural, signed } from "../text.js";
import { view } from "../view.js";

const VERDICTS = { real: "looks real", false: "looks false", undecided: "cannot be judged" };
const NOTATION =
  "In a rule, −1 is the base before the cut and +1 the base after it. R is A or G, Y is C or T, " +
  "and contrast is how much richer in C and T the intron is than the exon.";

export function checkView(settings) {
  const self = view({
    title: "Check a boundary",
    lead: "Gene finders and aligners often miss a boundary by a few bases. See whether yours holds.",
    action: "Check",
    inputs: [sequenceField("sequence", "One DNA or RNA sequence", settings, { ...DNA, rows: 10 })],
    options: [
      positionField(
        "junction",
        "Cut after base",
        "Count from 1, along the sequence as given. An acceptor starts an exon and a donor ends it.",
      ),
      choiceField("site", "Site", [
        ["donor", "Donor"],
        ["acceptor", "Acceptor"],
      ]),
      choiceField("strand", "Strand", [
        ["+", "+ (as given)"],
        ["-", "− (reverse)"],
      ]),
      modelField(settings, "check", { rules: true }),
    ],
    sample: {
      file: "exon.fa",
      label: "a wrong GATA1 site",
      values: { junction: 313, site: "acceptor" },
    },
    compute: (job) => Promise.all([call("check", job), readSequences(job.sequence)]),
    render([{ rows }, sequences], job) {
      const moveTo = ({ junction }) => self.run({ ...job, junction });
      return results(rows, [...sequences.values()][0], job, settings, moveTo);
    },
  });
  return self;
}

function results(rows, bases, job, settings, moveTo) {
  const [own, ...others] = rows;
  const along = (row) => (row.junction - own.junction) * (own.strand === "+" ? 1 : -1);
  // The likeliest rival comes first. Its own verdict is no test: rules reject many real sites.
  const [rival] = others;
  const better = (own.verdict !== "real" || rival?.probability > own.probability) && rival;
  const advice = better && [
    h(
      "p",
      null,
      h("b", null, better.probability >= 0.5 ? "The likely real site" : "The likeliest other site"),
      ` is ${plural(Math.abs(along(better)), "base")} ${along(better) < 0 ? "up" : "down"}stream,`,
      ` after base ${count(better.junction)}: `,
      flanks(bases, better),
      `, with a score of ${fixed(better.score)}.`,
      better.verdict === "false" && " It fails the check too, as some real sites do.",
    ),
    button("Check that one", () => moveTo(better)),
  ];
  const title = [badge(own.verdict), ` This ${own.site} ${VERDICTS[own.verdict]}`];
  const verdict = card(
    resultHeading(title, [`${describeSite(own)}, in ${own.contig}`], "check", job),
    facts(
      ["Sequence (exon in capitals)", flanks(bases, own, 10, 20)],
      ["Score", fixed(own.score)],
      [`Rule: ${own.rule}`, own.reason],
    ),
    own.reason.startsWith("(") && h("p", { class: "hint" }, NOTATION),
    h(
      "div",
      { class: "advice" },
      advice || `No likelier ${own.site} lies within 50 bases.`,
    ),
  );

  const nearby = table({
    label: "Sites nearby",
    rows,
    columns: [
      JUNCTION,
      {
        title: "Shift",
        number: true,
        cell: (row) => (row === own ? "yours" : signed(along(row), 0)),
      },
      { title: "Motif", cell: (row) => flanks(bases, row) },
      scoreColumn("Score", "score"),
      VERDICT,
      { title: "Rule", key: "rule" },
    ],
  });
  nearby.mark(own);
  const scored = Boolean(settings.models.find(({ name }) => name === job.model).cutoffs);
  const why = scored && own.score !== null && explanation(settings);
  if (why) why.show(bases, own, job.model);
  const caption = `Yours, then each ${own.site} within 50 bases, the likeliest first`;
  const rivals = card(h("h3", null, caption), nearby.element);
  return [verdict, h("div", { class: "split" }, rivals, why && card(why.element))];
}

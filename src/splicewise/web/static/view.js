// What the five views share: a form with an example, its errors, and results below it.

import { download, example, latestOnly } from "./api.js";
import { button, fill, h } from "./dom.js";
import { sentence } from "./text.js";

export const DNA = {
  placeholder: ">my_gene\nCTGCAGGTGACCAAGCTGAAGGTAAGTCTC…",
  hint: "FASTA, GenBank or just the bases. Numbers and spaces are ignored.",
};

/**
 * `inputs` are the sequence fields and `options` the others. `compute(job)` asks the server, and
 * `render(answer, job)` returns elements. `sample` holds the example's file, label and values.
 */
export function view({ title, lead, action, inputs, more, options, sample, compute, render }) {
  const fields = [...inputs, ...options];
  const submit = h("button", { class: "primary" }, action);
  const status = h("p", { class: "hint", role: "status" });
  const failure = h("p", { class: "error", role: "alert" });
  const results = h("div", { class: "results", tabindex: -1, "aria-label": "Results" });

  const attempt = latestOnly(async () => {
    const job = {};
    for (const field of fields) job[field.name] = await field.get();
    return [await compute(job), job];
  });

  function report(error) {
    const field = fields.find(({ name }) => name === error.field);
    if (!field) return fill(failure, sentence(error.message));
    field.fail(error.message);
    field.control.focus();
  }

  /** With `values`, the form is filled in first, and fields that they leave out are reset. */
  async function run(values) {
    for (const field of fields) {
      if (values && (field.name !== "model" || values.model)) field.set(values[field.name]);
      field.fail("");
    }
    fill(failure);
    fill(status, "Working…");
    results.ariaBusy = "true";
    try {
      const [answer, job] = await attempt();
      fill(results, render(answer, job, values ?? {}));
      results.focus({ preventScroll: true });
      results.scrollIntoView({ block: "start" });
    } catch (error) {
      fill(results); // they would belong to another input
      report(error);
    }
    fill(status);
    results.ariaBusy = "false";
  }

  const runSample = () =>
    example(sample.file).then((sequence) => run({ sequence, ...sample.values }), report);
  inputs[0].tools.prepend(button(`Example: ${sample.label}`, runSample, { class: "example" }));

  const form = h(
    "form",
    {
      class: "card",
      onsubmit: (event) => (event.preventDefault(), run()),
      onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(),
    },
    h("div", { class: "inputs" }, inputs[0].element, more),
    h(
      "div",
      { class: "options" },
      options.map((field) => field.element),
      h("div", { class: "submit" }, submit, status, failure),
    ),
  );
  const heading = [h("h1", null, title), h("p", { class: "lead" }, lead)];
  return { title, run, element: h("section", null, heading, form, results) };
}

/** The heading of some results, with the server's notes and a button for each download. */
export function resultHeading(title, notes, endpoint, job, formats = ["tsv"]) {
  const failure = h("p", { class: "error", role: "alert" });

  async function save({ target }, format) {
    fill(failure);
    target.ariaBusy = "true";
    await download(endpoint, job, format).catch((error) => fill(failure, sentence(error.message)));
    target.ariaBusy = "false";
  }

  const buttons = formats.map((format) => {
    const name = format.toUpperCase();
    return button(name, (event) => save(event, format), { "aria-label": `Download ${name}` });
  });
  return h(
    "div",
    { class: "result-heading" },
    h(
      "div",
      null,
      h("h2", null, title),
      notes.map((note) => h("p", { class: "hint" }, note)),
    ),
    formats.length > 0 &&
      h(
        "div",
        { class: "tools" },
        h("span", null, formats.length > 1 ? "Download all" : "Download"),
        buttons,
      ),
    failure,
  );
}

// What the views share: a form with an example, its errors, results below it, and a way back.

import { example, latestOnly } from "./api.js";
import { button, fill, h } from "./dom.js";
import { sentence } from "./text.js";

/**
 * `inputs` are the sequence fields and `options` the others; `more` is shown below the first input.
 * `sample` holds the example's file or text, label and values. With `live`, a new option runs at once.
 *
 * `compute(job)` asks the server, and `render(answer, job, memory)` returns elements. `memory` is a
 * plain object for what the user does in the results, such as choosing a row. It lasts as long as
 * the first input is the same, also across reloads. `modelTitle` is for a view with no model menu.
 */
export function view({ title, lead, action, inputs, more, options, sample, ...work }) {
  const { compute, render, live, modelTitle } = work;
  const fields = [...inputs, ...options];
  const model = fields.find(({ name }) => name === "model");
  const status = h("p", { class: "hint", role: "status" });
  const failure = h("p", { class: "error", role: "alert" });
  const results = h("div", { class: "results", tabindex: -1, "aria-label": "Results" });
  const warning = h(
    "p",
    { class: "advice outdated", role: "status", hidden: true },
    "Out of date: the form has changed since these results.",
    button("Run again", () => run()),
  );
  const undoButton = button("Undo", () => travel(past, future));
  const redoButton = button("Redo", () => travel(future, past));

  let shown = null; // the run whose results are shown: its `job`, the `form` as typed, its `model`
  let notes = { input: null, memory: {} };
  let [past, future] = [[], []]; // states, for Undo and Redo
  let dormant = false; // restored, but not yet computed again

  const typed = () => Object.fromEntries(fields.map((field) => [field.name, field.typed()]));
  const state = () => ({ form: typed(), shown, notes: structuredClone(notes) });

  function refresh() {
    warning.hidden = !shown || fields.every((field) => field.typed() === shown.form[field.name]);
    undoButton.hidden = !past.length;
    redoButton.hidden = !future.length;
  }

  function remember() {
    future = [];
    if (inputs.some((field) => field.typed().trim()) || shown) past.push(state());
  }

  function adopt(earlier) {
    for (const field of fields) field.set(earlier.form[field.name]);
    ({ shown, notes } = earlier);
    dormant = true;
    fill(results);
    refresh();
  }

  function resume() {
    if (dormant) present(async () => shown);
  }

  function travel(from, to) {
    to.push(state());
    adopt(from.pop());
    resume();
    inputs[0].control.focus();
  }

  function report(error) {
    const field = fields.find(({ name }) => name === error.field);
    if (!field) return fill(failure, sentence(error.message));
    field.report(error);
    field.control.focus();
  }

  const attempt = latestOnly(async (prepare) => {
    const next = await prepare();
    return [next, next && (await compute(next.job))];
  });

  /** Shows the results of the run that `prepare` gives, if any. Returns whether all went well. */
  async function present(prepare, memory) {
    dormant = false;
    fill(failure);
    fill(status, "Working…");
    results.ariaBusy = "true";
    try {
      const [next, answer] = await attempt(prepare);
      const input = next ? next.form[inputs[0].name] : notes.input;
      if (!memory && input !== notes.input && notes.memory.edits?.length) remember();
      if (memory || input !== notes.input) notes = { input, memory: memory ?? {} };
      shown = next;
      const source = next && h("p", { class: "hint source" }, `Model: ${next.model}`);
      fill(results, next && [warning, source, render(answer, next.job, notes.memory)]);
    } catch (error) {
      shown = null;
      fill(results); // they would belong to another input
      report(error);
    }
    fill(status);
    refresh();
    results.ariaBusy = "false";
    return Boolean(shown);
  }

  async function readForm() {
    const job = {};
    for (const field of fields) job[field.name] = await field.get();
    return { job, form: typed(), model: model?.control.selectedOptions[0].text ?? modelTitle };
  }

  /** With `values`, the form is filled in first, and fields that they leave out are reset. */
  async function run(values) {
    if (values) remember();
    for (const field of fields) {
      if (values && (field !== model || values.model)) field.set(values[field.name]);
      field.fail("");
    }
    if (!(await present(readForm, values && structuredClone(values.memory ?? {})))) return;
    results.focus({ preventScroll: true });
    results.scrollIntoView({ block: "start" });
  }

  const runOn = (text) => run({ [inputs[0].name]: text, ...sample.values });
  const runSample = () => (sample.file ? example(sample.file).then(runOn, report) : runOn(sample.text));
  inputs[0].tools.prepend(button(`Example: ${sample.label}`, runSample, { class: "example" }));
  inputs[0].tools.append(undoButton, redoButton);
  refresh();

  const form = h(
    "form",
    {
      class: "card",
      onsubmit: (event) => (event.preventDefault(), run()),
      onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(),
      oninput: refresh,
      onreplace: remember,
    },
    h("div", { class: "inputs" }, inputs[0].element, more),
    h(
      "div",
      { class: "options", onchange: () => live && shown && present(readForm) },
      options.map((field) => field.element),
      h("div", { class: "submit" }, h("button", { class: "primary" }, action), status, failure),
    ),
  );
  const heading = [h("h1", null, title), h("p", { class: "lead" }, lead)];
  return {
    title,
    element: h("section", null, heading, form, results),
    run,
    resume,
    save: (withSteps) => ({ ...state(), steps: withSteps ? [past, future] : [[], []] }),
    restore: (saved) => (([past, future] = saved.steps), adopt(saved)),
    drop: ({ target, dataTransfer }) =>
      (inputs.find(({ element }) => element.contains(target)) ?? inputs[0]).load(dataTransfer.files),
  };
}

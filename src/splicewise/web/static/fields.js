// The fields of a form. Each has a name in the API, `get`, `set`, and a place for an error.

import { Problem } from "./api.js";
import { button, fill, h, options } from "./dom.js";
import { count, sentence } from "./text.js";

const LONGEST_SHOWN = 300_000; // characters; a text area with more makes typing sluggish
let made = 0;

function field(name, label, control, hint, ...extras) {
  const id = `field-${++made}`;
  const error = h("p", { id: `${id}-error`, class: "error", role: "alert" });
  const help = h("p", { id: `${id}-hint`, class: "hint" }, hint);
  Object.assign(control, { id, name, oninput: () => fail("") });
  control.setAttribute("aria-describedby", `${error.id} ${help.id}`);

  function fail(message) {
    error.textContent = message && sentence(message);
    control.ariaInvalid = message ? "true" : null;
    if (message) control.closest("details")?.setAttribute("open", "");
  }

  const parts = [h("label", { for: id }, label), control, extras, error, help];
  const element = h("div", { class: "field" }, parts);
  const set = (value) => (control.value = value ?? control.options?.[0].value ?? "");
  return { name, element, control, help, fail, set, get: () => control.value };
}

export const choiceField = (name, label, choices, hint) =>
  field(name, label, h("select", null, options(choices)), hint);

/** Rules give verdicts but no scores to scan with, so only some views offer them. */
export function modelField(settings, { rules = false } = {}) {
  const offered = settings.models.filter((model) => rules || model.cutoffs);
  const choices = offered.map(({ name, title }) => [name, title]);
  return choiceField("model", rules ? "Judge boundaries by" : "Model", choices);
}

/** A whole number may have thousands separators, as the page prints them; a decimal may not. */
export function numberField(name, label, { hint, placeholder, whole = false, required = false }) {
  const control = h("input", { placeholder, inputmode: whole && "numeric", autocomplete: "off" });
  const form = whole ? /^(\d+|\d{1,3}([, ]\d{3})+)$/ : /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d\d?)?$/i;

  function get() {
    const text = control.value.trim().replace("−", "-");
    if (!text && !required) return undefined;
    if (form.test(text)) return Number(text.replace(/[, ]/g, ""));
    throw new Problem(
      `Enter a ${whole ? "whole number, such as 540" : "number, such as 0.5"}`,
      name,
    );
  }

  return { ...field(name, label, control, hint), get };
}

/** A text area that also takes a file, chosen or dropped. The file is read in the browser. */
export function sequenceField(name, label, settings, { placeholder, hint, rows = 6 }) {
  const quiet = { spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
  const area = h("textarea", { rows, placeholder, ...quiet });
  const picker = h("input", { type: "file", hidden: true, onchange: () => load(picker.files[0]) });
  const summary = h("p", { class: "held", hidden: true });
  const tools = h(
    "div",
    { class: "tools" },
    button("Choose a file", () => picker.click()),
    button("Clear", () => (set(""), area.focus())),
    picker,
  );
  const base = field(name, label, area, hint, summary, tools);
  const limit = `the limit is ${count(settings.max_bases)} bases or residues`;
  const tooLarge = () => new Problem(`This is too large: ${limit}. Try the command line.`, name);
  let held = null;
  let loading = null;

  function set(text = "", source = "Your sequence") {
    held = text.length > LONGEST_SHOWN ? text : null;
    area.value = held ? "" : text;
    area.hidden = Boolean(held);
    summary.hidden = !held;
    fill(summary, h("b", null, source), `${count(text.length)} characters, too many to show`);
    base.fail("");
  }

  function load(file) {
    if (!file) return;
    loading = readFile(file, settings.max_bytes, tooLarge).then(
      (text) => set(text, file.name),
      (error) => base.fail(error instanceof Problem ? error.message : "The file cannot be read"),
    );
    picker.value = ""; // so that the same file can be chosen again
  }

  async function get() {
    await loading;
    const text = held ?? area.value;
    if (text.length > settings.max_bytes) throw tooLarge();
    return text;
  }

  area.addEventListener("paste", (event) => {
    const pasted = event.clipboardData.getData("text");
    if (pasted.length <= LONGEST_SHOWN) return;
    event.preventDefault();
    set(area.value.slice(0, area.selectionStart) + pasted + area.value.slice(area.selectionEnd));
  });
  base.element.addEventListener("dragover", (event) => event.preventDefault());
  base.element.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    load(event.dataTransfer.files[0]);
  });
  return { ...base, tools, set, get };
}

async function readFile(file, limit, tooLarge) {
  const head = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const packed = head[0] === 0x1f && head[1] === 0x8b;
  const stream = packed
    ? file.stream().pipeThrough(new DecompressionStream("gzip"))
    : file.stream();
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  const damaged = () => {
    throw new Problem("The file is damaged, or compressed with bgzip; unpack it and try again");
  };
  let text = "";
  for (let part; !(part = await reader.read().catch(packed ? damaged : null)).done;) {
    text += part.value;
    if (text.length > limit) throw tooLarge();
    if (part.value.includes("\0")) {
      throw new Problem("The file is not plain text; save it as FASTA or GenBank, in UTF-8");
    }
  }
  return text;
}

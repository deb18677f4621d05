// The fields of a form. Each has a name in the API and a place for an error. `typed` gives its
// text, `set` takes that back, and `get` gives its value or throws a Problem.

import { Problem } from "./api.js";
import { button, fill, h, options } from "./dom.js";
import { sentence, wholeNumber } from "./text.js";

let made = 0;

export function field(name, label, control, hint, ...extras) {
  const id = `field-${++made}`;
  const error = h("p", { id: `${id}-error`, class: "error", role: "alert" });
  const remedies = h("div", { class: "tools remedies" });
  const help = h("p", { id: `${id}-hint`, class: "hint" }, hint);
  Object.assign(control, { id, name, oninput: () => fail("") });
  control.setAttribute("aria-describedby", `${error.id} ${help.id}`);
  const initial = control.value;

  /** `ways` are pairs of a button's text and what it does about the error. */
  function fail(message, ways = []) {
    error.textContent = message && sentence(message);
    fill(
      remedies,
      ways.map((way) => button(...way)),
    );
    control.ariaInvalid = message ? "true" : null;
    if (message) control.closest("details")?.setAttribute("open", "");
  }

  function set(value) {
    control.value = value ?? initial;
    if (control.selectedIndex < 0) control.value = initial; // a model that is no longer on offer
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }

  const parts = [h("label", { for: id }, label), control, extras, error, remedies, help];
  const element = h("div", { class: "field" }, parts);
  const typed = () => control.value;
  const report = ({ message }) => fail(message);
  return { name, element, control, help, fail, report, set, typed, get: typed };
}

export function choiceField(name, label, choices, initial = choices[0][0]) {
  const select = h("select", null, options(choices));
  select.value = initial;
  return field(name, label, select);
}

/** Rules give verdicts but no scores to scan with, so only some views offer them. */
export function modelField(settings, endpoint, { rules = false } = {}) {
  const offered = settings.models.filter((model) => rules || model.cutoffs);
  const choices = offered.map(({ name, title }) => [name, title]);
  const label = rules ? "Judge boundaries by" : "Model";
  return choiceField("model", label, choices, settings.default_models[endpoint]);
}

/** `read(text)` gives the number, or NaN; then `advice` is shown. */
function numberField(name, label, { hint, placeholder, inputmode, required }, read, advice) {
  const control = h("input", { placeholder, inputmode, autocomplete: "off" });

  function get() {
    const text = control.value.trim();
    if (!text && !required) return undefined;
    if (Number.isFinite(read(text))) return read(text);
    throw new Problem(advice, name);
  }

  return { ...field(name, label, control, hint), get };
}

/** With a decimal point or comma. "1,000" could be one or a thousand, so it is no number. */
function decimal(text) {
  const plain = text.replace("−", "-");
  const fits = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(plain);
  return fits && !/^[-+]?[1-9]\d{0,2},\d{3}$/.test(plain) ? Number(plain.replace(",", ".")) : NaN;
}

export const decimalField = (name, label, looks) =>
  numberField(name, label, looks, decimal, "Enter a number, such as 2.5 or −3");

export function positionField(name, label, hint) {
  const looks = { hint, inputmode: "numeric", required: true };
  const advice = "Enter a whole number, such as 540, counted along this sequence";
  return numberField(name, label, looks, wholeNumber, advice);
}

/** A fraction or a percentage, above 0 and below 1, and at most `most`. */
export function shareField(name, label, looks, most = 1) {
  function read(text) {
    const share = text.endsWith("%") ? decimal(text.slice(0, -1).trim()) / 100 : decimal(text);
    return share > 0 && share < 1 && share <= most ? share : NaN;
  }
  const advice = `Enter a share between 0 and ${most}, such as 0.2 or 20%`;
  return numberField(name, label, looks, read, advice);
}

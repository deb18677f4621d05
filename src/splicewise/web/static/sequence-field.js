// A text area that also takes files, and holds a long text without showing it.
//
// It sends its form the event "replace" before it overwrites its text.

import { Problem } from "./api.js";
import { button, fill, h } from "./dom.js";
import { field } from "./fields.js";
import { readFiles, tooLarge } from "./files.js";
import { count } from "./text.js";

const LONGEST_SHOWN = 300_000; // characters; a text area with more makes typing sluggish

export const DNA = {
  placeholder: ">my_gene\nCTGCAGGTGACCAAGCTGAAGGTAAGTCTC…",
  hint: "FASTA, GenBank or just the bases. Numbers and spaces are ignored.",
};

/** `oneFile` is for input that is no sequence, whose files cannot simply be joined. */
export function sequenceField(name, label, settings, { placeholder, hint, rows = 6, oneFile }) {
  const quiet = { spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
  const area = h("textarea", { rows, placeholder, ...quiet });
  const picker = h("input", {
    type: "file",
    multiple: !oneFile,
    hidden: true,
    onchange: () => load(picker.files),
  });
  const summary = h("p", { class: "held", hidden: true });
  const tools = h(
    "div",
    { class: "tools" },
    button(oneFile ? "Choose a file" : "Choose files", () => picker.click()),
    button("Clear", () => (replace(""), area.focus())),
    picker,
  );
  const base = field(name, label, area, hint, summary, tools);
  let held = null;
  let loading = null;
  // Why the last files were refused. While it stands, the text that they were to replace is not run.
  let refusal = null;

  const typed = () => held ?? area.value;
  const announce = (type) => area.dispatchEvent(new Event(type, { bubbles: true }));

  function set(text = "", source = "Your input") {
    held = text.length > LONGEST_SHOWN ? text : null;
    area.value = held ? "" : text;
    area.hidden = Boolean(held);
    summary.hidden = !held;
    fill(summary, h("b", null, source), `${count(text.length)} characters, too many to show`);
    announce("input");
  }

  function replace(text, source) {
    announce("replace");
    set(text, source);
  }

  function load([...files]) {
    if (!files.length) return;
    const tooMany = oneFile && files.length > 1 && new Problem("Give one file at a time here");
    loading = (tooMany ? Promise.reject(tooMany) : readFiles(files, settings)).then(
      (text) => replace(text, files.map((file) => file.name).join(", ")),
      (error) => report((refusal = new Problem(error.message, name))),
    );
    picker.value = ""; // so that the same file can be chosen again
  }

  async function get() {
    await loading;
    if (refusal) throw refusal;
    if (typed().length > settings.max_bytes) throw new Problem(tooLarge(settings), name);
    return typed();
  }

  function report(error) {
    const ways = [];
    if (error === refusal && typed()) ways.push(["Keep the earlier input", () => announce("input")]);
    if (error.titleLine) {
      const answer = (isTitle) => () => {
        set(settleTitle(typed(), error.titleLine, isTitle));
        area.form.requestSubmit();
      };
      ways.push(["It is a title", answer(true)], ["It is sequence", answer(false)]);
    }
    base.fail(error.message, ways);
  }

  area.addEventListener("input", () => (refusal = null));
  area.addEventListener("paste", (event) => {
    const pasted = event.clipboardData.getData("text");
    if (pasted.length <= LONGEST_SHOWN) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = area;
    replace(value.slice(0, selectionStart) + pasted + value.slice(selectionEnd));
  });
  return { ...base, tools, set, typed, get, report, load };
}

/** Makes a line a header, or joins it to the next line that holds any sequence. */
function settleTitle(text, number, isTitle) {
  const lines = text.split(/\r\n?|\n/);
  const rest = lines.splice(number - 1).join("\n");
  return [...lines, isTitle ? `>${rest}` : rest.replace(/\n[\s\d]*/, " ")].join("\n");
}

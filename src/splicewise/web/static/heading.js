// The heading of some results, with the server's notes and a button for each download.

import { download } from "./api.js";
import { button, fill, h } from "./dom.js";
import { sentence } from "./text.js";

export function downloads(label, endpoint, job, formats) {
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
  return h("div", { class: "tools" }, h("span", null, label), buttons, failure);
}

export const resultHeading = (title, notes, endpoint, job, formats = ["tsv"]) =>
  h(
    "div",
    { class: "result-heading" },
    h(
      "div",
      null,
      h("h2", null, title),
      notes.map((note) => h("p", { class: "hint" }, note)),
    ),
    formats.length > 0 &&
      downloads(formats.length > 1 ? "Download all" : "Download", endpoint, job, formats),
  );

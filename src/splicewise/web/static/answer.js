// A variant's verdict, sentence and picture, which the server words and draws as the command does.

import { h } from "./dom.js";

/** The server lays the picture out for a phone if this is true. */
export const isNarrow = () => innerWidth < 640;

/** Each takes the reply of /api/variant or /api/mutation-picture. */
export const verdict = ({ verdict: words, row }) =>
  h(
    "div",
    { class: "answer" },
    h("p", { class: `verdict ${row.verdict ?? "unscored"}` }, words),
    h("p", { class: "sentence" }, row.summary),
  );

export const picture = ({ svg, title }) =>
  svg &&
  h("img", {
    class: "picture",
    alt: `The splice sites around ${title}, without and with the variant`,
    src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
  });

export const PICTURE_FORMATS = ["svg", "png", "pdf"];

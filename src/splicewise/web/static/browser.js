// A picture, a table and a panel of details that all show the same chosen row.

import { card, fill, h } from "./dom.js";
import { table } from "./table.js";
import { track } from "./track.js";

/** `describe(row)` gives the details. The other settings are those of `track` and `table`. */
export function browser({ heading, filters, describe, ...settings }) {
  const details = h("div", { class: "card details", "aria-label": "Details", role: "region" });
  const picture = track({ ...settings, onSelect: select });
  const rows = table({ ...settings, onSelect: select });

  function select(row, reveal = false) {
    details.hidden = !row;
    if (!row) return;
    picture.mark(row);
    if (!rows.element.contains(document.activeElement)) rows.mark(row);
    fill(details, describe(row));
    // On a phone the details lie below the table, out of sight.
    if (reveal && details.offsetTop > rows.element.offsetTop) details.scrollIntoView();
  }

  function setRows(shown) {
    picture.setRows(shown);
    rows.setRows(shown);
    select(rows.first());
  }

  select(rows.first());
  const below = h("div", { class: "split" }, card(filters, rows.element), details);
  return { elements: [card(heading, picture.element), below], setRows };
}

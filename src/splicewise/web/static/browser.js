// A picture, a table and a panel of details that all show the same chosen row.

import { card, fill, h } from "./dom.js";
import { table } from "./table.js";
import { track } from "./track.js";

/**
 * `describe(row)` gives the details, and `memory.chosen` keeps the choice. `filters` has an
 * `element` and `fits(row)`. The other settings are those of `track` and `table`.
 */
export function browser({ heading, filters, describe, ...settings }) {
  const { memory, sequences, layer } = settings;
  const details = h("div", { class: "card details", "aria-label": "Details", role: "region" });
  const picture = track({ ...settings, onSelect: (row) => (rows.mark(row), select(row, true)) });
  const rows = table({ ...settings, onSelect: select });
  const left = card(filters?.element, rows.element);
  left.classList.toggle("one-sequence", sequences.size === 1);
  const placeOf = (row) => [row.contig, row.strand, row.site ?? "", ...layer.span(row)];

  function select(row, reveal = false) {
    details.hidden = !row;
    picture.mark(row);
    if (!row) return;
    memory.chosen = placeOf(row);
    const name = sequences.size > 1 && h("p", { class: "name hint" }, row.contig);
    fill(details, name, describe(row));
    // On a phone the details lie below the table, out of sight.
    if (reveal && details.offsetTop > left.offsetTop) details.scrollIntoView();
  }

  function filter() {
    const shown = filters ? settings.rows.filter(filters.fits) : settings.rows;
    const isChosen = (row) => placeOf(row).every((part, i) => part === memory.chosen[i]);
    picture.setRows(shown);
    rows.setRows(shown);
    const row = (memory.chosen && shown.find(isChosen)) ?? rows.first();
    rows.mark(row);
    select(row);
  }

  filters?.element.addEventListener("change", filter);
  filter();
  return [card(heading, picture.element), h("div", { class: "split" }, left, details)];
}

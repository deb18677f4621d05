// A sortable table. It draws one page at a time, so the number of rows hardly matters.

import { button, clamp, fill, h } from "./dom.js";
import { count } from "./text.js";

const NAMES = new Intl.Collator("en", { numeric: true });

/**
 * A column has a `title`, and a `key` to sort by or a `cell(row)` to show, or both. `number` aligns
 * it right, `falling` sorts it from the top first, and `name` or `wide` lets long text wrap.
 * `memory.order` keeps the order that the user chose.
 */
export function table({ label, columns, rows, sortBy, onSelect, memory = {}, pageSize = 12 }) {
  const body = h("tbody", { onkeydown });
  const range = h("span", { role: "status" });
  const previous = button("Previous", () => turnTo(page - 1));
  const next = button("Next", () => turnTo(page + 1));
  const pager = h("div", { class: "pager" }, range, previous, next);
  const classOf = (column) => ["number", "name", "wide"].filter((name) => column[name]).join(" ");
  const headers = columns.map((column) =>
    h(
      "th",
      { scope: "col", class: classOf(column), title: column.help },
      column.key ? button(column.title, () => sort(column)) : column.title,
    ),
  );
  let sorted = columns.find(({ key }) => key && key === (memory.order?.key ?? sortBy));
  let falling = memory.order?.falling ?? sorted?.falling;
  let [shown, page, selected] = [[], 0, null];

  function sort(column) {
    falling = column === sorted ? !falling : column.falling;
    sorted = column;
    memory.order = { key: column.key, falling };
    setRows(rows);
    // The details must go on showing the row that is marked.
    if (!onSelect || !shown.length) return;
    mark(shown[0]);
    onSelect(shown[0]);
  }

  function setRows(newRows) {
    rows = newRows;
    shown = sorted ? inOrder(rows, sorted.key, falling) : rows;
    columns.forEach((column, i) => {
      headers[i].ariaSort = column !== sorted ? null : falling ? "descending" : "ascending";
    });
    turnTo(0);
  }

  function turnTo(wanted) {
    const last = Math.max(Math.ceil(shown.length / pageSize) - 1, 0);
    page = clamp(wanted, 0, last);
    const first = page * pageSize;
    const slice = shown.slice(first, first + pageSize);
    const tabStop = slice.includes(selected) ? selected : slice[0];
    const none = h("tr", null, h("td", { colspan: columns.length, class: "hint" }, "None"));
    fill(body, slice.length ? slice.map((row) => line(row, row === tabStop)) : none);
    fill(range, `${count(first + 1)}–${count(first + slice.length)} of ${count(shown.length)}`);
    pager.hidden = !last;
    // Not `disabled`, which would drop the keyboard's focus.
    previous.ariaDisabled = page === 0;
    next.ariaDisabled = page === last;
  }

  function line(row, isTabStop) {
    const choosable = onSelect && {
      tabindex: isTabStop ? 0 : -1,
      onclick: () => choose(row, true),
    };
    const attributes = { ...choosable, "aria-current": row === selected && "true" };
    const cell = (column) => (column.cell ? column.cell(row) : row[column.key]);
    return h(
      "tr",
      attributes,
      columns.map((c) => h("td", { class: classOf(c) }, cell(c))),
    );
  }

  /** Marks a row, and turns to its page. */
  function mark(row) {
    selected = row;
    turnTo(Math.floor(shown.indexOf(row) / pageSize));
  }

  function choose(row, reveal) {
    mark(row);
    body.querySelector("[aria-current]").focus();
    onSelect(row, reveal);
  }

  function onkeydown(event) {
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: pageSize, PageUp: -pageSize };
    const step = { ...steps, Home: -Infinity, End: Infinity, Enter: 0, " ": 0 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const at = page * pageSize + event.target.sectionRowIndex + step;
    choose(shown[clamp(at, 0, shown.length - 1)], step === 0);
  }

  setRows(rows);
  const grid = h("table", { "aria-label": label }, h("thead", null, h("tr", null, headers)), body);
  const element = h("div", null, h("div", { class: "scroller" }, grid), pager);
  return { element, setRows, mark, first: () => shown[0] };
}

/** Missing values go last. Text is ranked once, since comparing names is slow. */
function inOrder(rows, key, falling) {
  const sign = falling ? -1 : 1;
  let values = rows.map((row) => row[key]);
  if (typeof values[0] === "string") {
    const ranks = new Map([...new Set(values)].sort(NAMES.compare).map((text, i) => [text, i]));
    values = values.map((text) => ranks.get(text));
  }
  const keys = Float64Array.from(values, (value) => (value === null ? 1e300 : sign * value));
  return Array.from(keys.keys())
    .sort((a, b) => keys[a] - keys[b])
    .map((index) => rows[index]);
}

// Sorts and filters the report's table.

const [search, verdict, status, body] = ["input", "select", "[role=status]", "tbody"].map((name) =>
  document.querySelector(name),
);
const headers = [...document.querySelectorAll("th")];
const rows = [...(body?.rows ?? [])].map((element) => {
  const cells = [...element.cells].map((cell) => cell.textContent);
  return { element, cells, text: cells.join(" ").toLowerCase() };
});
const names = new Intl.Collator("en", { numeric: true });

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const { element, text } of rows) {
    const wanted = !verdict.value || verdict.value.split(" ").includes(element.className);
    element.hidden = !wanted || !words.every((word) => text.includes(word));
    shown += !element.hidden;
  }
  status.textContent = `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")} rows`;
}

/** Empty cells go last, and ties stay in the order of their ranks. */
function sort(header, column) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  // A column of the user's own is text, but it may hold numbers such as 0.05 or 1e-6.
  const numbers = "number" in header.dataset || rows.every(({ cells }) => !isNaN(cells[column]));
  const compare = numbers ? (a, b) => parseFloat(a) - parseFloat(b) : names.compare;
  const order = ({ cells: one }, { cells: other }) => {
    const [a, b] = [one[column], other[column]];
    return a && b ? sign * compare(a, b) : !a - !b;
  };
  body.replaceChildren(...[...rows].sort(order).map(({ element }) => element));
}

headers.forEach((header, column) => header.addEventListener("click", () => sort(header, column)));
addEventListener("input", filter);
filter();

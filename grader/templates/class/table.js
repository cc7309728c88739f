const table = document.getElementById("students");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const alphabet = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  // A word among numbers, such as "missing", comes before 0.
  const number = (text) => (Number.isNaN(parseFloat(text)) ? -1 : parseFloat(text));
  const compare = heading.classList.contains("number")
    ? (a, b) => number(a) - number(b)
    : alphabet.compare;
  const keyed = rows.map((row) => [row.cells[heading.cellIndex].textContent.trim(), row]);
  // Empty cells go last either way.
  keyed.sort(([a], [b]) => (a && b ? sign * compare(a, b) : !a - !b));
  table.tBodies[0].replaceChildren(...keyed.map(([, row]) => row));
}

for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));

// The style sheet shows only so many rows until all are asked for.
const FIRST_ROWS = 200;
const showAll = document.createElement("button");
Object.assign(showAll, { className: "show-all", textContent: `Show all ${rows.length}` });
if (rows.length > FIRST_ROWS) table.parentElement.after(showAll);
showAll.addEventListener("click", () => {
  table.classList.add("whole");
  showAll.remove();
});

document.getElementById("filter").addEventListener("input", ({ target }) => {
  showAll.click();
  const wanted = target.value.trim().toLowerCase();
  for (const row of rows) {
    row.hidden = ![...row.cells].some((cell) => cell.textContent.toLowerCase().includes(wanted));
  }
});

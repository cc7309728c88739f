const table = document.getElementById("students");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const alphabet = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading, sign) {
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

for (const heading of headings) {
  heading.addEventListener("click", () => {
    sortBy(heading, heading.ariaSort === "ascending" ? -1 : 1);
    remember();
  });
}

// The style sheet shows only so many rows until all are asked for.
const FIRST_ROWS = 200;
const showAll = document.createElement("button");
Object.assign(showAll, { className: "show-all", textContent: `Show all ${rows.length}` });
if (rows.length > FIRST_ROWS) table.parentElement.after(showAll);
showAll.addEventListener("click", () => {
  table.classList.add("whole");
  showAll.remove();
});

// A name is found without its accents, and with its parts in any order.
const UNACCENTED = { ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe" };
const plain = (text) =>
  text.toLowerCase().normalize("NFKD").replace(/[\p{M}'’]/gu, "").replace(/\P{ASCII}/gu, (c) => UNACCENTED[c] ?? c);
const filter = document.getElementById("filter");
const texts = new Map();

function applyFilter() {
  showAll.click();
  // A number stays with the word before it, so that "cluster 1" does not find every 1.
  const words = plain(filter.value).match(/[^\s,]+( \d+$| \d+(?= ))?/g) ?? [];
  const has = (text, word) => (word.includes(" ") ? `${text} `.includes(`${word} `) : text.includes(word));
  for (const row of rows) {
    if (!texts.has(row)) texts.set(row, plain([...row.cells].map((cell) => cell.textContent).join(" ")));
    row.hidden = !words.every((word) => has(texts.get(row), word));
  }
}

const pageOf = (link) => link.getAttribute("href").split("?")[0];

// The filter and the order go into the address, so that Back finds them, and on to the students'
// pages. Those look the rows up under the same query, where the browser lets them.
function remember() {
  const sorted = headings.find((heading) => heading.ariaSort);
  const query = new URLSearchParams();
  if (filter.value.trim()) query.set("filter", filter.value);
  if (sorted) query.set(sorted.ariaSort, sorted.cellIndex);
  const search = query.size ? `?${query}` : "";
  for (const link of table.querySelectorAll("tbody th a")) link.setAttribute("href", pageOf(link) + search);
  try {
    history.replaceState(null, "", location.pathname + search + location.hash);
  } catch {
    // Safari limits how often.
  }
}

function leaveOrder() {
  if (!location.search || !document.body.dataset.class) return;
  const links = [...table.querySelectorAll("tbody tr:not([hidden]) th a")];
  const pages = links.map((link) => pageOf(link).split("/").at(-1));
  localStorage.setItem(document.body.dataset.class + location.search, JSON.stringify(pages));
}
for (const event of ["click", "auxclick", "contextmenu"]) table.tBodies[0].addEventListener(event, leaveOrder);

filter.addEventListener("input", () => {
  applyFilter();
  remember();
});

const asked = new URLSearchParams(location.search);
for (const [order, sign] of [["ascending", 1], ["descending", -1]]) {
  if (headings[asked.get(order)]) sortBy(headings[asked.get(order)], sign);
}
filter.value = asked.get("filter") ?? "";
if (filter.value) applyFilter();
if (location.search) remember();

// The class page leaves the order of its filtered or sorted rows under its query. See table.js.
const here = document.body.dataset.page;
const order = (() => {
  try {
    const pages = JSON.parse(localStorage.getItem(document.body.dataset.class + location.search));
    return location.search && pages.includes(here) ? pages : null;
  } catch {
    return null;
  }
})();

function point(link, page) {
  if (page) link.href = page + (order ? location.search : "");
  else link.removeAttribute("href");
}

document.getElementById("class").search = location.search;
if (order) {
  const at = order.indexOf(here);
  for (const [rel, by] of [["prev", -1], ["next", 1]]) point(document.querySelector(`a[rel=${rel}]`), order[at + by]);
  document.getElementById("position").textContent = `${at + 1} of ${order.length} listed`;
}

const isShortcut = ({ altKey, ctrlKey, metaKey, target }) =>
  !altKey && !ctrlKey && !metaKey && !target.closest?.("input, textarea, dialog, .offers");
const steps = { ArrowLeft: "prev", p: "prev", ArrowRight: "next", n: "next" };

addEventListener("keydown", (event) => {
  if (isShortcut(event) && !event.shiftKey) document.querySelector(`a[rel="${steps[event.key]}"]`)?.click();
});

// Where the code scrolls on its own, it starts at the first marked line.
const code = document.querySelector(".code");
const marked = document.querySelector(".marked");
if (marked) {
  const offset = marked.getBoundingClientRect().top - code.getBoundingClientRect().top;
  code.scrollTop = offset - code.clientHeight / 3;
}

const steps = { ArrowLeft: "prev", p: "prev", ArrowRight: "next", n: "next" };

addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  document.querySelector(`a[rel="${steps[event.key]}"]`)?.click();
});

// Where the code scrolls on its own, it starts at the first marked line.
const code = document.querySelector(".code");
const marked = document.querySelector(".marked");
if (marked) {
  const offset = marked.getBoundingClientRect().top - code.getBoundingClientRect().top;
  code.scrollTop = offset - code.clientHeight / 3;
}

// Not every browser opens the folded part that a link points into.
function unfoldTarget() {
  const target = document.querySelector(":target");
  for (let outer = target; outer; outer = outer.parentElement) {
    if (outer.localName === "details") outer.open = true;
  }
  target?.scrollIntoView();
}
addEventListener("load", unfoldTarget);
addEventListener("hashchange", unfoldTarget);

// Not every browser opens the folded part that a link points into.
function unfoldTarget() {
  const target = document.querySelector(":target");
  target?.closest("details")?.setAttribute("open", "");
  target?.scrollIntoView();
}
addEventListener("load", unfoldTarget);
addEventListener("hashchange", unfoldTarget);

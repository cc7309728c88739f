const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const fields = all("input[data-do], textarea[data-do]");
const isUnsaved = (field) => field.value.trim() !== field.defaultValue.trim();

function say(text, tone) {
  Object.assign(byId("said"), { textContent: text, className: tone });
}

// Changes go one at a time, each resting on the page that the one before it gave.
let queue = Promise.resolve(true);
let waiting = 0;
// The groups that have been marked since the queue was last empty.
const touched = new Set();

// `change` is called when its turn comes. Those behind one that fails are not sent.
function save(change, field, group) {
  if (waiting++ === 0) queue = Promise.resolve(true);
  touched.add(group);
  say("Saving…", "faint");
  queue = queue.then((isWell) => isWell && send(change(), field)).finally(() => --waiting || touched.clear());
  return queue;
}

async function send(change, field) {
  const body = JSON.stringify({ seen: byId("state").dataset.seen, ...change });
  let response, answer;
  try {
    response = await fetch(location.pathname, { method: "POST", body });
    const isPage = response.headers.get("Content-Type") === "application/json";
    answer = isPage ? await response.json() : { said: `Not saved. ${await response.text()}` };
  } catch {
    answer = { said: "Not saved: `grader review` has stopped. Start it again, and open its new address." };
  }
  const isSaved = Boolean(answer.page) && response.ok;
  if (answer.page) {
    const page = new DOMParser().parseFromString(answer.page, "text/html");
    if (page.getElementById("state").dataset.work !== byId("state").dataset.work) {
      say("Not saved: newer work has been graded. Load the page again to see it.", "bad");
      return false;
    }
    show(page, isSaved && field?.value === change.value ? field : null);
  }
  if (!isSaved || waiting === 1) say(answer.said, isSaved ? "good" : "bad");
  return isSaved;
}

// Takes over all that can change from `page`, but for what is typed and not yet `saved`.
function show(page, saved) {
  const focused = document.activeElement.id;
  for (const part of all("[data-live]")) {
    if (!part.matches(".offers:focus-within")) part.replaceWith(page.getElementById(part.id) ?? part);
  }
  byId("fields").disabled = page.getElementById("fields").disabled;
  for (const field of fields.filter((field) => field !== lineField)) {
    const fresh = page.getElementById(field.id) ?? field;
    const value = field === saved || !isUnsaved(field) ? fresh.value : field.value;
    Object.assign(field, { defaultValue: fresh.value, placeholder: fresh.placeholder });
    if (field.value !== value) field.value = value;
  }
  for (const table of all(".source")) {
    all(".remark", table).forEach((row) => row.remove());
    const lines = linesOf(table);
    for (const remark of all(`#${table.id} .remark`, page)) lines[remark.dataset.line - 1].after(remark);
  }
  if (saved === lineField) lineField.defaultValue = lineField.value;
  placeLineEditor();
  if (focused) byId(focused)?.focus();
  offer();
  pointToUnmarked();
}

// Buttons.

// A field keeps what was not saved, but a key leaves no trace, and a quick marker has pressed the next.
let hasLostClick = false;

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-do]");
  if (!button) return;
  const { do: action, item, name, version } = button.dataset;
  const group = button.closest(".group")?.dataset.group;
  const isOn = () => action === "tick" && byId(button.id)?.ariaPressed !== "true";
  const change = () => ({ do: action, group, item, name, version: version && Number(version), on: isOn() });
  save(change, null, group).then((isSaved) => (hasLostClick ||= !isSaved));
});

const itemEditor = byId("item-editor");
const itemForm = itemEditor.querySelector("form");
let editedItem;

document.addEventListener("click", ({ target }) => {
  const { edit, points = "", says = "" } = target.dataset;
  if (edit === undefined) return;
  const { seen } = byId("state").dataset;
  editedItem = { do: "item", seen, group: target.closest(".group").dataset.group, item: edit || null };
  [itemForm.points.value, itemForm.says.value, byId("item-error").textContent] = [points, says, ""];
  itemEditor.showModal();
});
byId("item-cancel").addEventListener("click", () => itemEditor.close());
itemForm.addEventListener("submit", async (event) => {
  event.preventDefault();
  const change = { ...editedItem, points: itemForm.points.value, says: itemForm.says.value };
  if (await save(() => change)) return itemEditor.close();
  byId("item-error").textContent = byId("said").textContent;
  editedItem.seen = byId("state").dataset.seen;
});

// Fields. One is saved as it is left, if something was typed in it on this visit.

const typedIn = new Set();

function commit(field) {
  if (!typedIn.delete(field) || !isUnsaved(field)) return;
  const [value, group] = [field.value, field.closest(".group")?.dataset.group];
  const place = field === lineField ? placeOf(commented) : {};
  save(() => ({ do: field.dataset.do, group, value, ...place }), field, group);
}

for (const field of fields) {
  const box = field.closest(".writing") ?? field;
  field.addEventListener("input", () => {
    typedIn.add(field);
    if (byId("said").className === "good") say("", "");
    offer();
  });
  field.addEventListener("focus", offer);
  box.addEventListener("focusout", ({ relatedTarget }) => {
    if (box.contains(relatedTarget)) return;
    commit(field);
    if (field === lineField) setTimeout(placeLineEditor);
  });
  box.addEventListener("keydown", (event) => {
    const isLast = field.localName === "input" || event.ctrlKey || event.metaKey;
    if (event.key !== "Escape" && !(event.key === "Enter" && isLast)) return;
    typedIn.add(field);
    event.target.blur();
  });
}

// Earlier comments that have all the words of the line being typed are offered below it.

const OFFERED = 5;

function offer() {
  for (const offers of all(".offers")) {
    const typed = offers.previousElementSibling.value;
    const words = typed.split("\n").at(-1).toLowerCase().split(/\s+/);
    const fits = ({ textContent }) =>
      !typed.includes(textContent) && words.every((word) => textContent.toLowerCase().includes(word));
    const offered = [...offers.children].filter(fits).slice(0, OFFERED);
    for (const button of offers.children) button.hidden = !offered.includes(button);
  }
}

// Safari gives a button no focus, so the click would count as leaving the field.
document.addEventListener("mousedown", (event) => event.target.closest(".offers") && event.preventDefault());
document.addEventListener("click", ({ target }) => {
  if (!target.matches(".offers button")) return;
  const field = target.parentElement.previousElementSibling;
  field.value = [...field.value.split("\n").slice(0, -1), target.textContent].join("\n");
  field.focus();
  field.dispatchEvent(new Event("input"));
});

// Comments on lines.

const [lineEditor, lineField] = [byId("line-editor"), byId("line")];
const shelf = lineEditor.parentElement;
const linesOf = (within) => all(".source tr:not(.remark, #line-editor)", within);
const placeOf = (row) => ({ file: row.closest("table").dataset.file, line: Number(row.cells[0].textContent) });
const remarkOn = (row) => row.closest("table").querySelector(`.remark[data-line="${placeOf(row).line}"]`);
let picked, commented;

function pick(row) {
  picked?.classList.remove("picked");
  picked = row ?? picked;
  picked?.classList.add("picked");
  picked?.scrollIntoView({ block: "nearest" });
}

function step(by) {
  const lines = linesOf(document).filter((row) => !row.closest("details:not([open])"));
  pick(lines[picked ? lines.indexOf(picked) + by : 0]);
}

async function commentOn(row) {
  if (!row || byId("fields").disabled) return;
  // There is one editor, and what is in it must be safe before it moves.
  if (isUnsaved(lineField)) await queue;
  if (!isUnsaved(lineField)) {
    commented = row;
    pick(row);
    lineField.value = lineField.defaultValue = remarkOn(row)?.cells[1].textContent ?? "";
    (remarkOn(row) ?? row).after(lineEditor);
  }
  lineField.focus();
}

function placeLineEditor() {
  if (!lineEditor.contains(document.activeElement) && !isUnsaved(lineField)) shelf.append(lineEditor);
}

document.addEventListener("click", ({ target }) => {
  const row = target.closest(".source tr:not(#line-editor)");
  if (row?.matches(".remark")) commentOn(linesOf(row.closest("table"))[row.dataset.line - 1]);
  else if (row && target.localName === "th") commentOn(row);
});

// Going on.

function pointToUnmarked() {
  const unmarked = new Set(byId("state").dataset.unmarked.split(" ").filter(Boolean));
  const pages = order ?? [...new Set([here, ...unmarked])];
  const at = pages.indexOf(here);
  const next = [...pages.slice(at + 1), ...pages.slice(0, at)].find((page) => unmarked.has(page));
  const link = byId("next-unmarked");
  point(link, next);
  link.lastChild.textContent = `Next unmarked (${pages.filter((page) => unmarked.has(page)).length} left)`;
}

// A key that is pressed while the page is being left was meant for the next student.
let isLeaving = false;
addEventListener("pageshow", () => (isLeaving = false));

document.querySelector("nav").addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  isLeaving = true;
  const isWell = waiting === 0 || (await queue);
  const unsaved = fields.find(isUnsaved);
  isLeaving = isWell && !hasLostClick && !unsaved && Boolean(link.href);
  if (isLeaving) location.href = link.href;
  else if (isWell && unsaved) {
    unsaved.focus();
    say("This is not saved yet. Esc saves it.", "bad");
  } else if (hasLostClick && byId("said").className !== "bad") {
    say("An earlier change was not saved. Check the marks before you go on.", "bad");
  }
  hasLostClick = false;
});
addEventListener("beforeunload", (event) => (waiting > 0 || fields.some(isUnsaved)) && event.preventDefault());

const moves = { j: () => step(1), k: () => step(-1), l: () => commentOn(picked ?? linesOf(document)[0]) };

addEventListener("keydown", (event) => {
  if (!isShortcut(event) || isLeaving) return;
  const keyed = all("[data-key]").filter((own) => own.dataset.key === event.key);
  // Of the groups that share a key, the first that is not marked yet is meant.
  const isUnmarked = (group) => group?.querySelector("input").placeholder === "–" && !touched.has(group.dataset.group);
  const target = keyed.find((own) => isUnmarked(own.closest(".group"))) ?? keyed[0];
  if (!target && !moves[event.key]) return;
  event.preventDefault();
  if (!target) moves[event.key]();
  else if (fields.includes(target)) {
    target.focus();
    target.setSelectionRange(target.localName === "input" ? 0 : target.value.length, target.value.length);
  } else if (!event.repeat) target.click();
});

pointToUnmarked();

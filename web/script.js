// @ts-check
// Sorting and filters. Without this file the pages still show everything.
"use strict";

/** @param {HTMLTableElement} table @param {number} column */
function sortBy(table, column) {
  const headings = [...table.rows[0].cells];
  const isNumber = headings[column].classList.contains("number");
  const before = headings[column].getAttribute("aria-sort");
  const descends = before ? before === "ascending" : isNumber;
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", descends ? "descending" : "ascending");
  const body = table.tBodies[0];
  const entries = [...body.rows].map((row) => {
    const text = row.cells[column].textContent ?? "";
    return { row, key: isNumber ? parseFloat(text) || 0 : text.toLowerCase() };
  });
  entries.sort((one, other) => (one.key < other.key ? -1 : Number(one.key > other.key)) * (descends ? -1 : 1));
  body.replaceChildren();
  for (const { row } of entries) body.append(row);
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  [...table.rows[0].cells].forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => sortBy(table, column));
  });
}

// Shows the first ten of its children, and more on demand.
/** @param {HTMLElement} list */
function makeShort(list) {
  const more = document.getElementById(list.dataset.more ?? "");
  const filters = document.getElementById(list.dataset.filters ?? "");
  const buttons = filters?.querySelectorAll("button") ?? [];
  let criterion = "";
  let most = 10;
  const show = () => {
    let count = 0;
    for (const entry of list.children) {
      if (!(entry instanceof HTMLElement)) continue;
      entry.hidden = (criterion !== "" && entry.dataset.criterion !== criterion) || ++count > most;
    }
    if (more) more.hidden = count <= most;
  };
  for (const button of buttons) {
    button.addEventListener("click", () => {
      criterion = button.value;
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
      show();
    });
  }
  more?.addEventListener("click", () => {
    most += 40;
    show();
  });
  if (filters) filters.hidden = false;
  show();
}

/** @param {HTMLElement} button */
function makeOpener(button) {
  button.addEventListener("click", () => {
    const opens = button.getAttribute("aria-pressed") !== "true";
    button.setAttribute("aria-pressed", String(opens));
    for (const line of document.querySelectorAll("details.uncovered")) line.toggleAttribute("open", opens);
  });
  button.hidden = false;
}

/** @returns {void} */
function openTarget() {
  const line = document.getElementById(location.hash.slice(1));
  if (line instanceof HTMLDetailsElement) line.open = true;
}

for (const table of document.querySelectorAll("table.counts")) {
  if (table instanceof HTMLTableElement) makeSortable(table);
}
for (const list of document.querySelectorAll("[data-more]")) {
  if (list instanceof HTMLElement) makeShort(list);
}
const openButton = document.getElementById("open-uncovered");
if (openButton) makeOpener(openButton);
addEventListener("hashchange", openTarget);
openTarget();

// @ts-check
// Sorting and filters. Without this file the pages still show everything.
"use strict";

/** @param {HTMLTableElement} table @param {number} column */
function sortBy(table, column) {
  const headings = [...table.rows[0].cells];
  const isNumber = column >= headings.length - 5;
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

/** @param {HTMLTableElement} table @param {HTMLElement} filters @param {HTMLElement} more */
function makeFilterable(table, filters, more) {
  let criterion = "";
  let most = 10;
  const show = () => {
    /** @type {Set<string | undefined>} */
    const lines = new Set();
    for (const row of table.tBodies[0].rows) {
      const line = row.querySelector("a")?.href;
      const isWanted = (criterion === "" || row.dataset.criterion === criterion) && !lines.has(line);
      row.hidden = !isWanted || lines.add(line).size > most;
    }
    more.hidden = lines.size <= most;
  };
  const buttons = filters.querySelectorAll("button");
  for (const button of buttons) {
    button.addEventListener("click", () => {
      criterion = button.value;
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
      show();
    });
  }
  more.addEventListener("click", () => {
    most += 40;
    show();
  });
  filters.hidden = false;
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
const [misses, filters, more, openButton] = ["misses", "miss-filters", "more-misses", "open-uncovered"].map((id) =>
  document.getElementById(id),
);
if (misses instanceof HTMLTableElement && filters && more) makeFilterable(misses, filters, more);
if (openButton) makeOpener(openButton);
addEventListener("hashchange", openTarget);
openTarget();

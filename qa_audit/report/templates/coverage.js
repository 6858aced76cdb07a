"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().trim();

function showView() {
  const views = all("section");
  const chosen = views.find((view) => `#${view.id}` === location.hash) ?? views[0];
  views.forEach((view) => (view.hidden = view !== chosen));
  all("nav a").forEach((link) => (link.ariaCurrent = link.hash === `#${chosen.id}` ? "page" : null));
}

function searchable(id, things, choose) {
  const input = document.getElementById(id);
  const line = input.closest("p");
  line.hidden = false;
  input.addEventListener("input", () => {
    const found = new Set(choose(plain(input.value)));
    things.forEach((thing) => (thing.hidden = !found.has(thing)));
    line.querySelector("output").value = found.size ? `${found.size} of ${things.length}` : "None in this catalogue";
  });
}

// Unknown values sort last in both directions.
function sortable(table) {
  all("th", table).forEach((header, column) => {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const numeric = header.classList.contains("number");
      const rising = header.ariaSort ? header.ariaSort === "descending" : !numeric;
      const text = (row) => row.cells[column].textContent;
      const number = (row) => parseFloat(text(row).replaceAll(",", ""));
      const unknown = (row) => numeric && Number.isNaN(number(row));
      const order = (a, b) => (numeric ? number(a) - number(b) : text(a).localeCompare(text(b), "en", { numeric: true }));
      const rows = all("tbody tr", table).sort((a, b) => unknown(a) - unknown(b) || (rising ? order(a, b) : order(b, a)) || 0);
      table.tBodies[0].append(...rows);
      all("th", table).forEach((other) => (other.ariaSort = null));
      header.ariaSort = rising ? "ascending" : "descending";
    });
  });
}

const benchmarks = all("#benchmarks tbody tr");
searchable("benchmark-search", benchmarks, (query) =>
  benchmarks.filter((row) => {
    const words = plain(`${row.cells[0].textContent} ${row.dataset.words}`);
    return query.split(/\s+/).every((word) => words.includes(word));
  }),
);

const languages = all("#languages details");
searchable("language-search", languages, (query) => {
  const names = (language) => plain(language.dataset.names).split("|");
  const exact = languages.filter((language) => names(language).includes(query.replace(/_.*/, "")));
  const found = languages.filter((language) => exact.includes(language) || names(language).some((name) => name.includes(query)));
  const opened = exact.length ? exact : found.length === 1 ? found : [];
  languages.forEach((language) => (language.open = opened.includes(language)));
  // A code of two or three letters is part of many names.
  return exact.length && query.length <= 3 ? exact : found;
});

all("table").forEach(sortable);
addEventListener("hashchange", showView);
showView();

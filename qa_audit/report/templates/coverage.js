
// A shorter word is looked up only whole, so that `is` finds neither Turkish nor Isoko.
const SHORTEST_PREFIX = 4;
const TAG = /^([a-z]{2,3})([-_][a-z0-9]{2,8})+$/;
const wordsOf = (text) => normalise(text).split(/[^\p{L}\p{M}\p{N}]+/u).filter(Boolean);
const startsAWord = (words, word) => words.some((each) => (word.length < SHORTEST_PREFIX ? each === word : each.startsWith(word)));

const languages = readData("language-data");
const languageNames = new Map(languages.map((language) => [language.code, `${language.name} (${language.code})`]));
for (const language of languages) language.nameWords = language.names.map(wordsOf);
const pairsByBenchmark = new Map();
for (const pair of readData("pair-data")) {
  pair.words = wordsOf(`${pair.dataset} ${pair.task ?? ""} ${pair.construction ?? ""}`);
  for (const benchmark of pair.benchmarks) {
    if (!pairsByBenchmark.has(benchmark)) pairsByBenchmark.set(benchmark, []);
    pairsByBenchmark.get(benchmark).push(pair);
  }
}

// Return, for each language that a text means, the code or the name that it matched.
// A code or a whole name wins. Only without one does a part of a name count.
function findLanguages(text, { wholeNamesOnly = false } = {}) {
  const query = normalise(text);
  const words = wordsOf(query);
  const code = query.match(TAG)?.[1] ?? query;
  const byName = (fits) => (language) => language.names.find((_, index) => fits(language.nameWords[index]));
  const isWholeName = byName((name) => name.join(" ") === words.join(" "));
  const hasWords = byName((name) => words.length && words.every((word) => name.includes(word)));
  const byCode = (language) => language.codes.includes(code) && code;
  const tests = [
    // A tag may also be a name, as Wik-Mungkan is.
    (language) => (code === query ? byCode(language) : isWholeName(language)),
    byCode,
    // Arabic also finds Egyptian Arabic.
    (language) => isWholeName(language) || (!wholeNamesOnly && query.length >= SHORTEST_PREFIX && hasWords(language)),
    (language) => !wholeNamesOnly && query.length > 2 && hasWords(language),
    (language) => !wholeNamesOnly && query.length >= SHORTEST_PREFIX && byName((name) => words.length && words.every((word) => startsAWord(name, word)))(language),
  ];
  for (const test of tests) {
    const found = new Map(languages.map((language) => [language.code, test(language)]).filter(([, match]) => match));
    if (found.size) return found;
  }
  return new Map();
}

// Split a search into terms. Words that together name a language are one term.
function termsOf(query) {
  const words = query.split(/\s+/).filter(Boolean);
  const terms = [];
  while (words.length) {
    let length = words.length;
    while (length > 1 && !findLanguages(words.slice(0, length).join(" "), { wholeNamesOnly: true }).size) length--;
    const text = words.splice(0, length).join(" ");
    if (wordsOf(text).length) terms.push({ words: wordsOf(text), languages: findLanguages(text) });
  }
  return terms;
}

// Return the pairs that show why a benchmark matches. Every term must hold for one dataset.
function matchingPairs(benchmark, terms) {
  const benchmarkWords = wordsOf(benchmark);
  const isInText = (term, pair) => term.words.every((word) => startsAWord([...benchmarkWords, ...pair.words], word));
  const otherTerms = terms.filter((term) => !term.languages.size);
  const languageTerms = terms.filter((term) => term.languages.size);
  const pairs = (pairsByBenchmark.get(benchmark) ?? []).filter((pair) => otherTerms.every((term) => isInText(term, pair)));
  const hitsByTerm = languageTerms.map((term) => pairs.filter((pair) => term.languages.has(pair.language) || isInText(term, pair)));
  const datasetsByTerm = hitsByTerm.map((hits) => new Set(hits.map((pair) => pair.dataset)));
  const hits = languageTerms.length ? [...new Set(hitsByTerm.flat())] : pairs;
  return hits.filter((pair) => datasetsByTerm.every((datasets) => datasets.has(pair.dataset)));
}

function describePairs(pairs) {
  const firstOf = (texts, separator) => texts.slice(0, 3).join(separator) + (texts.length > 3 ? ` and ${texts.length - 3} more` : "");
  const datasets = [...new Set(pairs.map((pair) => pair.dataset))].map((dataset) => {
    const own = pairs.filter((pair) => pair.dataset === dataset);
    const distinct = (fact) => firstOf([...new Set(own.map(fact).filter(Boolean))], ", ");
    const facts = [distinct((pair) => languageNames.get(pair.language)), distinct((pair) => pair.task), distinct((pair) => pair.construction), own.length === 1 && own[0].audit];
    return `${dataset}: ${facts.filter(Boolean).join(", ")}`;
  });
  return firstOf(datasets, "; ");
}

const benchmarkRows = selectAll("#benchmarks tbody tr").map((row) => ({
  row,
  name: row.cells[0].textContent,
  why: row.cells[0].appendChild(element("small", { className: "why" })),
}));

function searchBenchmarks(query) {
  const terms = termsOf(query);
  for (const { row, name, why } of benchmarkRows) {
    const pairs = terms.length ? matchingPairs(name, terms) : [];
    row.hidden = terms.length > 0 && !pairs.length;
    why.textContent = describePairs(pairs);
  }
  return benchmarkRows.map(({ row }) => row);
}

function searchLanguages(query) {
  const found = findLanguages(query);
  const entries = selectAll("#languages details");
  for (const entry of entries) {
    const match = found.get(entry.dataset.code);
    entry.hidden = Boolean(query) && !match;
    entry.open = Boolean(match) && found.size <= 3;
    entry.querySelector(".why").textContent = match ? `matches “${match}”` : "";
  }
  return entries;
}

const SEARCHES = { benchmarks: searchBenchmarks, languages: searchLanguages };

function search(section) {
  const query = section.querySelector("input").value.trim();
  const all = SEARCHES[section.id](query);
  const shown = all.filter((each) => !each.hidden).length;
  section.querySelector("output").value = !query ? "" : shown ? `${shown} of ${all.length}` : "None in this catalogue";
  // The link back to this section keeps its search.
  selectAll("nav a")[selectAll("section").indexOf(section)].hash = addressOf(section.id, { q: query });
  return query;
}

function followAddress() {
  const { part, parameters } = readAddress();
  const sections = selectAll("section");
  const current = sections.find((section) => section.id === part) ?? sections[0];
  sections.forEach((section, index) => {
    section.hidden = section !== current;
    selectAll("nav a")[index].ariaCurrent = section === current ? "page" : null;
  });
  if (current.id in SEARCHES) {
    current.querySelector("input").value = parameters.get("q") ?? "";
    search(current);
  }
}

// Sort the rows when a header is clicked. Unknown values come last, and totals stay at the foot.
function addSorting(table) {
  selectAll("th", table).forEach((header, column) => {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const numeric = header.classList.contains("number");
      const ascending = header.ariaSort ? header.ariaSort === "descending" : !numeric;
      const text = (row) => row.cells[column].firstChild?.textContent ?? "";
      const number = (row) => parseFloat(text(row).replaceAll(",", ""));
      const unknown = (row) => numeric && Number.isNaN(number(row));
      const order = (a, b) => (numeric ? number(a) - number(b) : text(a).localeCompare(text(b), "en", { numeric: true }));
      const rows = selectAll("tbody tr", table).sort((a, b) => unknown(a) - unknown(b) || (ascending ? order(a, b) : order(b, a)) || 0);
      table.tBodies[0].append(...rows);
      selectAll("th", table).forEach((other) => (other.ariaSort = null));
      header.ariaSort = ascending ? "ascending" : "descending";
    });
  });
}

for (const id of Object.keys(SEARCHES)) {
  const section = document.getElementById(id);
  section.querySelector(".search").hidden = false;
  section.addEventListener("input", () => history.replaceState(null, "", addressOf(id, { q: search(section) })));
}
selectAll("table").forEach(addSorting);
addEventListener("hashchange", followAddress);
followAddress();

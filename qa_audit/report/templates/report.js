
const PAGE_SIZE = 25;
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };
const items = readData("item-data");
const blocks = readData("block-data");
const form = document.querySelector("#items form");
const list = document.getElementById("item-list");
const more = document.getElementById("more");
const optionNames = (select) => new Map([...select.options].map((option) => [option.value, option.text]));
const benchmarkNames = optionNames(form.elements.benchmark);
const errorNames = optionNames(form.elements.error);
let matches = [];

const answersOn = (item) => (item.decision ? [...item.ratings, item.decision] : item.ratings);
const labelsOf = (item) => item.ratings.map(([, label]) => label);

// What is searched is prepared when it is first needed, or when the browser has nothing to do.
const blockTexts = [];
const blockText = (number) =>
  (blockTexts[number] ??= normalise(
    blocks[number]
      .replace(/<div class="qa-(title|tag)".*?<\/div>|<summary>.*?<\/summary>|<span class="qa-(badge|key)".*?<\/span>|<\/?mark>/g, "")
      .replace(/(<[^>]*>)+/g, " ")
      .replace(/&[^;]+;/g, (entity) => ENTITIES[entity]),
  ));
const ownText = (item) =>
  (item.text ??= normalise([item.id, item.sourceId, ...answersOn(item).map(([, , , comment]) => comment)].join(" ")));

function prepareSearch(start) {
  for (const item of items.slice(start, start + 300)) {
    ownText(item);
    item.blocks.forEach(blockText);
  }
  if (start < items.length) setTimeout(prepareSearch, 0, start + 300);
}

function hasLabel(item, choice) {
  if (choice === "unresolved") return item.consensus === null;
  if (choice === "disputed") return new Set(labelsOf(item)).size > 1;
  if (choice.startsWith("any:")) return labelsOf(item).includes(choice.slice("any:".length));
  return item.consensus === choice.slice("consensus:".length);
}

function findItems({ q, benchmark, label, error, comment, item: id }) {
  const words = normalise(q ?? "").split(/\s+/).filter(Boolean);
  const hasWord = (item, word) => ownText(item).includes(word) || item.blocks.some((number) => blockText(number).includes(word));
  return items.filter(
    (item) =>
      (!benchmark || item.benchmark === benchmark) &&
      (!id || item.id === id) &&
      (!label || hasLabel(item, label)) &&
      (!error || answersOn(item).some(([, , errors]) => errors.includes(error))) &&
      (!comment || answersOn(item).some(([, , , text]) => text) === (comment === "yes")) &&
      words.every((word) => hasWord(item, word)),
  );
}

function answerElement([rater, label, errors, comment]) {
  const errorText = errors.length ? ` · ${errors.map((code) => errorNames.get(code) ?? code).join("; ")}` : "";
  const line = element("li", {}, `${rater}: `, element("b", {}, label), errorText);
  if (comment) line.append(element("span", { className: "comment", dir: "auto" }, comment));
  return line;
}

function copyButton(content) {
  const button = element("button", { type: "button" }, "Copy the text");
  button.addEventListener("click", async () => {
    const mainTexts = selectAll(".qa-main > .qa-text", content);
    const texts = mainTexts.length ? mainTexts : selectAll(".qa-text", content);
    await navigator.clipboard.writeText(texts.map((text) => text.textContent).join("\n"));
    button.textContent = "Copied";
  });
  return button;
}

function itemElement(item) {
  // qa-audit has escaped every text in the blocks.
  const content = element("div", { className: "qa-item", innerHTML: item.blocks.map((number) => blocks[number]).join("") });
  const header = element("header", { className: "caption" }, element("bdi", {}, benchmarkNames.get(item.benchmark)));
  if (item.sourceId !== null || item.row === null) header.append(" · id ", element("bdi", {}, item.sourceId ?? item.id));
  if (item.row !== null) header.append(` · row ${item.row} (from 0)`);
  header.append(" ", element("a", { href: addressOf("items", { benchmark: item.benchmark, item: item.id }) }, "Link"));
  if (item.blocks.length) header.append(" ", copyButton(content));
  const opinions = element("ul", {}, ...answersOn(item).map(answerElement));
  if (answersOn(item).length > 1) opinions.prepend(element("li", {}, "Consensus: ", element("b", {}, item.consensus ?? "none")));
  return element("article", { className: "rated" }, header, content, opinions);
}

function showMore() {
  const shown = list.childElementCount;
  list.append(...matches.slice(shown, shown + PAGE_SIZE).map(itemElement));
  more.hidden = list.childElementCount === matches.length;
}

function showItems(choices) {
  matches = findItems(choices);
  const total = `${items.length.toLocaleString("en")} item${items.length === 1 ? "" : "s"}`;
  const isAll = matches.length === items.length;
  document.getElementById("found").value = isAll ? `${total}.` : `${matches.length.toLocaleString("en")} of ${total}.`;
  document.getElementById("show-all").hidden = isAll;
  list.replaceChildren();
  showMore();
}

function followAddress() {
  const { part, parameters } = readAddress();
  const choices = part === "items" ? Object.fromEntries(parameters) : {};
  for (const control of form.elements) control.value = choices[control.name] ?? "";
  showItems(choices);
  const target = document.getElementById(part);
  if (target instanceof HTMLDetailsElement) target.open = true;
  target?.scrollIntoView();
}

// Each token is a box of its own, which a browser would copy as a line of its own.
function copyTokensAsSentence(event) {
  const selection = getSelection();
  if (!selection.rangeCount) return;
  const range = selection.getRangeAt(0);
  const container = range.commonAncestorContainer;
  const chips = (container instanceof Element ? container : container.parentElement).closest(".qa-block")?.querySelector(".qa-chips");
  const tokens = chips ? selectAll(".qa-chip > .qa-text", chips).filter((token) => range.intersectsNode(token)) : [];
  if (tokens.length < 2) return;
  event.clipboardData.setData("text/plain", tokens.map((token) => token.textContent).join(" "));
  event.preventDefault();
}

form.hidden = false;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  const choices = Object.fromEntries(new FormData(form));
  showItems(choices);
  history.replaceState(null, "", addressOf("items", choices));
});
more.addEventListener("click", showMore);
document.addEventListener("copy", copyTokensAsSentence);
// A link to the address that the page has already causes no event of its own.
document.addEventListener("click", (event) => event.target.closest("a")?.href === location.href && followAddress());
addEventListener("hashchange", followAddress);
followAddress();
setTimeout(prepareSearch, 200, 0);

"use strict";
const selectAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const readData = (id) => JSON.parse(document.getElementById(id).textContent);
// Searches ignore capitals and accents.
const normalise = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().trim();

// Text is always added as text, and never as HTML.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The address holds the part of the page and what is searched for, as in #items?q=word.
function readAddress() {
  const [part, ...query] = location.hash.slice(1).split("?");
  return { part, parameters: new URLSearchParams(query.join("?")) };
}

function addressOf(part, values) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  return query ? `#${part}?${query}` : `#${part}`;
}

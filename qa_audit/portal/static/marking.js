// Marking spans by tapping words. Label Studio's own control needs a mouse and a keyboard.
// The result has the same form as Label Studio's, with offsets in code points.
import { WORDS } from "./words.js";

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export class Marking {
  // `tags` have a value, a caption and a colour. If `isSingle`, what is chosen is the one span.
  constructor({ tags, isSingle }, data, spans) {
    this.tags = tags;
    this.isSingle = isSingle;
    this.text = data.text;
    // JavaScript's own offsets count UTF-16 units, so all of ours index this array.
    this.codePoints = [...data.text];
    this.spans = spans;
    // The stretch that is chosen and has no tag yet, or the span that was tapped.
    this.chosen = null;
    // Where a stretch began, while a second tap may still extend it.
    this.anchor = null;
    this.byLetter = false;
    this.textBox = element("div", { className: "marking-text", dir: data.direction, tabIndex: 0 });
    this.hint = element("p", { className: "marking-hint", role: "status" });
    this.node = element("div", { className: "marking" }, this.textBox, this.makeTools());
    this.listen();
    this.draw();
  }

  makeTools() {
    const button = (caption, onclick) => element("button", { type: "button", className: "button", onclick }, caption);
    this.tagButtons = (this.isSingle ? [] : this.tags).map((tag, position) => {
      const tagButton = button(tag.caption, () => this.giveTag(tag.value));
      tagButton.classList.add("marking-tag");
      tagButton.style.setProperty("--tag", tag.colour);
      if (position < 9) tagButton.append(element("kbd", { ariaHidden: "true" }, position + 1));
      return tagButton;
    });
    this.removeButton = button(WORDS.removeMark, () => this.remove());
    const letters = button(WORDS.letters, () => {
      this.byLetter = !this.byLetter;
      letters.ariaPressed = String(this.byLetter);
      this.anchor = null;
      this.draw();
    });
    letters.ariaPressed = "false";
    const buttons = element("div", {}, ...this.tagButtons, this.removeButton, letters);
    return element("div", { className: "marking-tools" }, this.hint, buttons);
  }

  listen() {
    const unitAt = (event) => this.units[event.target.dataset.unit];
    let pressed;
    this.textBox.addEventListener("click", (event) => unitAt(event) && this.tap(unitAt(event)));
    this.textBox.addEventListener("mousedown", (event) => (pressed = unitAt(event)));
    this.textBox.addEventListener("mouseup", (event) => {
      const released = unitAt(event);
      if (!pressed || !released || pressed === released) return;
      this.choose(pressed, released);
      this.anchor = null;
      this.draw();
    });
  }

  // Returns whether the key was one of ours.
  onKey(event) {
    const forward = this.textBox.dir === "rtl" ? "ArrowLeft" : "ArrowRight";
    const tag = this.isSingle ? null : this.tags[Number(event.key) - 1];
    if (tag) this.giveTag(tag.value);
    else if (event.key === "Delete" || event.key === "Backspace") this.remove();
    else if (event.key === "ArrowLeft" || event.key === "ArrowRight") this.step(event.key === forward, event.shiftKey);
    else return false;
    return true;
  }

  step(isForward, isExtending) {
    const words = this.units.filter((unit) => unit.text.trim());
    const { start, end } = this.chosen ?? this.lastPlace ?? { start: Infinity, end: 0 };
    const next = isForward ? words.find((unit) => unit.start >= end) : words.findLast((unit) => unit.end <= start);
    if (!next) return;
    if (isExtending && this.chosen) this.choose(this.chosen, next);
    else this.choose(next, next);
    this.anchor = null;
    this.draw();
  }

  tap(unit) {
    const { anchor } = this;
    this.anchor = null;
    if (anchor) {
      this.choose(anchor, unit);
    } else {
      this.choose(unit, unit);
      if (this.isSingle || !this.spans.includes(this.chosen)) this.anchor = unit;
    }
    this.draw();
  }

  choose(first, last) {
    const stretch = { start: Math.min(first.start, last.start), end: Math.max(first.end, last.end) };
    const spanOver = ({ start, end }) => this.spans.find((span) => span.start < end && start < span.end);
    if (this.isSingle) {
      this.chosen = { ...stretch, tag: this.tags[0].value };
      this.spans = [this.chosen];
    } else {
      // Spans cannot overlap, so a stretch that runs into one starts again at its last word.
      this.chosen = spanOver(stretch) ? (spanOver(last) ?? { start: last.start, end: last.end }) : stretch;
    }
  }

  giveTag(tag) {
    if (!this.chosen) return;
    const span = { ...this.chosen, tag };
    this.remove();
    this.spans.push(span);
    this.draw();
  }

  remove() {
    this.spans = this.spans.filter((span) => !this.isSingle && span !== this.chosen);
    this.lastPlace = this.chosen;
    this.chosen = this.anchor = null;
    this.draw();
  }

  // Words, or letters with all their marks. They are cut where a span starts or ends.
  split() {
    const stretches = [...this.spans, ...(this.chosen ? [this.chosen] : [])];
    const cuts = new Set(stretches.flatMap(({ start, end }) => [start, end]));
    const segmenter = new Intl.Segmenter(undefined, { granularity: this.byLetter ? "grapheme" : "word" });
    let offset = 0;
    for (const { segment } of segmenter.segment(this.text)) cuts.add((offset += [...segment].length));
    const ends = [...cuts].filter(Boolean).sort((a, b) => a - b);
    return ends.map((end, position) => {
      const start = ends[position - 1] ?? 0;
      return { start, end, text: this.codePoints.slice(start, end).join("") };
    });
  }

  draw() {
    this.units = this.split();
    this.textBox.replaceChildren();
    this.textBox.classList.toggle("by-letter", this.byLetter);
    let parent = this.textBox;
    this.units.forEach((unit, position) => {
      const span = this.spans.find(({ start }) => start === unit.start);
      if (span) parent = this.textBox.appendChild(this.markFor(span));
      const node = parent.appendChild(element("span", {}, unit.text));
      if (unit.text.trim()) node.dataset.unit = position;
      if (this.chosen && this.chosen.start <= unit.start && unit.end <= this.chosen.end) node.className = "chosen";
      if (this.spans.some(({ end }) => end === unit.end)) parent = this.textBox;
    });
    for (const button of this.tagButtons) button.disabled = !this.chosen;
    this.removeButton.disabled = !(this.chosen || (this.isSingle && this.spans.length));
    if (this.isSingle) this.hint.textContent = WORDS.markAnswer;
    else this.hint.textContent = this.chosen ? WORDS.chooseTag : WORDS.markWords;
  }

  markFor(span) {
    const tag = this.tags.find(({ value }) => value === span.tag);
    const mark = element("mark");
    mark.style.setProperty("--tag", tag?.colour ?? "gray");
    if (!this.isSingle) mark.dataset.tag = tag?.caption ?? span.tag;
    return mark;
  }

  // What must be done before the answer can be sent, if anything.
  missing() {
    return this.chosen && !this.spans.includes(this.chosen) ? WORDS.untagged : undefined;
  }

  result() {
    return [...this.spans]
      .sort((a, b) => a.start - b.start)
      .map(({ start, end, tag }) => ({
        from_name: "spans",
        to_name: "text",
        type: "labels",
        value: { start, end, text: this.codePoints.slice(start, end).join(""), labels: [tag] },
      }));
  }
}

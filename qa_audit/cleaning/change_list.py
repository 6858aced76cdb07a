"""The list of a copy's changes, for people to read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from qa_audit.model.errors import count
from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields, Item
from qa_audit.model.view import Passage
from qa_audit.report.formats.markdown import escape
from qa_audit.report.tables.removed import Removal
from qa_audit.views.editing.diff import around_marks, changed_spans


@dataclass(frozen=True)
class Correction:
    """One column of one row, as it was and as it is in the copy."""

    row: int
    item_id: str
    field: str
    before: Any
    after: Any


def corrections_of(item: Item, changes: Fields) -> Iterator[Correction]:
    for column, value in changes.items():
        yield Correction(item.row, item.item_id, column, item.fields.get(column), value)


def change_list(
    benchmark: str,
    corrections: Sequence[Correction],
    removals: Sequence[Removal],
    comments: Mapping[int, str],
) -> str:
    """Return the list as Markdown. It may be published, so it names nobody."""
    by_row: dict[int, list[Correction]] = {}
    for correction in corrections:
        by_row.setdefault(correction.row, []).append(correction)
    blocks = [
        f"# Changes to {escape(benchmark)}",
        f"The copy has {count(len(by_row), 'corrected item')} and lacks "
        f"{count(len(removals), 'removed item')}. Rows are those of the source, counted from 0.",
    ]
    if by_row:
        blocks.append("## Corrected")
    for row, changes in by_row.items():
        blocks.append(f"### Row {row}")
        if comments.get(row):
            blocks.append(_inline(comments[row]))
        lines = ["| Field | Before | After |", "| :--- | :--- | :--- |"]
        for change in changes:
            before, after = as_text(change.before), as_text(change.after)
            spans = changed_spans(before, after)
            old = _marked(around_marks("", before, "before", [was for was, _ in spans]))
            new = _marked(around_marks("", after, "after", [now for _, now in spans]))
            lines.append(f"| {_inline(change.field)} | {old} | {new} |")
        blocks.append("\n".join(lines))
    if removals:
        lines = [f"- Row {removal.row}: {_inline(removal.reason)}" for removal in removals]
        blocks += ["## Removed", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def _marked(passage: Passage) -> str:
    """Return a text with its changed words in bold."""
    pieces = []
    position = 0
    for start, end in passage.marks:
        marked = _inline(passage.text[start:end])
        pieces += [_inline(passage.text[position:start]), f"<b>{marked}</b>"]
        position = end
    return "".join([*pieces, _inline(passage.text[position:])])


def _inline(text: str) -> str:
    """Escape a text for one line of Markdown. The spaces at its ends stay."""
    return re.sub(r"\r?\n|\r", "<br>", re.sub(r"\S(.*\S)?", lambda line: escape(line[0]), text))

"""Showing what a correction changes, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate

from qa_audit.model.items import Fields
from qa_audit.model.view import Passage
from qa_audit.views.editing.form import Form
from qa_audit.views.options import options_of
from qa_audit.views.spans import Span

# A long text is shown with this many characters on each side of its changes.
_MARGIN = 150


def changed_spans(before: str, after: str) -> list[tuple[Span, Span]]:
    """Return each piece of `before` that was replaced, with the piece of `after` in its place."""
    # Chinese and Japanese have no spaces, so each of their characters counts as a word.
    pattern = r"\s+|[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+"
    old_words, new_words = re.findall(pattern, before), re.findall(pattern, after)
    old_starts, new_starts = ([0, *accumulate(map(len, w))] for w in (old_words, new_words))
    return [
        ((old_starts[a], old_starts[b]), (new_starts[c], new_starts[d]))
        for kind, a, b, c, d in SequenceMatcher(None, old_words, new_words).get_opcodes()
        if kind != "equal"
    ]


def diff_blocks(form: Form, fields: Fields, changes: Fields) -> Iterator[Passage]:
    """Yield each changed box as it was and as it is now, with the changed words marked."""
    new = fields | changes
    shown_columns = {re.split(r"[.\[]", name)[0] for name in form.boxes} | {*form.boxes}
    others = [name for name in changes if name not in (*shown_columns, *form.layout.hide)]
    for name in (*form.boxes, *others):
        if form.text(name, fields) == form.text(name, new):
            continue
        before, after = _described(form, name, fields), _described(form, name, new)
        spans = changed_spans(before, after)
        title = form.title(name, fields)
        before_title = form.words.say("{title} (before)", title=title)
        after_title = form.words.say("{title} (after)", title=title)
        yield around_marks(before_title, before, "before", [old for old, _ in spans])
        yield around_marks(after_title, after, "after", [new for _, new in spans])


def _described(form: Form, name: str, fields: Fields) -> str:
    """Return a box's text. A key is given with the text of its option."""
    if form.layout.options and name == form.layout.answer:
        marked = [option for option in options_of(fields, form.layout) if option.gold]
        if marked:
            return "\n".join(f"{option.key}. {option.text}" for option in marked)
    return form.text(name, fields)


def around_marks(title: str, text: str, role: str, spans: list[Span]) -> Passage:
    """Return the part of a text that holds the spans, with those marked."""
    start = max(0, spans[0][0] - _MARGIN) if spans else 0
    end = spans[-1][1] + _MARGIN if spans else len(text)
    opening = "… " if start else ""
    shift = len(opening) - start
    marks = tuple((first + shift, last + shift) for first, last in spans if first < last)
    return Passage(
        title, opening + text[start:end] + (" …" if end < len(text) else ""), role, marks
    )

"""Keeping an edited answer inside its context, with the right offsets."""

import re
from collections.abc import Sequence
from typing import Any

from qa_audit.model.fields import lookup, parse_if_printed
from qa_audit.model.items import Fields
from qa_audit.model.parts import Parts
from qa_audit.model.view import ViewSpec
from qa_audit.model.words import Words
from qa_audit.views.editing.values import BrokenItemError, with_value
from qa_audit.views.parts import parts_of
from qa_audit.views.spans import answer_spans

# A benchmark quotes its answers from their contexts if at least this share of them can be found.
_QUOTED_SHARE = 0.8


def quotes_its_answers(rows: Sequence[Fields], layout: ViewSpec) -> bool:
    if layout.options or layout.tags or not (layout.context and layout.answer):
        return False
    if layout.answer_start:
        return True
    answered = [parts for row in rows if any((parts := parts_of(row, layout)).answers)]
    quoted = sum(bool(answer_spans(_context(parts), parts.answers, ())) for parts in answered)
    return bool(answered) and quoted >= _QUOTED_SHARE * len(answered)


def with_offsets(old: Fields, new: Fields, layout: ViewSpec, words: Words) -> Fields:
    """Return the new item with the offset of each answer. Refuse an answer that has none."""
    before, after = parts_of(old, layout), parts_of(new, layout)
    context = _context(after)
    answers = [answer for answer in after.answers if answer]
    # With an offset, the answer must be the very characters that stand there.
    for answer in answers:
        is_found = answer in context if layout.answer_start else answer_spans(context, [answer], ())
        if not is_found:
            raise BrokenItemError(
                words.say("The answer “{answer}” is not in the context.", answer=answer)
            )
    if not layout.answer_start:
        return new
    given = after if _has_typed_offsets(before, after) else before
    starts = [
        _nearest_start(context, answer, _expected_start(given, context, answer, position))
        for position, answer in enumerate(answers)
    ]
    stored = parse_if_printed(lookup(old, layout.answer_start))
    example = next(iter(stored), 0) if isinstance(stored, list) else stored
    values: list[Any] = [str(start) if isinstance(example, str) else start for start in starts]
    if isinstance(stored, list):
        return dict(with_value(new, layout.answer_start, values))
    return dict(with_value(new, layout.answer_start, values[0])) if values else new


def _has_typed_offsets(before: Parts, after: Parts) -> bool:
    """Return whether the edit itself gave offsets, as a table of corrections can."""
    return len(after.offsets) == len(after.answers) and not set(after.offsets) <= set(
        before.offsets
    )


def _context(parts: Parts) -> str:
    return "\n".join(parts.contexts.values())


def _expected_start(old: Parts, context: str, answer: str, position: int) -> int:
    """Return where an answer would start, if it had only moved with the text around it."""
    if old.answers[position : position + 1] != [answer] and answer in old.answers:
        position = old.answers.index(answer)
    starts = old.offsets[position : position + 1] or old.offsets or [0]
    start = starts[0] or 0
    old_context = _context(old)
    if context[: start + 1] != old_context[: start + 1]:
        return start + len(context) - len(old_context)
    return start


def _nearest_start(context: str, answer: str, expected: int) -> int:
    # The lookahead finds overlapping occurrences too.
    starts = (match.start() for match in re.finditer(f"(?={re.escape(answer)})", context))
    return min(starts, key=lambda start: abs(start - expected))

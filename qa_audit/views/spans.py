"""Where an item's answers stand in its context."""

import re
from collections.abc import Sequence

Span = tuple[int, int]


def answer_spans(
    context: str, answers: Sequence[str], starts: Sequence[int | None]
) -> tuple[Span, ...]:
    """Spans to highlight, in order and without overlaps."""
    found = []
    for at, answer in enumerate(answers):
        span = _find(context, answer, starts[at] if at < len(starts) else None)
        if span:
            found.append(span)
    merged: list[Span] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)


def _find(context: str, answer: str, start: int | None) -> Span | None:
    """The occurrence nearest the given offset. Without one, whole words come first.

    A written-out answer such as "Oslo." is also found without its capital and full stop.
    """
    exact, bare = answer.strip(), answer.strip().rstrip(".!。")
    if not bare:
        return None
    patterns = [re.escape(exact), f"(?i:{re.escape(bare)})"]
    if start is None:
        patterns = [rf"(?<!\w){pattern}(?!\w)" for pattern in patterns[::-1]] + patterns
    for pattern in patterns:
        # The lookahead finds overlapping occurrences too.
        spans = [found.span(1) for found in re.finditer(f"(?=({pattern}))", context)]
        if spans:
            offset = 0 if start is None else start + len(answer) - len(answer.lstrip())
            return min(spans, key=lambda span: abs(span[0] - offset))
    return None

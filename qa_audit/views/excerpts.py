"""Choose which parts of a long context are shown first: those around its answers."""

from dataclasses import replace

from qa_audit.model.view import Block, Passage
from qa_audit.views.spans import Span

# These lengths are in characters.
_LONG_CONTEXT = 1100
_EXCERPT_BEFORE_ANSWER = 300
_EXCERPT_AFTER_ANSWER = 400
_LONGEST_WORD = 40

_MAX_EXCERPT_LINE_BREAKS = 4


def is_long_context(passage: Passage) -> bool:
    return passage.role == "context" and len(passage.text) > _LONG_CONTEXT


def shorten_context(block: Block) -> Block:
    """Cut a long context down to the text around its first answer. Other blocks stay whole."""
    if not isinstance(block, Passage) or not is_long_context(block):
        return block
    start = max(0, block.marks[0][0] - _EXCERPT_BEFORE_ANSWER) if block.marks else 0
    end = start + _EXCERPT_BEFORE_ANSWER + _EXCERPT_AFTER_ANSWER
    marks = tuple(
        (mark_start - start, min(mark_end, end) - start)
        for mark_start, mark_end in block.marks
        if mark_start < end
    )
    return replace(block, title=f"{block.title} (excerpt)", text=block.text[start:end], marks=marks)


def excerpt_spans(passage: Passage) -> list[Span]:
    """Return the span of text around each answer. Spans that overlap are joined."""
    spans: list[Span] = []
    for mark_start, mark_end in passage.marks:
        start = _cut_position(passage.text, mark_start, -_EXCERPT_BEFORE_ANSWER)
        end = _cut_position(passage.text, mark_end, _EXCERPT_AFTER_ANSWER)
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
    return spans


def _cut_position(text: str, origin: int, reach: int) -> int:
    """Return where to cut the text, about `reach` characters from `origin`.

    A negative `reach` goes backwards. The cut falls between words, and at most a few lines away.
    """
    step = 1 if reach > 0 else -1
    line_breaks = 0
    for distance in range(abs(reach) + _LONGEST_WORD):
        position = origin + step * distance
        if not 0 < position < len(text):
            return max(0, min(position, len(text)))
        if text[position] == "\n":
            line_breaks += 1
        is_far_enough = distance >= abs(reach) and text[position].isspace()
        if is_far_enough or line_breaks > _MAX_EXCERPT_LINE_BREAKS:
            # The space or line break itself stays outside the excerpt.
            return position if step > 0 else position + 1
    return origin + reach

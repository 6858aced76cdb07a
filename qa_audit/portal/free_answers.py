"""Reading the answers that are no choice from a list: marked spans and typed text.

The server refuses to save an answer that `pull` would not count, so both use this module. It
imports nothing but the standard library. The API stores any JSON, so no shape is assumed.
"""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from typing import Any

# Label Studio stores these names with every answer, so they must never change.
DECLINE_CONTROL = "decline"
QUESTION_CONTROL = "question"
OPTION_CONTROLS = ("option_1", "option_2", "option_3")
ANSWER_TAG = "answer"

# The start and the end in code points, the tag, and the text.
MarkedSpan = tuple[int, int, str, str]


class Fault(Enum):
    """Why an answer cannot count: for the log, where the words must stay, and for the annotator."""

    EMPTY = ("with nothing marked or written", "Give an answer, or tick the box.")
    BOTH = ("with both an answer and the box for none", "Remove your answer, or the tick.")
    OVERLAP = ("with overlapping spans", "A word can have only one tag.")
    UNKNOWN_TAG = ("with a tag outside the set", "Give each mark one tag from the list.")
    OFFSETS = ("with a span that is not in the text", "Remove your marks, and make them again.")
    SEVERAL_ANSWERS = ("with more than one answer", "Mark only one answer.")
    FEW_OPTIONS = ("with fewer than three options", "Write all three wrong options.")
    SAME_OPTIONS = (
        "with an option that repeats another or the answer",
        "Each option must differ from the others, and from the right answer.",
    )

    def __init__(self, reason: str, advice: str) -> None:
        self.reason = reason
        self.advice = advice


class FaultyAnswerError(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.reason)
        self.fault = fault


@dataclass(frozen=True)
class FreeAnswer:
    """An answer with neither spans nor texts says that there is nothing to give."""

    spans: tuple[MarkedSpan, ...] = ()
    # The name and the text of each box.
    texts: tuple[tuple[str, str], ...] = ()


def read_answer(rule: str, result: Any, data: Mapping[str, Any]) -> FreeAnswer:
    """Read an annotation's `result`, given its task's `data`, or raise a FaultyAnswerError."""
    answer = _RULES[rule](result, data)
    has_content = answer != FreeAnswer()
    if has_content == bool(values_in(result, "choices", DECLINE_CONTROL)):
        raise FaultyAnswerError(Fault.BOTH if has_content else Fault.EMPTY)
    return answer


def fault_of(result: Any, data: Mapping[str, Any]) -> Fault | None:
    """Return what is wrong with an answer to a task whose data names its rule."""
    if data.get("rule") in _RULES:
        try:
            read_answer(data["rule"], result, data)
        except FaultyAnswerError as error:
            return error.fault
    return None


def values_in(result: Any, key: str, control: str | None = None) -> list[str]:
    """A result's `choices` or `text`."""
    values: list[str] = []
    for part in result if isinstance(result, list) else ():
        if isinstance(part, dict) and control in (None, part.get("from_name")):
            value = part.get("value")
            stored = value.get(key) or [] if isinstance(value, dict) else []
            values += map(str, stored if isinstance(stored, list) else [stored])
    return values


def regions_in(result: Any) -> list[dict[str, Any]]:
    parts = result if isinstance(result, list) else ()
    values = (part.get("value") for part in parts if isinstance(part, dict))
    return [value for value in values if isinstance(value, dict) and "start" in value]


def spans_of(
    regions: Sequence[Mapping[str, Any]], text: str, tags: Sequence[str] | None
) -> tuple[MarkedSpan, ...]:
    """Return the spans in order, without the spaces at their edges. With no `tags`, any will do."""
    spans = set()
    for region in regions:
        labels = region.get("labels")
        if not (isinstance(labels, list) and len(labels) == 1 and isinstance(labels[0], str)):
            raise FaultyAnswerError(Fault.UNKNOWN_TAG)
        if tags is not None and labels[0] not in tags:
            raise FaultyAnswerError(Fault.UNKNOWN_TAG)
        start, end = _offsets(region, text)
        marked = text[start:end]
        start += len(marked) - len(marked.lstrip())
        if marked := marked.strip():
            spans.add((start, start + len(marked), labels[0], marked))
    if any(second[0] < first[1] for first, second in pairwise(sorted(spans))):
        raise FaultyAnswerError(Fault.OVERLAP)
    return tuple(sorted(spans))


def _offsets(region: Mapping[str, Any], text: str) -> tuple[int, int]:
    """Return a region's offsets in code points.

    JavaScript counts UTF-16 units, so a tool may count an emoji twice. The text that is stored
    with the region proves which count it used.
    """
    digits = [str(region.get(key)).removesuffix(".0") for key in ("start", "end")]
    if not all(each.isdecimal() and len(each) < 10 for each in digits):
        raise FaultyAnswerError(Fault.OFFSETS)
    start, end = map(int, digits)
    marked = region.get("text")
    units = text.encode("utf-16-le", "surrogatepass")
    first, last = (len(units[: 2 * n].decode("utf-16-le", "surrogatepass")) for n in (start, end))
    for offsets, length in (((start, end), len(text)), ((first, last), len(units) // 2)):
        covered = text[offsets[0] : offsets[1]]
        if start < end <= length and (marked is None or _bare(str(marked)) == _bare(covered)):
            return offsets
    raise FaultyAnswerError(Fault.OFFSETS)


def _bare(text: str) -> str:
    """Label Studio spells a line break as a backslash and an n."""
    return "".join(text.replace("\\n", "").split())


def _typed(result: Any, control: str) -> str:
    return " ".join(" ".join(values_in(result, "text", control)).split())


def _entities(result: Any, data: Mapping[str, Any]) -> FreeAnswer:
    tags = str(data.get("tags")).split(",")
    return FreeAnswer(spans=spans_of(regions_in(result), str(data.get("text")), tags))


def _question(result: Any, data: Mapping[str, Any]) -> FreeAnswer:
    question = _typed(result, QUESTION_CONTROL)
    return FreeAnswer(texts=((QUESTION_CONTROL, question),) if question else ())


def _answer(result: Any, data: Mapping[str, Any]) -> FreeAnswer:
    spans = spans_of(regions_in(result), str(data.get("text")), [ANSWER_TAG])
    if len(spans) > 1:
        raise FaultyAnswerError(Fault.SEVERAL_ANSWERS)
    return FreeAnswer(spans=spans)


def _options(result: Any, data: Mapping[str, Any]) -> FreeAnswer:
    options = {control: _typed(result, control) for control in OPTION_CONTROLS}
    if not all(options.values()):
        raise FaultyAnswerError(Fault.FEW_OPTIONS)
    texts = [*options.values(), str(data.get("answer"))]
    plain = {_bare(unicodedata.normalize("NFKC", text)).casefold().rstrip(".") for text in texts}
    if len(plain) < len(texts):
        raise FaultyAnswerError(Fault.SAME_OPTIONS)
    return FreeAnswer(texts=tuple(options.items()))


_RULES: dict[str, Callable[[Any, Mapping[str, Any]], FreeAnswer]] = {
    "entities": _entities,
    "question": _question,
    "answer": _answer,
    "options": _options,
}

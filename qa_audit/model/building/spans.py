"""Tagged stretches of a text. Every offset counts Unicode code points, as Python does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Offsets = tuple[int, int]

# The prefixes of tags in the BIO, BIOES and BILOU schemes.
_CONTINUES_SPAN = {"I", "E", "L"}
_ENDS_SPAN = {"E", "L", "S", "U"}
_IN_SPAN = {"B"} | _CONTINUES_SPAN | _ENDS_SPAN


@dataclass(frozen=True, order=True)
class Span:
    start: int
    end: int
    tag: str
    # What the offsets cover. It shows whether they still belong to the item's text.
    text: str


@dataclass(frozen=True)
class MarkedText:
    """One item, with the spans of each person who has finished it."""

    key: str
    text: str
    # Where the tokens are, if the source gives them.
    tokens: tuple[Offsets, ...] = ()
    spans: Mapping[str, frozenset[Span]] = field(default_factory=dict)

    @property
    def is_disputed(self) -> bool:
        return len(set(self.spans.values())) > 1


def spans_in_tags(tags: Sequence[str]) -> set[tuple[str, int, int]]:
    """Return each span's type, start and end. An I- tag that continues nothing starts a span."""
    spans = set()
    start = 0
    open_type = None
    for position, tag in enumerate([*tags, "O"]):
        prefix, _, span_type = tag.partition("-")
        if open_type is not None and (prefix not in _CONTINUES_SPAN or span_type != open_type):
            spans.add((open_type, start, position))
            open_type = None
        if open_type is None and prefix in _IN_SPAN:
            start = position
            open_type = span_type
        if open_type is not None and prefix in _ENDS_SPAN:
            spans.add((open_type, start, position + 1))
            open_type = None
    return spans


def joined(tokens: Sequence[str]) -> tuple[str, tuple[Offsets, ...]]:
    """Return tokens as one text with spaces between them, and where each token is."""
    offsets = []
    start = 0
    for token in tokens:
        offsets.append((start, start + len(token)))
        start += len(token) + 1
    return " ".join(tokens), tuple(offsets)

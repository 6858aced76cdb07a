"""Splitting a text into tokens, so that spans can be written as a tag for each token."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

import regex

from qa_audit.model.building.spans import Offsets, Span

# These scripts put no spaces between words, so each of their characters is a token.
NO_SPACES = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
# \X is a character as a reader sees it: a letter with all its marks, or a whole emoji.
_LETTER = rf"(?:(?!{NO_SPACES})(?=\w)\X)"
_TOKEN = regex.compile(rf"{_LETTER}+(?:(?:['’-]|(?<=\d)[.,](?=\d)){_LETTER}+)*|(?=\S)\X")


def tokenise(text: str, given: Sequence[Offsets] = (), spans: Iterable[Span] = ()) -> list[Offsets]:
    """Return the given tokens, or else our own. A token is cut where a span starts or ends."""
    cuts = sorted({offset for span in spans for offset in (span.start, span.end)})
    tokens = []
    for start, end in given or [match.span() for match in _TOKEN.finditer(text)]:
        inner_cuts = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        pieces = pairwise([start, *inner_cuts, end])
        tokens += [(first, last) for first, last in pieces if text[first:last].strip()]
    return tokens


def bio_tags(tokens: Sequence[Offsets], spans: Iterable[Span]) -> list[str]:
    """Return a tag such as B-PER, I-PER or O for each token."""
    starts = [start for start, _ in tokens]
    tags = ["O"] * len(tokens)
    for span in spans:
        positions = range(bisect_left(starts, span.start), bisect_left(starts, span.end))
        for position in positions:
            tags[position] = f"{'B' if position == positions[0] else 'I'}-{span.tag}"
    return tags

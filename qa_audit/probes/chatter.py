"""Taking away what a chat model says around the text that it was asked for."""

import re

_GREETING = r"(sure|certainly|of course|okay|absolutely)[!,.]\s*"
_ANNOUNCEMENT = r"here('s|’s| is) [^:\n]{0,80}:|(rephrased (text|question)|translation|english):"
_OPENING = re.compile(rf"\A({_GREETING})?(\**({_ANNOUNCEMENT})\**\s*)*", re.IGNORECASE)
_CLOSING = re.compile(r"\s+(let me know|i hope th|hope th|feel free to)[^\n]*\Z", re.IGNORECASE)
_WRAPPERS = (("**", "**"), ("`", "`"), ('"', '"'), ("“", "”"), ("„", "“"), ("«", "»"))


def without_chatter(reply: str, original: str = "") -> str:
    """Whatever the `original` of a rephrasing or a translation has too is kept."""
    text = reply.strip()
    for pattern in (_OPENING, _CLOSING):
        in_original = pattern.search(original)
        if not (in_original and in_original[0]):
            text = pattern.sub("", text, count=1)
    for start, end in _WRAPPERS:
        inside = text.removeprefix(start).removesuffix(end)
        if text == start + inside + end and end not in inside and not original.startswith(start):
            text = inside
    return text.strip()


def reworded_text(reply: str, original: str) -> str:
    """Return an empty text if the reply has more lines than the original, as with a comment."""
    text = without_chatter(reply, original)
    return text if _count_lines(text) <= _count_lines(original) else ""


def _count_lines(text: str) -> int:
    return sum(bool(line.strip()) for line in text.splitlines())

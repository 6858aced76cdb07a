"""Taking away what a chat model says around the text that it was asked for."""

import re
from collections import Counter
from collections.abc import Sequence

_GREETING = r"(sure|certainly|of course|okay|absolutely)[!,.]\s*"
_ANNOUNCEMENT = r"here('s|’s| is) [^:\n]{0,80}:|(rephrased (text|question)|translation|english):"
_OPENING = re.compile(rf"\A({_GREETING})?(\**({_ANNOUNCEMENT})\**\s*)*", re.IGNORECASE)
_CLOSING = re.compile(r"\s+(let me know|i hope th|hope th|feel free to)[^\n]*\Z", re.IGNORECASE)
_REFUSAL = re.compile(
    r"(I['’]m sorry|I apologi[sz]e|sorry|as an AI\b[^,]*)?[,.]? ?(but )?"
    r"I( can['’]t| cannot| won['’]t|(['’]m| am) (unable|not able) to) "
    r"(help(?! \w+ing\b| but\b| it\b)|assist|comply|answer|translate|rephrase|provide|fulfil)",
    re.IGNORECASE,
)
# A sentence that so many far longer texts get as their reply is a refusal, in whatever language.
_SAME_REPLIES = 3
_SHORTEST_SENTENCE = 25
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
    """Return an empty text for a refusal, or a reply that has more lines than the original."""
    text = without_chatter(reply, original)
    if is_refusal(text) and not is_refusal(original):
        return ""
    return text if _count_lines(text) <= _count_lines(original) else ""


def reworded_texts(replies: Sequence[str], originals: Sequence[str]) -> list[str]:
    """Return each rephrasing or translation, or an empty text where the reply is none."""
    texts = [reworded_text(*pair) for pair in zip(replies, originals, strict=True)]
    pairs = set(zip(texts, originals, strict=True))
    uses = Counter(text for text, original in pairs if len(original) > 2 * len(text))
    return [
        "" if uses[text] >= _SAME_REPLIES and len(text) >= _SHORTEST_SENTENCE else text
        for text in texts
    ]


def is_refusal(reply: str) -> bool:
    return bool(_REFUSAL.match(reply))


def _count_lines(text: str) -> int:
    return sum(bool(line.strip()) for line in text.splitlines())

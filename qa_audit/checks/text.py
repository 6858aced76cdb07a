"""Find faults in a single text. Each check returns its reason, or None if the text passes."""

import re

from qa_audit.model.errors import shorten

# These lengths are in characters.
_PROBE_LENGTH = 8
_PROBE_SPACING = 12
_MAX_UNIT_LENGTH = 400
# Repetition is a fault if there are many short repeats, or a few long ones.
_MANY_REPEATS = 5
_MANY_REPEATS_LENGTH = 40
_FEW_REPEATS = 3
_FEW_REPEATS_LENGTH = 150

_REPLACEMENT_CHARACTER = "\ufffd"
# Matches what the later bytes of a UTF-8 character become in a Western, Cyrillic or Mac code page.
# ftfy is careful but slow, so it sees only the few texts that match.
_POSSIBLE_MOJIBAKE = re.compile(
    "[\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™ЂЃЉЊЋЌЎЏђѓєѕіїјљњћќўџ№√](?:(?<=[Â-ôВ-ЯĂĹ].)|(?<=√))"
)
_HTML_TAGS = (
    "a|b|i|u|p|br|hr|em|strong|div|span|font|img|ul|ol|li|table|tr|td|th|h[1-6]|sub|sup|small|"
    "code|pre|html|body|script|style|ref|nowiki|math|blockquote|unk|pad|s"
)
# HTML tags and comments, models' special tokens, HTML entities, and wiki links and templates.
_MARKUP = re.compile(
    rf"""</?(?:{_HTML_TAGS})(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*\s*/?>|<!--|<\|\w+\|>"""
    r"|&(?:[a-z]{2,8}|#\d{2,6}|#x[0-9a-f]{2,5});"
    r"|\[\[[^\W\d][^\[\],]{2,80}\]\]|\{\{[^\W\d][\w ]{2,40}\|",
    re.IGNORECASE,
)


def repetition(text: str) -> str | None:
    """Find a piece of text that is repeated many times in a row.

    It takes a short probe at regular steps, and looks for the same characters further on. The text
    between the two may be the repeated unit. This works in languages without spaces too.
    """
    if len(text) < _MANY_REPEATS_LENGTH or not _may_repeat(text):
        return None
    find = text.find
    for start in range(0, len(text) - _MANY_REPEATS_LENGTH // 2, _PROBE_SPACING):
        next_start = find(text[start : start + _PROBE_LENGTH], start + 1, start + _MAX_UNIT_LENGTH)
        if next_start > 0 and text.startswith(text[start:next_start], next_start):
            reason = _describe_repeats(text, start, next_start)
            if reason:
                return reason
    return None


def _may_repeat(text: str) -> bool:
    """Rule out most texts with fewer probes.

    In any fault, at least 32 characters in a row come again one unit later. Those hold a whole
    probe of 12 characters, if a probe is taken every 21.
    """
    find = text.find
    for start in range(0, len(text) - 12, 21):
        if find(text[start : start + 12], start + 1, start + 12 + _MAX_UNIT_LENGTH) > 0:
            return True
    return False


def _describe_repeats(text: str, start: int, end: int) -> str | None:
    """Return a reason if the unit `text[start:end]` is repeated often enough to be a fault."""
    # A row of underscores, dots or digits is not a fault.
    if not any(map(str.isalpha, text[start:end])):
        return None
    unit_length = end - start
    while start > 0 and text[start - 1] == text[start - 1 + unit_length]:
        start -= 1
    while end < len(text) and text[end] == text[end - unit_length]:
        end += 1
    length = end - start
    # The last repeat may lack the space that follows the others.
    times = (length + 1) // unit_length
    has_many_repeats = times >= _MANY_REPEATS and length >= _MANY_REPEATS_LENGTH
    has_long_repeats = times >= _FEW_REPEATS and length >= _FEW_REPEATS_LENGTH
    if not has_many_repeats and not has_long_repeats:
        return None
    unit = text[start : start + unit_length].strip()
    return f"“{shorten(unit, 40)}” appears {times:,} times in a row"


def mojibake(text: str) -> str | None:
    """Find text that was decoded with the wrong encoding, such as “Ã°” for “ð”."""
    if text.isascii():
        return None
    if _REPLACEMENT_CHARACTER in text:
        position = text.index(_REPLACEMENT_CHARACTER)
        return f"a character is lost in “{text[max(0, position - 15) : position + 15]}”"
    for match in _POSSIBLE_MOJIBAKE.finditer(text):
        from ftfy import fix_encoding

        words = _words_around(text, match.start(), match.end())
        repaired_words = fix_encoding(words)
        if repaired_words != words:
            return f"“{shorten(words, 50)}” was probably “{shorten(repaired_words, 50)}”"
    return None


def _words_around(text: str, start: int, end: int) -> str:
    """Return `text[start:end]` with 12 to 200 more characters on each side.

    The cuts are at spaces where possible, since a character that is cut in two cannot be repaired.
    """
    earliest_start = max(0, start - 200)
    latest_end = end + 200
    space_before = text.rfind(" ", earliest_start, max(0, start - 12))
    space_after = text.find(" ", end + 12, latest_end)
    words_start = space_before + 1 if space_before >= 0 else earliest_start
    words_end = space_after if space_after >= 0 else latest_end
    return text[words_start:words_end]


def markup(text: str) -> str | None:
    """Find HTML or wiki markup that was left in the text."""
    # This test is much faster than the pattern, and most texts stop here.
    if not ("<" in text or "&" in text or ("[" in text and "[[" in text) or "{" in text):
        return None
    match = _MARKUP.search(text)
    return f"“{shorten(match[0], 40)}” looks like markup" if match else None

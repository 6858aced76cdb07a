"""Find text in a script (a writing system) that is unusual for its field."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache

from fontTools import unicodedata

from qa_audit.model.errors import shorten

# Scripts are named by their ISO 15924 codes.
_LATIN = "Latn"
_CYRILLIC = "Cyrl"
_GREEK = "Grek"
_CJK = "Hani"
# The codes for punctuation, combining marks and unassigned characters.
_NOT_A_SCRIPT = ("Zyyy", "Zinh", "Zzzz")
# Chinese, Japanese and Korean mix these scripts in one text, so they count as one script.
_MERGED_SCRIPTS = dict.fromkeys(
    ("Hira", "Kana", "Hang", "Bopo", "Hans", "Hant", "Jpan", "Kore"), _CJK
)

_USUAL_SCRIPT_SHARE = 0.25
_MIN_FOREIGN_SHARE = 0.2
_MIN_FOREIGN_LETTERS = 4
_MIN_LATIN_SHARE = 0.8
_MIN_LATIN_WORDS = 4

_LOWER_CASE_LATIN_WORD = re.compile(r"(?<!\S)[a-z]{2,}(?![^\s.,?!])")
_GREEK_WORD = re.compile("[\u0370-\u03ff\u1f00-\u1fff]{4}")
_MIXED_LATIN_CYRILLIC_WORD = re.compile(r"\w{0,20}(?:[a-zA-Z][а-яА-Я]|[а-яА-Я][a-zA-Z])\w{0,20}")


def script_code(name: str) -> str | None:
    """Return the code of the script with this code or English name, or None if there is none."""
    code = name.strip().title()
    if code not in _MERGED_SCRIPTS and not unicodedata.script_name(code, None):
        code = unicodedata.script_code(name, "")
    return _MERGED_SCRIPTS.get(code, code) or None


def usual_scripts(texts: Iterable[str]) -> set[str]:
    """Return the most common script, and any that is the main one in a quarter of the texts."""
    text_counts: Counter[str] = Counter()
    for text in texts:
        for main_script, _ in _count_letters(text[:2000]).most_common(1):
            text_counts[main_script] += 1
    highest_count = max(text_counts.values(), default=0)
    required_count = min(_USUAL_SCRIPT_SHARE * text_counts.total(), highest_count)
    return {script for script, count in text_counts.items() if count >= required_count}


class ScriptCheck:
    """Checks that the texts of one field are in the expected scripts."""

    def __init__(self, expected_scripts: Collection[str]) -> None:
        self._expected_scripts = set(expected_scripts)
        # Most texts use only characters that were accepted before, and need no closer look.
        self._accepted_characters = {" "}
        self._new_character = re.compile("[^ ]")
        self._accepted_in_pattern = 1

    def fault(self, text: str) -> str | None:
        """Return what is wrong with the text's script, or None if nothing is."""
        expected_scripts = self._expected_scripts
        if (
            not expected_scripts
            or (_LATIN in expected_scripts and text.isascii())
            or not self._new_character.search(text)
            or self._accepted_characters.issuperset(text)
        ):
            return None
        self._accept_characters(text)
        letter_counts = _count_letters(text)
        for script, letter_count in letter_counts.most_common():
            if script not in expected_scripts and _is_large_part(script, letter_counts, text):
                share = letter_count / letter_counts.total()
                names = " or ".join(sorted(map(_script_name, expected_scripts)))
                return (
                    f"{share:.0%} of the letters are {_script_name(script)}, but {names} is usual"
                )
        if _LATIN in letter_counts and _CYRILLIC in letter_counts:
            mixed_word = _MIXED_LATIN_CYRILLIC_WORD.search(text)
            if mixed_word:
                return f"“{shorten(mixed_word[0], 40)}” mixes Latin and Cyrillic letters"
        return None

    def _accept_characters(self, text: str) -> None:
        accepted = self._accepted_characters
        for character in set(text):
            script = _script_of(character)
            if script is None or script in self._expected_scripts:
                accepted.add(character)
        # A pattern searches faster than a set, but is slow to make for thousands of characters.
        if len(accepted) > 1.01 * self._accepted_in_pattern:
            self._new_character = re.compile(f"[^{re.escape(''.join(accepted))}]")
            self._accepted_in_pattern = len(accepted)


def _is_large_part(script: str, letter_counts: Counter[str], text: str) -> bool:
    """Return whether enough of a text is in an unexpected script to make it a fault."""
    letter_count = letter_counts[script]
    # Any language writes names, units and formulas in Latin letters, so only Latin prose counts.
    if script == _LATIN:
        return letter_count >= _MIN_LATIN_SHARE * letter_counts.total() and _is_latin_prose(text)
    # Single Greek letters are mathematics.
    if script == _GREEK and not _GREEK_WORD.search(text):
        return False
    return letter_count >= max(_MIN_FOREIGN_LETTERS, _MIN_FOREIGN_SHARE * letter_counts.total())


def _is_latin_prose(text: str) -> bool:
    """Return whether a text is prose. A name or a title has few words in lower case."""
    lower_case_count = len(_LOWER_CASE_LATIN_WORD.findall(text))
    if lower_case_count >= _MIN_LATIN_WORDS:
        return True
    is_sentence = len(text.split()) > 2 and text.rstrip().endswith(("?", "."))
    return lower_case_count > 0 and is_sentence


@cache
def _script_of(character: str) -> str | None:
    script = unicodedata.script(character)
    if script in _NOT_A_SCRIPT or character.isdigit():
        return None
    return _MERGED_SCRIPTS.get(script, script)


def _count_letters(text: str) -> Counter[str]:
    """Return how many letters of each script a text has."""
    letter_counts: Counter[str] = Counter()
    for character, times in Counter(text).items():
        if script := _script_of(character):
            letter_counts[script] += times
    return letter_counts


def _script_name(script: str) -> str:
    return "CJK" if script == _CJK else str(unicodedata.script_name(script))

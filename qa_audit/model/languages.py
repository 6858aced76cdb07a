"""The language of a benchmark, which the user writes as a tag such as `de` or `arb_Arab`."""

import re

from qa_audit.model.errors import InputError

_TAG = re.compile(r"[^\W\d_][\w-]{0,39}")


def is_language_tag(language: str) -> bool:
    return bool(_TAG.fullmatch(language))


def check_language(language: str) -> str:
    """Return the language as it was typed, if it can name a folder and a table in the settings."""
    if not is_language_tag(language):
        raise InputError(
            f"{language!r} is not a language tag.",
            fix="Write one word or code, such as de, pt-BR or arb_Arab.",
        )
    return language


def language_key(language: str | None) -> str | None:
    """Return the form in which languages are compared: `pt_BR` is `pt-br`, but not `pt`."""
    return language.casefold().replace("_", "-") if language else None


def same_language(first: str | None, second: str | None) -> bool:
    return language_key(first) == language_key(second)


def script_of(language: str) -> str | None:
    """Return the script that a tag names, or else its language's usual one in Unicode's CLDR.

    The result is None for a language that the CLDR does not know by this code or English name.
    """
    from babel import Locale
    from babel.core import get_global

    first_part, *subtags = language.casefold().replace("_", "-").split("-")
    names = {name.casefold(): str(code) for code, name in Locale("en").languages.items()}
    code = names.get(first_part, first_part)
    code = get_global("language_aliases").get(code, code).partition("_")[0]
    likely_tags = get_global("likely_subtags")
    if code not in likely_tags:
        return None
    for subtag in subtags:
        if len(subtag) == 4 and subtag.isalpha():
            return subtag.title()
    # Punjabi is written in the Arabic script in Pakistan, and in Gurmukhi in India.
    with_region = "_".join([code, *map(str.upper, subtags[:1])])
    return str(likely_tags.get(with_region, likely_tags[code]).split("_")[1])


def is_right_to_left(language: str) -> bool:
    from fontTools.unicodedata import script_horizontal_direction

    return bool(script_horizontal_direction(script_of(language) or "Latn", "LTR") == "RTL")

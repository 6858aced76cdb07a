"""The normalisation of text by which an item in one file is found in another.

`normalise_text` is the usual form. Two variants exist because of what happens to the result:
`normalise_cell` also undoes what a spreadsheet does to a cell, and `normalise_key` keeps the
spelling, because its result is stored as the item's name.
"""

import unicodedata
from functools import lru_cache

from qa_audit.model.scale import normalise_label


def normalise_text(text: str) -> str:
    """Return text in one Unicode form and letter case, with single spaces between the words.

    The spaces stay, so that a question can be searched for inside a prompt.
    """
    return _single_spaced(unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=4096)
def normalise_cell(cell: str) -> str:
    """Return a cell as `normalise_text` does, but without spaces and with `7.0` written as `7`.

    Use it to compare whole cells, or ids, that may have passed through a spreadsheet.
    """
    return normalise_label(normalise_text(cell))


def normalise_key(cell: str) -> str:
    """Return a cell with single spaces, and with `7.0` written as `7`.

    Letter case and leading zeros stay. No sample says here which items exist, and two sentences
    that differ only in a capital letter are two items of a grammar benchmark.
    """
    if cell.removesuffix(".0").isdigit() and cell[0] != "0":
        return normalise_cell(cell)
    return _single_spaced(cell)


def _single_spaced(text: str) -> str:
    return " ".join(text.split())

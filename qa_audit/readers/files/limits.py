"""Limits far above real use, so that a damaged file is refused before it fills the memory."""

from typing import Any

from qa_audit.model.errors import InputError

CELL_CHARACTERS = 10_000_000
NESTING = 100
LABELS = 200
WORKBOOK_BYTES = 500_000_000
SHEET_CELLS = 50_000_000


def too_large(place: object) -> InputError:
    """Return the error for a cell, line or item that has too many characters."""
    return InputError(
        f"A cell, line or item here is over the limit of {CELL_CHARACTERS:,} characters.",
        place=place,
        fix="Look for a quote or bracket that is never closed. If there is none, shorten the text.",
    )


def too_deep(place: object) -> InputError:
    """Return the error for an item that has too many lists or objects inside each other."""
    return InputError(
        f"This item is nested deeper than the limit of {NESTING} levels.",
        place=place,
        fix="Save it with fewer lists and objects inside each other.",
    )


def check_item(fields: Any, place: object) -> None:
    """Raise an InputError if a value in the item is too long or is nested too deeply."""
    level = [fields]
    for _ in range(NESTING + 1):
        next_level: list[Any] = []
        for value in level:
            # Bytes are pictures and sounds, which have a limit and a message of their own.
            if isinstance(value, str):
                if len(value) > CELL_CHARACTERS:
                    raise too_large(place)
            elif isinstance(value, dict):
                next_level.extend(value.values())
            elif isinstance(value, list):
                next_level.extend(value)
        if not next_level:
            return
        level = next_level
    raise too_deep(place)

"""The ordered labels that raters choose from."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from qa_audit.model.errors import InputError, listing


def fold(label: str) -> str:
    """The form in which labels are compared: letter case, spacing and `2.0` for `2` aside."""
    number = as_number(label)
    return " ".join(label.split()).casefold() if number is None else f"{number:.15g}"


def as_number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in text else None


@dataclass(frozen=True)
class ErrorType:
    code: str
    name: str
    group: str


@dataclass(frozen=True)
class Scale:
    """Labels from worst to best. Order comes from here and is never alphabetical."""

    labels: tuple[str, ...]
    names: Mapping[str, str] = field(default_factory=dict)
    error_types: tuple[ErrorType, ...] = ()
    # False for words that were only found in a file: then no label is the best or the worst.
    ordered: bool = True

    def __post_init__(self) -> None:
        folded = [fold(label) for label in self.labels]
        if "" in folded or len(set(folded)) < len(folded):
            raise InputError(
                f"The scale ({listing(self.labels)}) has an empty or repeated label.",
                fix="List each label once, worst first.",
            )

    @property
    def flawed(self) -> tuple[str, ...]:
        """Every label but the best: those that may carry an error type."""
        return self.labels[:-1]

    @property
    def values(self) -> tuple[float, ...]:
        """What interval and ratio distances measure: numbers as they are, else 1, 2, 3..."""
        numbers = [as_number(label) for label in self.labels]
        if None in numbers:
            return tuple(float(rank) for rank in range(1, len(numbers) + 1))
        return tuple(number for number in numbers if number is not None)

    def match(self, text: str) -> str | None:
        """The label that `text` spells, if any."""
        wanted = fold(text)
        return next((label for label in self.labels if fold(label) == wanted), None)


DEFAULT_SCALE = Scale(("IC", "F", "OK"))

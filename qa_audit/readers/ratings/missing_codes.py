"""Asking about numbers such as -1 and -99, which may be labels or may stand for "no rating"."""

from collections.abc import Sequence

from qa_audit.model.errors import InputError, Suggestion, listing
from qa_audit.model.notices import warn
from qa_audit.model.scale import MANY_NUMBERS, Scale, as_number, normalise_label
from qa_audit.model.text.missing import MISSING_CODES
from qa_audit.readers.ratings.options import ReadOptions

# Beside a scale that lacks them, these most likely mean that there is no rating.
_MISSING_WORDS = frozenset(
    {"?", "0", "9", "none", "nil", "n.a.", "missing", "skip", "skipped", "undefined", "unknown"}
)


def check_missing_codes(scales: Sequence[Scale], options: ReadOptions, place: object) -> None:
    """Ask if the scales that were made from the files' numbers hold a code for "no rating"."""
    labels = {label for scale in scales if scale.is_numeric for label in scale.labels}
    numbers = sorted(map(float, labels))
    # The user has settled a number that --map leads to.
    settled = {as_number(normalise_label(label)) for label in options.aliases.values()}
    candidates = [n for n in numbers if n in MISSING_CODES and n not in settled]
    others = [number for number in numbers if number not in candidates]
    if not others:
        return
    codes = [f"{number:g}" for number in candidates if _stands_apart(number, others, numbers)]
    codes += [f"{number:g}" for number in _one_digit_codes(others) if number not in settled]
    if codes:
        rest = sorted(labels.difference(codes), key=float)
        raise InputError(
            f"The ratings go from {rest[0]} to {rest[-1]}, apart from {listing(codes)}, which is "
            "often written where there is no rating.",
            place=place,
            fix="Say whether it is a rating.",
            suggestions=code_suggestions(codes, rest),
        )
    if numbers[0] == -1 and -1 in candidates and numbers[-1] > 1 and others[0] == 0:
        warn(f"{place}: -1 was read as a label. If it means that there is no rating, add --map=-1=")


def _one_digit_codes(numbers: list[float]) -> list[float]:
    """Return 8 and 9, if a gap parts them from a whole scale that starts at 0 or 1."""
    codes = [number for number in numbers if number in (8, 9)]
    scale = [number for number in numbers if number not in codes]
    if not codes or len(scale) < 2 or scale[0] not in (0, 1):
        return []
    is_whole = scale == [scale[0] + step for step in range(len(scale))]
    return codes if is_whole and scale[-1] + 1 < codes[0] else []


def _stands_apart(code: float, others: list[float], numbers: list[float]) -> bool:
    """Return whether a number lies outside the scale that the other numbers make."""
    low, high = others[0], others[-1]
    if code > 0:
        # 99 may be the highest score that anyone gave on a slider from 0 to 100.
        return code - high > max(high - low, 4) and (code > 100 or high <= 20)
    if code == -numbers[-1]:
        # The scale is symmetric, as -1, 0, 1 is.
        return False
    if low < 0:
        return low - code > max(high - low, 4)
    # -1, 0, 1, 2, 3 may be a scale from -3 to 3 whose low end nobody used.
    return code != -1 or low >= 1 or high > 3


def suggestions_for_stray_values(values: Sequence[str], scale: Scale) -> list[Suggestion]:
    """Return what to offer for values that are not on the scale, if the first is a usual code."""
    codes = [
        value
        for value in values
        if normalise_label(value) in _MISSING_WORDS or as_number(value) in MISSING_CODES
    ]
    if values[0] not in codes:
        return []
    suggestions = code_suggestions(codes, scale.labels)
    are_numbers = scale.is_numeric and None not in map(as_number, codes)
    return suggestions if are_numbers else suggestions[:1]


def code_suggestions(codes: Sequence[str], labels: Sequence[str]) -> list[Suggestion]:
    # With `=`, a value that starts with a minus sign cannot be taken for a flag.
    if len(labels) > MANY_NUMBERS:
        as_labels = [f"--map={code}={code}" for code in codes]
    else:
        in_order = sorted([*codes, *labels], key=lambda label: as_number(label) or 0)
        as_labels = [f"--labels={','.join(in_order)}"]
    return [
        Suggestion(f"If {listing(codes)} means no rating", [f"--map={code}=" for code in codes]),
        Suggestion(f"If {listing(codes)} is on the scale", as_labels),
    ]

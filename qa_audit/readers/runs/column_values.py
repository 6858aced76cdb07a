"""What the values in a column say about it: whether they are scores, predictions or options."""

import re
from collections.abc import Sequence

from qa_audit.model.errors import InputError, Suggestion, listing
from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields
from qa_audit.model.scale import as_number
from qa_audit.model.text.missing import MISSING_SCORES, is_missing
from qa_audit.readers.runs.run import RunOptions

OPTION_COLUMNS = ("A", "B", "C", "D", "E")
_SCORE_WORDS = {
    **dict.fromkeys(("true", "yes", "correct", "right", "pass"), 1.0),
    **dict.fromkeys(("false", "no", "incorrect", "wrong", "fail"), 0.0),
}


def as_score(value: object) -> float | None:
    """Return the score in a cell such as `0.5`, `0,5`, `50%` or `true`, or None if it has none."""
    text = as_text(value).strip().lower()
    if text.endswith("%") and (percent := as_score(text[:-1])) is not None:
        return percent / 100
    if re.fullmatch(r"-?\d+,\d+", text):
        text = text.replace(",", ".")
    return _SCORE_WORDS.get(text, as_number(text))


def option_columns(rows: Sequence[Fields], columns: Sequence[str]) -> list[str]:
    """Return the columns from A to E if they hold multiple-choice options, and not models.

    They are judged together, because one option may always be the same, such as 0 or "None".
    """
    lettered = [column for column in columns if column in OPTION_COLUMNS]
    return lettered if any(_holds_options(rows, column) for column in lettered) else []


def _holds_options(rows: Sequence[Fields], column: str) -> bool:
    is_varied = len({as_text(row.get(column)) for row in rows}) > len(rows) / 2 + 2
    numbers = _numbers_in(rows, column)
    holds_scores = bool(numbers) and all(0 <= number <= 1 for number in numbers)
    return is_varied and not holds_scores


def _numbers_in(rows: Sequence[Fields], column: str) -> set[float]:
    """Return the different numbers in a column, or none if half of its values are not numbers."""
    cells = [row.get(column) for row in rows]
    cells = [cell for cell in cells if not is_missing(as_text(cell), MISSING_SCORES)]
    numbers = [number for number in map(as_score, cells) if number is not None]
    return set(numbers) if len(numbers) > 0.5 * len(cells) else set()


def scores_or_predictions(
    rows: Sequence[Fields], candidates: list[str], gold: str | None, options: RunOptions, place: str
) -> tuple[list[str], bool]:
    """Return the candidates that are models, and whether they hold scores."""
    if options.wants_predictions:
        return candidates, False
    numeric = {column: numbers for column in candidates if (numbers := _numbers_in(rows, column))}
    text_columns = [column for column in candidates if column not in numeric]
    if options.scoring or options.score:
        return (candidates if options.models or not numeric else list(numeric)), True
    # A column of right answers is one more sign of predictions.
    if len(text_columns) + bool(gold) > len(numeric):
        return (candidates if options.models else text_columns), False
    _check_not_answers(numeric, _numbers_in(rows, gold) if gold else set(), place)
    if options.models:
        return candidates, True
    _check_same_range(numeric, place)
    return list(numeric), True


def _check_not_answers(
    numeric: dict[str, set[float]], right_answers: set[float], place: str
) -> None:
    """Refuse whole numbers that could also be the numbers of the options that models chose."""
    numbers = set[float]().union(*numeric.values())
    if not all(map(float.is_integer, numbers)):
        return
    if numbers <= {0, 1}:
        is_ambiguous = bool(right_answers) and right_answers <= {0, 1}
    else:
        is_ambiguous = bool(right_answers) or max(numbers) < 10
    if is_ambiguous:
        raise InputError(
            f"The numbers in {listing(numeric, 3)} could be scores or predicted answers.",
            place=place,
            fix="Say which they are with --metric.",
            suggestions=[
                Suggestion("If they are scores", ["--metric", "score"]),
                Suggestion("If they are answers", ["--metric", "accuracy"]),
            ],
        )


def _check_same_range(numeric: dict[str, set[float]], place: str) -> None:
    outside = [
        column for column, numbers in numeric.items() if min(numbers) < 0 or max(numbers) > 1
    ]
    inside = [column for column in numeric if column not in outside]
    if inside and outside:
        raise InputError(
            f"Some columns have numbers from 0 to 1, but these do not: {listing(outside, 3)}. "
            "They may not all be models.",
            place=place,
            fix="Name the models' columns with --model.",
            suggestions=[
                Suggestion("If only the columns from 0 to 1 are models", _model_flags(inside)),
                Suggestion("If only the other columns are models", _model_flags(outside)),
            ],
        )


def _model_flags(models: Sequence[str]) -> list[str]:
    return [argument for model in models for argument in ("--model", model)]

"""Choosing a benchmark's rows by the conditions of `--where`."""

import sys
from array import array
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Protocol

from qa_audit.model.conditions import Condition
from qa_audit.model.errors import InputError, listing
from qa_audit.model.fields import ABSENT, lookup, stratum_of
from qa_audit.model.items import Fields

_MAX_STRATUM_LENGTH = 200
_MAX_REMEMBERED_CELLS = 2000


class Rows(Protocol):
    """What is needed of an opened benchmark."""

    columns: tuple[str, ...] | None

    def rows_with(self, paths: Collection[str]) -> Iterator[Fields]: ...


def matching_rows(
    source: Rows, conditions: Sequence[Condition], stratify: str | None = None
) -> tuple[Sequence[int], int, list[str]]:
    """Find the rows that meet every condition.

    Return their numbers, the number of all rows, and each matching row's value of the field
    `stratify`. The last list is empty if `stratify` is None.
    """
    row_numbers = array("q")
    strata = []
    paths = {condition.path for condition in conditions}
    if stratify:
        paths.add(stratify)
    missing_paths = paths
    columns = list(source.columns or ())
    tests = [_remembering_test(condition) for condition in conditions]
    number = -1
    for number, fields in enumerate(source.rows_with(paths)):
        if missing_paths:
            columns = columns or list(fields)
            missing_paths = {path for path in missing_paths if lookup(fields, path) is ABSENT}
        for test in tests:
            if not test(fields, number):
                break
        else:
            row_numbers.append(number)
            if stratify:
                strata.append(_checked_stratum(fields, stratify, number))
    total = number + 1
    if missing_paths and total:
        raise InputError(
            f"No row has a field {listing(sorted(missing_paths))}.",
            place="--stratify" if stratify in missing_paths else "--where",
            fix=f"The columns are {listing(columns, 30)}. To name a field inside another, use a "
            "dot, as in answers.text.",
        )
    return row_numbers, total, strata


def _remembering_test(condition: Condition) -> Callable[[Fields, int], bool]:
    """Return a test of a row that judges a repeated cell only once. Most filters are on those."""
    path = condition.path
    column = path.partition(".")[0]
    answers: dict[str, bool] = {}

    def test(fields: Fields, row: int) -> bool:
        cell = fields.get(column) if column == path or path not in fields else None
        if type(cell) is not str:
            return condition.holds(lookup(fields, path), row)
        answer = answers.get(cell)
        if answer is None:
            answer = condition.holds(lookup(fields, path), row)
            if len(answers) < _MAX_REMEMBERED_CELLS:
                answers[cell] = answer
        return answer

    return test


def _checked_stratum(fields: Fields, stratify: str, row: int) -> str:
    stratum = stratum_of(fields, stratify)
    if len(stratum) > _MAX_STRATUM_LENGTH:
        raise InputError(
            f"{stratify} holds long text in row {row}, not the name of a group.",
            place="--stratify",
            fix="Choose a column such as a subject or a source.",
        )
    # Millions of rows then share one string for each stratum.
    return sys.intern(stratum)

"""Reading a table of models' scores by language and task."""

import re
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from qa_audit.model.errors import InputError, listing, shorten
from qa_audit.model.fields import as_text
from qa_audit.model.file_options import FileOptions
from qa_audit.model.measurements import ScoreCell
from qa_audit.model.scale import as_number, normalise_label
from qa_audit.model.text.matching import normalise_text
from qa_audit.model.text.missing import MISSING_SCORES, is_missing
from qa_audit.readers.benchmarks.detect import open_file
from qa_audit.readers.files.text import require_file
from qa_audit.readers.tables.columns import plain_name

_COLUMNS = ("model", "language", "task", "score")
_NAMES = ("model", "language", "task", "benchmark", "dataset", "family")
_COUNT = re.compile(r"(?P<digits>[1-9]\d{0,2}([,. ]\d{3})+|[1-9]\d{0,8})(\.0)?")


def read_score_cells(path: Path, family_of: Callable[[str, str], str]) -> list[ScoreCell]:
    """A row is one item, unless a column `items` says how many it stands for.

    `family_of` takes a language and its place.
    """
    require_file(path)
    spellings: dict[tuple[str, str], str] = {}
    rows: dict[tuple[str, str, str, str, str], list[tuple[float, float]]] = {}
    for place, row in open_file(path, FileOptions(header=True)).placed_rows():
        cells = {
            plain_name(column): " ".join(as_text(cell).split()) for column, cell in row.items()
        }
        if missing := [c for c in _COLUMNS if c not in cells or not (cells[c] or c == "score")]:
            raise InputError(
                f"There is no {listing(missing)} here.",
                place=place,
                fix=f"Give the table the columns {listing(_COLUMNS)}, and perhaps items.",
            )
        if is_missing(cells["score"], MISSING_SCORES):
            continue
        for column in _NAMES:
            if name := cells.get(column):
                cells[column] = spellings.setdefault((column, normalise_text(name)), name)
        benchmark = cells.get("benchmark") or cells.get("dataset") or cells["task"]
        family = cells.get("family") or family_of(cells["language"], place)
        key = (cells["model"], benchmark, cells["language"], family, cells["task"])
        items = _count(cells.get("items", "1"), f"{place}, column items")
        score = _score(cells["score"].removesuffix("%"), f"{place}, column score")
        rows.setdefault(key, []).append((score, items))
    scale = _scale({key: max(score for score, _ in each) for key, each in rows.items()}, path)
    return [
        ScoreCell(*key, round(sum(n for _, n in each)), fmean(*zip(*each, strict=True)) / scale)
        for key, each in rows.items()
    ]


def _count(cell: str, place: str) -> int:
    match = _COUNT.fullmatch(cell)
    if match is None:
        raise InputError(
            f"{shorten(cell)!r} is not a whole number above 0.", place=place, fix="Correct it."
        )
    return int(re.sub(r"\D", "", match["digits"]))


def _score(cell: str, place: str) -> float:
    number = as_number(normalise_label(cell))
    if number is None or not 0 <= number <= 100:
        raise InputError(
            f"{shorten(cell)!r} is not a number from 0 to 100.", place=place, fix="Correct it."
        )
    return number


def _scale(top_scores: dict[tuple[str, str, str, str, str], float], path: Path) -> int:
    """Return 1 or 100. A model or a benchmark that seems to have the other scale is refused."""
    if max(top_scores.values(), default=0) <= 1:
        return 1
    for position in (0, 1):
        tops: dict[str, float] = {}
        for key, score in top_scores.items():
            tops[key[position]] = max(score, tops.get(key[position], 0))
        if low := [name for name, top in tops.items() if 0 < top <= 1]:
            raise InputError(
                f"The scores of {listing(low)} go up to 1, but others go higher.",
                place=path,
                fix="Put all scores on one scale, from 0 to 1 or from 0 to 100.",
            )
    return 100

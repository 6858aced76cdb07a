"""Reading a table of models' scores by language and task."""

from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from qa_audit.model.errors import InputError, listing, shorten
from qa_audit.model.fields import as_text
from qa_audit.model.file_options import FileOptions
from qa_audit.model.measurements import ScoreCell
from qa_audit.model.scale import as_number, normalise_label
from qa_audit.model.text.missing import MISSING_SCORES, is_missing
from qa_audit.readers.benchmarks.detect import open_file
from qa_audit.readers.files.text import require_file
from qa_audit.readers.tables.columns import plain_name

_COLUMNS = ("model", "language", "task", "score")


def read_score_cells(path: Path, family_of: Callable[[str, str], str]) -> list[ScoreCell]:
    """A row is one item, unless a column `items` says how many it stands for.

    `family_of` takes a language and its place.
    """
    require_file(path)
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
        benchmark = cells.get("benchmark") or cells.get("dataset") or cells["task"]
        family = cells.get("family") or family_of(cells["language"], place)
        key = (cells["model"], benchmark, cells["language"], family, cells["task"])
        items = _number(cells.get("items", "1").replace(",", ""), f"{place}, column items", 1, 1e9)
        score = _number(cells["score"].removesuffix("%"), f"{place}, column score", 0, 100)
        rows.setdefault(key, []).append((score, items))
    scale = _scale({key: max(score for score, _ in each) for key, each in rows.items()}, path)
    return [
        ScoreCell(*key, round(sum(n for _, n in each)), fmean(*zip(*each, strict=True)) / scale)
        for key, each in rows.items()
    ]


def _number(cell: str, place: str, lowest: float, highest: float) -> float:
    number = as_number(normalise_label(cell))
    if number is None or not lowest <= number <= highest:
        raise InputError(
            f"{shorten(cell)!r} is not a number from {lowest:g} to {highest:,.0f}.",
            place=place,
            fix="Correct it.",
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

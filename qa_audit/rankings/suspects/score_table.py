"""Reading and writing a signal as a table with the columns `row` and `score`."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from qa_audit.model.errors import InputError, count, shorten
from qa_audit.model.fields import as_text
from qa_audit.model.file_options import FileOptions
from qa_audit.model.notices import note
from qa_audit.model.suspects import Signal, Suspect
from qa_audit.model.text.missing import MISSING_SCORES, is_missing
from qa_audit.readers.benchmarks.detect import open_file
from qa_audit.readers.benchmarks.source import Source
from qa_audit.readers.files.text import format_suffix
from qa_audit.readers.runs.column_names import MODEL_NAMES
from qa_audit.readers.runs.column_values import as_score
from qa_audit.readers.runs.find_files import split_model_name
from qa_audit.readers.tables.columns import plain_name
from qa_audit.readers.tables.row_numbers import row_number
from qa_audit.readers.verdicts import holds_verdicts
from qa_audit.workspace.storage import write_bytes

# Other endings are those of evaluation programs' own formats, which may be no table at all.
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".jsonl", ".parquet", ".xlsx", ".xls", ".ods")


def read_score_table(
    results: Sequence[str], opening: FileOptions, source_rows: int
) -> Signal | None:
    """Return the signal in a table of `row,score`, or None if the files are models' results."""
    paths = [path for model, path in map(split_model_name, results) if model is None]
    files = [file for path in paths for file in (sorted(path.glob("*.jsonl")) or [path])]
    if files and len(paths) == len(results) and all(map(holds_verdicts, files)):
        return _mean_verdicts(files, source_rows)
    tables = {path: table for path in paths if (table := _open_if_scores(path, opening))}
    if not tables:
        return None
    path, table = next(iter(tables.items()))
    if len(results) > 1:
        raise InputError(
            "This table of `row,score` is a signal by itself, and cannot be joined with others.",
            place=path,
            fix="Give it alone. If each file holds the scores of a model, write each as NAME=FILE.",
        )
    suspects = _suspects_in(path, table, source_rows)
    note(
        f"{path}: read the scores of {count(len(suspects), 'row')}, counted from 0. A higher score "
        "means a more suspect item. If they are a model's scores, write the file as NAME=FILE."
    )
    return Signal("a table of scores", tuple(suspects), columns=("score",))


def _mean_verdicts(files: Sequence[Path], source_rows: int) -> Signal:
    """Return the mean score of each row, over the files from `model judge` that have one."""
    scores: dict[int, list[float]] = {}
    for file in files:
        for suspect in _suspects_in(file, open_file(file, FileOptions()), source_rows):
            scores.setdefault(suspect.row, []).append(suspect.score)
    suspects = tuple(Suspect(row, fmean(each), None) for row, each in scores.items())
    return Signal(f"the model-labelled verdicts of {count(len(files), 'model')}", suspects)


def _suspects_in(path: Path, table: Source, source_rows: int) -> list[Suspect]:
    suspects: dict[int, Suspect] = {}
    for place, fields in table.placed_rows():
        cells = {plain_name(column): as_text(cell).strip() for column, cell in fields.items()}
        row = row_number(cells.get("row", ""), source_rows, place)
        if row in suspects:
            raise InputError(
                f"The row {row} has a score already.", place=place, fix="Keep one of the two."
            )
        if not is_missing(cells.get("score", ""), MISSING_SCORES):
            suspects[row] = Suspect(
                row, _score(cells["score"], place), cells.get("suggested") or None
            )
    if not suspects:
        raise InputError("The table has no scores.", place=path, fix="Check that it is complete.")
    return list(suspects.values())


def write_score_table(path: Path, signal: Signal) -> None:
    lines = [f"{suspect.row},{suspect.score}\n" for suspect in signal.suspects]
    write_bytes(path, "".join(["row,score\n", *lines]).encode())


def _open_if_scores(path: Path, opening: FileOptions) -> Source | None:
    if not path.is_file() or format_suffix(path) not in _TABLE_SUFFIXES:
        return None
    table = open_file(path, replace(opening, header=True), splits_passages=False)
    columns = set(map(plain_name, table.columns or next(table.rows(), ())))
    return table if {"row", "score"} <= columns and columns.isdisjoint(MODEL_NAMES) else None


def _score(text: str, place: str) -> float:
    score = as_score(unicodedata.normalize("NFKC", text).replace("−", "-"))
    if score is None:
        raise InputError(
            f"{shorten(text)!r} is not a score.",
            place=place,
            fix="Write a number, or leave the cell empty.",
        )
    return score

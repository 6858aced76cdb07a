"""Tests on a table with a column for each version of the items: STAMP, or plain rephrasings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from qa_audit.inference.likelihoods import CausalModel
from qa_audit.model.errors import InputError, Suggestion, count, listing, shorten
from qa_audit.model.fields import as_text
from qa_audit.model.file_options import FileOptions
from qa_audit.model.items import Fields
from qa_audit.model.lacking_flags import PLAIN_TABLE_ADVICE, ROW_FLAGS, without_flags
from qa_audit.model.measurements import (
    REPHRASINGS,
    STAMP,
    STAMP_AS_PUBLISHED,
    ContaminationMeasurement,
)
from qa_audit.model.notices import note
from qa_audit.model.scale import as_number, normalise_label
from qa_audit.model.text.missing import MISSING_SCORES, is_missing
from qa_audit.readers.benchmarks.detect import open_file
from qa_audit.readers.files.text import require_file, without_gz
from qa_audit.readers.runs.column_names import is_id
from qa_audit.readers.tables.columns import plain_name
from qa_audit.stats.patterns import Floats
from qa_audit.stats.probes.contamination import stamp_gaps

PUBLIC = "public"
VERSIONS_FILE = "versions.jsonl"
# These name the text as people wrote it, which differs from any model's rephrasing.
_ORIGINAL_NAMES = ("original", "source", "original_text", "original_question", "orig")
_FEWEST_ITEMS = 10
_TOTALS = ("total", "totals", "sum", "mean", "average", "median")


@dataclass(frozen=True)
class VersionTable:
    name: str
    # The public version is first.
    columns: list[str]
    # The cells of each complete row, by its place.
    rows: dict[str, list[str]]

    @property
    def compares_original(self) -> bool:
        """Whether the public text may have been made in another way than the others."""
        return plain_name(self.columns[0]) in _ORIGINAL_NAMES or len(self.columns) == 2

    @classmethod
    def read(cls, path: Path, public: str | None, limit: int | None) -> "VersionTable":
        require_file(path)
        with without_flags(
            (*ROW_FLAGS, "--encoding", "--delimiter", "--sheet"), PLAIN_TABLE_ADVICE
        ):
            table = dict(islice(open_file(path, FileOptions()).placed_rows(), limit))
        _refuse_totals(table)
        names = list(
            dict.fromkeys(name for row in table.values() for name in row if not is_id(name))
        )
        first = _public_column(names, public, path)
        columns = [
            first,
            *(n for n in names if n != first and plain_name(n) not in _ORIGINAL_NAMES),
        ]
        cells = {place: [as_text(row.get(c)) for c in columns] for place, row in table.items()}
        rows = {
            place: row
            for place, row in cells.items()
            if not any(is_missing(cell, MISSING_SCORES) for cell in row)
        }
        if len(rows) < _FEWEST_ITEMS or len(columns) < 2:
            raise InputError(
                f"The table has {count(len(rows), 'complete row')} and "
                f"{count(len(columns), 'version')}.",
                place=path,
                fix=f"The test needs at least {_FEWEST_ITEMS} rows and two versions.",
            )
        left_out = f" Left out {count(len(cells) - len(rows), 'row')} with an empty cell."
        note(
            f"{path}: comparing {first} with {listing(columns[1:])}."
            + (left_out if len(rows) < len(cells) else "")
        )
        name = path.resolve().parent.name if path.name == VERSIONS_FILE else without_gz(path).stem
        return cls(name, columns, rows)

    def check_holds_texts(self) -> None:
        """A column of answers or of subjects would be far less likely than any version."""
        lengths = np.mean([list(map(len, row)) for row in self.rows.values()], axis=0)
        numbers = all(as_number(row[0]) is not None for row in self.rows.values())
        odd = [
            c for c, n in zip(self.columns, lengths, strict=True) if not 0.4 < n / lengths[0] < 2.5
        ]
        if numbers or odd:
            raise InputError(
                f"The column {listing(odd or self.columns[:1])} does not look like a version of "
                "the text.",
                place=self.name,
                fix="Keep only the versions in the table. For numbers, use --perplexities.",
            )

    def log_perplexities(self, model: CausalModel) -> Floats:
        texts = [
            cell.encode(errors="replace").decode() for row in self.rows.values() for cell in row
        ]
        values = [each.log_perplexity for each in model.likelihoods(texts)]
        return np.reshape(values, (len(self.rows), len(self.columns)))

    def stored_log_perplexities(self) -> Floats:
        return np.array(
            [
                [
                    _log_perplexity(cell, f"{place}, column {c}")
                    for c, cell in zip(self.columns, row, strict=True)
                ]
                for place, row in self.rows.items()
            ]
        )

    def measurement(
        self,
        model: tuple[str, str | None],
        language: str | None,
        log_perplexities: Floats,
        *,
        as_published: bool,
        reference: CausalModel | None = None,
    ) -> ContaminationMeasurement:
        """`model` is its name and its revision."""
        gaps = np.array(stamp_gaps(log_perplexities, as_published=as_published))
        test = STAMP_AS_PUBLISHED if as_published else STAMP
        if reference:
            gaps -= stamp_gaps(self.log_perplexities(reference))
            test = REPHRASINGS
        return ContaminationMeasurement(
            name=self.name,
            language=language,
            model=model[0],
            revision=model[1],
            source={},
            test=test,
            gaps=gaps.tolist(),
            items=len(self.rows),
            reference=f"{reference.name}@{reference.revision}" if reference else None,
        )


def _refuse_totals(table: Mapping[str, Fields]) -> None:
    for place, row in table.items():
        if any(is_id(c) and plain_name(as_text(cell)) in _TOTALS for c, cell in row.items()):
            raise InputError(
                "This row holds totals, and not an item.", place=place, fix="Remove the row."
            )


def _public_column(names: Sequence[str], public: str | None, path: Path) -> str:
    by_plain_name = {plain_name(name): name for name in names}
    wanted = [plain_name(public)] if public else [PUBLIC, *_ORIGINAL_NAMES]
    found = [by_plain_name[name] for name in wanted if name in by_plain_name]
    # Beside several watermarked versions, the original is not what was published.
    if found and (public or plain_name(found[0]) == PUBLIC or len(names) == 2):
        return found[0]
    raise InputError(
        f"There is no column {public}." if public else "No column is called public.",
        place=path,
        fix=f"Name the version that was published with --public. The columns are {listing(names)}.",
        suggestions=[Suggestion(f"If {name} was published", ["--public", name]) for name in found],
    )


def _log_perplexity(cell: str, place: str) -> float:
    number = as_number(normalise_label(cell))
    if number is None or number < 1:
        raise InputError(
            f"{shorten(cell)!r} is not a perplexity.",
            place=place,
            fix="Give numbers of 1 or more, and not their logarithms.",
        )
    return math.log(number)

"""A catalogue from any table."""

import re
from pathlib import Path

from qa_audit.model.catalogue import SETTINGS, CatalogueRow, is_unknown, judgements
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.fields import as_text
from qa_audit.model.notices import note
from qa_audit.model.opening import Opening
from qa_audit.readers.benchmark import open_file
from qa_audit.readers.grid import plain_name
from qa_audit.readers.source import as_json

_OTHER_NAMES = {
    "suite": "benchmark", "lang": "language", "languages": "language", "language_code": "language",
    "task_category": "task", "license": "licence", "cultural_grounding": "culturally_grounded",
    "grounded": "culturally_grounded", "annotator_demographics": "demographics_reported",
    "demographics": "demographics_reported", "pay": "pay_reported", "annotator_pay": "pay_reported",
}  # fmt: skip


def read_catalogue(path: Path, opening: Opening, sheet: str | None) -> list[CatalogueRow]:
    rows = [as_json(row) for row in open_file(path, opening, sheet=sheet).rows()]
    given = list(dict.fromkeys(column for row in rows for column in row))
    names = {column: name for column in given if (name := _name(column)) in (*SETTINGS, "audit")}
    if "language" not in names.values() or {"benchmark", "dataset"}.isdisjoint(names.values()):
        raise InputError(
            f"Its columns are {listing(given)}." if rows else "There are no rows.",
            place=path,
            fix="A catalogue starts with the columns benchmark, dataset, language, task and "
            "construction.",
        )
    twice = [column for column in names if list(names.values()).count(names[column]) > 1]
    if twice:
        raise InputError(
            f"The columns {listing(twice)} mean the same.", place=path, fix="Keep one."
        )
    unused = [column for column in given if column not in names]
    note(
        f"{path}: read {count(len(rows), 'row')}."
        + f" Columns left out: {listing(unused)}." * bool(unused)
    )
    found = []
    for number, row in enumerate(rows):
        cells = {name: _cell(row.get(column)) for column, name in names.items()}
        place = f"{path}, row {number} (from 0)"
        benchmark, dataset = (
            " ".join(cells.get(name, "").split()) for name in ("benchmark", "dataset")
        )
        if not (benchmark or dataset) or ("benchmark" in cells and not benchmark):
            raise InputError(
                "This row names no benchmark.",
                place=place,
                fix="Repeat the name in each row. A dataset that stands alone is its own "
                "benchmark.",
            )
        own, audit = judgements(cells, place), cells.get("audit", "").strip() or None
        # `na` is Nauru's code.
        languages = [
            one.strip()
            for one in re.split("[;|]", cells["language"])
            if one.strip() == "na" or not is_unknown(one)
        ]
        found += [
            CatalogueRow(benchmark or dataset, dataset or benchmark, language, own, audit, place)
            for language in languages or [""]
        ]
    return found


def _name(column: str) -> str:
    stem, suffix = re.fullmatch(
        r"(.*?)(_evidence|_confidence|)", plain_name(column), re.DOTALL
    ).groups()  # type: ignore[union-attr]
    return f"{_OTHER_NAMES.get(stem, stem)}{suffix}"


def _cell(value: object) -> str:
    return ";".join(map(as_text, value)) if isinstance(value, list) else as_text(value)

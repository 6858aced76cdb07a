"""Reading the key of every row in each language, which says which rows are the same item."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from qa_audit.audit.sources import Identity, open_source
from qa_audit.model.conditions import Condition, meets_all
from qa_audit.model.errors import InputError, Suggestion, count, listing
from qa_audit.model.fields import ABSENT, as_text, is_empty, lookup, stratum_of
from qa_audit.model.items import Fields, Manifest
from qa_audit.model.notices import progress, warn
from qa_audit.readers.benchmarks.source import Source
from qa_audit.readers.tables.columns import plain_name
from qa_audit.workspace.config import Recipe

BY_ROW = "row"
_KEY_JOINT = " / "


@dataclass
class Version:
    """One language's rows of a benchmark."""

    name: str
    recipe: Recipe
    source: Source
    identity: Callable[[], Identity]
    # The rows of the whole source, and those in this language.
    source_rows: int = 0
    own_rows: int = 0
    # The row of each key that occurs once among the rows that meet --where, in the source's order.
    row_by_key: dict[str, int] = field(default_factory=dict)
    stratum_by_row: dict[int, str] = field(default_factory=dict)
    # How many rows have each key that occurs more than once, and how many rows have no key.
    repeated: dict[str, int] = field(default_factory=dict)
    rows_without_key: int = 0

    def add(self, key: str, row: int) -> None:
        if not key:
            self.rows_without_key += 1
        elif key in self.repeated:
            self.repeated[key] += 1
        elif self.row_by_key.setdefault(key, row) != row:
            del self.row_by_key[key]
            self.repeated[key] = 2


def open_versions(
    recipes: Mapping[str, Recipe], manifests: Mapping[str, Manifest | None], root: Path
) -> list[Version]:
    """Open each recipe's source. Languages that are in one file share it, to read it only once."""
    opened: dict[Recipe, tuple[Source, Callable[[], Identity]]] = {}
    versions = []
    for name, recipe in recipes.items():
        reading = replace(recipe, where=(), joined_later=None, stratify=None)
        if reading not in opened or not recipe.language_column:
            opened[reading] = open_source(recipe, root, manifests.get(name))
        versions.append(Version(name, recipe, *opened[reading]))
    return versions


def by_source(versions: Sequence[Version]) -> list[list[Version]]:
    groups: dict[int, list[Version]] = {}
    for version in versions:
        groups.setdefault(id(version.source), []).append(version)
    return list(groups.values())


def read_keys(versions: Sequence[Version], key: str) -> None:
    """Fill in each version's keys. `key` is `row`, or the names of columns with commas between."""
    for group in by_source(versions):
        progress(f"Reading {group[0].source.place}")
        _scan(group, [] if key == BY_ROW else [path.strip() for path in key.split(",")])
    if key == BY_ROW:
        _align_rows(versions)


def _scan(versions: Sequence[Version], key_paths: Sequence[str]) -> None:
    source = versions[0].source
    language_column = versions[0].recipe.language_column
    readers: dict[str | None, list[tuple[Version, list[Condition]]]] = {}
    missing_paths = set(key_paths)
    for version in versions:
        conditions = [Condition.parse(text) for text in version.recipe.where]
        language = _language_value(version, conditions) if language_column else None
        readers.setdefault(language, []).append((version, conditions))
        missing_paths.update(condition.path for condition in conditions)
        missing_paths.update(filter(None, [version.recipe.stratify]))
    total = 0
    columns: list[str] = []
    for row, fields in enumerate(source.rows()):
        total += 1
        if not columns:
            columns = list(fields)
            # One language's file may spell the column `ID`, and another's `id`.
            missing_paths -= set(key_paths)
            key_paths = [_spelling_in(fields, path) for path in key_paths]
            missing_paths.update(key_paths)
        if missing_paths:
            missing_paths = {path for path in missing_paths if lookup(fields, path) is ABSENT}
        language = as_text(lookup(fields, language_column)) if language_column else None
        for version, conditions in readers.get(language, ()):
            if meets_all(conditions, fields, row):
                key = _key_of(fields, key_paths) if key_paths else str(version.own_rows)
                version.add("" if _holds_only(fields, language_column) else key, row)
                if version.recipe.stratify:
                    version.stratum_by_row[row] = stratum_of(fields, version.recipe.stratify)
            version.own_rows += 1
    if total and missing_paths:
        typed_key = versions[0].recipe.parallel
        suggestions = [
            Suggestion(f"If this file calls it {column}", ["--parallel", f"{typed_key}/{column}"])
            for column in columns
            if len(key_paths) == 1 and plain_name(column).endswith(("id", "idx"))
        ]
        suggestions.append(Suggestion("If all have the items in one order", ["--parallel", BY_ROW]))
        raise InputError(
            f"No row has a field {listing(sorted(missing_paths))}.",
            place=source.place,
            fix=f"The columns are {listing(columns, 30)}.",
            suggestions=suggestions if missing_paths.intersection(key_paths) else [],
        )
    for version in versions:
        version.source_rows = total
        if not (version.row_by_key or version.repeated or version.rows_without_key):
            conditions_text = f" that meet {listing(version.recipe.where)}" if total else ""
            raise InputError(
                f"There are no rows{conditions_text}.",
                place=source.place,
                fix="Check that this is the right file, and check the spelling of any condition.",
            )


def _holds_only(fields: Fields, language_column: str | None) -> bool:
    """Return whether a row names its language and has nothing else."""
    if language_column is None:
        return False
    return all(is_empty(value) for column, value in fields.items() if column != language_column)


def _language_value(version: Version, conditions: Sequence[Condition]) -> str:
    column = version.recipe.language_column
    for condition in conditions:
        if condition.path == column and condition.test in ("=", "=="):
            return condition.value
    raise InputError(
        f"The `where` of {version.name} does not say which value of {column} is its language.",
        fix=f'Add "{column}=VALUE" to it in qa-audit.toml.',
    )


def _spelling_in(fields: Fields, path: str) -> str:
    """Return a source's name for a key's column. `id/qid` gives two names for one column."""
    for name in (path, *path.split("/")):
        if lookup(fields, name) is not ABSENT:
            return name
        for column in fields:
            if plain_name(column) == plain_name(name):
                return column
    return path


def _key_of(fields: Fields, paths: Sequence[str]) -> str:
    texts = (unicodedata.normalize("NFC", as_text(lookup(fields, path))).strip() for path in paths)
    # pandas writes the id 7 as 7.0 if its column has an empty cell.
    parts = [
        text.removesuffix(".0") if text.removesuffix(".0").isdecimal() else text for text in texts
    ]
    return _KEY_JOINT.join(parts) if any(parts) else ""


def _align_rows(versions: Sequence[Version]) -> None:
    """Check that rows can be matched by position. An empty line or row keeps its place."""
    for version, *_ in by_source(versions):
        if version.recipe.language_column and (gaps := _gaps([0, *version.source.line_numbers()])):
            raise InputError(
                "An empty row has no language, so the rows after it cannot be matched by position.",
                place=f"{version.source.place}, above row {gaps[0]} (from 0)",
                fix="If the row stands for an item, write its language in it. If not, delete it. "
                "Or give --parallel a column that identifies an item.",
            )
    lines = [[] if v.recipe.language_column else v.source.line_numbers() for v in versions]
    if all(lines) and len({numbers[-1] for numbers in lines}) == 1:
        for version, numbers in zip(versions, lines, strict=True):
            version.row_by_key = {str(numbers[row] - 1): row for row in version.row_by_key.values()}
    elif len({version.own_rows for version in versions}) > 1:
        sizes = [f"{version.name} has {count(version.own_rows, 'row')}" for version in versions]
        raise InputError(
            f"The items cannot be matched by row, since the lengths differ: {listing(sizes, 50)}.",
            fix="Give --parallel a column that identifies an item. Or check that every file is "
            "complete, and that all or none of them have a header. For plain text, add --item-per "
            "line.",
        )
    elif len({_gaps(numbers) for numbers in lines if numbers}) > 1:
        warn(
            "The files have empty rows in different places, and differ in length with them. So "
            "the empty rows were skipped. Check that the items shown below are the same."
        )


def _gaps(line_numbers: Sequence[int]) -> tuple[int, ...]:
    """Return the rows that have an empty row above them."""
    return tuple(
        row for row, (above, line) in enumerate(pairwise(line_numbers)) if line > above + 1
    )

"""Declares what qa-audit.toml may hold, and checks the file against that.

Each dataclass is a table of the file, and each of its fields is a setting.
"""

import difflib
import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

from qa_audit.model.assignment import Design
from qa_audit.model.building import OTHER_TASKS
from qa_audit.model.catalogue import SETTINGS
from qa_audit.model.errors import InputError, listing
from qa_audit.model.outcomes.results import CONSTRUCTIONS, FAST_SECONDS
from qa_audit.model.parameters import DEFAULT_SEED
from qa_audit.model.scale import DEFAULT_SCALE
from qa_audit.model.suspects import STRATA
from qa_audit.model.version import FORMAT
from qa_audit.model.view import ViewSpec
from qa_audit.workspace.git_files import check_no_conflict
from qa_audit.workspace.shapes import KeyPath
from qa_audit.workspace.storage import other_format_error, read_text
from qa_audit.workspace.validation import (
    RefusedRecordError,
    Rule,
    UnknownKeyError,
    WrongValueError,
    validate,
)

T = TypeVar("T")

_IS_CONSTRUCTION = Rule(f"one of {listing(CONSTRUCTIONS)}", lambda value: value in CONSTRUCTIONS)
_IS_TASK = Rule(f"one of {listing(OTHER_TASKS)}", lambda value: value in OTHER_TASKS)
_NOT_NEGATIVE = Rule("a number, 0 or more", lambda value: 0 <= value < math.inf)
_IS_SHARE = Rule("a share from 0 to 1, such as 0.8", lambda value: 0 <= value <= 1)
_IS_ALLOCATION = Rule(
    "three shares above 0 that sum to 1 or to 100, such as [30, 25, 45]",
    lambda shares: (
        len(shares) == len(STRATA)
        and min(shares) > 0
        and any(math.isclose(sum(shares), whole, rel_tol=0.02) for whole in (1, 100))
    ),
)
_IS_PAIR = Rule("a list of two benchmarks", lambda value: len(value) == 2)


@dataclass(frozen=True)
class Recipe:
    """How a benchmark is sampled. A benchmark whose ratings were only imported has no source."""

    source: str | None = None
    config: str | None = None
    split: str | None = None
    revision: str | None = None
    where: tuple[str, ...] = ()
    n: int | None = None
    all: bool | None = None
    population: int | None = None
    seed: int | None = None
    stratify: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    item_per: str | None = None
    answers: str | None = None
    # Where the paths of pictures and sounds start, if that is not the source's own folder.
    media_folder: str | None = None
    # The models' results, or the table of scores, by which the suspect items are ranked.
    suspects: tuple[str, ...] = ()
    # The benchmarks whose sampled items are not drawn again.
    exclude: tuple[str, ...] = ()
    # The columns that identify an item in every language, or `row`.
    parallel: str | None = None
    # The benchmarks with the same name here are drawn together, and their items are paired.
    parallel_set: str | None = None
    # True if the benchmark joined its set after work had begun, and so has no say in the draw.
    joined_later: bool | None = None
    # The column that says which language a row is in, if one source holds several.
    language_column: str | None = None
    # The source of the text that was translated, and its configuration or its language there.
    original: str | None = None
    original_config: str | None = None
    original_language: str | None = None


@dataclass(frozen=True)
class BenchmarkTable(Recipe):
    """[benchmarks.NAME]"""

    construction: Annotated[str | None, _IS_CONSTRUCTION] = None
    task: Annotated[str | None, _IS_TASK] = None
    tags: tuple[str, ...] = ()
    wrong_options: bool = False
    title: str | None = None
    language: str | None = None
    pilot: bool = False
    team: tuple[str, ...] | None = None
    adjudicator: str | None = None
    corrector: str | None = None
    verifier: str | None = None
    pass_mark: Annotated[float | None, _IS_SHARE] = None
    allocation: Annotated[list[float] | None, _IS_ALLOCATION] = None
    assignment: Design | None = None
    # The keys are the catalogue's columns. Any value is allowed, since it is read as a cell.
    about: dict[str, Any] = field(default_factory=dict)
    view: ViewSpec | None = None


@dataclass(frozen=True)
class LanguageTable:
    """[languages.TAG]"""

    team: tuple[str, ...] | None = None
    adjudicator: str | None = None


@dataclass(frozen=True)
class ScaleTable:
    """[scale]"""

    labels: tuple[str, ...] = DEFAULT_SCALE.labels
    ordered: bool = True
    names: dict[str, str] = field(default_factory=dict)
    # The name of each error type, by its group and then by its code.
    error_types: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class ConfigFile:
    """The top of the file."""

    seed: int = DEFAULT_SEED
    note: str | None = None
    language: str | None = None
    annotators: tuple[str, ...] = ()
    adjudicator: str | None = None
    blind: bool = False
    fast_seconds: Annotated[float, _NOT_NEGATIVE] = FAST_SECONDS
    # The shares of a sample of suspects that go to the top of the ranking, the next, and the rest.
    allocation: Annotated[list[float] | None, _IS_ALLOCATION] = None
    # Each comparison that `compare` was asked for, as the names of its two benchmarks.
    comparisons: tuple[Annotated[tuple[str, ...], _IS_PAIR], ...] = ()
    assignment: Design = field(default_factory=Design)
    languages: dict[str, LanguageTable] = field(default_factory=dict)
    scale: ScaleTable = field(default_factory=ScaleTable)
    benchmarks: dict[str, BenchmarkTable] = field(default_factory=dict)


def read_config_file(path: Path) -> ConfigFile:
    """Return the settings in a qa-audit.toml.

    A misspelt setting is an error, because ignoring it would silently change a sample or a scale.
    """
    values = _parse(path)
    version = values.pop("format", FORMAT)
    if version != FORMAT:
        raise other_format_error(version, path)
    settings = _validated(values, ConfigFile, path)
    for name, benchmark in settings.benchmarks.items():
        _check_about(benchmark.about, path, name)
    return settings


def read_settings(path: Path, shape: type[T]) -> T:
    """Return the settings in another TOML file that people edit."""
    return _validated(_parse(path), shape, path)


def _validated(values: dict[str, Any], shape: type[T], path: Path) -> T:
    try:
        return validate(values, shape, settings=True)
    except UnknownKeyError as error:
        raise _unknown_setting_error(path, error.path, error.allowed_keys) from None
    except WrongValueError as error:
        raise _wrong_value_error(path, error) from None
    except RefusedRecordError as error:
        raise InputError(
            error.cause, place=table_place(path, error.path), fix="Correct that section."
        ) from None


def about_column(key: str) -> str:
    """Return the catalogue's column for a key of an `about` table, which may spell `license`."""
    return key.replace("license", "licence")


def table_place(path: Path, table: KeyPath) -> str:
    """Return the place of a table for a message, such as `qa-audit.toml, [scale.names]`."""
    if not table:
        return str(path)
    return f"{path}, [{'.'.join(map(str, table))}]"


def _parse(path: Path) -> dict[str, Any]:
    text = read_text(path)
    check_no_conflict(path, text.encode())
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"The file is not valid TOML: {error}.", place=path, fix="Correct that line."
        ) from error


def _check_about(about: dict[str, Any], path: Path, benchmark: str) -> None:
    for key in about:
        if about_column(key) not in SETTINGS:
            raise _unknown_setting_error(path, ["benchmarks", benchmark, "about", key], SETTINGS)


def _unknown_setting_error(path: Path, setting: KeyPath, allowed: Sequence[str]) -> InputError:
    *table, key = setting
    similar = difflib.get_close_matches(str(key), allowed, n=1)
    if similar:
        fix = f"Did you mean {similar[0]}?"
    else:
        fix = f"Remove it, or use one of these: {listing(allowed, 30)}."
    return InputError(f"There is no setting {key}.", place=table_place(path, table), fix=fix)


def _wrong_value_error(path: Path, error: WrongValueError) -> InputError:
    *table, key = error.path
    if isinstance(key, int) and table[-1] == "allocation":
        cause = f"The setting {table.pop()} holds {error.actual}."
        fix = f"Make it {_IS_ALLOCATION.description}."
    elif isinstance(key, int):
        cause = f"The setting {table.pop()} holds {error.actual}."
        fix = "Make it a list of texts in quotes."
    else:
        cause = f"The setting {key} is {error.actual}."
        fix = f"Make it {error.expected}."
    return InputError(cause, place=table_place(path, table), fix=fix)

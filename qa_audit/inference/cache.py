"""Keeps what models have computed, so that a run that was stopped goes on where it was."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any, TypeVar

from qa_audit.model.cache import cache_folder
from qa_audit.model.errors import AuditError
from qa_audit.model.items import digest
from qa_audit.model.notices import advance, note

Input = TypeVar("Input")
# Takes the inputs that the cache lacks. Yields each one's position, its result, and whether to
# keep that result.
Computation = Callable[[Sequence[Input]], Iterator[tuple[int, Any, bool]]]


def cached(
    settings: object, inputs: Sequence[Input], compute: Computation[Input], *, fresh: bool = False
) -> list[Any]:
    """Return a JSON value for each input. `settings` holds all else that the values depend on."""
    path = cache_folder() / "models.sqlite"
    prefix = digest(settings)
    keys = [digest([prefix, each]) for each in inputs]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # It holds the private versions of stamped benchmarks.
        path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute(
                "CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value TEXT)"
            )
            results = {} if fresh else _read(database, keys)
            missing = {
                key: each for key, each in zip(keys, inputs, strict=True) if key not in results
            }
            if results and missing:
                note(f"The cache has {len(results):,} of {len(set(keys)):,} results already.")
            missing_keys = list(missing)
            computed = compute(list(missing.values())) if missing else ()
            for done, (position, value, is_lasting) in enumerate(computed, 1):
                results[missing_keys[position]] = value
                if is_lasting:
                    row = (missing_keys[position], json.dumps(value))
                    database.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", row)
                advance(done / len(missing))
    except sqlite3.Error as error:
        raise AuditError(
            f"The cache of models' results cannot be used: {error}.",
            place=path,
            fix="Free some disk space, or delete this file.",
        ) from error
    return [results[key] for key in keys]


def _read(database: sqlite3.Connection, keys: Sequence[str]) -> dict[str, Any]:
    query = "SELECT key, value FROM results WHERE key = ?"
    return {
        key: json.loads(value) for each in keys for key, value in database.execute(query, [each])
    }

"""Opening a benchmark file."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from qa_audit.model.errors import InputError, listing
from qa_audit.model.items import Fields
from qa_audit.model.scale import as_number
from qa_audit.readers.delimited import records, sniff
from qa_audit.readers.json_rows import json_lines, json_rows
from qa_audit.readers.source import Source, declared_class_names
from qa_audit.readers.text import require_file

SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet")
_LONGEST_COLUMN_NAME = 80


def open_file(path: Path) -> Source:
    require_file(path)
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(
            "This kind of file cannot be sampled.", place=path, fix=f"Use {listing(SUFFIXES)}."
        )
    with path.open("rb") as file:
        identity: dict[str, str | None] = {
            "sha256": hashlib.file_digest(file, "sha256").hexdigest()
        }
    if suffix == ".parquet":
        return _parquet(path, identity)
    reader = {".json": json_rows, ".jsonl": json_lines, ".ndjson": json_lines}.get(suffix, _table)
    return Source(lambda: reader(path), identity)


def _table(path: Path) -> Iterator[Fields]:
    rows = records(path, sniff(path))
    _, header = next(rows, (0, []))
    repeated = [name for name, times in Counter(header).items() if times > 1]
    odd = [n for n in header if len(n) > _LONGEST_COLUMN_NAME or as_number(n) is not None]
    if repeated or odd:
        raise InputError(
            f"The first row does not look like column names: {listing(repeated or odd, 3)}.",
            place=path,
            fix="Begin the file with a row that gives each column its own name.",
        )
    for _, row in rows:
        yield dict(zip(header, row, strict=True))


def _parquet(path: Path, identity: dict[str, str | None]) -> Source:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def unreadable(error: Exception) -> InputError:
        return InputError(
            f"The Parquet file cannot be read: {error}", place=path, fix="Download it again."
        )

    def rows() -> Iterator[Fields]:
        try:
            with pq.ParquetFile(path) as file:
                for batch in file.iter_batches(4096):
                    yield from batch.to_pylist()
        except (pa.ArrowException, OSError) as error:
            raise unreadable(error) from error

    try:
        described = json.loads((pq.read_schema(path).metadata or {}).get(b"huggingface", b"{}"))
    except (pa.ArrowException, OSError) as error:
        raise unreadable(error) from error
    return Source(
        rows, identity, declared_class_names(described.get("info", {}).get("features", {}))
    )

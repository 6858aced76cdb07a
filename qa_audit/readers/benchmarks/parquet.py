"""The Parquet format, read a batch at a time.

pyarrow is slow to load, so it is imported only when a Parquet file is opened.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from qa_audit.model.errors import InputError
from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields
from qa_audit.model.notices import advance
from qa_audit.readers.benchmarks import passages
from qa_audit.readers.benchmarks.format import BenchmarkFile, Format
from qa_audit.readers.benchmarks.source import (
    RowChanges,
    Source,
    declared_class_names,
    rows_in_block,
)
from qa_audit.readers.files.text import first_bytes
from qa_audit.readers.tables.copy import unwritable

BATCH_ROWS = 4096


def write_parquet(batches: Iterable[Any], schema: Any, changes: RowChanges, target: Path) -> None:
    """Write Arrow batches as one Parquet file, with the changes applied."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    start = 0
    with target.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        for batch in batches:
            is_kept = [row not in changes.removed for row in range(start, start + len(batch))]
            edited = _with_edits(batch, changes.for_block(start, len(batch)).edited)
            writer.write(edited.filter(pa.array(is_kept, pa.bool_())))
            start += len(batch)


def _with_edits(batch: Any, edited: Mapping[int, Fields]) -> Any:
    """Return a batch with new values. Only the columns that change pass through Python."""
    import pyarrow as pa

    if not edited:
        return batch
    table = batch if isinstance(batch, pa.Table) else pa.Table.from_batches([batch])
    for name in {name for edits in edited.values() for name in edits}:
        values = table[name].to_pylist()
        new_values = {row: edits[name] for row, edits in edited.items() if name in edits}
        column = table.schema.field(name)
        for row, value in new_values.items():
            try:
                pa.array([value], column.type)
            except (pa.ArrowException, OverflowError) as error:
                raise unwritable(as_text(value), f"the column holds {column.type}") from error
            values[row] = value
        position = table.schema.get_field_index(name)
        table = table.set_column(position, column, pa.array(values, column.type))
    return table


class ParquetSource(Source):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with self._open() as file:
            schema = file.schema_arrow
            self._metadata = file.metadata
        # pandas stores its index as a column that the benchmark never had.
        self.columns = tuple(name for name in schema.names if not name.startswith("__index_level_"))
        self.has_nested_columns = any(column.type.num_fields for column in schema)
        hub_metadata = json.loads((schema.metadata or {}).get(b"huggingface", b"{}"))
        self.class_names = declared_class_names(hub_metadata.get("info", {}).get("features", {}))

    def rows(self) -> Iterator[Fields]:
        return self.narrow_rows(self.columns or ())

    def narrow_rows(self, columns: Sequence[str]) -> Iterator[Fields]:
        with self._open() as file:
            for group in range(self._metadata.num_row_groups):
                for batch in file.iter_batches(BATCH_ROWS, [group], list(columns)):
                    yield from batch.to_pylist()
                advance((group + 1) / self._metadata.num_row_groups)

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        with self._open() as file:
            write_parquet(file.iter_batches(BATCH_ROWS), file.schema_arrow, changes, target)

    def count(self) -> int:
        return int(self._metadata.num_rows)

    def pick(self, numbers: Sequence[int]) -> Iterator[Fields]:
        start = 0
        with self._open() as file:
            for group in range(self._metadata.num_row_groups):
                group_size = self._metadata.row_group(group).num_rows
                if not rows_in_block(numbers, start, group_size):
                    start += group_size
                    continue
                for batch in file.iter_batches(BATCH_ROWS, [group], list(self.columns or ())):
                    for position in rows_in_block(numbers, start, len(batch)):
                        yield batch.slice(position, 1).to_pylist()[0]
                    start += len(batch)
                    advance(start / self.count())

    @contextmanager
    def _open(self) -> Iterator[Any]:
        import pyarrow as pa
        import pyarrow.parquet as pq

        try:
            # Without a buffer size, each column of a large row group would be loaded whole.
            with pq.ParquetFile(self.place, buffer_size=1 << 20, pre_buffer=False) as file:
                yield file
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise InputError(
                f"The Parquet file cannot be read: {error}",
                place=self.place,
                fix="Download it again.",
            ) from error


class PassageParquetSource(Source):
    """A Parquet file of passages. Each question is a row."""

    splits_passages = True

    def __init__(self, file: ParquetSource) -> None:
        super().__init__(file.place)
        self.class_names = file.class_names
        self._file = file

    def rows(self) -> Iterator[Fields]:
        for number, passage in enumerate(self._file.rows(), 1):
            yield from passages.question_rows(passage, f"{self.place}, passage {number}")

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        edits = changes.by_row()
        with (
            pq.ParquetFile(self.place) as file,
            pq.ParquetWriter(target, file.schema_arrow) as copy,
        ):
            for batch in file.iter_batches(BATCH_ROWS):
                kept = [new for row in batch.to_pylist() for new in passages.revise(row, edits)]
                copy.write(pa.Table.from_pylist(kept, file.schema_arrow))


def _open_parquet(file: BenchmarkFile) -> Source:
    source = ParquetSource(file.path)
    if (
        file.splits_passages
        and source.has_nested_columns
        and passages.holds_passages(source.rows())
    ):
        return PassageParquetSource(source)
    return source


def _is_parquet(file: BenchmarkFile) -> bool:
    return first_bytes(file.path) == b"PAR1" or file.path.suffix.lower() == ".parquet"


FORMAT = Format(
    suffixes=(".parquet",), recognises=_is_parquet, open=_open_parquet, item_units=("passage",)
)

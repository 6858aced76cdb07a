"""Reading one split's files with our own readers, so that no value changes its type."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from qa_audit.model.errors import InputError
from qa_audit.model.file_options import FileOptions
from qa_audit.model.items import Fields
from qa_audit.readers.benchmarks.detect import open_file
from qa_audit.readers.benchmarks.hub.arrow import open_arrow_files
from qa_audit.readers.benchmarks.hub.card import NUMBER_TYPE
from qa_audit.readers.benchmarks.hub.unpack import unpacked_files
from qa_audit.readers.benchmarks.parquet import BATCH_ROWS, write_parquet
from qa_audit.readers.benchmarks.shards import Shards
from qa_audit.readers.benchmarks.source import RowChanges, Source, declared_class_names
from qa_audit.readers.files.text import format_suffix, without_gz

_YAML_NULLS = ("null", "Null", "NULL", "~", "")


def open_split(
    place: str,
    files: Sequence[Path],
    options: FileOptions,
    *,
    sheet: str | None,
    settings: dict[str, Any],
    features: dict[str, Any],
) -> Source:
    """Open a split's files. `settings` and `features` are what the card says about them."""
    files = [file for packed in files for file in unpacked_files(packed)]
    if format_suffix(files[0]) == ".arrow":
        return open_arrow_files(place, files)
    column_names = settings.get("column_names") or settings.get("names") or []
    options = replace(
        options,
        encoding=options.encoding or settings.get("encoding"),
        delimiter=options.delimiter or settings.get("sep") or settings.get("delimiter"),
    )
    if column_names and options.header is None:
        options = replace(options, header=settings.get("header") == "0")
    elif options.header is None and settings.get("header") in _YAML_NULLS:
        options = replace(options, header=False)
    if options.skip_rows is None and str(settings.get("skiprows")).isdecimal():
        options = replace(options, skip_rows=int(settings["skiprows"]))

    def open_shard(file: Path) -> Source:
        try:
            return open_file(file, options, sheet=sheet, split=settings.get("field"))
        except InputError:
            if options.header is not None or format_suffix(file) not in (".csv", ".tsv"):
                raise
        # If the file does not show whether it has a header, the hub's rule holds: it has one.
        return open_file(file, replace(options, header=True), sheet=sheet)

    source = open_shard(files[0]) if len(files) == 1 else Shards(place, files, open_shard)
    return _Split(place, source, files, features, column_names)


class _Split(Source):
    """A split's rows, with the names that the card gives to its columns and its classes.

    Its copy is one Parquet file, which is how the hub stores datasets. If Parquet cannot hold the
    values unchanged, or if the rows are questions inside passages, the copy is in the files' own
    format.
    """

    def __init__(
        self,
        place: str,
        source: Source,
        files: Sequence[Path],
        features: dict[str, Any],
        column_names: Sequence[str],
    ) -> None:
        super().__init__(place)
        self._source = source
        self._files = files
        self._features = features
        self._column_names = column_names
        self.class_names = source.class_names | declared_class_names(features)

    def rows(self) -> Iterator[Fields]:
        return map(self._as_declared, self._source.rows())

    def count(self) -> int:
        return self._source.count()

    def pick(self, numbers: Sequence[int]) -> Iterator[Fields]:
        return map(self._as_declared, self._source.pick(numbers))

    def copy_suffix(self, source_suffix: str) -> str:
        if not self._source.splits_passages and (
            self._parquet_schema is not None or self._table is not None
        ):
            return ".parquet"
        file = self._files[0]
        compression = "" if without_gz(file) == file else ".gz"
        return self._source.copy_suffix(format_suffix(file) + compression)

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        if self._source.splits_passages:
            self._source.write_copy(changes, target)
        elif (schema := self._parquet_schema) is not None:
            write_parquet(self._parquet_batches(), self._with_classes(schema), changes, target)
        elif (table := self._table) is not None:
            schema = self._with_classes(table.schema)
            write_parquet(table.to_batches(BATCH_ROWS), schema, changes, target)
        else:
            self._source.write_copy(self._in_files_names(changes), target)

    def _in_files_names(self, changes: RowChanges) -> RowChanges:
        names = dict(zip(self._column_names, self._source.columns or (), strict=False))
        edited = {
            row: {names.get(name, name): value for name, value in edits.items()}
            for row, edits in changes.edited.items()
        }
        return RowChanges(changes.removed, edited)

    def _as_declared(self, fields: Fields) -> Fields:
        if len(self._column_names) == len(fields) > 0:
            fields = dict(zip(self._column_names, fields.values(), strict=True))
        # A table holds a class's number as text, but a class is looked up by its number.
        for column, names in self.class_names.items():
            value = fields.get(column)
            if isinstance(value, str) and value.isdecimal() and value not in names:
                fields[column] = int(value)
        return fields

    @cached_property
    def _parquet_schema(self) -> Any:
        """The schema of the files, or None unless they are Parquet files with the same schema."""
        import pyarrow.parquet as pq

        if format_suffix(self._files[0]) != ".parquet":
            return None
        first, *others = map(pq.read_schema, self._files)
        return first if all(map(first.equals, others)) else None

    def _parquet_batches(self) -> Iterator[Any]:
        import pyarrow.parquet as pq

        for path in self._files:
            with pq.ParquetFile(path) as file:
                yield from file.iter_batches(BATCH_ROWS)

    @cached_property
    def _table(self) -> Any:
        """The rows as an Arrow table, or None if a column holds values of several types."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        rows = list(self.rows())
        columns = dict.fromkeys(column for row in rows for column in row)
        try:
            table = pa.table(
                {name: self._typed(name, [row.get(name) for row in rows]) for name in columns}
            )
            # Arrow has types that Parquet lacks, such as that of an empty object.
            pq.write_table(table.slice(0, 0), pa.BufferOutputStream())
        except (pa.ArrowException, OverflowError, UnicodeError):
            return None
        return table

    def _typed(self, column: str, values: list[Any]) -> Any:
        """Return a column of text as the numbers that the card declares, if they all are such."""
        import pyarrow as pa

        feature = self._features.get(column)
        declared = str(feature.get("dtype")) if isinstance(feature, dict) else ""
        if NUMBER_TYPE.fullmatch(declared):
            with suppress(pa.ArrowException):
                cells = [None if value == "" else value for value in values]
                return pa.array(cells, pa.string()).cast(declared)
        return values

    def _with_classes(self, schema: Any) -> Any:
        """Return the schema with the card's class names, unless it has features of its own."""
        metadata = schema.metadata or {}
        if not self._features or b"huggingface" in metadata:
            return schema
        declared = json.dumps({"info": {"features": self._features}})
        return schema.with_metadata({**metadata, b"huggingface": declared})

"""The delimited text format: CSV, TSV, and plain text with one item on each line."""

from pathlib import Path

from qa_audit.readers.benchmarks.format import BenchmarkFile, Format
from qa_audit.readers.benchmarks.source import RowChanges
from qa_audit.readers.benchmarks.table import TableSource
from qa_audit.readers.tables.copy import copy_delimited
from qa_audit.readers.tables.delimited import sniff_dialect
from qa_audit.readers.tables.table import delimited_table


class DelimitedSource(TableSource):
    def __init__(self, file: BenchmarkFile) -> None:
        self._file = file.text
        self._dialect = sniff_dialect(file.text, file.options.delimiter)
        super().__init__(delimited_table(file.text, self._dialect, file.options), file.options)

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        copy_delimited(self._file, self._dialect, *self.table_changes(changes), target)


FORMAT = Format(
    suffixes=(".csv", ".tsv", ".txt"),
    recognises=lambda _file: True,
    open=DelimitedSource,
    item_units=("line",),
)

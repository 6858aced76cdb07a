"""JSON Lines in which each line is a passage with several questions."""

import json
from collections.abc import Iterator
from pathlib import Path

from qa_audit.model.items import Fields
from qa_audit.readers.benchmarks import jsonl, passages
from qa_audit.readers.benchmarks.format import BenchmarkFile, Format
from qa_audit.readers.benchmarks.source import RowChanges, Source
from qa_audit.readers.files.text import TextFile
from qa_audit.readers.tables.copy import copy_lines


class PassageLinesSource(Source):
    """Each question is a row."""

    splits_passages = True

    def __init__(self, file: TextFile) -> None:
        super().__init__(file.path)
        self._file = file

    def rows(self) -> Iterator[Fields]:
        for number, value in enumerate(jsonl.JsonLinesSource(self._file).rows(), 1):
            yield from passages.question_rows(value, f"{self.place}, passage {number}")

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        edits = changes.by_row()
        new_lines = {}
        removed_lines = set()
        for number, line in enumerate(self._file.lines(), 1):
            if line.isspace():
                continue
            passage = json.loads(line)
            kept = passages.revise(passage, edits)
            if not kept:
                removed_lines.add(number)
            elif kept[0] is not passage:
                new_lines[number] = [jsonl.json_like(line, value) for value in kept]
        copy_lines(self._file, removed_lines, target, new_lines)


def _holds_passages(file: BenchmarkFile) -> bool:
    if not (file.splits_passages and jsonl.FORMAT.recognises(file)):
        return False
    return passages.holds_passages(jsonl.JsonLinesSource(file.text).rows())


FORMAT = Format(
    suffixes=jsonl.FORMAT.suffixes,
    recognises=_holds_passages,
    open=lambda file: PassageLinesSource(file.text),
)

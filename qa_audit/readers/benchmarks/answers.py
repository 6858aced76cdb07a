"""A benchmark whose answer keys are in a file of their own, as those of PIQA and SocialIQA are."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from qa_audit.model.errors import InputError, count
from qa_audit.model.fields import as_text
from qa_audit.model.items import ATTACHED_LABEL, Fields
from qa_audit.readers.benchmarks.source import RowChanges, Source
from qa_audit.readers.files.text import TextFile, without_gz
from qa_audit.readers.tables.copy import copy_lines, one_line


class SourceWithAnswers(Source):
    """A source whose rows each get one line of a text file, in order, as their answer."""

    def __init__(self, source: Source, path: Path) -> None:
        super().__init__(source.place)
        self.class_names = source.class_names
        self.encoding = source.encoding
        self.copy_caveat = source.copy_caveat
        self.answers_path = path
        self._source = source
        self._file = TextFile.open(path, None, judged=True)
        self._answers = [line.strip() for line in self._file.lines()]
        # An empty line between answers is an item without one. Those at the end are not counted.
        while self._answers and not self._answers[-1]:
            self._answers.pop()
        item_count = source.count()
        if len(self._answers) != item_count:
            raise InputError(
                f"This file has {count(len(self._answers), 'line')}, but {source.place} has "
                f"{count(item_count, 'item')}.",
                place=path,
                fix="Give --answers a file with one answer on each line, in the order of the "
                "items, and with no header.",
            )

    def rows(self) -> Iterator[Fields]:
        return map(self._with_answer, self._source.rows(), self._answers)

    def count(self) -> int:
        return len(self._answers)

    def pick(self, numbers: Sequence[int]) -> Iterator[Fields]:
        answers = (self._answers[number] for number in numbers)
        return map(self._with_answer, self._source.pick(numbers), answers)

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        """Write the items to `target`, and their answers to a file beside it."""
        own_edits = {
            row: {name: value for name, value in edits.items() if name != ATTACHED_LABEL}
            for row, edits in changes.edited.items()
        }
        self._source.write_copy(RowChanges(changes.removed, own_edits), target)
        new_lines = {
            row + 1: [one_line(as_text(edits[ATTACHED_LABEL]))]
            for row, edits in changes.edited.items()
            if ATTACHED_LABEL in edits
        }
        removed_lines = {row + 1 for row in changes.removed}
        copy_lines(self._file, removed_lines, self.answers_target(target), new_lines)

    def copy_suffix(self, source_suffix: str) -> str:
        return self._source.copy_suffix(source_suffix)

    def answers_target(self, target: Path) -> Path:
        """Return where the answers go if the items are copied to `target`."""
        suffix = self.answers_path.name.removeprefix(without_gz(self.answers_path).stem)
        stem = without_gz(target).stem if self.copy_suffix(target.suffix) else target.name
        return target.with_name(f"{stem}-labels{suffix}")

    def _with_answer(self, fields: Fields, answer: str) -> Fields:
        if ATTACHED_LABEL in fields:
            raise InputError(
                f"--answers fills the column {ATTACHED_LABEL}, but the items already have it.",
                place=self.place,
                fix="Leave out --answers, or rename the column.",
            )
        return {**fields, ATTACHED_LABEL: answer}

"""The CoNLL format: one token on each line, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from qa_audit.model.errors import InputError, count
from qa_audit.model.items import Fields
from qa_audit.readers.benchmarks import conllu
from qa_audit.readers.benchmarks.conll_edits import edited_rows
from qa_audit.readers.benchmarks.format import BenchmarkFile, Format
from qa_audit.readers.benchmarks.source import RowChanges, Source
from qa_audit.readers.files.text import TextFile, format_suffix
from qa_audit.readers.tables.copy import copy_lines, one_line

SPAN_TAG = re.compile(r"O|[BIESLU]-\S+")
_SUFFIXES = (".conll", ".conllu", ".iob", ".iob2", ".bio")
_HEAD_CHARACTERS = 200_000
_WORD_TAG = re.compile(r"[A-Z][A-Z$_-]*|\W+")
_DOCUMENT_MARK = re.compile(r"# ?(newdoc|newpar|global)|-DOCSTART-")
_COMMENT = re.compile(r"# *\w[\w .]* =|# ?(newdoc|newpar|id\b)|-DOCSTART-")


class ConllSource(Source):
    """Each sentence is a row, with a list of tokens and a list for each column of tags."""

    def __init__(self, file: TextFile) -> None:
        super().__init__(file.path)
        self._file = file

    def rows(self) -> Iterator[Fields]:
        return (fields for fields, _ in _sentences(self._file))

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        removed_lines: set[int] = set()
        edited = []
        for row, (fields, line_numbers) in enumerate(_sentences(self._file)):
            if row in changes.removed:
                removed_lines.update(line_numbers)
            elif row in changes.edited:
                edited.append((fields, changes.edited[row], line_numbers))
        wanted = {number for _, _, line_numbers in edited for number in line_numbers}
        lines = {n: line for n, line in enumerate(self._file.lines(), 1) if n in wanted}
        layout = _find_layout(self._file.head(_HEAD_CHARACTERS).splitlines())
        new_lines: dict[int, list[str]] = {}
        for fields, edits, line_numbers in edited:
            rows: dict[int, list[str]] = {}
            for number in line_numbers:
                line = lines[number]
                if conllu.TEXT_COMMENT.match(line) and not rows and "text" in edits:
                    new_lines[number] = [one_line(f"# text = {edits['text']}")]
                elif line.strip() and not layout.is_comment(line, starts_sentence=not rows):
                    rows[number] = _cells(line)
            separator = "\t" if layout.has_tabs else " "
            for number, new_rows in edited_rows(rows, fields, edits, layout.is_numbered).items():
                new_lines[number] = [separator.join(cells) for cells in new_rows]
                if not new_rows:
                    removed_lines.add(number)
                    del new_lines[number]
        copy_lines(self._file, removed_lines, target, new_lines)


def _is_conll(file: BenchmarkFile) -> bool:
    # With one of these flags, the user has said that the file is a table or plain text.
    options = file.options
    if (options.delimiter, options.header, options.item_per) != (None, None, None):
        return False
    if format_suffix(file.path) in _SUFFIXES:
        return True
    lines = file.text.head(_HEAD_CHARACTERS).splitlines()[:2000]
    rows = _find_layout(lines).token_rows(lines)

    def most_rows(test: Callable[[list[str]], object]) -> bool:
        return sum(bool(test(row)) for row in rows) > 0.9 * len(rows)

    if not most_rows(lambda row: len(row) > 1 and " " not in row[0] and row[0].count(",") < 3):
        return False
    if most_rows(lambda row: SPAN_TAG.fullmatch(row[-1])):
        return True
    has_word_tags = most_rows(lambda row: _WORD_TAG.fullmatch(row[-1]) and " " not in "".join(row))
    is_conllu = most_rows(lambda row: len(row) == len(conllu.COLUMNS) and row[0][:1].isdigit())
    sentence_ends = sum(bool(line.strip()) and not below.strip() for line, below in pairwise(lines))
    return (has_word_tags or is_conllu) and sentence_ends >= max(2, len(rows) / 200)


@dataclass(frozen=True)
class _Layout:
    """How a file's lines are written, as its start shows."""

    width: int
    has_tabs: bool
    # Whether each token's line starts with the token's number, as in CoNLL-U.
    is_numbered: bool
    has_text_comments: bool

    def is_comment(self, line: str, *, starts_sentence: bool) -> bool:
        """Return whether a line is a comment. A token may start with # too, as a hashtag does."""
        if not line.startswith("#"):
            return starts_sentence and bool(_COMMENT.match(line))
        if self.is_numbered:
            return True
        if not starts_sentence:
            return False
        lacks_tabs = self.has_tabs and "\t" not in line.strip()
        return lacks_tabs or bool(_COMMENT.match(line)) or len(_cells(line)) != self.width

    def token_rows(self, lines: list[str]) -> list[list[str]]:
        return [
            _cells(line)
            for line in lines
            if line.strip() and not self.is_comment(line, starts_sentence=True)
        ]


def _find_layout(lines: list[str]) -> _Layout:
    """Return the layout of the lines that cannot be comments."""
    token_lines = [line for line in lines if line.strip() and not line.startswith(("#", "-DOC"))]
    if not token_lines:
        token_lines = [line for line in lines if line.strip() and not _COMMENT.match(line)]
    rows = [_cells(line) for line in token_lines]
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: widths[width], default=0)
    numbered_count = sum(bool(row and conllu.TOKEN_ID.fullmatch(row[0])) for row in rows)
    return _Layout(
        width=width,
        has_tabs=all("\t" in line for line in token_lines[:-1] or token_lines),
        is_numbered=width > 2 and numbered_count > 0.9 * len(rows),
        has_text_comments=any(map(conllu.TEXT_COMMENT.match, lines)),
    )


def _sentences(file: TextFile) -> Iterator[tuple[Fields, list[int]]]:
    """Yield each sentence and its line numbers: its comments, its tokens and its blank line."""
    layout = _find_layout(file.head(_HEAD_CHARACTERS).splitlines())
    rows: list[list[str]] = []
    line_numbers: list[int] = []
    text = None
    for line_number, line in enumerate(file.lines(), 1):
        if not line.strip():
            if rows:
                yield _sentence_fields(rows, text, layout), [*line_numbers, line_number]
            rows = []
            line_numbers = []
            text = None
            continue
        # The start of a document stays in a copy, even if its first sentence is removed.
        if not _DOCUMENT_MARK.match(line):
            line_numbers.append(line_number)
        if layout.is_comment(line, starts_sentence=not rows):
            if match := conllu.TEXT_COMMENT.match(line.rstrip("\t\r\n")):
                text = match[1]
            continue
        cells = _cells(line)
        if len(cells) != layout.width:
            raise InputError(
                f"This line has {count(len(cells), 'column')}, but the other lines have "
                f"{layout.width}.",
                place=f"{file.path}, line {line_number}",
                fix="Give the token one tag in each column, or remove the line.",
            )
        if rows and cells[0] == "1" and _has_first_word(rows, layout):
            raise InputError(
                "A new sentence starts here, but there is no empty line before it.",
                place=f"{file.path}, line {line_number}",
                fix="Put an empty line after each sentence.",
            )
        rows.append(cells)
    if rows:
        yield _sentence_fields(rows, text, layout), line_numbers


def _has_first_word(rows: list[list[str]], layout: _Layout) -> bool:
    # In other files than CoNLL-U, the same number on each line is that of the sentence.
    if layout.width != len(conllu.COLUMNS) and rows[-1][0] == "1":
        return False
    return layout.is_numbered and any(row[0] == "1" for row in rows)


def _cells(line: str) -> list[str]:
    # Only tabs and plain spaces separate cells, because a token may be a no-break space.
    line = line.strip(" \t\r\n")
    if "\t" in line:
        return line.split("\t")
    return [cell for cell in line.split(" ") if cell]


def _sentence_fields(rows: list[list[str]], text: str | None, layout: _Layout) -> Fields:
    contractions: list[str] = []
    if layout.is_numbered:
        rows, contractions = conllu.written_tokens(rows)
    fields = _named_columns([[row[at] for row in rows] for at in range(layout.width)], layout)
    if layout.width == len(conllu.COLUMNS) and (layout.has_text_comments or text):
        fields["text"] = text or conllu.sentence_text(fields)
    if contractions:
        fields["contractions"] = contractions
    return fields


def _named_columns(columns: list[list[str]], layout: _Layout) -> Fields:
    if len(columns) == len(conllu.COLUMNS):
        return dict(zip(conllu.COLUMNS, columns, strict=True))
    if layout.is_numbered or (len(columns) > 2 and _counts_tokens(columns[0])):
        columns = columns[1:]
    if len(columns) == 2:
        tag_names = ["tags"]
    else:
        tag_names = [f"tags_{number}" for number in range(1, len(columns))]
    return dict(zip(["tokens", *tag_names], columns, strict=True))


def _counts_tokens(column: list[str]) -> bool:
    """Return whether a column only numbers the tokens, from 0 or from 1."""
    numbers = [str(number) for number in range(len(column) + 1)]
    return column in (numbers[:-1], numbers[1:])


FORMAT = Format(suffixes=_SUFFIXES, recognises=_is_conll, open=lambda file: ConllSource(file.text))

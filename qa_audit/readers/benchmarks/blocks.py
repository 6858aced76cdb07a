"""Plain text in which each item is a block of lines that an empty line ends, or one line."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from qa_audit.model.errors import InputError, Suggestion
from qa_audit.model.items import Fields
from qa_audit.readers.benchmarks.format import BenchmarkFile, Format
from qa_audit.readers.benchmarks.source import RowChanges, Source
from qa_audit.readers.files.text import TextFile, format_suffix
from qa_audit.readers.tables.copy import copy_lines, one_line, unwritable
from qa_audit.readers.tables.delimited import HEAD_CHARACTERS, head_rows, sniff_dialect

# Returns the item in a block's lines, or None if they do not have the parser's layout.
_Parser = Callable[[list[str]], Fields | None]

_OPTION_LINE = re.compile(r"([A-Z])[.)．、] ?(.*)")
_AIKEN_KEY = re.compile(r"ANSWER: *([A-Z])\s*", re.IGNORECASE)
_AS_BLOCKS = Suggestion("If each block of lines is an item", ["--item-per", "block"])
_AS_LINES = Suggestion("If each line is an item", ["--item-per", "line"])


class UnclearItemsError(InputError):
    """The file does not show whether its items are lines or blocks of lines."""


class BlockSource(Source):
    """Each block of lines is a row."""

    def __init__(self, file: TextFile, parse: _Parser) -> None:
        super().__init__(file.path)
        self._file = file
        self._parse = parse

    def rows(self) -> Iterator[Fields]:
        for first_line, lines in _blocks(self._file.lines()):
            fields = self._parse(lines)
            if fields is None:
                raise InputError(
                    "The block that starts here does not have the same parts as the others.",
                    place=f"{self.place}, line {first_line}",
                    fix="Correct it, or show each block as plain text with --item-per block.",
                )
            yield fields

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        removed_lines: set[int] = set()
        new_lines = {}
        for row, (first_line, lines) in enumerate(_blocks(self._file.lines())):
            if row in changes.removed:
                # LogiQA has the empty line before each block, and other files have it after.
                start = first_line - 1 if self._parse is _logiqa_item else first_line
                removed_lines.update(range(start, start + len(lines) + 1))
            elif edits := changes.edited.get(row):
                removed_lines.update(range(first_line, first_line + len(lines)))
                new_lines[first_line + len(lines) - 1] = self._edited_lines(lines, edits)
        copy_lines(self._file, removed_lines, target, new_lines)

    def _edited_lines(self, lines: list[str], edits: Fields) -> list[str]:
        old = self._parse(lines) or {}
        new = old | edits
        if self._parse is _plain_item:
            new_lines: list[str] = new["text"].split("\n")
        else:
            # Each line ends with one value, and may begin with an option's letter or `ANSWER:`.
            parts = zip(lines, _line_values(old), _line_values(new), strict=False)
            new_lines = [line[: line.rindex(was)] + now for line, was, now in parts]
        if self._parse(list(map(one_line, new_lines))) != new:
            raise unwritable("\n".join(new_lines), "the block would no longer be read as this item")
        return new_lines


class LineSource(Source):
    """Each line that is not empty is a row, even if it holds commas or looks like a header."""

    def __init__(self, file: TextFile) -> None:
        super().__init__(file.path)
        self._file = file

    def rows(self) -> Iterator[Fields]:
        return ({"text": line.rstrip("\r\n")} for line in self._file.lines() if line.strip())

    def line_numbers(self) -> list[int]:
        return [number for number, line in enumerate(self._file.lines(), 1) if line.strip()]

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        numbers = self.line_numbers()
        removed_lines = {number for row, number in enumerate(numbers) if row in changes.removed}
        new_lines = {numbers[row]: [one_line(new["text"])] for row, new in changes.edited.items()}
        copy_lines(self._file, removed_lines, target, new_lines)


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield the number of each block's first line, and its lines without their ends."""
    block: list[str] = []
    first_line = 1
    for number, line in enumerate(lines, 1):
        if line.strip():
            block.append(line.rstrip("\r\n"))
            continue
        if block:
            yield first_line, block
        block = []
        first_line = number + 1
    if block:
        yield first_line, block


def _line_values(item: Fields) -> list[str]:
    """Return the values of an item of LogiQA, which has a context, or Aiken, in their order."""
    asked = [item["question"], *item["options"].values()]
    if "context" in item:
        return [item["answer"], item["context"], *asked]
    return [*asked, item["answer"]]


def _plain_item(lines: list[str]) -> Fields:
    return {"text": "\n".join(lines)}


def _logiqa_item(lines: list[str]) -> Fields | None:
    """Read LogiQA's layout: the key, the context, the question and four options."""
    if len(lines) != 7 or lines[0].strip().lower() not in ("a", "b", "c", "d"):
        return None
    key, context, question, *option_lines = lines
    options = _lettered_options(option_lines)
    if sorted(options) != list("ABCD"):
        # Some options have a damaged letter. They are shown whole, and named by their place.
        options = dict(zip("ABCD", option_lines, strict=True))
    return {"context": context, "question": question, "options": options, "answer": key.strip()}


def _aiken_item(lines: list[str]) -> Fields | None:
    """Read the Aiken layout: the question, options with letters, and a line such as `ANSWER: B`."""
    key = _AIKEN_KEY.fullmatch(lines[-1])
    options = _lettered_options(lines[1:-1])
    if key is None or len(lines) < 4 or len(options) != len(lines) - 2:
        return None
    return {"question": lines[0], "options": options, "answer": key[1]}


def _lettered_options(lines: list[str]) -> dict[str, str]:
    return {match[1]: match[2] for match in map(_OPTION_LINE.fullmatch, lines) if match}


def _first_blocks(file: TextFile) -> list[list[str]]:
    return [lines for _, lines in _blocks(file.head(HEAD_CHARACTERS).splitlines())]


def _published_parser(blocks: list[list[str]]) -> _Parser | None:
    """Return the parser of the published layout that most of the blocks have, if there is one."""
    lettered_blocks = [lines for lines in blocks if _lettered_options(lines)]
    for parse in (_logiqa_item, _aiken_item):
        if sum(parse(lines) is not None for lines in lettered_blocks) > len(blocks) / 2:
            return parse
    return None


def _is_plain_text(file: BenchmarkFile) -> bool:
    options = file.options
    if options.item_per == "line":
        # With one of these flags, the lines are the rows of a table.
        return (options.delimiter, options.header, options.skip_rows) == (None, None, None)
    if options.item_per is not None:
        return options.item_per == "block"
    # With one of these, the user has said that the file is a table.
    if options.delimiter or options.header or format_suffix(file.path) in (".csv", ".tsv"):
        return False
    blocks = _first_blocks(file.text)
    if _published_parser(blocks):
        return True
    # A list of lines with a stray empty line has only two blocks.
    if sum(len(lines) > 1 for lines in blocks) < 3:
        return False
    dialect = sniff_dialect(file.text, None)
    if all(dialect.delimiter in line for lines in blocks[1:-1] for line in lines):
        return False
    # The empty lines of a table may be inside its quoted cells.
    rows, has_bad_quoting = head_rows(file.text.head(HEAD_CHARACTERS), dialect)
    return has_bad_quoting or any(len(row) < 2 for row in rows)


def _open(file: BenchmarkFile) -> Source:
    if file.options.item_per == "line":
        return LineSource(file.text)
    if file.options.item_per == "block":
        return BlockSource(file.text, _plain_item)
    blocks = _first_blocks(file.text)
    if parse := _published_parser(blocks):
        return BlockSource(file.text, parse)
    raise UnclearItemsError(
        "Empty lines divide this file into blocks, so it is not clear whether an item is a line "
        "or a block of lines.",
        place=file.path,
        fix="Say which with --item-per.",
        suggestions=[_AS_BLOCKS, _AS_LINES],
    )


FORMAT = Format(
    suffixes=(".txt",), recognises=_is_plain_text, open=_open, item_units=("line", "block")
)

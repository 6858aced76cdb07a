"""CoNLL files: a token on each line with a column of tags for each annotator."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from qa_audit.model.building.spans import MarkedText, Span, joined, spans_in_tags
from qa_audit.model.errors import InputError, Suggestion, listing
from qa_audit.readers.files.text import TextFile

_TAG = re.compile(r"O|[BIESLU]-\S+")
_NO_TAG = ("", "_")
_MEANT_AS_TAG = re.compile(r"[Oo0_]?|[BIESLU]-.*|[BIbi][-_].*")
_COMMENT = re.compile(r"#\s*[\w.]+(\s\w+)?\s+=(\s|$)")
# The columns of CoNLL-2003 hold chunks before they hold entities.
_CHUNK_TYPES = {"NP", "VP"}


@dataclass(frozen=True)
class Line:
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class ConllFile:
    def __init__(self, file: TextFile) -> None:
        self.path = file.path
        self.sentences = list(_sentences(file))
        lines = [line for sentence in self.sentences for line in sentence]
        self._width = max((len(line.cells) for line in lines), default=0)
        self.tag_columns = [
            column for column in range(1, self._width) if _holds_tags(lines, column)
        ]
        if not self.tag_columns:
            raise InputError(
                "No column holds tags such as B-PER, I-PER and O.",
                place=self.path,
                fix="Give a CoNLL file, with a token and its tags on each line and tabs or spaces "
                "between them, or an export from Label Studio.",
            )
        self._names: list[str] = []
        if self._is_header(lines[0]):
            self._names = self.sentences[0].pop(0).cells
            self.sentences = [sentence for sentence in self.sentences if sentence]
            lines = lines[1:]
        has_numbers = all(line.cells[0].isdigit() for line in lines) and self.tag_columns[0] > 1
        self._token_column = 1 if has_numbers else 0

    def _is_header(self, line: Line) -> bool:
        cells = [line.cell(column) for column in self.tag_columns]
        return not any(map(_MEANT_AS_TAG.fullmatch, cells))

    def name_of(self, column: int) -> str:
        has_name = column < len(self._names) and self._names.count(self._names[column]) == 1
        return self._names[column] if has_name else f"column_{column + 1}"

    def chosen_columns(self, typed: Sequence[str], flag: str) -> list[int]:
        """Return the columns that were given by their names, or by their numbers from 1."""
        by_name = {str(column + 1): column for column in self.tag_columns}
        by_name |= {self.name_of(column): column for column in self.tag_columns}
        if unknown := [name for name in typed if name not in by_name]:
            raise InputError(
                f"There is no column of tags {listing(unknown)}.",
                place=self.path,
                fix=f"Give {flag} some of these: {listing(map(self.name_of, self.tag_columns))}.",
            )
        return list(dict.fromkeys(by_name[name] for name in typed))

    def annotator_columns(self) -> list[int]:
        """Return every column of tags, unless some are another layer, such as chunks."""
        types = {
            column: {line.cell(column)[2:] for each in self.sentences for line in each} - {""}
            for column in self.tag_columns
        }
        last_types = next((each for each in reversed(types.values()) if each), set())
        alike = [c for c in self.tag_columns if not types[c] or types[c] & last_types]
        if alike == self.tag_columns:
            return alike
        others = [column for column in self.tag_columns if column not in alike]
        if all(types[column] & _CHUNK_TYPES for column in others):
            return alike

        def numbers(columns: list[int]) -> list[str]:
            return ["--raters", ",".join(str(column + 1) for column in columns)]

        raise InputError(
            f"The column {listing(map(self.name_of, others))} shares no tag with the last one, so "
            "it may be another layer and not an annotator.",
            place=self.path,
            fix="Name the annotators' columns with --raters.",
            suggestions=[
                Suggestion("If it is another layer", numbers(alike)),
                Suggestion("If it is an annotator", numbers(self.tag_columns)),
            ],
        )

    def marked_texts(self, columns: dict[str, int], tags: Sequence[str]) -> list[MarkedText]:
        """Return each sentence with the spans in each annotator's column."""
        texts = []
        for number, sentence in enumerate(self.sentences):
            text, tokens = joined([line.cell(self._token_column) for line in sentence])
            spans = {}
            for rater, column in columns.items():
                if all(line.cell(column) in _NO_TAG for line in sentence):
                    continue
                cells = [self._tag(line, column, tags) for line in sentence]
                places = (
                    (tokens[a][0], tokens[b - 1][1], tag) for tag, a, b in spans_in_tags(cells)
                )
                spans[rater] = frozenset(Span(a, b, tag, text[a:b]) for a, b, tag in places)
            texts.append(MarkedText(f"{number:09}", text, tokens, spans))
        return texts

    def _tag(self, line: Line, column: int, tags: Sequence[str]) -> str:
        cell = line.cell(column)
        place = f"{self.path}, line {line.number}, column {column + 1}"
        if not _TAG.fullmatch(cell):
            raise InputError(
                f"{cell!r} is not a tag." if cell else "This token has no tag.",
                place=place,
                fix="Write the letter O, or a tag such as B-PER. Leave a whole sentence empty if "
                "the annotator did not work on it.",
            )
        if tags and cell != "O" and cell[2:] not in tags:
            raise InputError(
                f"The tag {cell[2:]} is outside the set {listing(tags)}.",
                place=place,
                fix="Correct the tag, or add it to the set with `qa-audit sample NAME --tags`.",
            )
        return cell


def _holds_tags(lines: Sequence[Line], column: int) -> bool:
    cells = Counter(line.cell(column) for line in lines if line.cell(column) not in _NO_TAG)
    return sum(n for cell, n in cells.items() if _TAG.fullmatch(cell)) > cells.total() / 2


def _sentences(file: TextFile) -> Iterator[list[Line]]:
    texts = [line.rstrip("\r\n") for line in file.lines()]
    has_tabs = sum("\t" in text.strip() for text in texts) > sum(map(bool, texts)) / 10
    sentence: list[Line] = []
    for number, text in enumerate([*texts, ""], 1):
        cells = text.split("\t") if has_tabs and "\t" in text.strip() else text.split()
        cells = [cell.strip() for cell in cells]
        if not any(cells) or cells[0] == "-DOCSTART-":
            if sentence:
                yield sentence
            sentence = []
        elif not _is_comment(text, cells):
            sentence.append(Line(number, cells))


def _is_comment(text: str, cells: list[str]) -> bool:
    """A token may be # or a hashtag, but then its line has a tag."""
    # A spreadsheet puts a comment that has a comma or a quotation mark in quotes.
    text = text.lstrip(' "')
    if not text.startswith("#"):
        return False
    return bool(_COMMENT.match(text)) or not any(map(_TAG.fullmatch, cells[1:]))

"""A workbook in which one person labels, for teams without a server."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from markdown_it import MarkdownIt

from qa_audit.model.scale import Scale
from qa_audit.model.view import Block, ItemView, Listing, Options, Passage

ITEM_COLUMN = "Text to judge"
_MARK = re.compile(r"\[(\d+-[0-9a-f]{8})\]\s*$")
# A cell holds 32,767 UTF-16 units, and a row can be 409 points high.
_CELL_CHARACTERS, _MOST_POINTS, _LINE_POINTS = 16_000, 409, 15
_WIDTH, _EXCERPT = 60, 900
# Text with the name of its style.
Runs = list[tuple[str, str]]


@dataclass(frozen=True)
class SheetBenchmark:
    name: str
    guidelines: str
    # Each item's number in the sample, its id and its view.
    items: Sequence[tuple[int, str, ItemView]]


def item_mark(cell: str) -> str | None:
    """The id that closes an item's text, by which a row that was torn apart is noticed."""
    found = _MARK.search(cell)
    return found[1] if found else None


def annotator_workbook(rater: str, scale: Scale, benchmarks: Sequence[SheetBenchmark]) -> bytes:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        # A fixed date keeps the bytes the same, which tells an untouched file from a used one.
        book.set_properties({"created": datetime(2000, 1, 1)})
        cell = {"text_wrap": True, "valign": "top", "num_format": "@"}
        ruled = {**cell, "bottom": 1, "bottom_color": "#BBBBBB"}
        styles = {
            "plain": {}, "title": {"font_color": "#666666", "font_size": 9}, "bold": {"bold": True},
            "mark": {"bold": True, "underline": True, "font_color": "#005A8F"},
            "prose": cell, "heading": {**cell, "bold": True, "font_size": 13},
            "cell": {**ruled, "num_format": "General"}, "input": {**ruled, "bg_color": "#FFF6DC"},
            "quiet": {**ruled, "font_color": "#888888", "font_size": 8},
            "header": {"bold": True, "bottom": 2},
        }  # fmt: skip
        formats = {name: book.add_format(style) for name, style in styles.items()}
        guidelines = book.add_worksheet("Guidelines")
        names = ["guidelines", "choices"]
        for benchmark in benchmarks:
            names.append(_sheet_name(benchmark.name, names))
            _write_items(book.add_worksheet(names[-1]), formats, rater, scale, benchmark)
        _write_guidelines(guidelines, formats, scale, benchmarks)
        choices = book.add_worksheet("Choices")
        choices.hide()
        # In one row, which no reader takes for a column of ratings.
        for at, choice in enumerate([*scale.labels, *(error.name for error in scale.error_types)]):
            choices.write_string(0, at, choice)
    return content.getvalue()


def _write_items(
    sheet: Any, formats: dict[str, Any], rater: str, scale: Scale, benchmark: SheetBenchmark
) -> None:
    from xlsxwriter.utility import xl_range_abs

    rows = [_cells(item_id, view) for _, item_id, view in benchmark.items]
    texts = [ITEM_COLUMN, *["Context"] * any(context for _, context, _ in rows)]
    more = [f"More {n}" for n in range(1, max(len(rest) for _, _, rest in rows) + 1)]
    header = [
        "No.",
        *texts,
        "Verdict",
        "Error type",
        "Comment",
        "item_id",
        "rater",
        "benchmark",
        *more,
    ]
    verdict = 1 + len(texts)
    for at, (name, width) in enumerate(
        zip(
            header,
            [6, *[_WIDTH] * len(texts), 10, 24, 28, 11, 9, 12, *[_WIDTH] * len(more)],
            strict=True,
        )
    ):
        sheet.write_string(0, at, name, formats["header"])
        sheet.set_column(at, at, width)
    for row, ((number, item_id, _), (main, context, rest)) in enumerate(
        zip(benchmark.items, rows, strict=True), 1
    ):
        sheet.write_number(row, 0, number, formats["cell"])
        for at, runs in enumerate([main, context][: len(texts)], 1):
            _write_runs(sheet, row, at, runs, formats)
        for at in range(verdict, verdict + 3):
            sheet.write_blank(row, at, None, formats["input"])
        for at, text in enumerate([item_id, rater, benchmark.name], verdict + 3):
            sheet.write_string(row, at, text, formats["quiet"])
        for at, text in enumerate(rest, verdict + 6):
            sheet.write_string(row, at, text, formats["cell"])
        lines = max(_lines("".join(text for text, _ in runs), _WIDTH) for runs in (main, context))
        sheet.set_row(row, min(_MOST_POINTS, _LINE_POINTS * lines + 6))
    start = 0
    for at, size in ((verdict, len(scale.labels)), (verdict + 1, len(scale.error_types))):
        if size:
            source = f"=Choices!{xl_range_abs(0, start, 0, start + size - 1)}"
            if (
                at == verdict
                and not re.search(r'[,;"]|^=', "".join(scale.labels))
                and len("".join(scale.labels)) < 200
            ):
                source = list(scale.labels)  # type: ignore[assignment]
            sheet.data_validation(1, at, len(rows), at, {"validate": "list", "source": source})
        start += size
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(header) - 1)


def _write_runs(sheet: Any, row: int, column: int, runs: Runs, formats: dict[str, Any]) -> None:
    runs = [(text, style) for text, style in runs if text]
    if len(runs) < 2:
        sheet.write_string(row, column, "".join(text for text, _ in runs), formats["cell"])
    else:
        pieces = (piece for text, style in runs for piece in (formats[style], text))
        sheet.write_rich_string(row, column, *pieces, formats["cell"])


def _cells(item_id: str, view: ItemView) -> tuple[Runs, Runs, list[str]]:
    """The item, its context, and in full whatever those two had to cut short."""
    main: Runs = []
    context: Runs = []
    whole = []
    for block in view.blocks:
        if isinstance(block, Passage) and block.role == "context":
            context += _excerpt(block)
            whole += [block.text] * (len(block.text) > _EXCERPT)
        else:
            main += [(f"{block.title}\n", "title"), *_runs(block), ("\n", "plain")]
    for runs in (main, context):
        text = "".join(text for text, _ in runs)
        if len(text) > _CELL_CHARACTERS:
            whole.insert(0, text)
            runs[:] = [
                (text[:_EXCERPT], "plain"),
                (" […] The whole text is under More.\n", "title"),
            ]
    pieces = [
        text[at : at + _CELL_CHARACTERS]
        for text in whole
        for at in range(0, len(text), _CELL_CHARACTERS)
    ]
    return (
        _storable([*main, (f"[{item_id}]", "title")]),
        _storable(context),
        [t for t, _ in _storable([(p, "") for p in pieces])],
    )


def _runs(block: Block) -> Runs:
    if isinstance(block, Passage):
        return (
            [(block.text, "bold" if block.role == "answer" else "plain")]
            if block.text
            else [("(empty)", "title")]
        )
    if isinstance(block, Listing):
        return [
            (
                "\n".join(block.entries)
                if max(map(len, block.entries), default=0) > 30
                else " | ".join(block.entries),
                "plain",
            )
        ]
    if isinstance(block, Options):
        return [
            (
                "\n" * bool(at)
                + f"{option.key}. {option.text}"
                + "  ✓ marked as right" * option.gold,
                "mark" if option.gold else "plain",
            )
            for at, option in enumerate(block.options)
        ]
    tagged = [
        (token, [tag for tag in tags if tag not in ("O", "_", "")]) for token, tags in block.tokens
    ]
    return [
        (f"{token} [{', '.join(tags)}] ", "mark") if tags else (f"{token} ", "plain")
        for token, tags in tagged
    ]


def _excerpt(block: Passage) -> Runs:
    text, cut = block.text, len(block.text) > _EXCERPT
    at = max(0, block.marks[0][0] - _EXCERPT // 3) if block.marks and cut else 0
    end = at + _EXCERPT
    runs = [(f"{block.title}{' (excerpt; the whole is under More)' * cut}\n", "title")]
    for start, stop in block.marks:
        if start < end:
            runs += [(text[at:start], "plain"), (text[start : min(stop, end)], "mark")]
            at = stop
    return [*runs, (text[at:end], "plain"), ("\n", "plain")]


def _storable(runs: Runs) -> Runs:
    return [(text.encode(errors="backslashreplace").decode(), style) for text, style in runs]


def _write_guidelines(
    sheet: Any, formats: dict[str, Any], scale: Scale, benchmarks: Sequence[SheetBenchmark]
) -> None:
    lines = [
        ("In this workbook", "heading"),
        (
            "Each of the other sheets holds items to label. In every row, choose a Verdict: "
            f"{', '.join(scale.labels)}. Error type and Comment are optional. Leave the other "
            "columns as they are, then save the file and send it back.",
            "prose",
        ),
    ]
    # Benchmarks share most of their guidelines, so each section is given once.
    sections: dict[str, list[str]] = {}
    for benchmark in benchmarks:
        for section in re.split(r"\n(?=#)", benchmark.guidelines.strip()):
            sections.setdefault(section.strip(), []).append(benchmark.name)
    for section, names in sections.items():
        heading, *rest = _plain_lines(section)
        scope = [(f"For {', '.join(names)}.", "prose")] * (len(names) < len(benchmarks))
        lines += [("", "prose"), heading, *scope, *rest]
    sheet.set_column(0, 0, 110)
    sheet.hide_gridlines(2)
    for row, (text, style) in enumerate(lines):
        sheet.write_string(row, 0, text, formats[style])
        sheet.set_row(row, min(_MOST_POINTS, _LINE_POINTS * _lines(text, 110) + 5))


def _plain_lines(markdown: str) -> Iterator[tuple[str, str]]:
    """A line for each paragraph, heading, list entry and table row."""
    row: list[str] | None = None
    style, bullet = "prose", ""
    for token in MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown):
        if token.type == "inline":
            text = "".join(
                " " if part.type == "softbreak" else part.content for part in token.children or ()
            )
            if row is None:
                yield bullet + text, style
                style, bullet = "prose", ""
            else:
                row.append(text)
        elif token.type in ("fence", "code_block"):
            yield token.content, "prose"
        elif token.type == "tr_close":
            yield "  —  ".join(row or ()), "prose"
        row = [] if token.type == "tr_open" else None if token.type == "tr_close" else row
        style = "heading" if token.type == "heading_open" else style
        bullet = "•  " if token.type == "list_item_open" else bullet


def _lines(text: str, width: int) -> int:
    return sum(
        max(1, math.ceil(sum(2 if c >= "\u2e80" else 1 for c in line) / (width - 2)))
        for line in text.split("\n")
    )


def _sheet_name(benchmark: str, taken: Sequence[str]) -> str:
    stem = re.sub(r"[][:*?/\\']", "_", benchmark)
    names = (stem[:31] if number == 1 else f"{stem[:27]}~{number}" for number in range(1, 1000))
    return next(name for name in names if name.lower() not in {*map(str.lower, taken), "history"})

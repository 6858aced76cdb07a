"""Writing the workbook in which one person labels, for teams without a server."""

import io
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from qa_audit.campaign.drift import guidelines_hash
from qa_audit.campaign.offline.cell_text import (
    ITEM_COLUMN,
    ItemCells,
    Runs,
    item_cells,
)
from qa_audit.campaign.offline.pictures import (
    COLUMN_WIDTH,
    has_sound,
    insert_picture,
    picture_heading,
    with_pictures_apart,
)
from qa_audit.campaign.offline.prose_sheets import feedback_lines, guidelines_lines, original_hint
from qa_audit.campaign.qualification.messages import Feedback
from qa_audit.model.errors import InputError, count
from qa_audit.model.notices import warn
from qa_audit.model.view import ItemView
from qa_audit.model.words import Words, with_known_name
from qa_audit.report.formats.cell_limits import ROWS_PER_SHEET, cell_pieces
from qa_audit.tasks.base import AnswerColumn
from qa_audit.workspace.guidelines import SHORT_HASH
from qa_audit.workspace.paths import Workspace, folder_name
from qa_audit.workspace.storage import write_bytes

# Heights are in points, and widths in characters. Excel allows no taller row.
_TALLEST_ROW = 409
_LINE_HEIGHT = 15
_TEXT_WIDTH = 60
_GUIDELINES_WIDTH = 110
# The columns by which `import` recognises a row, with their widths.
_ID_COLUMNS = (("item_id", 11), ("rater", 9), ("benchmark", 12), ("guidelines_version", 18))
TASK_COLUMN = "qa_audit_task"

_TEXT = {"text_wrap": True, "valign": "top", "num_format": "@"}
_RULED = {**_TEXT, "bottom": 1, "bottom_color": "#BBBBBB"}
_STYLES = {
    "plain": {},
    "title": {"font_color": "#666666", "font_size": 9},
    "bold": {"bold": True},
    "mark": {"bold": True, "underline": True, "font_color": "#005A8F"},
    "prose": _TEXT,
    "remark": {**_TEXT, "bold": True},
    "heading": {**_TEXT, "bold": True, "font_size": 13},
    "cell": {**_RULED, "num_format": "General"},
    "input": {**_RULED, "bg_color": "#FFF6DC"},
    "box": {**_RULED, "bg_color": "#FFF6DC", "left": 1, "left_color": "#BBBBBB"},
    "quiet": {**_RULED, "font_color": "#888888", "font_size": 8},
    "header": {"bold": True, "text_wrap": True, "valign": "top", "bottom": 2},
}


@dataclass(frozen=True)
class SheetBenchmark:
    name: str
    guidelines: str
    # Each item's number in the annotator's queue, its id and its view.
    items: Sequence[tuple[int, str, ItemView]]
    words: Words
    answer_columns: Sequence[AnswerColumn]
    # The sheet's name, if it is not the benchmark's.
    title: str | None = None
    # Of any work but rating: the task's name, by which `import` tells it from ratings.
    task: str | None = None
    instructions: str | None = None
    # For each item, the text that its answer cells start with, by the column's heading.
    filled: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


def annotator_workbook(
    rater: str, benchmarks: Sequence[SheetBenchmark], words: Words, feedback: Sequence[Feedback]
) -> bytes:
    """Return an .xlsx file with the guidelines and a sheet of items for each benchmark."""
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        # With a fixed date the bytes are always the same, so an untouched file can be recognised.
        book.set_properties({"created": datetime(2000, 1, 1)})
        formats = {name: book.add_format(style) for name, style in _STYLES.items()}
        sheet_names = ["choices"]

        def add_sheet(name: str, sheet_words: Words) -> Any:
            sheet_names.append(_sheet_name(name, sheet_names))
            sheet = book.add_worksheet(sheet_names[-1])
            if sheet_words.right_to_left:
                sheet.right_to_left()
            return sheet

        if feedback:
            sheet = add_sheet(words.say("The right answers"), words)
            _write_lines(sheet, formats, feedback_lines(feedback, words))
        if benchmarks:
            sheet = add_sheet(words.say("Guidelines"), words)
            pages = {
                benchmark.title or benchmark.name: benchmark.guidelines for benchmark in benchmarks
            }
            lines = guidelines_lines(
                pages, benchmarks[0].answer_columns, benchmarks[0].instructions, words
            )
            if any(view.original for benchmark in benchmarks for _, _, view in benchmark.items):
                lines.insert(2, (original_hint(words), "prose"))
            _write_lines(sheet, formats, lines)
        choices: list[str] = []
        for benchmark in benchmarks:
            sheet = add_sheet(benchmark.title or benchmark.name, benchmark.words)
            _write_items(sheet, formats, rater, benchmark, choices)
        _write_choices(book.add_worksheet("Choices"), choices)
    return content.getvalue()


def _write_items(
    sheet: Any,
    formats: dict[str, Any],
    rater: str,
    benchmark: SheetBenchmark,
    choices: list[str],
) -> None:
    """Fill a sheet with items. The entries of its drop-down lists are added to `choices`."""
    if len(benchmark.items) >= ROWS_PER_SHEET:
        raise InputError(
            f"{rater} would get {count(len(benchmark.items), 'item')}, which no sheet can hold.",
            place=benchmark.name,
            fix="Share the items among more annotators, with --raters-per-item.",
        )
    words = benchmark.words
    if sounds := sum(has_sound(view) for _, _, view in benchmark.items):
        warn(
            f"{benchmark.name}: a workbook cannot play sound, so {rater} cannot hear "
            f"{count(sounds, 'item')}. Use a server for this benchmark."
        )
    rows = []
    pictures = []
    for _, item_id, view in benchmark.items:
        view, item_pictures = with_pictures_apart(view, words)
        rows.append(item_cells(item_id, view, words))
        pictures.append(item_pictures)
    # The letter keeps a spreadsheet from taking the hash for a number.
    version = f"v{guidelines_hash(benchmark.guidelines)[:SHORT_HASH]}"
    has_context = any(cells.context for cells in rows)
    has_original = any(cells.original for cells in rows)
    columns = [
        (_heading(words.say("No."), "No."), 6),
        (_heading(words.say("Text to judge"), ITEM_COLUMN), _TEXT_WIDTH),
    ]
    if has_context:
        # A corrector has a box for the context too.
        title = words.say("Context, only to read") if benchmark.filled else words.say("Context")
        columns.append((_heading(title, "Context"), _TEXT_WIDTH))
    first_picture = len(columns)
    for number in range(1, max(map(len, pictures)) + 1):
        columns.append(
            (_heading(picture_heading(number, words), f"Picture {number}"), COLUMN_WIDTH)
        )
    if has_original:
        columns.append((_heading(words.say("Original"), "Original"), _TEXT_WIDTH))
    first_answer = len(columns)
    columns += [(_heading(c.shown_heading, c.heading), c.width) for c in benchmark.answer_columns]
    first_id = len(columns)
    columns += _ID_COLUMNS
    ids = [rater, benchmark.name, version]
    if benchmark.task:
        columns.append((TASK_COLUMN, 12))
        ids.append(benchmark.task)
    first_overflow = len(columns)
    overflow_count = max(len(cells.overflow) for cells in rows)
    for number in range(1, overflow_count + 1):
        heading = _heading(words.say("More {number}", number=number), f"More {number}")
        columns.append((heading, _TEXT_WIDTH))

    for column, (heading, width) in enumerate(columns):
        sheet.write_string(0, column, heading, formats["header"])
        sheet.set_column(column, column, width)
    if any("\n" in heading for heading, _ in columns):
        sheet.set_row(0, 2 * _LINE_HEIGHT + 6)
    if has_original:
        # The column is folded away, and a plus sign above the sheet opens it.
        folded = {"level": 1, "hidden": True}
        sheet.set_column(first_answer - 1, first_answer - 1, _TEXT_WIDTH, None, folded)
        verdict_width = columns[first_answer][1]
        sheet.set_column(first_answer, first_answer, verdict_width, None, {"collapsed": True})
    for row, ((number, item_id, _), cells) in enumerate(zip(benchmark.items, rows, strict=True), 1):
        sheet.write_number(row, 0, number, formats["cell"])
        _write_runs(sheet, row, 1, cells.main, formats)
        if has_context:
            _write_runs(sheet, row, 2, cells.context, formats)
        if has_original:
            _write_runs(sheet, row, first_answer - 1, cells.original, formats)
        filled = benchmark.filled.get(item_id, {})
        style = formats["box" if filled else "input"]
        for column, answer in enumerate(benchmark.answer_columns, first_answer):
            if text := filled.get(answer.heading):
                sheet.write_string(row, column, text, style)
            else:
                sheet.write_blank(row, column, None, style)
        for column, text in enumerate([item_id, *ids], first_id):
            sheet.write_string(row, column, text, formats["quiet"])
        for column, text in enumerate(cells.overflow, first_overflow):
            sheet.write_string(row, column, text, formats["cell"])
        heights = [
            insert_picture(sheet, row, column, picture)
            for column, picture in enumerate(pictures[row - 1], first_picture)
        ]
        sheet.set_row(row, max([_row_height(cells), *heights]))
    _add_drop_downs(sheet, benchmark.answer_columns, first_answer, len(rows), choices)
    if benchmark.filled:
        # A correction that was typed into the wrong column would be lost.
        refusal = words.say("This cell is only to read. Edit the coloured cells in this row.")
        rule = {"validate": "custom", "value": "=FALSE", "error_message": refusal[:255]}
        sheet.data_validation(1, 1, len(rows), first_answer - 1, rule)
    # A corrector scrolls through many columns, and needs the item beside them.
    sheet.freeze_panes(1, 2 if benchmark.filled else 0)
    # Sorting could part a picture from its item.
    if not any(pictures):
        sheet.autofilter(0, 0, len(rows), len(columns) - 1)


def _heading(shown: str, english: str) -> str:
    return english if shown == english else with_known_name(shown, english, "\n")


def _row_height(cells: ItemCells) -> int:
    lines = max(
        _line_count(_joined(runs), _TEXT_WIDTH)
        for runs in (cells.main, cells.context, cells.original)
    )
    return min(_TALLEST_ROW, _LINE_HEIGHT * lines + 6)


def _write_choices(sheet: Any, choices: Sequence[str]) -> None:
    """Fill the hidden sheet that the drop-down lists refer to."""
    sheet.hide()
    # They are in one row, so that no reader takes them for a column of ratings.
    for column, choice in enumerate(choices):
        sheet.write_string(0, column, choice)


def _add_drop_downs(
    sheet: Any,
    answer_columns: Sequence[AnswerColumn],
    first_column: int,
    last_row: int,
    choices: list[str],
) -> None:
    from xlsxwriter.utility import xl_range_abs

    for column, answer in enumerate(answer_columns, first_column):
        if not answer.choices:
            continue
        # Sheets in one language share their lists.
        starts = range(len(choices))
        size = len(answer.choices)
        first_choice = next(
            (at for at in starts if tuple(choices[at : at + size]) == answer.choices), None
        )
        if first_choice is None:
            first_choice = len(choices)
            choices += answer.choices
        last_choice = first_choice + size - 1
        source: str | list[str] = f"=Choices!{xl_range_abs(0, first_choice, 0, last_choice)}"
        if answer.required and _can_be_listed_in_place(answer.choices):
            source = list(answer.choices)
        sheet.data_validation(1, column, last_row, column, {"validate": "list", "source": source})


def _can_be_listed_in_place(choices: Sequence[str]) -> bool:
    """Return whether a drop-down can hold these itself. Such a list is short and has no escapes."""
    text = "".join(choices)
    return len(text) < 200 and not re.search(r'[,;"]|^=', text)


def _write_runs(sheet: Any, row: int, column: int, runs: Runs, formats: dict[str, Any]) -> None:
    runs = [(text, style) for text, style in runs if text]
    if len(runs) < 2:
        sheet.write_string(row, column, _joined(runs), formats["cell"])
    else:
        pieces = (piece for text, style in runs for piece in (formats[style], text))
        sheet.write_rich_string(row, column, *pieces, formats["cell"])


def _joined(runs: Runs) -> str:
    return "".join(text for text, _ in runs)


def _write_lines(sheet: Any, formats: dict[str, Any], lines: Runs) -> None:
    lines = [(piece, style) for text, style in lines for piece in cell_pieces(text)]
    sheet.set_column(0, 0, _GUIDELINES_WIDTH)
    sheet.hide_gridlines(2)
    for row, (text, style) in enumerate(lines):
        sheet.write_string(row, 0, text, formats[style])
        height = _LINE_HEIGHT * _line_count(text, _GUIDELINES_WIDTH) + 5
        sheet.set_row(row, min(_TALLEST_ROW, height))


def _line_count(text: str, column_width: int) -> int:
    """Estimate how many lines a text takes in a column."""
    total = 0
    for line in text.split("\n"):
        # East Asian characters, which begin at U+2E80, are twice as wide.
        line_width = sum(2 if character >= "\u2e80" else 1 for character in line)
        total += max(1, math.ceil(line_width / (column_width - 2)))
    return total


def _sheet_name(benchmark: str, used_names: Sequence[str]) -> str:
    """Return an unused name that Excel accepts. It allows 31 characters, and reserves History."""
    forbidden = {*map(str.lower, used_names), "history"}
    stem = re.sub(r"[][:*?/\\']", "_", benchmark)
    name = stem[:31]
    number = 1
    while name.lower() in forbidden:
        number += 1
        name = f"{stem[:27]}~{number}"
    return name


def store_workbook(workspace: Workspace, name: str, content: bytes) -> Path:
    """Write a workbook into sheets/. A file that differs may hold answers, so it is kept."""
    path = workspace.root / "sheets" / folder_name(f"{name}.xlsx")
    number = 1
    while path.exists() and path.read_bytes() != content:
        number += 1
        path = path.with_name(folder_name(f"{name} ({number}).xlsx"))
    write_bytes(path, content)
    return path

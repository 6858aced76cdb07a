"""Turning items and guidelines into text for the cells of a workbook."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt

from qa_audit.model.view import Block, ItemView, Listing, Options, Passage, Tokens
from qa_audit.model.words import Words

ITEM_COLUMN = "Text to judge"
_MARK = re.compile(r"\[(\d+-[0-9a-f]{8}(/[0-9a-f]+)*)\]\s*$")
# A cell holds 32,767 UTF-16 units.
CELL_CHARACTERS = 16_000
_EXCERPT_CHARACTERS = 900
_SHORT_ENTRY_CHARACTERS = 30
# Pieces of text, each with the name of its style.
Runs = list[tuple[str, str]]


@dataclass(frozen=True)
class ItemCells:
    main: Runs
    context: Runs
    # The whole of any text that was cut short above, in pieces that each fit in a cell.
    overflow: list[str]
    original: Runs


def item_mark(cell: str) -> str | None:
    """Return the item id at the end of a cell. It shows if a column was sorted on its own."""
    match = _MARK.search(cell)
    return match[1] if match else None


def item_cells(item_id: str, view: ItemView, words: Words) -> ItemCells:
    main: Runs = []
    context: Runs = []
    long_texts = []
    for block in view.blocks:
        if isinstance(block, Passage) and block.role == "context":
            context += _excerpt(block, words)
            if len(block.text) > _EXCERPT_CHARACTERS:
                long_texts.append(block.text)
        else:
            main += [(f"{block.title}\n", "title"), *_block_runs(block, words), ("\n", "plain")]
    for runs in (main, context):
        text = "".join(text for text, _ in runs)
        if len(_storable(text)) > CELL_CHARACTERS:
            long_texts.insert(0, text)
            runs[:] = [
                (text[:_EXCERPT_CHARACTERS], "plain"),
                (f" […] {words.say('The whole text is under More.')}\n", "title"),
            ]
    main.append((f"[{item_id}]", "title"))
    return ItemCells(
        main=[(_storable(text), style) for text, style in main],
        context=[(_storable(text), style) for text, style in context],
        overflow=[
            text[start : start + CELL_CHARACTERS]
            for text in map(_storable, long_texts)
            for start in range(0, len(text), CELL_CHARACTERS)
        ],
        original=_shortened_runs(view.original, words),
    )


def item_text(view: ItemView, words: Words) -> str:
    return "".join(text for text, _ in _shortened_runs(view.blocks, words)).strip()


def _shortened_runs(blocks: Sequence[Block], words: Words) -> Runs:
    """Return all the blocks for one cell. What does not fit there is left out."""
    runs: Runs = []
    room = CELL_CHARACTERS
    for block in blocks:
        for text, style in [
            (f"{block.title}\n", "title"),
            *_block_runs(block, words),
            ("\n", "plain"),
        ]:
            runs.append((_storable(text)[:room], style))
            room -= len(runs[-1][0])
    return runs if room else [*runs, (" […]", "title")]


def _block_runs(block: Block, words: Words) -> Runs:
    if isinstance(block, Passage):
        if not block.text:
            return [(words.say("(empty)"), "title")]
        if block.marks:
            return _marked_runs(block)
        return [(block.text, "bold" if block.role == "answer" else "plain")]
    if isinstance(block, Listing):
        has_long_entry = any(len(entry) > _SHORT_ENTRY_CHARACTERS for entry in block.entries)
        separator = "\n" if has_long_entry else " | "
        return [(separator.join(block.entries), "plain")]
    if isinstance(block, Options):
        return _option_runs(block, words)
    return _token_runs(block)


def _marked_runs(block: Passage) -> Runs:
    runs = []
    position = 0
    for start, end in block.marks:
        runs += [(block.text[position:start], "plain"), (block.text[start:end], "mark")]
        position = end
    return [*runs, (block.text[position:], "plain")]


def _option_runs(block: Options, words: Words) -> Runs:
    runs: Runs = []
    for option in block.options:
        line_break = "\n" if runs else ""
        text = f"{line_break}{option.key}. {option.text}"
        if option.gold:
            runs.append((f"{text}  ✓ {words.say('marked as right')}", "mark"))
        else:
            runs.append((text, "plain"))
    return runs


def _token_runs(block: Tokens) -> Runs:
    runs = []
    for token, tags in block.tokens:
        shown_tags = [tag for tag in tags if tag not in ("O", "_", "")]
        if shown_tags:
            runs.append((f"{token} [{', '.join(shown_tags)}] ", "mark"))
        else:
            runs.append((f"{token} ", "plain"))
    return runs


def _excerpt(block: Passage, words: Words) -> Runs:
    """Return a context with its answers marked. A long one is cut around the first answer."""
    text = block.text
    title = block.title
    position = 0
    if len(text) > _EXCERPT_CHARACTERS:
        title = words.say("{title} (excerpt; the whole is under More)", title=title)
        if block.marks:
            position = max(0, block.marks[0][0] - _EXCERPT_CHARACTERS // 3)
    end = position + _EXCERPT_CHARACTERS
    runs = [(f"{title}\n…" if position else f"{title}\n", "title")]
    for mark_start, mark_end in block.marks:
        if mark_start < end:
            runs.append((text[position:mark_start], "plain"))
            runs.append((text[mark_start : min(mark_end, end)], "mark"))
            position = mark_end
    return [*runs, (text[position:end], "plain"), ("…\n" if end < len(text) else "\n", "title")]


def _storable(text: str) -> str:
    """Escape any half of a surrogate pair, which a workbook cannot store."""
    return text.encode(errors="backslashreplace").decode()


def plain_lines(markdown: str) -> Iterator[tuple[str, str]]:
    """Yield the text and the style of each paragraph, heading, list entry and table row."""
    table_row: list[str] | None = None
    style = "prose"
    bullet = ""
    for token in MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown):
        if token.type == "inline":
            text = "".join(
                " " if part.type == "softbreak" else part.content for part in token.children or ()
            )
            if table_row is None:
                yield bullet + text, style
                style = "prose"
                bullet = ""
            else:
                table_row.append(text)
        elif token.type in ("fence", "code_block"):
            yield token.content, "prose"
        elif token.type == "tr_open":
            table_row = []
        elif token.type == "tr_close":
            yield "  —  ".join(table_row or ()), "prose"
            table_row = None
        elif token.type == "heading_open":
            style = "heading"
        elif token.type == "list_item_open":
            bullet = "•  "

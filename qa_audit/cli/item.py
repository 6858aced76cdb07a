"""Printing an item in the terminal, with the parts that annotators will see."""

from collections.abc import Iterator, Sequence

from qa_audit.cli.terminal import say
from qa_audit.model.errors import shorten
from qa_audit.model.view import Block, ItemView, Listing, Options, Passage

# These lengths are in characters.
_LONGEST_TEXT = 240
_LONGEST_ENTRY = 100
_TEXT_BEFORE_ANSWER = 80

_MOST_ENTRIES = 10
_MOST_BLOCKS = 12


def print_item(view: ItemView) -> None:
    for block in view.blocks[:_MOST_BLOCKS]:
        if block.title:
            say(f"  {_one_line(block.title, _LONGEST_ENTRY)}", "bold")
        for line in _block_lines(block):
            say(f"    {line}")
    if len(view.blocks) > _MOST_BLOCKS:
        say(f"  … and {len(view.blocks) - _MOST_BLOCKS:,} more")


def _block_lines(block: Block) -> Iterator[str]:
    if isinstance(block, Passage):
        yield _passage_line(block)
    elif isinstance(block, Listing):
        entries = [_one_line(entry, _LONGEST_ENTRY) for entry in block.entries or ("",)]
        yield from _first_entries(entries)
    elif isinstance(block, Options):
        # The mark stands first, where no text of the benchmark can imitate it.
        yield from _first_entries(
            [
                f"{'✓' if option.gold else ' '} {_one_line(option.key, _LONGEST_ENTRY)}  "
                f"{_one_line(option.text, _LONGEST_ENTRY)}"
                for option in block.options
            ],
            always=[position for position, option in enumerate(block.options) if option.gold],
        )
    else:
        tokens = ("/".join((token, *tags)) for token, tags in block.tokens)
        yield _one_line("  ".join(tokens), _LONGEST_TEXT)


def _first_entries(lines: list[str], always: Sequence[int] = ()) -> Iterator[str]:
    """Yield the first lines and those at the positions `always`, and say how many are left."""
    shown = [line for at, line in enumerate(lines) if at < _MOST_ENTRIES or at in always]
    yield from shown
    if len(shown) < len(lines):
        yield f"… and {len(lines) - len(shown):,} more"


def _passage_line(passage: Passage) -> str:
    """Return the start of a text. If an answer is highlighted later, return the text around it."""
    if passage.marks and passage.marks[0][1] >= _LONGEST_TEXT:
        start = passage.marks[0][0] - _TEXT_BEFORE_ANSWER
        if start > 0:
            return _one_line(f"…{passage.text[start:]}", _LONGEST_TEXT)
    return _one_line(passage.text, _LONGEST_TEXT)


def _one_line(text: str, width: int) -> str:
    line = shorten(text, width).replace("\r\n", "\n").replace("\n", " ↵ ")
    # JSON can spell half of a surrogate pair, which no terminal can print.
    return line.encode(errors="backslashreplace").decode() or "(empty)"

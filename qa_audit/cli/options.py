"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from qa_audit.model.errors import InputError
from qa_audit.model.scale import as_number

_COLUMNS = "Reading a ratings file"

Json = Annotated[bool, Option("--json", help="Print one JSON object instead.")]
WorkspaceDir = Annotated[
    Path | None,
    Option(
        "--workspace",
        metavar="DIR",
        help="The workspace. By default, the nearest folder upwards with a qa-audit.toml.",
    ),
]
Benchmarks = Annotated[
    list[str] | None, Argument(metavar="[BENCHMARK]...", help="By default, all of them.")
]
Port = Annotated[int | None, Option(metavar="N", help="The port on 127.0.0.1.")]
Labels = Annotated[
    str | None, Option(metavar="A,B,C", help="The scale, worst first.", rich_help_panel=_COLUMNS)
]
_OPENING = "When a table does not explain itself"
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Such as cp1252.", rich_help_panel=_OPENING)
]
Delimiter = Annotated[
    str | None, Option(metavar="CHAR", help="A character, tab or space.", rich_help_panel=_OPENING)
]
Header = Annotated[
    bool | None,
    Option(
        "--header/--no-header",
        help="Whether the first row is names.",
        show_default=False,
        rich_help_panel=_OPENING,
    ),
]
SkipRows = Annotated[
    int | None, Option(metavar="N", min=0, help="Rows above the table.", rich_help_panel=_OPENING)
]
_HUB = "Hugging Face datasets"
HubConfig = Annotated[str | None, Option(help="The configuration.", rich_help_panel=_HUB)]
Split = Annotated[str | None, Option(help="The split.", rich_help_panel=_HUB)]
Revision = Annotated[str | None, Option(help="A commit, tag or branch.", rich_help_panel=_HUB)]
Where = Annotated[
    list[str] | None,
    Option(
        metavar="CONDITION",
        help="Count only rows that meet it: 'lang=is', 'answers.text is not empty'. Repeats.",
    ),
]
Keys = Annotated[
    str | None,
    Option(metavar="STYLE", help="How answer keys point: from-0, from-1, letters, and so on."),
]
OneSheet = Annotated[str | None, Option(metavar="NAME", help="A workbook's sheet.")]
Map = Annotated[
    list[str] | None,
    Option(
        "--map",
        metavar="WORD=LABEL",
        help="Read a word of yours as a label. Repeats.",
        rich_help_panel=_COLUMNS,
    ),
]
PerRater = Annotated[
    bool,
    Option("--per-rater", help="Each file holds one rater's labels.", rich_help_panel=_COLUMNS),
]
Construction = Annotated[
    str | None,
    Option(
        metavar="KIND", help="native, adapted, human-translated, machine-translated or synthetic."
    ),
]
Sheet = Annotated[
    list[str] | None,
    Option(
        metavar="GLOB", help="Read only the sheets that match. Repeats.", rich_help_panel=_COLUMNS
    ),
]
Layout = Annotated[
    str | None,
    Option(metavar="NAME", help="wide, long, counts or raters-in-rows.", rich_help_panel=_COLUMNS),
]
Item = Annotated[
    list[str] | None,
    Option(
        metavar="COL", help="The column that identifies items. Repeats.", rich_help_panel=_COLUMNS
    ),
]
Rater = Annotated[
    str | None,
    Option(metavar="COL", help="A long table's column of raters.", rich_help_panel=_COLUMNS),
]
Value = Annotated[
    str | None,
    Option(metavar="COL", help="A long table's column of labels.", rich_help_panel=_COLUMNS),
]
Raters = Annotated[
    str | None,
    Option(metavar="A,B", help="A wide table's rater columns.", rich_help_panel=_COLUMNS),
]


def comma_separated(value: str | None) -> list[str]:
    return [part.strip() for part in value.split(",")] if value else []


def numbers(flag: str, value: str | None) -> list[float]:
    found = [as_number(part.removesuffix("%")) for part in comma_separated(value)]
    if None in found:
        raise InputError(f"{flag} is {value}.", fix="Give numbers with commas between them.")
    return [number for number in found if number is not None]


def word_pairs(values: list[str] | None) -> dict[str, str]:
    """`WORD=LABEL`, given one at a time or with commas between them."""
    pairs: dict[str, str] = {}
    for value in values or ():
        for pair in value.split(",") if value.count("=") > 1 else [value]:
            word, equals, label = (part.strip() for part in pair.rpartition("="))
            if not equals or not word or pairs.setdefault(word, label) != label:
                raise InputError(
                    f"Cannot use --map {pair}.", fix="Give each word once, as in --map good=OK."
                )
    return pairs

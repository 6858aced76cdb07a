"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from qa_audit.model.errors import InputError
from qa_audit.model.scale import as_number

_COLUMNS = "Reading a ratings file"

Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]
WorkspaceDir = Annotated[
    Path | None,
    Option(
        "--workspace",
        metavar="DIR",
        help="The workspace's folder. By default, qa-audit looks for qa-audit.toml here, "
        "and then in the folders above.",
    ),
]
Benchmarks = Annotated[
    list[str] | None,
    Argument(metavar="BENCHMARK", help="The benchmarks to work on. By default, all."),
]
Port = Annotated[int | None, Option(metavar="N", help="The port that the server listens on.")]
Labels = Annotated[
    str | None,
    Option(metavar="A,B,C", help="The labels, from worst to best.", rich_help_panel=_COLUMNS),
]
_OPENING = "If a table is read wrongly"
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="The file's encoding, such as cp1252.", rich_help_panel=_OPENING),
]
Delimiter = Annotated[
    str | None,
    Option(
        metavar="CHAR",
        help="What separates the columns: a character, or the word tab or space.",
        rich_help_panel=_OPENING,
    ),
]
Header = Annotated[
    bool | None,
    Option(
        "--header/--no-header",
        help="Say whether the first row holds the columns' names.",
        show_default=False,
        rich_help_panel=_OPENING,
    ),
]
SkipRows = Annotated[
    int | None,
    Option(
        metavar="N", min=0, help="Skip this many rows above the table.", rich_help_panel=_OPENING
    ),
]
HUB = "Hugging Face datasets"
HubConfig = Annotated[
    str | None, Option(metavar="NAME", help="The dataset's configuration.", rich_help_panel=HUB)
]
Split = Annotated[
    str | None, Option(metavar="NAME", help="The split, such as test.", rich_help_panel=HUB)
]
Revision = Annotated[
    str | None,
    Option(metavar="NAME", help="The commit, tag or branch to read.", rich_help_panel=HUB),
]
Where = Annotated[
    list[str] | None,
    Option(
        metavar="CONDITION",
        help="Use only the rows that meet this condition, such as 'lang=is' or "
        "'answers.text is not empty'. You can repeat this flag.",
    ),
]
Keys = Annotated[
    str | None,
    Option(
        metavar="STYLE",
        help="How the answer names the right option: letters, from-0, from-1, labels, text or "
        "one-hot.",
    ),
]
MEDIA = "Pictures and sounds"
MediaFolder = Annotated[
    Path | None,
    Option(
        metavar="DIR",
        help="The folder where the paths of pictures and sounds start. By default, the source's.",
        rich_help_panel=MEDIA,
    ),
]
Answers = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="A file with each item's answer key on a line of its own, in the order of the items.",
    ),
]
ItemPer = Annotated[
    str | None,
    Option(
        metavar="UNIT",
        help="What one item is: a line of plain text, a block of lines that ends at an empty "
        "line, or a passage with all its questions. Give line, block or passage.",
    ),
]
Title = Annotated[
    str | None, Option(metavar="TEXT", help="A short name for the benchmark in tables and figures.")
]
OneSheet = Annotated[str | None, Option(metavar="NAME", help="The sheet to read from a workbook.")]
Map = Annotated[
    list[str] | None,
    Option(
        "--map",
        metavar="WORD=LABEL",
        help="Read one of your own words as a label. You can repeat this flag.",
        rich_help_panel=_COLUMNS,
    ),
]
PerRater = Annotated[
    bool,
    Option("--per-rater", help="Each file holds one rater's labels.", rich_help_panel=_COLUMNS),
]
Pool = Annotated[
    bool,
    Option(
        "--pool",
        help="The files or sheets are batches of one study, so read them as one benchmark.",
        rich_help_panel=_COLUMNS,
    ),
]
BatchIds = Annotated[
    str | None,
    Option(
        metavar="KIND",
        help="With --pool: shared if an id means the same item in every batch, or separate if "
        "each batch has its own items.",
        rich_help_panel=_COLUMNS,
    ),
]
RatingsWhere = Annotated[
    list[str] | None,
    Option(
        "--where",
        metavar="CONDITION",
        help="Read only the rows that meet this condition, such as 'round=2'. You can repeat "
        "this flag.",
        rich_help_panel=_COLUMNS,
    ),
]
Comment = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN",
        help="The column of comments. In a wide table, give one for each rater, as RATER=COLUMN.",
        rich_help_panel=_COLUMNS,
    ),
]
Construction = Annotated[
    str | None,
    Option(
        metavar="KIND",
        help="How the benchmark was made: native, adapted, human-translated, "
        "machine-translated or synthetic.",
    ),
]
Sheet = Annotated[
    list[str] | None,
    Option(
        metavar="GLOB",
        help="Read only the sheets, or JSON lists, whose names match. You can repeat this flag.",
        rich_help_panel=_COLUMNS,
    ),
]
Layout = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The table's shape: wide, long, counts or raters-in-rows.",
        rich_help_panel=_COLUMNS,
    ),
]
Item = Annotated[
    list[str] | None,
    Option(
        metavar="COL",
        help="The column that identifies an item. Repeat the flag if it takes several.",
        rich_help_panel=_COLUMNS,
    ),
]
Rater = Annotated[
    str | None,
    Option(
        metavar="COL",
        help="The column that names the rater, in a long table, or the dotted path to it.",
        rich_help_panel=_COLUMNS,
    ),
]
Value = Annotated[
    str | None,
    Option(
        metavar="COL",
        help="The column that holds the label, in a long table. It may be a dotted path, or the "
        "shared start of the columns of one question.",
        rich_help_panel=_COLUMNS,
    ),
]
Raters = Annotated[
    str | None,
    Option(metavar="A,B", help="The raters' columns, in a wide table.", rich_help_panel=_COLUMNS),
]


def comma_separated(value: str | None) -> list[str]:
    return [part.strip() for part in value.split(",")] if value else []


def numbers(flag: str, value: str | None) -> list[float]:
    parsed = [as_number(part.removesuffix("%")) for part in comma_separated(value)]
    if None in parsed:
        raise InputError(
            f"{flag} needs numbers, but you gave {value}.", fix="Put commas between the numbers."
        )
    return [number for number in parsed if number is not None]


def word_pairs(values: list[str] | None) -> dict[str, str]:
    """Read the pairs of --map, which are given one at a time or with commas between them."""
    pairs: dict[str, str] = {}
    for value in values or ():
        # With a single `=`, a comma is part of the word.
        written_pairs = value.split(",") if value.count("=") > 1 else [value]
        for pair in written_pairs:
            word, equals, label = (part.strip() for part in pair.rpartition("="))
            if not equals or not word or pairs.setdefault(word, label) != label:
                raise InputError(
                    f"Cannot use --map {pair}.", fix="Give each word once, as in --map good=OK."
                )
    return pairs

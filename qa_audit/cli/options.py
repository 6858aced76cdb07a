"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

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
Construction = Annotated[
    str | None,
    Option(metavar="KIND", help="native, human-translated, machine-translated or synthetic."),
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

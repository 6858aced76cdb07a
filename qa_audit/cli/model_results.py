"""The flags that say how to read models' results, which `impact` and `screen` share."""

from typing import Annotated

from typer import Option

PANEL = "Reading the results"

Models = Annotated[
    list[str] | None,
    Option(
        metavar="GLOB",
        help="Take only the matching models from a table. Can be repeated.",
        rich_help_panel=PANEL,
    ),
]
Tasks = Annotated[
    list[str] | None,
    Option(
        metavar="GLOB",
        help="Use only the matching tasks. By default, those that hold the audited items. Can "
        "be repeated.",
        rich_help_panel=PANEL,
    ),
]
Score = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Which score to use if the results have several, such as acc_norm.",
        rich_help_panel=PANEL,
    ),
]
Filter = Annotated[
    str | None,
    Option(
        "--filter",
        metavar="NAME",
        help="Which filter to use if a harness log has several.",
        rich_help_panel=PANEL,
    ),
]
Item = Annotated[
    str | None, Option(metavar="COL", help="The column of item ids.", rich_help_panel=PANEL)
]
Gold = Annotated[
    str | None, Option(metavar="COL", help="The column of right answers.", rich_help_panel=PANEL)
]

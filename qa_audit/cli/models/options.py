"""The flags that the commands under `qa-audit model` share."""

from typing import Annotated

from typer import Argument, Option

from qa_audit.cli.terminal import say
from qa_audit.model.errors import InputError

_GENERATING = "Generating text"

Model = Annotated[
    list[str], Option("--model", metavar="ID", help="The model's id on the hub, or its folder.")
]
Sources = Annotated[
    list[str] | None,
    Argument(metavar="SOURCE", help="A file, or a benchmark's name. By default, the workspace's."),
]
Limit = Annotated[int | None, Option(metavar="N", help="Use only the first N items.")]
Seed = Annotated[int | None, Option(metavar="N", help="The seed. By default, the workspace's.")]
Endpoint = Annotated[
    str | None,
    Option(
        metavar="URL",
        help="Send the text to this OpenAI-compatible server, with any key in QA_AUDIT_API_KEY.",
        rich_help_panel=_GENERATING,
    ),
]
Concurrency = Annotated[
    int,
    Option(
        metavar="N",
        help="How many requests the endpoint gets at a time.",
        rich_help_panel=_GENERATING,
    ),
]
Timeout = Annotated[
    float,
    Option(
        metavar="SECONDS",
        help="How long the endpoint has for one request.",
        rich_help_panel=_GENERATING,
    ),
]
MaxTokens = Annotated[
    int | None,
    Option(
        metavar="N",
        help="The longest reply. Raise it for a model that thinks aloud.",
        rich_help_panel=_GENERATING,
    ),
]
Fresh = Annotated[
    bool,
    Option(
        "--fresh", help="Ask again, even where the cache has a reply.", rich_help_panel=_GENERATING
    ),
]


def say_where_it_went(*, is_stored: bool) -> None:
    if is_stored:
        say("\nStored. `qa-audit export` writes the tables and figures.", "dim")
    else:
        say("\nNothing was stored. To export this, run `qa-audit init` and then this again.", "dim")


def only(models: list[str]) -> str:
    """Other commands take several models, so a second one must not be dropped in silence."""
    if len(models) > 1:
        raise InputError("This command takes one --model.", fix="Run it once for each model.")
    return models[0]

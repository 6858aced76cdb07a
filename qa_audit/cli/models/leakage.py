"""The commands `model stamp` and `model contamination`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import qa_audit
from qa_audit.cli import terminal
from qa_audit.cli.models import options as shared
from qa_audit.cli.options import Json, WorkspaceDir
from qa_audit.cli.results import show_tables
from qa_audit.cli.terminal import say
from qa_audit.model.errors import command_line, count

if TYPE_CHECKING:
    from qa_audit import (
        ContaminationResult,
        StampResult,
    )

_TABLES = "Versions and rephrasings"
_ORDER = "The order test"
# A tenth of so few items would say too little about the new wording.
_SMALL_BENCHMARK = 250


def stamp(
    source: Annotated[
        str, Argument(metavar="SOURCE", help="The benchmark, before it is released.")
    ],
    model: shared.Model,
    name: Annotated[
        str | None,
        Option("--name", metavar="NAME", help="The stamp's name. By default, the benchmark's."),
    ] = None,
    field: Annotated[
        str | None,
        Option(metavar="COL", help="The column to rephrase. By default, the question or sentence."),
    ] = None,
    versions: Annotated[
        int, Option(metavar="N", help="How many versions to make, with the public one.")
    ] = 9,
    endpoint: shared.Endpoint = None,
    concurrency: shared.Concurrency = 4,
    timeout: shared.Timeout = 120,
    max_tokens: shared.MaxTokens = None,
    fresh: shared.Fresh = False,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Make watermarked versions of a benchmark: one to publish, and others to keep private."""
    terminal.run(
        lambda: qa_audit.model_stamp(
            source,
            model=shared.only(model),
            name=name,
            field=field,
            versions=versions,
            endpoint=endpoint,
            concurrency=concurrency,
            timeout=timeout,
            max_tokens=max_tokens,
            fresh=fresh,
            workspace=workspace,
        ),
        _show_stamp,
        json,
    )


def _show_stamp(result: "StampResult") -> None:
    from qa_audit.report.tables.probes import describe_gaps

    items = count(result.items, "item")
    say(f"{result.model} wrote {result.versions} versions of {result.field} for {items}.")
    if result.gaps:
        gaps = describe_gaps(result.gaps)
        say(f"These items keep their wording, and stay out of the test: {gaps}.", "yellow")
    say(f"\nPublish only this: {result.public}")
    say(f"Keep this private, and back it up, since git ignores it: {Path(result.private).parent}")
    audit = ["qa-audit", "sample", result.public, "--original", result.source, "--parallel", "row"]
    if result.items <= _SMALL_BENCHMARK:
        audit.append("--all")
    say("\nThe new wording is model-written, and may have changed what an item asks.")
    say(f"Have speakers audit it first: `{command_line([*audit, '--construction', 'synthetic'])}`")
    test = ["qa-audit", "model", "contamination", "--versions", result.private, "--model", "ID"]
    say(f"To test a later model: `{command_line(test)}`")


def contamination(
    sources: Annotated[
        list[str] | None,
        Argument(metavar="SOURCE", help="A published file or benchmark, for the order test."),
    ] = None,
    model: Annotated[
        list[str] | None,
        Option("--model", metavar="ID", help="The model to test. You can repeat it."),
    ] = None,
    versions: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="A table with a column for each version. You can repeat it.",
            rich_help_panel=_TABLES,
        ),
    ] = None,
    perplexities: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="Such a table with perplexities, which needs no model. You can repeat it.",
            rich_help_panel=_TABLES,
        ),
    ] = None,
    public: Annotated[
        str | None,
        Option(metavar="COL", help="The version that was published.", rich_help_panel=_TABLES),
    ] = None,
    reference: Annotated[
        str | None,
        Option(
            metavar="ID",
            help="For an original and its rephrasings, a model that cannot have seen them.",
            rich_help_panel=_TABLES,
        ),
    ] = None,
    paper: Annotated[
        bool,
        Option(
            "--paper", help="Use STAMP's statistic as it was published.", rich_help_panel=_TABLES
        ),
    ] = False,
    field: Annotated[
        str | None,
        Option(
            metavar="COL",
            help="Use only this column, and not the whole item.",
            rich_help_panel=_ORDER,
        ),
    ] = None,
    shards: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Cut the file into N parts. By default, up to 50.",
            rich_help_panel=_ORDER,
        ),
    ] = None,
    shuffles: Annotated[
        int, Option(metavar="N", help="Shuffle each part N times.", rich_help_panel=_ORDER)
    ] = 10,
    limit: shared.Limit = None,
    seed: shared.Seed = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Test whether a model was trained on a benchmark."""
    terminal.run(
        lambda: qa_audit.model_contamination(
            sources or (),
            models=model or (),
            versions=versions or (),
            perplexities=perplexities or (),
            public=public,
            reference=reference,
            paper=paper,
            field=field,
            shards=shards,
            shuffles=shuffles,
            limit=limit,
            seed=seed,
            workspace=workspace,
        ),
        _show_contamination,
        json,
    )


def _show_contamination(result: "ContaminationResult") -> None:
    from qa_audit.report.tables.probes import contamination_tables

    show_tables(contamination_tables(result)[:1])
    say()
    for test in result.tests:
        say(test.explanation, "yellow" if test.flagged else "")
    shared.say_where_it_went(is_stored=result.stored)

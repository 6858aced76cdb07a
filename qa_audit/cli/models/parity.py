"""The command `model parity`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import qa_audit
from qa_audit.cli import terminal
from qa_audit.cli.models import options as shared
from qa_audit.cli.options import Json, WorkspaceDir
from qa_audit.cli.results import show_tables

if TYPE_CHECKING:
    from qa_audit import (
        ParityResult,
    )


def parity(
    model: shared.Model,
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="FILE", help="A translation. By default, the workspace's parallel benchmarks."
        ),
    ] = None,
    original: Annotated[
        str | None, Option(metavar="FILE", help="The text that was translated.")
    ] = None,
    parallel: Annotated[
        str | None,
        Option(
            metavar="KEY",
            help="The column that identifies an item, or row. By default id, or else row.",
        ),
    ] = None,
    field: Annotated[
        str | None,
        Option(metavar="COL", help="The column to compare. By default, the question or sentence."),
    ] = None,
    limit: shared.Limit = None,
    tokenizer_only: Annotated[
        bool, Option("--tokenizer-only", help="Count tokens only, which needs no torch.")
    ] = False,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Measure how well a model reads each language, beside the original."""
    terminal.run(
        lambda: qa_audit.model_parity(
            sources or (),
            model=shared.only(model),
            original=original,
            parallel=parallel,
            field=field,
            limit=limit,
            tokenizer_only=tokenizer_only,
            workspace=workspace,
        ),
        _show_parity,
        json,
    )


def _show_parity(result: "ParityResult") -> None:
    from qa_audit.report.tables.probes import parity_tables

    show_tables(parity_tables(result))
    shared.say_where_it_went(is_stored=result.stored)

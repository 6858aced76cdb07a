"""The command `coverage`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import qa_audit
from qa_audit.cli import options
from qa_audit.cli.options import Json, WorkspaceDir
from qa_audit.cli.results import show_table, show_tables
from qa_audit.cli.terminal import console, run, say, text
from qa_audit.model.errors import count, listing
from qa_audit.model.facts import LANGUAGE, UNCHECKED
from qa_audit.model.outcomes.coverage import UNKNOWN, Coverage
from qa_audit.report.tables.coverage import coverage_tables

if TYPE_CHECKING:
    pass

_FACTS_PANEL = "Facts about languages"
_MOST_ROWS = 12
# The terminal shows a sentence in place of each of these tables.
_SUMMARISED_TABLES = ("coverage-single", "coverage-review", "coverage-unreviewed")


def coverage(
    catalogue: Annotated[
        Path | None,
        Argument(
            metavar="CATALOGUE",
            help="A table of benchmarks, their datasets and their languages. Without it, the "
            "workspace's benchmarks are counted.",
        ),
    ] = None,
    language: Annotated[
        str | None,
        Option(
            metavar="LANG",
            help="The language of every benchmark of the workspace that does not name one.",
        ),
    ] = None,
    macrolanguages: Annotated[
        bool,
        Option(
            "--macrolanguages",
            help="Count each language as its macrolanguage, such as Egyptian Arabic as Arabic.",
        ),
    ] = False,
    glottolog: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Read each language's macroarea from Glottolog's languages.csv.",
            rich_help_panel=_FACTS_PANEL,
        ),
    ] = None,
    resource_classes: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Read each language's resource class from lang2tax.txt by Joshi et al. (2020).",
            rich_help_panel=_FACTS_PANEL,
        ),
    ] = None,
    download: Annotated[
        bool,
        Option(
            "--download",
            help="Fetch those two files from their publishers, and keep them for later runs.",
            rich_help_panel=_FACTS_PANEL,
        ),
    ] = False,
    releases: Annotated[
        Path | None,
        Option(metavar="FILE", help="Score how much each model's release in this table discloses."),
    ] = None,
    sheet: options.OneSheet = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Count each language's datasets, how they were made, and how good they are."""
    run(
        lambda: qa_audit.coverage(
            catalogue,
            language=language,
            glottolog=glottolog,
            resource_classes=resource_classes,
            download=download,
            macrolanguages=macrolanguages,
            releases=releases,
            sheet=sheet,
            encoding=encoding,
            delimiter=delimiter,
            workspace=workspace,
        ),
        _show_coverage,
        json,
    )


def _show_coverage(result: Coverage) -> None:
    if result.releases:
        from qa_audit.report.tables.probes import release_tables

        show_tables(release_tables(result.releases))
        if not (result.pairs or result.unreviewed):
            say("\nIn a workspace, `qa-audit export` writes these tables and their figure.", "dim")
            return
        say()
    say(
        f"The catalogue has {count(result.benchmarks, 'benchmark')}, "
        f"{count(result.datasets, 'dataset')} and {count(result.languages, 'language')}, in "
        f"{count(result.overall.pairs, 'pair')} of a dataset and a language.",
        "bold",
    )
    _show_single_benchmark_languages(result)
    _show_tables(result)
    _show_construction(result)
    _show_fields_to_review(result)
    _show_unreviewed(result)
    say("Run `qa-audit export` in a workspace to write the full tables and coverage.html.", "dim")
    say(result.signature, "dim")


def _show_single_benchmark_languages(result: Coverage) -> None:
    names = [language.name for language in result.by_language if len(language.benchmarks) == 1]
    if names:
        message = f"Only one benchmark covers {count(len(names), 'language')}"
        console().print(text(f"{message}: {listing(sorted(names))}."))


def _show_tables(result: Coverage) -> None:
    """Print the first rows of each table that has something known to show."""
    for table in coverage_tables(result):
        known_groups = {row[0] for row in table.shown} - {UNKNOWN, "all"}
        if table.name in _SUMMARISED_TABLES or not known_groups:
            continue
        title = table.title
        if len(table.shown) > _MOST_ROWS:
            title += f" (the first {_MOST_ROWS} of {len(table.shown):,} rows)"
        say(f"\n{title}", "bold")
        show_table(replace(table, shown=table.shown[:_MOST_ROWS]))


def _show_construction(result: Coverage) -> None:
    shares = [
        f"{share:.1%} {kind}" for kind, share in result.construction.items() if share is not None
    ]
    if shares:
        known_pairs = count(result.overall.construction_known, "pair")
        say(f"The construction is known for {known_pairs}: {', '.join(shares)}.")


def _show_fields_to_review(result: Coverage) -> None:
    fields = [f"{field} ({count(pairs, 'pair')})" for field, pairs in result.needs_review.items()]
    if fields:
        message = f"These fields are unknown or doubtful, and need review: {listing(fields)}."
        console().print(text(message, "yellow"))


def _show_unreviewed(result: Coverage) -> None:
    if not result.unreviewed:
        return
    say(f"Not counted: {count(len(result.unreviewed), 'value')} that a model extracted.", "yellow")
    faulty = [value for value in result.unreviewed if value.reason != UNCHECKED]
    if unchecked := len(result.unreviewed) - len(faulty):
        say(f"  {unchecked:,}: {UNCHECKED}")
    for value in faulty:
        say(f"  {value.dataset}, {value.field}: {value.reason}")
    if faulty:
        say("Change these answers in the workbook or on the server, and import or pull them again.")
    if datasets := [value.dataset for value in result.unreviewed if value.field == LANGUAGE]:
        say(f"These datasets are left out until they have a language: {listing(datasets, 10)}.")

"""The commands `export`, `card` and `verify`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

import qa_audit
from qa_audit.cli.options import Benchmarks, Json, WorkspaceDir
from qa_audit.cli.terminal import console, run, say, text
from qa_audit.model.errors import count, listing

if TYPE_CHECKING:
    from qa_audit.steps.card import CardResult
    from qa_audit.steps.export import ExportResult
    from qa_audit.steps.verify import VerifyResult

_MAX_DIFFERENCES_SHOWN = 40
_MAIN_FILES = {
    "report": "the answer, and every item with its comments",
    "tables/proportions": "the main table for your paper",
    "methods": "the paragraph that says how you audited",
    "models": "what models can tell",
    "coverage": "what exists for each language",
    "tables/coverage-languages": "the table of languages",
    "figures/proportions": "the main figure",
    "figures/coverage-construction": "how the datasets were made",
    "tables": "every table in one workbook",
    "tables/agreement": "how far the raters agree",
    "ratings": "every label, with anonymous raters",
}


def export(
    formats: Annotated[
        list[str] | None,
        Option(
            "--format",
            metavar="NAME",
            help="Write only this format: latex, markdown, csv, xlsx, pdf, png or html. Repeat "
            "the option for several formats. By default, all are written.",
        ),
    ] = None,
    raters: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="A private table of the raters' recruitment, pay, consent and demographics. The "
            "appendix gives only its totals.",
        ),
    ] = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Write tables, figures, a methods paragraph and a report into analysis/."""
    run(
        lambda: qa_audit.export(formats=formats or (), raters=raters, workspace=workspace),
        _show_export,
        json,
    )


def _show_export(result: "ExportResult") -> None:
    say(f"Wrote {count(len(result.files), 'file')} into {result.folder}.")
    if result.raters:
        pseudonyms = (f"{pseudonym} is {name}" for name, pseudonym in result.raters.items())
        say(f"The raters are anonymous in these files: {listing(pseudonyms)}.")
    say(result.signature, "dim")
    say("\nStart with:", "bold")
    folder = Path(result.folder)
    if folder.is_relative_to(Path.cwd()):
        folder = folder.relative_to(Path.cwd())
    for name, purpose in _main_files(result.files):
        say(f"  {folder / name}: {purpose}")


def _main_files(names: Sequence[str]) -> list[tuple[str, str]]:
    """Return the three written files that matter most, each in its most useful format."""
    chosen = []
    for stem, purpose in _MAIN_FILES.items():
        formats = [f"{stem}.{suffix}" for suffix in ("html", "tex", "md", "xlsx", "csv")]
        if stem.startswith("figures/"):
            formats = [f"{stem}.pdf", f"{stem}.png"]
        chosen += [(name, purpose) for name in formats if name in names][:1]
    return chosen[:3]


def verify(
    sources: Annotated[
        bool,
        Option("--sources", help="Also fail if a benchmark has changed since it was sampled."),
    ] = False,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Check that the stored ratings give the files in analysis/, and fail if they do not."""
    result = run(lambda: qa_audit.verify(sources=sources, workspace=workspace), _show_verify, json)
    if not result.ok:
        raise Exit(1)


def _show_verify(result: "VerifyResult") -> None:
    from qa_audit.steps.verify import DELETED, SOURCE_OF

    if result.ok:
        if result.sources:
            say(f"Checked {count(len(result.sources), 'source')}. Nothing has changed there.")
        if result.files:
            files = count(len(result.files), "file")
            say(f"Checked {files}. The stored ratings give the numbers in analysis/.")
            say(result.signature, "dim")
        return
    lines = []
    advice = {}
    for difference in result.differences:
        where = f"{difference.file}, {difference.place}"
        if difference.place.startswith(SOURCE_OF):
            lines.append(f"{where}: expected {difference.stored}, but found {difference.computed}")
            advice["source"] = (
                "The audit does not describe a source that has changed. Restore the source, or "
                "audit the new version under another name with `qa-audit sample FILE --name NAME`."
            )
        elif (difference.place, difference.stored) == ("the file", DELETED):
            lines.append(f"{difference.file} was exported, but is missing.")
            advice["deleted"] = (
                "Run `qa-audit export` to write the missing files again. If you do not want one, "
                "delete its line in analysis/contents.txt."
            )
        else:
            lines.append(f"{where}: stored {difference.stored}, recomputed {difference.computed}")
            advice["changed"] = (
                "If you meant to change the ratings, run `qa-audit export` to update the files. If "
                "not, restore the changed files from git."
            )
    say("\n".join(lines[:_MAX_DIFFERENCES_SHOWN]))
    summary = f"Found {count(len(lines), 'difference')}."
    if len(lines) > _MAX_DIFFERENCES_SHOWN:
        summary += " Add --json to see them all."
    say(summary, "bold red")
    say("\n".join(advice.values()))


def card(benchmarks: Benchmarks = None, workspace: WorkspaceDir = None, json: Json = False) -> None:
    """Write a benchmark's audit as Markdown for its dataset card."""
    run(lambda: qa_audit.card(benchmarks or (), workspace=workspace), _show_cards, json)


def _show_cards(result: "CardResult") -> None:
    say("\n".join(audit_card.markdown for audit_card in result.cards).rstrip())
    for audit_card in result.cards:
        console(stderr=True).print(text(f"Wrote {audit_card.path}", "dim"), soft_wrap=True)

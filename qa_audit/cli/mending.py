"""The commands `fix` and `clean`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import qa_audit
from qa_audit.cli import options
from qa_audit.cli.campaign import show_workbooks
from qa_audit.cli.labelling import OnlyLanguage, TakeOver
from qa_audit.cli.options import Json, WorkspaceDir
from qa_audit.cli.tables import print_table
from qa_audit.cli.terminal import run, say
from qa_audit.model.errors import command_line, count
from qa_audit.report.numbers import WHOLE
from qa_audit.report.tables.mending import BASIS_OF_ESTIMATE

if TYPE_CHECKING:
    from qa_audit.steps.clean import CleanResult
    from qa_audit.steps.fix import FixResult


def fix(
    benchmarks: options.Benchmarks = None,
    corrector: Annotated[
        str | None,
        Option(metavar="WHO", help="Name who corrects, as EMAIL or NAME=EMAIL. It is remembered."),
    ] = None,
    verifier: Annotated[
        str | None,
        Option(
            metavar="WHO", help="Name a second speaker, who accepts or rejects each correction."
        ),
    ] = None,
    sheets: Annotated[
        bool,
        Option("--sheets", help="Write workbooks, and use no server. A name is then enough."),
    ] = False,
    from_file: Annotated[
        Path | None,
        Option(
            "--from",
            metavar="FILE",
            help="Take corrections from a table with the columns row,field,value,by,verified_by.",
        ),
    ] = None,
    language: OnlyLanguage = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    take_over: TakeOver = False,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Have flawed items corrected, and the corrections verified by a second speaker."""
    run(
        lambda: qa_audit.fix(
            benchmarks or (),
            corrector=corrector,
            verifier=verifier,
            sheets=sheets,
            from_file=from_file,
            language=language,
            encoding=encoding,
            delimiter=delimiter,
            take_over=take_over,
            workspace=workspace,
        ),
        _show_fix,
        json,
    )


def _show_fix(result: "FixResult") -> None:
    print_table(
        ["Benchmark", "To correct", "Sent back", "To verify", "Corrected", "Cannot be saved"],
        [
            (
                row.benchmark,
                row.to_correct,
                row.sent_back,
                row.to_verify,
                row.corrected,
                row.unsavable,
            )
            for row in result.benchmarks
        ],
    )
    if result.sheets:
        show_workbooks(result.sheets)
        say(
            "\nNext: send each workbook to its owner. When one is back, run `qa-audit import FILE` "
            "and then `qa-audit fix --sheets`."
        )
    elif not any(row.to_correct or row.sent_back or row.to_verify for row in result.benchmarks):
        clean_command = command_line(["qa-audit", "clean", result.benchmarks[0].benchmark])
        say(f"\nNo item is waiting. Next: `{clean_command}`.")
    elif result.pages:
        _show_links(result)
        say(
            "\nNext: send each person their own link, unless they already have it. When answers "
            "have come in, run `qa-audit fix` again to hand them on."
        )
    else:
        say("\nNext: `qa-audit status` says what is left, and `qa-audit clean` writes a copy.")


def _show_links(result: "FixResult") -> None:
    for name, page in result.pages.items():
        say(f"\nFor {name}:", "bold")
        if name in result.links:
            say(f"  {result.links[name]}")
        say(f"  On a page: {page}", "dim")
    if result.invite_url and not result.links:
        say(f"The invitation, for those who have no account yet: {result.invite_url}", "dim")


def clean(
    benchmark: Annotated[
        str,
        Argument(
            metavar="BENCHMARK",
            help="The name of a benchmark in the workspace. With --patch, a source.",
        ),
    ],
    drop: Annotated[
        list[str] | None,
        Option(
            metavar="LABEL",
            help="Also remove the items whose consensus is this label, such as F. You can repeat "
            "this option.",
        ),
    ] = None,
    check: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Also remove the items that this check of `screen` flags, such as duplicate. You "
            "can repeat this option.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            metavar="PATH",
            help="Write the copy here. By default, it goes to the workspace's folder cleaned/.",
        ),
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Replace the file at --output if it already exists.")
    ] = False,
    patch: Annotated[
        Path | None,
        Option(metavar="FILE", help="Apply this patch, which `clean` wrote, to the source."),
    ] = None,
    answers: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="With --patch, the source's file of answer keys, if it has one."
        ),
    ] = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Write a copy of a benchmark with its corrections, and without its other IC items."""
    run(
        lambda: qa_audit.clean(
            benchmark,
            drop=drop or (),
            checks=check or (),
            output=output,
            force=force,
            patch=patch,
            answers=answers,
            workspace=workspace,
        ),
        _show_clean,
        json,
    )


def _show_clean(result: "CleanResult") -> None:
    say(f"Kept {result.items:,} of {count(result.source_items, 'item')} in {result.path}")
    say(f"Removed {count(len(result.removed), 'item')}. The reasons are in {result.removed_list}")
    if result.corrected:
        say(f"Corrected {count(len({each.row for each in result.corrected}), 'item')}.")
    say(f"The changes are in {result.change_list} for people, and in {result.patch} for --patch.")
    if not result.known_flaws:
        return
    say(
        f"The copy has {count(result.unaudited, 'item')} that nobody audited, and "
        f"{count(result.unresolved, 'audited item')} without a consensus.\n"
    )
    print_table(
        ["Flaws that remain", "Known", "Likely among the unaudited [95%]"],
        [
            (label, known_count, WHOLE.estimate(result.likely_flaws[label]))
            for label, known_count in result.known_flaws.items()
        ],
    )
    say(f"In all, the number of flawed items left is about {WHOLE.estimate(result.flaws_left)}.")
    say(BASIS_OF_ESTIMATE, "dim")
    say(result.signature, "dim")

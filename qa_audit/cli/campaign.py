"""The commands `status` and `review`."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

from typer import Option

import qa_audit
from qa_audit.cli.building import say_stages
from qa_audit.cli.labelling import OnlyLanguage, TakeOver
from qa_audit.cli.options import Benchmarks, Json, WorkspaceDir
from qa_audit.cli.tables import print_table
from qa_audit.cli.terminal import run, say
from qa_audit.model.errors import count
from qa_audit.report.numbers import MISSING

if TYPE_CHECKING:
    from collections.abc import Sequence

    from qa_audit.campaign.offline.queue_sheets import WrittenWorkbook
    from qa_audit.campaign.qualification.standing import Standing
    from qa_audit.steps.review import ReviewResult
    from qa_audit.steps.status import BenchmarkStatus, RaterStatus, StatusResult


def status(
    benchmarks: Benchmarks = None,
    offline: Annotated[
        bool, Option("--offline", help="Do not ask the server. Show what was last pulled.")
    ] = False,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Show everyone's progress, and the next command to run."""
    run(
        lambda: qa_audit.status(benchmarks or (), workspace=workspace, offline=offline),
        _show_status,
        json,
    )


def _duration(seconds: float | None) -> str:
    if not seconds:
        return MISSING
    if seconds < 9.95:
        return f"{seconds:.1f} s"
    if seconds < 90:
        return f"{seconds:.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"


def _rater_row(rater: "RaterStatus") -> list[object]:
    last = rater.last_label_at and datetime.fromisoformat(rater.last_label_at).astimezone()
    return [
        rater.rater if rater.active else f"{rater.rater} (inactive)",
        f"{rater.rated:,} of {rater.assigned:,}",
        MISSING if rater.skipped is None else rater.skipped,
        _duration(rater.seconds_per_item),
        _duration(rater.seconds_left),
        f"{last:%Y-%m-%d}" if last else MISSING,
    ]


def _standing_row(standing: "Standing") -> list[object]:
    return [
        standing.rater,
        standing.benchmark,
        MISSING
        if standing.may_work and not standing.answered
        else f"{standing.answered:,} of {standing.items:,}",
        MISSING if standing.correct is None else standing.correct,
        standing.needed,
        standing.status,
    ]


def _headline(benchmark: "BenchmarkStatus") -> str:
    if benchmark.finished:
        parts = ["finished"]
    elif benchmark.assigned:
        noun = "answers" if benchmark.task else "ratings"
        parts = [f"{benchmark.rated:,} of {benchmark.assigned:,} {noun}"]
    else:
        parts = ["not started"]
    if benchmark.decided:
        parts.append(f"{benchmark.decided:,} adjudicated")
    if benchmark.waiting:
        parts.append(f"{benchmark.waiting:,} awaiting a decision")
    return f"{benchmark.name}: {', '.join(parts)}"


def _show_status(result: "StatusResult") -> None:
    for benchmark in result.benchmarks:
        say(_headline(benchmark), "bold")
        if benchmark.annotators:
            headers = ["Rater", "Rated", "Skipped", "Per item", "Work left", "Last label"]
            print_table(headers, map(_rater_row, benchmark.annotators))
        if benchmark.stages:
            say_stages(benchmark.stages)
        if tally := benchmark.corrections:
            say(
                f"Corrections: {tally.to_correct:,} to correct, {tally.sent_back:,} sent back, "
                f"{tally.to_verify:,} to verify, {tally.corrected:,} verified, and "
                f"{tally.unsavable:,} that cannot be saved."
            )
        say()
    if result.qualification:
        say("Practice items", "bold")
        headers = ["Rater", "Items of", "Answered", "Right", "Needed", "Status"]
        print_table(headers, map(_standing_row, result.qualification), left=(0, 1, 5))
        say()
    for problem in result.problems:
        say(problem, "yellow")
    for rater, page in result.pages.items():
        say(f"The page for {rater}: {page}", "dim")
    say(result.why)
    if result.next:
        say(f"Next: `{result.next}`")


def review(
    benchmarks: Benchmarks = None,
    adjudicator: Annotated[
        str | None,
        Option(
            metavar="EMAIL",
            help="Name who decides, as EMAIL or NAME=EMAIL. By default, it is the last "
            "adjudicator, or else you.",
        ),
    ] = None,
    language: OnlyLanguage = None,
    limit: Annotated[
        int | None, Option(metavar="N", help="Send only each benchmark's N worst disputes.")
    ] = None,
    unresolved: Annotated[
        bool, Option("--unresolved", help="Send only the items that have no majority.")
    ] = False,
    sheets: Annotated[
        bool, Option("--sheets", help="Write a workbook for the adjudicator, and use no server.")
    ] = False,
    take_over: TakeOver = False,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Send disputed items, worst first, to an adjudicator."""
    run(
        lambda: qa_audit.review(
            benchmarks or (),
            adjudicator=adjudicator,
            language=language,
            limit=limit,
            unresolved=unresolved,
            sheets=sheets,
            take_over=take_over,
            workspace=workspace,
        ),
        _show_review,
        json,
    )


def show_workbooks(workbooks: "Sequence[WrittenWorkbook]") -> None:
    say()
    for workbook in workbooks:
        say(f"{workbook.person}: {count(workbook.items, 'item')} in {workbook.path}")


def _show_review(result: "ReviewResult") -> None:
    print_table(
        ["Benchmark", "Disputed", "Decided", "Waiting", "Sent now"],
        [
            (row.benchmark, row.disputed, row.decided, row.waiting, row.added)
            for row in result.benchmarks
        ],
    )
    waiting = [benchmark for benchmark in result.benchmarks if benchmark.waiting]
    if not waiting:
        say("\nNo item is waiting for a decision.")
        return
    if result.sheets:
        show_workbooks(result.sheets)
        say("\nNext: send the workbook. When it is back, run `qa-audit import FILE`.")
        return
    for name in dict.fromkeys(benchmark.adjudicator for benchmark in waiting):
        is_first = name == result.benchmarks[0].adjudicator
        say(f"\nFor {result.adjudicator if is_first else name}:", "bold")
        if name in result.links:
            say(f"  {result.links[name]}")
            say(f"  The same personal link on a page: {result.pages[name]}", "dim")
            continue
        for benchmark in waiting:
            if benchmark.adjudicator == name:
                say(f"  {benchmark.shown_as}  {benchmark.url}")
        say(f"  All on one page: {result.pages.get(name)}", "dim")
        if result.invite_url:
            say(f"  The invitation, if they have no account yet: {result.invite_url}", "dim")
    say("\nNext: when the items are decided, run `qa-audit pull`.")

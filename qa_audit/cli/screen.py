"""The command `screen`."""

import sys
from collections import Counter
from itertools import islice
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import qa_audit
from qa_audit.cli import model_results, options
from qa_audit.cli.options import Json, WorkspaceDir
from qa_audit.cli.tables import print_table
from qa_audit.cli.terminal import run, say
from qa_audit.model.errors import count, shorten
from qa_audit.model.suspects import Suspect
from qa_audit.report.numbers import PERCENT

if TYPE_CHECKING:
    from qa_audit.model.outcomes.checks import ScreenResult

_SUSPECTS = "Suspects"


def screen(
    source: Annotated[
        str,
        Argument(
            metavar="SOURCE",
            help="A file, a folder, a pattern in quotes, a Hugging Face dataset id, or the name of "
            "a benchmark in the workspace.",
        ),
    ],
    show: Annotated[
        int,
        Option(
            metavar="N", min=0, help="List at most this many findings for each check, and suspects."
        ),
    ] = 10,
    fail_on: Annotated[
        list[str] | None,
        Option(
            metavar="CHECK",
            help="Exit with 1 if this check flags an item or cannot be run. Give any for all "
            "checks. You can repeat this option.",
        ),
    ] = None,
    script: Annotated[
        list[str] | None,
        Option(
            metavar="CODE",
            help="Expect this script (writing system), such as Latn. By default, each column's "
            "usual scripts are expected. You can repeat this option.",
        ),
    ] = None,
    results: Annotated[
        list[str] | None,
        Option(
            "--results",
            metavar="RESULTS",
            help="Rank every item by these models' results, as `impact` reads them, or by a table "
            "of row,score. You can repeat this option.",
            rich_help_panel=_SUSPECTS,
        ),
    ] = None,
    save_suspects: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Save the ranking as a CSV file, which `sample --suspects` reads.",
            rich_help_panel=_SUSPECTS,
        ),
    ] = None,
    model: model_results.Models = None,
    task: model_results.Tasks = None,
    metric: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="How to score raw predictions. Use score if the results are scores already.",
            rich_help_panel=model_results.PANEL,
        ),
    ] = None,
    score: model_results.Score = None,
    filter_name: model_results.Filter = None,
    item: model_results.Item = None,
    gold: model_results.Gold = None,
    partial: Annotated[
        bool,
        Option(
            "--partial",
            help="Go on even if many items have no result.",
            rich_help_panel=model_results.PANEL,
        ),
    ] = False,
    where: options.Where = None,
    keys: options.Keys = None,
    answers: options.Answers = None,
    media_folder: options.MediaFolder = None,
    sheet: options.OneSheet = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    header: options.Header = None,
    skip_rows: options.SkipRows = None,
    item_per: options.ItemPer = None,
    config: options.HubConfig = None,
    split: options.Split = None,
    revision: options.Revision = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Run automatic checks on every item of a benchmark."""
    result = run(
        lambda: qa_audit.screen(
            source,
            workspace=workspace,
            where=where or (),
            keys=keys,
            scripts=script or (),
            config=config,
            split=split,
            revision=revision,
            sheet=sheet,
            encoding=encoding,
            delimiter=delimiter,
            header=header,
            skip_rows=skip_rows,
            item_per=item_per,
            answers=answers,
            media_folder=media_folder,
            results=results or (),
            models=model or (),
            tasks=task or (),
            metric=metric,
            score=score,
            filter=filter_name,
            item=item,
            gold=gold,
            partial=partial,
            save_suspects=save_suspects,
            fail_on=fail_on or (),
        ),
        lambda result: _show_screen(result, show),
        json,
        _stream_json,
    )
    if not result.ok:
        raise Exit(1)


def _stream_json(result: "ScreenResult") -> None:
    """Print the result as JSON, one finding at a time, because they may not all fit in memory."""
    unclosed_summary = dumps(result.summary(), indent=2).removesuffix("\n}")
    sys.stdout.write(f'{unclosed_summary},\n  "findings": [')
    lines = (
        f'\n    {{"row": {each.row}, "check": "{each.check}", "detail": {dumps(each.detail)}}}'
        for each in result.findings
    )
    separator = ""
    while some_lines := ",".join(islice(lines, 1000)):
        sys.stdout.write(separator + some_lines)
        separator = ","
    sys.stdout.write("\n  ]\n}\n")


def _show_screen(result: "ScreenResult", max_per_check: int) -> None:
    say(f"{result.name}: {result.flagged:,} of {count(result.items, 'item')} flagged.", "bold")
    _show_counts(result)
    _show_findings(result, max_per_check)
    for warning in result.warnings:
        say(f"\n{warning}", "yellow")
    if result.accuracy:
        _show_accuracy(result)
    if result.signal:
        _show_suspects(result, max_per_check)
    say(
        "\nA finding shows where to look, and is not a rating. Most flaws can only be seen by a "
        "speaker of the language.",
        "dim",
    )
    for check, reason in result.failed.items():
        say(f"{result.name} fails the check {check}: {reason}.", "bold red")


def _show_counts(result: "ScreenResult") -> None:
    rows = [
        (check, item_count, PERCENT.number(item_count / result.items))
        for check, item_count in result.counts.items()
        if item_count
    ]
    if rows:
        print_table(["Check", "Items", "%"], rows)


def _show_findings(result: "ScreenResult", max_per_check: int) -> None:
    """Print the first findings of each check."""
    row_count = sum(min(max_per_check, item_count) for item_count in result.counts.values())
    if not row_count:
        return
    rows = []
    seen_by_check: Counter[str] = Counter()
    for finding in result.findings:
        seen_by_check[finding.check] += 1
        if seen_by_check[finding.check] <= max_per_check:
            rows.append((finding.row, finding.check, finding.detail))
        if len(rows) == row_count:
            break
    say()
    print_table(["Row", "Check", "Reason"], rows, left=(1, 2))
    caption = "Rows are counted from 0."
    hidden_count = len(result.findings) - len(rows)
    if hidden_count:
        caption += (
            f" To see {count(hidden_count, 'more finding')}, give a larger --show, or give --json."
        )
    say(caption, "dim")


def _show_suspects(result: "ScreenResult", row_count: int) -> None:
    say(f"\nThe items are ranked by {result.signal}.", "bold")
    rows = [
        (suspect.row, f"{suspect.score:.3g}", _describe_suggestion(suspect))
        for suspect in result.suspects[:row_count]
    ]
    print_table(["Row", "Suspicion", "The models prefer"], rows, left=(2,))
    say(
        f"These are the first of {count(len(result.suspects), 'row')}. To have speakers judge "
        "them, give the same results to `qa-audit sample` as --suspects. A hard item looks "
        "suspect too.",
        "dim",
    )


def _describe_suggestion(suspect: Suspect) -> str:
    return shorten(". ".join(filter(None, [suspect.suggested, suspect.suggested_text])))


def _show_accuracy(result: "ScreenResult") -> None:
    audited_items = count(result.audited, "audited item")
    say(f"\nThe checks compared with the raters' consensus on {audited_items}", "bold")
    print_table(
        ["Check", "Flagged", "Precision %", "Recall %", "Precision, worst %", "Recall, worst %"],
        [
            (
                accuracy.check,
                accuracy.flagged,
                PERCENT.number(accuracy.precision),
                PERCENT.number(accuracy.recall),
                PERCENT.number(accuracy.worst_precision),
                PERCENT.number(accuracy.worst_recall),
            )
            for accuracy in result.accuracy
            if accuracy.flagged or accuracy.check == "any"
        ],
    )
    say(
        "Precision and recall count any label but the best as a flaw. The two “worst” columns "
        "count only the worst label.",
        "dim",
    )

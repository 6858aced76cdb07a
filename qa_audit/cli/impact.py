"""The `impact` command: its flags, and how its result is printed."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import qa_audit
from qa_audit.cli import model_results, options
from qa_audit.cli.options import Json, WorkspaceDir, comma_separated
from qa_audit.cli.results import show_table
from qa_audit.cli.terminal import console, run, say, text
from qa_audit.model.parameters import DEFAULT_RESAMPLES
from qa_audit.report.numbers import p_value
from qa_audit.report.tables.impact import changed_pairs_table, impact_table

if TYPE_CHECKING:
    from qa_audit.steps.impact import ImpactResult

_AUDIT_PANEL = "The audit"


def _column_option(help_text: str, panel: str = model_results.PANEL) -> object:
    return Option(metavar="COL", help=help_text, rich_help_panel=panel)


def impact(
    results: Annotated[
        list[str],
        Argument(
            metavar="RESULTS",
            help="The models' results on each item: tables, or the logs of lm-evaluation-harness, "
            "Inspect, HELM, lighteval or EuroEval. Give files or folders. Write NAME=PATH to name "
            "a model.",
        ),
    ],
    keep: Annotated[
        list[str] | None,
        Option(
            metavar="LABEL",
            help="Count items with this label as valid too, such as F. Can be repeated.",
        ),
    ] = None,
    metric: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="How to score raw predictions, such as accuracy, exact-match, chrf, chrf+, "
            "chrf++, sentence-chrf, bertscore, rouge-l or span-f1. Use score if the results are "
            "scores already.",
        ),
    ] = None,
    average: Annotated[
        str,
        Option(
            metavar="HOW",
            help="How to combine languages: pooled scores all items together, size weights each "
            "language by its number of items, inverse-tokens by one over its tokens, and equal "
            "gives each the same weight.",
        ),
    ] = "pooled",
    partial: Annotated[
        bool, Option("--partial", help="Go on even if many items have no match.")
    ] = False,
    resamples: Annotated[
        int, Option(metavar="N", help="The number of bootstrap resamples for the intervals.")
    ] = DEFAULT_RESAMPLES,
    seed: Annotated[
        int | None,
        Option(
            metavar="N",
            help="The seed of the random draws. By default, the workspace's, or else 1944.",
        ),
    ] = None,
    benchmark: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The audited benchmark. By default, the one whose items the results have.",
            rich_help_panel=_AUDIT_PANEL,
        ),
    ] = None,
    ratings: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="A file of ratings to use in place of the workspace's.",
            rich_help_panel=_AUDIT_PANEL,
        ),
    ] = None,
    verdict: Annotated[
        str | None,
        _column_option(
            "The column of the results that holds each item's audit label.", _AUDIT_PANEL
        ),
    ] = None,
    labels: options.Labels = None,
    label_map: options.Map = None,
    model: model_results.Models = None,
    task: model_results.Tasks = None,
    score: model_results.Score = None,
    filter_name: model_results.Filter = None,
    item: model_results.Item = None,
    gold: model_results.Gold = None,
    language: Annotated[
        str | None, _column_option("The column that holds each item's language.")
    ] = None,
    keys: options.Keys = None,
    sheet: options.OneSheet = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Measure what the flawed items do to models' scores and ranks."""
    run(
        lambda: qa_audit.impact(
            results,
            ratings=ratings,
            benchmark=benchmark,
            verdict=verdict,
            labels=comma_separated(labels),
            label_map=options.word_pairs(label_map),
            keep=keep or (),
            metric=metric,
            score=score,
            filter=filter_name,
            models=model or (),
            tasks=task or (),
            item=item,
            gold=gold,
            keys=keys,
            language=language,
            average=average,
            partial=partial,
            sheet=sheet,
            encoding=encoding,
            delimiter=delimiter,
            resamples=resamples,
            seed=seed,
            workspace=workspace,
        ),
        _show,
        json,
    )


def _show(result: "ImpactResult") -> None:
    for table in (impact_table([result]), changed_pairs_table([result])):
        if table.shown:
            say(f"\n{table.title}", "bold")
            show_table(table)
            console().print(text(table.caption, "dim"))
    say()
    console().print(text(result.conclusion, "bold"))
    if result.explanation:
        console().print(text(result.explanation))
    if result.chance and result.changed_pairs:
        say(
            f"Compared with {result.chance.draws:,} random choices of items to leave out, p is "
            f"{p_value(result.chance.p_order)} for the changes of order and "
            f"{p_value(result.chance.p_significance)} for the changes of significance.",
            "dim",
        )
    if result.stored:
        say("\nNext, run `qa-audit export` to add this to the tables, the figures and the report.")
    else:
        say(
            "\nNothing was stored, so `qa-audit export` will not show this. To include it, bring "
            "the labels into a workspace with `qa-audit import`, and run `qa-audit impact` there "
            "without --ratings or --verdict."
        )

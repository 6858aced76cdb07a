"""The commands `model run`, `model deviation`, `model judge` and `model extract`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import qa_audit
from qa_audit.cli import options, terminal
from qa_audit.cli.models import options as shared
from qa_audit.cli.options import Json, WorkspaceDir
from qa_audit.cli.results import show_tables
from qa_audit.cli.tables import print_table
from qa_audit.cli.terminal import say
from qa_audit.model.errors import command_line

if TYPE_CHECKING:
    from qa_audit import (
        DeviationResult,
        ExtractResult,
        JudgeResult,
        RunResult,
    )


def run(
    model: shared.Model,
    sources: shared.Sources = None,
    prompting: Annotated[
        str,
        Option(
            metavar="HOW", help="monolingual, cross-lingual (English examples) or translate-test."
        ),
    ] = "monolingual",
    shots: Annotated[int, Option(metavar="K", help="How many examples each prompt has.")] = 8,
    examples: Annotated[
        str | None,
        Option(metavar="FILE", help="The training or validation file to take the examples from."),
    ] = None,
    translations: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="For translate-test, the items in English. By default the model translates.",
        ),
    ] = None,
    instruction: Annotated[
        str | None, Option(metavar="TEXT", help="The first lines of each prompt, in place of ours.")
    ] = None,
    keys: options.Keys = None,
    limit: shared.Limit = None,
    seed: shared.Seed = None,
    endpoint: shared.Endpoint = None,
    concurrency: shared.Concurrency = 4,
    timeout: shared.Timeout = 120,
    max_tokens: shared.MaxTokens = None,
    fresh: shared.Fresh = False,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Have a model answer a benchmark, and write results for `impact` and `sample --suspects`."""
    terminal.run(
        lambda: qa_audit.model_run(
            sources or (),
            model=shared.only(model),
            prompting=prompting,
            shots=shots,
            examples=examples,
            translations=translations,
            instruction=instruction,
            keys=keys,
            limit=limit,
            seed=seed,
            endpoint=endpoint,
            concurrency=concurrency,
            timeout=timeout,
            max_tokens=max_tokens,
            fresh=fresh,
            workspace=workspace,
        ),
        _show_runs,
        json,
    )


def _show_runs(result: "RunResult") -> None:
    from qa_audit.report.tables.probes import describe_gaps, run_tables

    show_tables(run_tables(result))
    say()
    for each in result.runs:
        say(f"{each.name}: wrote {each.path} in the workspace.")
        if each.gaps:
            say(
                f"  Items with no result: {describe_gaps(each.gaps)}. Run this again to retry.",
                "yellow",
            )
    folder = str(Path(result.runs[0].path).parent)
    sample = command_line(["qa-audit", "sample", "SOURCE", "--suspects", folder])
    impact = command_line(["qa-audit", "impact", folder, "--benchmark", result.runs[0].name])
    say(f"\nBefore an audit, to draw more of the items that models get wrong: `{sample}`")
    say(f"After it, to see what the flaws do to the scores: `{impact}`")
    say("Add --partial to that if the runs lack some of the audited items.", "dim")


def deviation(
    scores: Annotated[
        Path | None,
        Argument(
            metavar="FILE",
            help="A table of model, language, task, score and items. By default, the stored runs.",
        ),
    ] = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Show where each model is stronger than the others, by language family and by task."""
    terminal.run(
        lambda: qa_audit.model_deviation(scores, workspace=workspace), _show_deviation, json
    )


def _show_deviation(result: "DeviationResult") -> None:
    from qa_audit.report.tables.probes import deviation_tables

    show_tables(deviation_tables(result))
    say("\nIn a workspace, `qa-audit export` writes these tables and their figures.", "dim")


def judge(
    model: shared.Model,
    sources: shared.Sources = None,
    sampled_only: Annotated[
        bool,
        Option("--sampled-only", help="Judge only the sample, to compare with the speakers first."),
    ] = False,
    keys: options.Keys = None,
    limit: shared.Limit = None,
    endpoint: shared.Endpoint = None,
    concurrency: shared.Concurrency = 4,
    timeout: shared.Timeout = 120,
    max_tokens: shared.MaxTokens = None,
    fresh: shared.Fresh = False,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Have a model label every item by the guidelines. Its verdicts are never ratings."""
    terminal.run(
        lambda: qa_audit.model_judge(
            sources or (),
            model=shared.only(model),
            sampled_only=sampled_only,
            keys=keys,
            limit=limit,
            endpoint=endpoint,
            concurrency=concurrency,
            timeout=timeout,
            max_tokens=max_tokens,
            fresh=fresh,
            workspace=workspace,
        ),
        _show_verdicts,
        json,
    )


def _show_verdicts(result: "JudgeResult") -> None:
    from qa_audit.report.tables.probes import describe_gaps, judge_tables

    show_tables(judge_tables(result))
    say()
    for each in result.benchmarks:
        say(f"{each.name}: wrote {each.path} in the workspace.")
        if each.gaps:
            say(f"  Items with no verdict: {describe_gaps(each.gaps)}.", "yellow")
    words = ["qa-audit", "sample", "SOURCE", "--suspects", result.benchmarks[0].path]
    say(f"\nTo give speakers more of the items that it marks: `{command_line(words)}`")


def extract(
    papers: Annotated[
        list[Path],
        Argument(metavar="PAPER", help="A PDF or a text file, named after its benchmark."),
    ],
    model: shared.Model,
    dataset: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A dataset that gets rows even if the model misses it. You can repeat it.",
        ),
    ] = None,
    endpoint: shared.Endpoint = None,
    concurrency: shared.Concurrency = 4,
    timeout: shared.Timeout = 120,
    max_tokens: shared.MaxTokens = None,
    fresh: shared.Fresh = False,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Draft rows of the catalogue from papers, with a quotation for each value."""
    terminal.run(
        lambda: qa_audit.model_extract(
            papers,
            model=shared.only(model),
            datasets=dataset or (),
            endpoint=endpoint,
            concurrency=concurrency,
            timeout=timeout,
            max_tokens=max_tokens,
            fresh=fresh,
            workspace=workspace,
        ),
        _show_extraction,
        json,
    )


def _show_extraction(result: "ExtractResult") -> None:
    from qa_audit.report.tables.probes import describe_gaps

    for paper in result.papers:
        say(f"\n{paper.name}", "bold")
        rows = [(f.dataset, f.field, f.value or f.problem, f.confidence) for f in paper.values]
        print_table(["Dataset", "Field", "The model's value", "Confidence"], rows, left=range(4))
        if paper.gaps:
            say(f"Pieces of the paper that gave nothing: {describe_gaps(paper.gaps)}.", "yellow")
    push = command_line(["qa-audit", "push", *(paper.name for paper in result.papers)])
    say("\nNo value counts until a person has checked it.")
    say(f"Next: `{push} --team EMAIL`, or `{push} --sheets --team NAME`.")

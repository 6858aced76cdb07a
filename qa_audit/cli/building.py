"""The command `build`, and what other commands show of a benchmark that is being built."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import qa_audit
from qa_audit.cli.options import Json, WorkspaceDir
from qa_audit.cli.tables import print_table
from qa_audit.cli.terminal import run, say
from qa_audit.model.errors import command_line, count, listing
from qa_audit.report.numbers import COEFFICIENT, PERCENT

if TYPE_CHECKING:
    from qa_audit.model.outcomes.building import SpanAgreement, Stages, TaskResults
    from qa_audit.steps.build import BuildResult


def build(
    benchmark: Annotated[
        str, Argument(metavar="NAME", help="A benchmark that was sampled with a task.")
    ],
    output: Annotated[
        Path | None, Option(metavar="DIR", help="The folder to write. By default, built/NAME.")
    ] = None,
    format: Annotated[
        str | None,
        Option(
            "--format",
            metavar="NAME",
            help="conll, squad or multiple-choice. By default, the one that the task gives.",
        ),
    ] = None,
    validation: Annotated[
        str,
        Option(
            metavar="SHARE", help="The share of the items for validation. The rest are the test."
        ),
    ] = "20%",
    group: Annotated[
        str | None,
        Option(
            metavar="COL",
            help="Keep items with the same value here, such as a title, in one split.",
        ),
    ] = None,
    keep_unanswerable: Annotated[
        bool,
        Option(
            "--keep-unanswerable", help="Keep questions that have no answer, as SQuAD 2.0 does."
        ),
    ] = False,
    seed: Annotated[
        int | None,
        Option(
            metavar="N", help="The seed of the split and the keys. By default, the workspace's."
        ),
    ] = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Write the benchmark that speakers have built, with a validation and a test split."""
    run(
        lambda: qa_audit.build(
            benchmark,
            output=output,
            format=format,
            validation=validation,
            group=group,
            keep_unanswerable=keep_unanswerable,
            seed=seed,
            workspace=workspace,
        ),
        _show_build,
        json,
    )


def _show_build(result: "BuildResult") -> None:
    rows = [(s.name, s.items, s.paragraphs, s.tokens, s.spans) for s in result.splits]
    print_table(["Split", "Items", "Paragraphs", "Tokens", "Spans"], rows)
    if result.left_out:
        reasons = (f"{number:,} {reason}" for reason, number in result.left_out.items())
        say(f"\nLeft out: {listing(reasons)}.")
    say(f"\nWrote {listing(result.files)} in {result.folder}")
    split = result.splits[-1].name
    words = [
        "qa-audit",
        "sample",
        result.folder,
        "--split",
        split,
        "--name",
        f"{result.benchmark}-{split}",
    ]
    say(f"To audit it: `{command_line(words)}`")


def say_stages(stages: "Stages") -> None:
    say(
        f"Paragraphs: {stages.to_write:,} to write on, and {stages.no_question:,} with nothing to "
        f"ask. Questions: {stages.to_answer:,} to answer, {stages.unanswerable:,} unanswerable, "
        f"{stages.to_get_options:,} to get wrong options, and {stages.finished:,} finished."
    )


def show_task_results(results: "TaskResults") -> None:
    from qa_audit.model.outcomes.building import SpanAgreement

    for position, benchmark in enumerate(results.benchmarks):
        if position:
            say()
        say(benchmark.name, "bold")
        if isinstance(benchmark, SpanAgreement):
            _show_agreement(benchmark)
            continue
        say_stages(benchmark.stages)
        if benchmark.answerable_share.value is not None:
            tried = benchmark.stages.answerable + benchmark.stages.unanswerable
            share = PERCENT.estimate(benchmark.answerable_share)
            say(f"Answerable, in % of {count(tried, 'question')} that somebody tried: {share}")


def _show_agreement(agreement: "SpanAgreement") -> None:
    say(
        f"Marked: {count(agreement.items, 'item')}, by {count(agreement.raters, 'annotator')}. "
        f"Marked by two or more: {agreement.shared_items:,}. "
        f"Marked differently: {agreement.disputed_items:,}."
    )
    if agreement.span_f1.value is None:
        say("There is no agreement to measure, since no item with a span has two annotators.")
        return
    spans = sum(each.spans for each in agreement.by_tag)
    rows = [
        ("Span F1", spans, COEFFICIENT.estimate(agreement.span_f1)),
        *(
            (f"  {each.tag}", each.spans, COEFFICIENT.estimate(each.f1))
            for each in agreement.by_tag
        ),
        ("Span F1 without tags", spans, COEFFICIENT.estimate(agreement.untyped_f1)),
        ("α on the tokens", "", COEFFICIENT.estimate(agreement.alpha)),
    ]
    say()
    print_table(["Agreement", "Spans", "Value [95% interval]"], rows)

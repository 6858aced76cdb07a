"""The commands `score` and `import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import qa_audit
from qa_audit.cli import options
from qa_audit.cli.building import show_task_results
from qa_audit.cli.options import Json, WorkspaceDir, comma_separated
from qa_audit.cli.results import show_comparison, show_results
from qa_audit.cli.tables import print_table
from qa_audit.cli.terminal import run, say
from qa_audit.model.outcomes.results import Results

if TYPE_CHECKING:
    from qa_audit.steps.import_ratings import ImportResult


def score(
    files: Annotated[
        list[Path] | None,
        Argument(
            metavar="FILE",
            help="The ratings files to score. By default, the workspace's ratings.",
        ),
    ] = None,
    metric: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The distance between labels: ordinal (default), ordinal-gwet, nominal, "
            "interval or ratio.",
        ),
    ] = None,
    ci: Annotated[
        str | None,
        Option(
            metavar="METHOD",
            help="How to compute the confidence interval of alpha: bootstrap (default), "
            "percentile, bca or analytic.",
        ),
    ] = None,
    resamples: Annotated[
        int | None,
        Option(metavar="N", help="The number of bootstrap resamples. By default 10,000."),
    ] = None,
    seed: Annotated[
        int | None,
        Option(
            metavar="N",
            help="The seed for the bootstrap. By default the workspace's seed, or 1944.",
        ),
    ] = None,
    paper: Annotated[
        bool,
        Option(
            "--paper", help="Use the original study's method: --metric ordinal-gwet --ci analytic."
        ),
    ] = False,
    by: Annotated[
        list[str] | None,
        Option(
            metavar="FIELD",
            help="Break each benchmark down by this field, such as a subject. You can repeat it.",
        ),
    ] = None,
    overall: Annotated[
        bool, Option("--overall", help="Add a row with the mean over all the benchmarks.")
    ] = False,
    require: Annotated[
        list[str] | None,
        Option(
            metavar="CONDITION",
            help="Exit with 1 unless every benchmark meets this at the cautious end of its "
            "interval, as in 'OK>=90%' or 'alpha>=0.667'. You can repeat it.",
        ),
    ] = None,
    details: Annotated[
        bool,
        Option("--details", help="Also show alpha for each label, the raters and the error types."),
    ] = False,
    task: Annotated[
        str | None,
        Option(
            "--task",
            metavar="TASK",
            help="Score spans or questions, in the files or in the benchmarks being built.",
        ),
    ] = None,
    tags: Annotated[
        str | None, Option(metavar="A,B", help="With files of spans, refuse any tag but these.")
    ] = None,
    labels: options.Labels = None,
    sheet: options.Sheet = None,
    layout: options.Layout = None,
    item: options.Item = None,
    rater: options.Rater = None,
    value: options.Value = None,
    raters: options.Raters = None,
    per_rater: options.PerRater = False,
    pool: options.Pool = False,
    batch_ids: options.BatchIds = None,
    where: options.RatingsWhere = None,
    comment: options.Comment = None,
    label_map: options.Map = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    header: options.Header = None,
    skip_rows: options.SkipRows = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Compute Krippendorff's alpha and the share of each label."""
    results = run(
        lambda: qa_audit.score(
            files or (),
            workspace=workspace,
            labels=comma_separated(labels),
            metric=metric,
            ci=ci,
            resamples=resamples,
            seed=seed,
            paper=paper,
            by=by or (),
            overall=overall,
            require=require or (),
            sheet=sheet or (),
            layout=layout,
            item=item or (),
            rater=rater,
            value=value,
            raters=comma_separated(raters),
            per_rater=per_rater,
            pool=pool,
            batch_ids=batch_ids,
            where=where or (),
            comment=comment or (),
            label_map=options.word_pairs(label_map),
            encoding=encoding,
            delimiter=delimiter,
            header=header,
            skip_rows=skip_rows,
            task=task,
            tags=tags or (),
        ),
        lambda results: (
            show_results(results, details=details)
            if isinstance(results, Results)
            else show_task_results(results)
        ),
        json,
    )
    if isinstance(results, Results) and not results.ok:
        raise Exit(1)


def compare(
    first: Annotated[str, Argument(metavar="A", help="The benchmark to compare with.")],
    second: Annotated[str, Argument(metavar="B", help="The other benchmark.")],
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Give B's share of each label minus A's, with an interval and a p-value."""
    run(lambda: qa_audit.compare(first, second, workspace=workspace), show_comparison, json)


def import_ratings(
    files: Annotated[list[Path], Argument(metavar="FILE", help="The ratings files to import.")],
    name: Annotated[
        str | None,
        Option(
            "--name",
            metavar="NAME",
            help="The benchmark that was rated. By default, the sample that has these items, "
            "or else the name of the file or sheet.",
        ),
    ] = None,
    construction: options.Construction = None,
    title: options.Title = None,
    language: Annotated[
        str | None, Option(metavar="TAG", help="The language of the rated items, such as de.")
    ] = None,
    metric: Annotated[
        str | None, Option(metavar="NAME", help="Give nominal to accept labels that have no order.")
    ] = None,
    task: Annotated[
        str | None,
        Option(
            "--task",
            metavar="TASK",
            help="Give spans to add CoNLL files or Label Studio's exports of spans.",
        ),
    ] = None,
    labels: options.Labels = None,
    sheet: options.Sheet = None,
    layout: options.Layout = None,
    item: options.Item = None,
    rater: options.Rater = None,
    value: options.Value = None,
    raters: options.Raters = None,
    per_rater: options.PerRater = False,
    pool: options.Pool = False,
    batch_ids: options.BatchIds = None,
    where: options.RatingsWhere = None,
    comment: options.Comment = None,
    label_map: options.Map = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    header: options.Header = None,
    skip_rows: options.SkipRows = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Add the ratings in spreadsheets or other files to the workspace."""
    run(
        lambda: qa_audit.import_ratings(
            files,
            workspace=workspace,
            name=name,
            construction=construction,
            title=title,
            language=language,
            metric=metric,
            labels=comma_separated(labels),
            sheet=sheet or (),
            layout=layout,
            item=item or (),
            rater=rater,
            value=value,
            raters=comma_separated(raters),
            per_rater=per_rater,
            pool=pool,
            batch_ids=batch_ids,
            where=where or (),
            comment=comment or (),
            label_map=options.word_pairs(label_map),
            encoding=encoding,
            delimiter=delimiter,
            header=header,
            skip_rows=skip_rows,
            task=task,
        ),
        _show_import,
        json,
    )


def _show_import(result: "ImportResult") -> None:
    if result.benchmarks:
        _show_imported_ratings(result)
    if result.spans:
        print_table(
            ["Benchmark", "Items", "Annotators", "Answers", "Added", "Revised"],
            [(s.name, s.items, s.raters, s.answers, s.added, s.revised) for s in result.spans],
        )
    if result.answers:
        rows = [(row.benchmark, row.task, row.answers, row.added) for row in result.answers]
        print_table(["Benchmark", "Task", "Answers", "New"], rows, left=(0, 1))
    if any(row.task == "facts" for row in result.answers):
        say("\nNext: `qa-audit coverage`.")
    elif any(row.task != "review" for row in result.answers):
        say("\nNext: `qa-audit fix --sheets`, which hands on what has come in.")
    else:
        say("\nNext: `qa-audit score`.")


def _show_imported_ratings(result: "ImportResult") -> None:
    print_table(
        ["Benchmark", "Items", "Raters", "Ratings", "Added", "Revised", "New comments"],
        [
            (row.name, row.items, row.raters, row.ratings, row.added, row.revised, row.comments)
            for row in result.benchmarks
        ],
    )

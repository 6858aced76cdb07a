"""`impact`: measure what an audit's flawed items do to models' scores and ranks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from qa_audit.audit.load import stored_audit
from qa_audit.model.arguments import as_tuple, check_choice
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.file_options import FileOptions
from qa_audit.model.lacking_flags import PLAIN_TABLE_ADVICE, ROW_FLAGS, without_flags
from qa_audit.model.notices import note, progress, warn
from qa_audit.model.outcomes.impact import AVERAGES, Impact
from qa_audit.model.parameters import DEFAULT_RESAMPLES, DEFAULT_SEED, check_resamples, check_seed
from qa_audit.model.python_messages import python_api
from qa_audit.model.scale import DEFAULT_SCALE, Scale
from qa_audit.model.view import KEY_STYLES
from qa_audit.rankings.align import JoinedAudit, JoinSummary, join_to_audit
from qa_audit.rankings.choose_tasks import choose_tasks
from qa_audit.rankings.combine import combine_runs
from qa_audit.rankings.model_scores import model_scores
from qa_audit.rankings.verdicts import (
    AuditVerdicts,
    verdicts_from_audit,
    verdicts_from_ratings,
    verdicts_from_results,
)
from qa_audit.readers.frames import (
    Frame,
    Tables,
    as_dataframe,
    frames_as_files,
    has_shuffled_index,
    is_frame,
)
from qa_audit.readers.ratings.flags import COLUMN_AND_FILE_FLAGS, RatingsFlags, read_options
from qa_audit.readers.ratings.read import read_ratings
from qa_audit.readers.runs.read import read_runs
from qa_audit.readers.runs.run import Run, RunOptions
from qa_audit.stats.models.impact import impact_of
from qa_audit.stats.models.metrics.registry import metric_named
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.model_scores import write_model_scores
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.selection import without_pilots


@dataclass(frozen=True)
class ImpactResult(Impact):
    """The impact of the flawed items, and how the results were joined to the audit."""

    join: JoinSummary
    # Whether the results were stored in the workspace, for `export`.
    stored: bool


@python_api
def impact(
    results: Tables,
    *,
    ratings: str | Path | Frame | None = None,
    benchmark: str | None = None,
    verdict: str | None = None,
    labels: Sequence[str] = (),
    label_map: Mapping[str, str] | None = None,
    keep: str | Sequence[str] = (),
    metric: str | None = None,
    score: str | None = None,
    filter: str | None = None,
    models: str | Sequence[str] = (),
    tasks: str | Sequence[str] = (),
    item: str | None = None,
    gold: str | None = None,
    keys: str | None = None,
    language: str | None = None,
    average: str = "pooled",
    partial: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    resamples: int = DEFAULT_RESAMPLES,
    seed: int | None = None,
    workspace: str | Path | None = None,
) -> ImpactResult:
    r"""Compare models' scores and ranks on all audited items with those on the valid items.

    The audit's labels come from the workspace, from a file of `ratings`, or from a `verdict`
    column in the results. If they come from the workspace, the models' results on the sample are
    stored there for `export`.

    Args:
        results: Files or folders with a result for each item: tables, or the logs of
            lm-evaluation-harness, Inspect, HELM, lighteval or EuroEval. Write `NAME=PATH` to name
            a model. A table may be a DataFrame or a `datasets.Dataset`, and a dictionary of those
            has one for each model's name.
        ratings: A file or a table of ratings to use in place of the workspace's.
        benchmark: The audited benchmark. By default, the one whose items the results have.
        verdict: The column of the results that holds each item's audit label.
        labels: The audit's labels, worst first. By default, the workspace's.
        label_map: Translates words in the ratings, or in the verdict column, into labels.
        keep: Labels that count as valid, besides the best one.
        metric: How to score raw predictions, such as "accuracy" or "chrf". "score" takes numbers
            as they are. By default, it is chosen from the results.
        score: Which score to use if the results have several, such as "acc_norm".
        filter: Which filter to use if a harness log has several.
        models: Names or glob patterns of the models to take from a table. By default, all.
        tasks: Names or glob patterns of the tasks to use, if the results hold several. By default,
            those that hold the audited items.
        item: The column of item ids.
        gold: The column of right answers.
        keys: How a right answer names its option, such as "letters", "from-0" or "from-1".
        language: The column that holds each item's language.
        average: "pooled" scores all items together. The others score each language, and take a
            mean: "size" weights it by their items, "inverse-tokens" by one over their tokens, and
            "equal" not at all.
        partial: Whether to go on even if many items have no match.
        sheet: The sheet to read, if the results are in a workbook.
        encoding: The text encoding of the results. By default, it is detected.
        delimiter: The character between the columns of the results. By default, it is detected.
        resamples: The number of bootstrap resamples for the intervals.
        seed: The seed of the random draws. By default, the workspace's, or else 1944.
        workspace: The workspace's folder. By default, it is looked for from the current folder.

    Returns:
        Each model's scores and ranks, the pairs of models that change, and a conclusion in words.

    Example:
        >>> import qa_audit
        >>> from pathlib import Path
        >>> _ = Path("results.csv").write_text(
        ...     "item,small,large,verdict\n1,0,1,OK\n2,1,1,OK\n3,1,0,IC\n4,1,0,IC\n"
        ... )
        >>> result = qa_audit.impact("results.csv", verdict="verdict")
        >>> [(model.model, model.all.value, model.valid.value) for model in result.models]
        [('small', 0.75, 0.5), ('large', 0.5, 1.0)]
    """
    chosen_metric = None if metric is None else metric_named(metric)
    check_choice("--average", average, AVERAGES)
    check_choice("--keys", keys, KEY_STYLES)
    space = Workspace.open(workspace) if workspace else Workspace.find(None)
    config = read_config(space) if space else None
    if seed is None:
        seed = config.seed if config else DEFAULT_SEED
    check_resamples(resamples)
    check_seed(seed)
    scale = config.scale if config else DEFAULT_SCALE
    if labels:
        scale = Scale(as_tuple(labels))

    labels_are_in_results = bool(verdict) or _is_among(ratings, results)
    audits: list[AuditVerdicts] = []
    if not labels_are_in_results:
        if ratings is not None:
            audits = _audits_in_file(ratings, benchmark, labels, label_map or {}, scale)
        elif space and config:
            audits = _audits_in_workspace(space, config, benchmark)
    run_options = RunOptions(
        scoring=metric,
        score=score,
        filter=filter,
        models=as_tuple(models),
        item=item,
        gold=gold,
        language=language,
        verdict=verdict,
        sheet=sheet,
        opening=FileOptions(encoding, delimiter),
    )
    with frames_as_files(results, are_results=True) as files:
        with without_flags(ROW_FLAGS, PLAIN_TABLE_ADVICE):
            runs = read_runs([file.with_name for file in files], run_options, _text_fields(audits))
        runs, audits = choose_tasks(runs, audits, as_tuple(tasks))
        run = combine_runs(runs, partial)
        if audits:
            joined = join_to_audit(audits, run, partial)
            if joined.by == "position" and is_frame(ratings) and has_shuffled_index(ratings):
                raise InputError(
                    "The ratings' index is not in order, so they cannot be matched by position.",
                    fix="Give the ratings and the results a column `id`, or use `sort_index()`.",
                )
        elif run.verdict_column and (labels_are_in_results or ratings is None):
            name = benchmark or Path(files[0].location).stem
            joined = _join_own_verdicts(name, run, scale, label_map or {})
        else:
            raise _no_ratings_error(benchmark)
        scores = model_scores(
            run,
            joined,
            metric=chosen_metric,
            keys=keys,
            average=average,
            keep=_labels_to_keep(joined.audit.scale, as_tuple(keep)),
            resamples=resamples,
            seed=seed,
        )

    audit = joined.audit
    progress("Resampling")
    comparison = impact_of(
        audit.name, scores, audit.consensus, audit.scale.labels, audit.weights, audit.corrections
    )
    if comparison is None:
        raise InputError(
            "None of the items that have results has been rated yet.",
            place=audit.name,
            fix="Run `qa-audit pull` to fetch the latest ratings.",
        )
    summary = _summarise_join(joined, run, comparison.items)
    should_store = bool(space and audits and ratings is None)
    if space and should_store:
        with space.locked():
            write_model_scores(space, audit.name, scores)
    return ImpactResult(**vars(comparison), join=summary, stored=should_store)


def _is_among(ratings: object, results: Tables) -> bool:
    """Return whether the ratings are given as one of the tables of results."""
    tables = results if isinstance(results, list | tuple) else [results]
    paths = [str(table) for table in tables if isinstance(table, str | Path)]
    return any(table is ratings for table in tables) or (
        isinstance(ratings, str | Path) and str(ratings) in paths
    )


def _audits_in_file(
    source: str | Path | Frame,
    benchmark: str | None,
    labels: Sequence[str],
    label_map: Mapping[str, str],
    scale: Scale,
) -> list[AuditVerdicts]:
    flags = RatingsFlags(label_map=label_map)
    options = read_options(flags, labels, (scale, DEFAULT_SCALE), needs_order=True)
    advice = "read it with `qa-audit import FILE`, and then leave out --ratings."
    with without_flags(COLUMN_AND_FILE_FLAGS, advice):
        benchmarks = read_ratings(
            as_dataframe(source) if is_frame(source) else [Path(str(source))], options
        )
    return [
        verdicts_from_ratings(ratings)
        for ratings in benchmarks
        if benchmark in (None, ratings.benchmark)
    ]


def _audits_in_workspace(
    space: Workspace, config: Config, benchmark: str | None
) -> list[AuditVerdicts]:
    if not (config.benchmarks or benchmark):
        return []
    names = without_pilots(config, benchmark or ())
    audits = [stored_audit(space, config, name, config.scale) for name in names]
    unrated = [name for name, audit in zip(names, audits, strict=True) if not audit.entries]
    if 0 < len(unrated) < len(names):
        note(f"The results are not compared with what has no ratings yet: {listing(unrated)}.")
    return [verdicts_from_audit(audit, config) for audit in audits if audit.entries]


def _text_fields(audits: Sequence[AuditVerdicts]) -> set[str]:
    """Return the fields that hold the audited items' text. Such a column is not a model."""
    fields: set[str] = set()
    for audit in audits:
        first_item = next(iter(audit.item_keys.values()), None)
        if first_item and first_item.parts:
            fields.update(first_item.parts.texts)
    return fields


def _join_own_verdicts(
    name: str, run: Run, scale: Scale, label_map: Mapping[str, str]
) -> JoinedAudit:
    audit = verdicts_from_results(name, run, scale, label_map)
    return JoinedAudit(audit, {item: int(item) for item in audit.consensus}, by="row")


def _no_ratings_error(benchmark: str | None) -> InputError:
    ratings = f"ratings of {benchmark}" if benchmark else "ratings"
    return InputError(
        f"There are no {ratings} to join the results to.",
        fix="Run this in a workspace that has ratings, or give --ratings FILE or --verdict COLUMN.",
    )


def _labels_to_keep(scale: Scale, keep: Sequence[str]) -> list[str]:
    """Return the flawed labels that --keep counts as valid, in the order of the scale."""
    if not scale.ordered:
        raise InputError(
            "The labels have no order, so it is not known which of them means a valid item.",
            fix="List the labels worst first with --labels.",
        )
    labels = {scale.match(word) for argument in keep for word in argument.split(",")}
    if not labels <= set(scale.labels[1:]):
        raise InputError(
            f"--keep takes any label but the worst, and you gave {listing(keep)}.",
            fix=f"Choose from {listing(scale.labels[1:])}.",
        )
    return [label for label in scale.flawed if label in labels]


def _summarise_join(joined: JoinedAudit, run: Run, matched_items: int) -> JoinSummary:
    """Return the summary of the join, and warn of the audited items that have no result."""
    unmatched = tuple(item for item in joined.audit.consensus if item not in joined.positions)
    if unmatched:
        warn(
            f"Left out {count(len(unmatched), 'audited item')} with no result: "
            f"{listing(unmatched, 5)}."
        )
    return JoinSummary(
        by=joined.by,
        audited=len(joined.audit.consensus),
        matched=matched_items,
        unmatched=unmatched,
        unaudited_results=len(run.items) - matched_items,
    )

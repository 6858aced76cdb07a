"""The `score` step: agreement and the share of each label, for a workspace or for files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from qa_audit.audit.load import Audit
from qa_audit.audit.parts import check_fields
from qa_audit.audit.requirements import Requirement, check_requirements
from qa_audit.audit.results import default_metric, results_of, score_workspace
from qa_audit.model.arguments import as_tuple, check_choice, refuse_flags
from qa_audit.model.building import BUILDING_TASKS
from qa_audit.model.errors import InputError
from qa_audit.model.notices import note
from qa_audit.model.outcomes.building import TaskResults
from qa_audit.model.outcomes.results import Results
from qa_audit.model.parameters import DEFAULT_RESAMPLES, DEFAULT_SEED, Parameters
from qa_audit.model.python_messages import python_api
from qa_audit.model.scale import DEFAULT_SCALE
from qa_audit.readers.frames import Frame, as_dataframe, is_frame
from qa_audit.readers.ratings.flags import RatingsFlags, read_options
from qa_audit.readers.ratings.read import read_ratings
from qa_audit.readers.spans.hint import suggesting_spans
from qa_audit.workspace.analysis import write_results
from qa_audit.workspace.config import read_config
from qa_audit.workspace.contents import Contents
from qa_audit.workspace.paths import Workspace

_PAPER_METRIC = "ordinal-gwet"
_PAPER_CI = "analytic"


@python_api
def score(
    ratings: str | Path | Sequence[str | Path] | Frame = (),
    *,
    workspace: str | Path | None = None,
    labels: Sequence[str] = (),
    metric: str | None = None,
    ci: str | None = None,
    resamples: int | None = None,
    seed: int | None = None,
    paper: bool = False,
    by: str | Sequence[str] = (),
    overall: bool = False,
    require: str | Sequence[str] = (),
    sheet: str | Sequence[str] = (),
    layout: str | None = None,
    item: str | Sequence[str] = (),
    rater: str | None = None,
    value: str | None = None,
    raters: Sequence[str] = (),
    per_rater: bool = False,
    pool: bool = False,
    batch_ids: str | None = None,
    where: str | Sequence[str] = (),
    comment: str | Sequence[str] = (),
    label_map: Mapping[str, str] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    task: str | None = None,
    tags: str | Sequence[str] = (),
) -> Results | TaskResults:
    """Compute Krippendorff's alpha and the share of each label, for each benchmark.

    With files or a DataFrame, nothing is written. Without them, the workspace's ratings are
    scored, and the results are written to analysis/results.json.

    Args:
        ratings: A ratings file, several files, a DataFrame or a `datasets.Dataset`. By default,
            the workspace's ratings.
        workspace: The workspace's folder. By default, the nearest one with a qa-audit.toml.
        labels: The labels, from worst to best. By default, those of the workspace or the file.
        metric: The distance between labels: "ordinal", "ordinal-gwet", "nominal", "interval" or
            "ratio". By default "ordinal", or "nominal" if the workspace's labels have no order.
        ci: The method for alpha's confidence interval: "bootstrap" (the default), "percentile",
            "bca" or "analytic".
        resamples: The number of bootstrap resamples. By default 10,000.
        seed: The seed for the bootstrap. By default the workspace's seed, or 1944.
        paper: Whether to use the original study's method: metric "ordinal-gwet", ci "analytic".
        by: Fields of the items, such as "subject". Each value gets results of its own.
        overall: Whether to add the mean over all the benchmarks.
        require: Conditions such as "OK>=90%" or "alpha>=0.667". Every benchmark must meet them at
            the cautious end of its interval, or the result's `ok` is False.
        sheet: The sheets of a workbook to read, as names or as patterns such as "arc*".
        layout: "wide", "long", "counts" or "raters-in-rows". By default the table shows it.
        item: The column, or the columns, that identify an item.
        rater: The column of a long table that names the rater, or a dotted path to it.
        value: The column of a long table, or of one rater's file, that holds the label. It may
            be a dotted path, or the shared start of the columns of one question.
        raters: The columns of a wide table that are raters.
        per_rater: Whether each file holds the labels of one rater.
        pool: Whether the files or sheets are batches of one study, and so one benchmark.
        batch_ids: With `pool`, "shared" if an id means the same item in every batch, or
            "separate" if each batch has its own items. Needed only if the files do not show it.
        where: Conditions that a row of the file must meet, such as "round=2".
        comment: The column of comments. In a wide table, one for each rater, as "RATER=COLUMN".
        label_map: Your words for the labels, as in {"good": "OK"}. "" means no rating.
        encoding: The encoding of a text file, such as "cp1252". By default it is detected.
        delimiter: The character between the cells of a text file. By default it is detected.
        header: Whether the first row names the columns. By default it is detected.
        skip_rows: The number of rows above the table. By default it is detected.
        task: "spans" or "questions", to score files of spans or the benchmarks that are being
            built. A workspace that has only those needs no task.
        tags: With files of spans, the tags that they may have, such as "PER,ORG,LOC".

    Returns:
        The results. `benchmarks` holds each benchmark's alpha, label shares and raters. For
        a task it holds the agreement on spans, or how far the questions have come.

    Example:
        >>> import qa_audit
        >>> import pandas as pd
        >>> table = pd.DataFrame(
        ...     {"rater_1": ["OK", "F", "IC", "OK"], "rater_2": ["OK", "F", "IC", "F"]}
        ... )
        >>> (benchmark,) = qa_audit.score(table, metric="nominal").benchmarks
        >>> round(benchmark.alpha.value, 2)
        0.67
    """
    flags = RatingsFlags(
        sheet=sheet,
        layout=layout,
        item=item,
        rater=rater,
        value=value,
        raters=raters,
        per_rater=per_rater,
        pool=pool,
        batch_ids=batch_ids,
        where=where,
        comment=comment,
        label_map=label_map,
        encoding=encoding,
        delimiter=delimiter,
        header=header,
        skip_rows=skip_rows,
    )
    check_choice("--task", task, BUILDING_TASKS)
    requirements = [Requirement.parse(text) for text in as_tuple(require)]
    sources = as_dataframe(ratings) if is_frame(ratings) else list(map(Path, as_tuple(ratings)))
    has_sources = isinstance(sources, pd.DataFrame) or bool(sources)
    space = Workspace.find(workspace) if has_sources else Workspace.open(workspace)
    config = read_config(space) if space else None
    if seed is None:
        seed = config.seed if config else DEFAULT_SEED
    if resamples is None:
        resamples = DEFAULT_RESAMPLES
    being_built = {} if has_sources or config is None else config.being_built
    if task or (being_built and config and not config.audited):
        verdict_flags: dict[str, object] = {
            "--metric": metric,
            "--ci": ci,
            "--paper": paper,
            "--overall": overall,
        }
        verdict_flags |= {
            "--by": as_tuple(by),
            "--require": requirements,
            "--labels": as_tuple(labels),
        }
        refuse_flags(task or next(iter(being_built.values())), verdict_flags)
        parameters = Parameters(resamples=resamples, seed=seed)
        return _score_task(task, sources if has_sources else None, flags, tags, space, parameters)
    if tags:
        raise InputError("--tags applies only to files of spans.", fix="Add --task spans.")
    for name, its_task in being_built.items():
        note(f"{name} is being built, so it is scored by `qa-audit score --task {its_task}`.")
    if paper:
        _check_agrees_with_paper("--metric", metric, _PAPER_METRIC)
        _check_agrees_with_paper("--ci", ci, _PAPER_CI)
        metric, ci = _PAPER_METRIC, _PAPER_CI
    if not metric:
        metric = (
            default_metric(config.scale) if config and not (has_sources or labels) else "ordinal"
        )
    parameters = Parameters(metric, ci or "bootstrap", resamples, seed)
    parameters = replace(parameters, by=tuple(dict.fromkeys(as_tuple(by))), overall=overall)

    if has_sources or space is None or config is None:
        known_scales = (config.scale, DEFAULT_SCALE) if config else (DEFAULT_SCALE,)
        options = read_options(
            flags, labels, known_scales, needs_order=metric != "nominal", metric=metric
        )
        with suggesting_spans(sources if isinstance(sources, list) else ()):
            audits = [Audit(table) for table in read_ratings(sources, options)]
        check_fields(audits, parameters.by)
        return _with_requirements(results_of(audits, parameters), requirements)

    if flags.any_given:
        raise _no_file_error()
    parameters = replace(parameters, labels=as_tuple(labels) or None)
    with space.locked():
        results, _ = score_workspace(space, config, parameters)
        write_results(space, results)
        Contents(space).record_score()
        if results.pilots:
            # The report's libraries take a while to load, and most workspaces have no pilot.
            from qa_audit.publishing.pilots import write_pilot_reports

            write_pilot_reports(space, config, results)
    return _with_requirements(results, requirements)


def _score_task(
    task: str | None,
    sources: object,
    flags: RatingsFlags,
    tags: str | Sequence[str],
    workspace: Workspace | None,
    parameters: Parameters,
) -> TaskResults:
    # An audit does not wait for these to load.
    from qa_audit.building.scoring import score_drafts, score_files
    from qa_audit.building.span_flags import span_files, span_options

    if sources is not None or workspace is None:
        return score_files(span_files(task or "", sources), span_options(flags, tags), parameters)
    if flags.any_given or tags:
        raise _no_file_error()
    return score_drafts(workspace, read_config(workspace), task, parameters)


def _no_file_error() -> InputError:
    return InputError(
        "You gave flags that say how to read a ratings file, but no file.",
        fix="Name the file, or remove those flags to score the workspace.",
    )


def _with_requirements(results: Results, requirements: Sequence[Requirement]) -> Results:
    checked = tuple(check_requirements(requirements, results.benchmarks))
    return replace(results, requirements=checked)


def _check_agrees_with_paper(flag: str, value: str | None, paper_value: str) -> None:
    if value and value != paper_value:
        raise InputError(
            f"--paper sets {flag} {paper_value}, but you gave {flag} {value}.",
            fix="Remove one of them.",
        )

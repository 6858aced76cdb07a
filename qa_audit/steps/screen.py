"""The `screen` step: run the automatic checks on a whole benchmark. Findings are never ratings."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from qa_audit.audit.answers import answers_location
from qa_audit.audit.frame_sources import kept_copy
from qa_audit.audit.media import media_folder_location, media_reader
from qa_audit.audit.named_source import resolve_source
from qa_audit.audit.sampled_unit import with_sampled_unit
from qa_audit.audit.source_copy import has_sampled_rows, is_sampled_content
from qa_audit.audit.sources import (
    default_name,
    is_dataset,
    open_source,
    stored_manifest,
)
from qa_audit.checks.accuracy import check_accuracy
from qa_audit.checks.benchmark import Screening
from qa_audit.checks.gate import check_names, failures
from qa_audit.checks.run import screen_source
from qa_audit.model.arguments import as_tuple, check_choice
from qa_audit.model.errors import InputError
from qa_audit.model.items import Manifest
from qa_audit.model.lacking_flags import PLAIN_TABLE_ADVICE, ROW_FLAGS, without_flags
from qa_audit.model.notices import warn
from qa_audit.model.outcomes.checks import ScreeningSummary, ScreenResult
from qa_audit.model.python_messages import python_api
from qa_audit.model.view import KEY_STYLES, ViewSpec
from qa_audit.rankings.suspects.request import SignalRequest
from qa_audit.readers.benchmarks.source import Source
from qa_audit.readers.frames import Frame, Tables, frames_as_files
from qa_audit.readers.media import BROKEN, MISSING
from qa_audit.readers.runs.run import RunOptions
from qa_audit.workspace.check_summary import write_screening
from qa_audit.workspace.config import Config, Recipe, read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.samples import read_sample, stored_source

# These flags say how to read the benchmark, so they are no help with a file of results.
_FLAGS_OF_THE_SOURCE = (*ROW_FLAGS, "--encoding", "--delimiter", "--sheet")


class _Checks(NamedTuple):
    """What the caller asked to have checked."""

    keys: str | None
    scripts: Sequence[str]
    fail_on: Sequence[str]
    signal: SignalRequest
    save_suspects: str | Path | None


@python_api
def screen(
    source: str | Path | Frame,
    *,
    workspace: str | Path | None = None,
    where: str | Sequence[str] = (),
    keys: str | None = None,
    scripts: str | Sequence[str] = (),
    config: str | None = None,
    split: str | None = None,
    revision: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    item_per: str | None = None,
    answers: str | Path | None = None,
    results: Tables = (),
    models: str | Sequence[str] = (),
    tasks: str | Sequence[str] = (),
    metric: str | None = None,
    score: str | None = None,
    filter: str | None = None,
    item: str | None = None,
    gold: str | None = None,
    partial: bool = False,
    save_suspects: str | Path | None = None,
    fail_on: str | Sequence[str] = (),
    media_folder: str | Path | None = None,
) -> ScreenResult:
    """Run the automatic checks on every item of a benchmark.

    No workspace is needed. If the benchmark was sampled in one, the totals are saved for its card,
    and the findings are compared with the labels that people gave.

    Args:
        source: A file, a folder, a pattern of files, a Hugging Face dataset id, the name of a
            benchmark in the workspace, a DataFrame or a `datasets.Dataset`.
        workspace: The workspace's folder. By default, the nearest folder upwards that has a
            qa-audit.toml, if there is one.
        where: One or more conditions, such as "lang=is". Only rows that meet them all are checked.
        keys: How an answer key names the correct option: "letters", "from-0", "from-1", "labels",
            "text" or "one-hot". By default, it is found from the data.
        scripts: One or more scripts to expect, such as "Latn". By default, each column's usual
            scripts are expected.
        config: The configuration of a Hugging Face dataset.
        split: The split to read, such as "test".
        revision: The commit, tag or branch of a Hugging Face dataset.
        sheet: The sheet to read from a workbook.
        encoding: The encoding of a text file, such as "cp1252". By default, it is detected.
        delimiter: The character between a table's columns. By default, it is detected.
        header: Whether a table's first row holds the column names. By default, it is detected.
        skip_rows: The number of rows to skip above a table.
        item_per: What one item is: a "line" of plain text, a "block" of lines that ends at an
            empty line, or a "passage" with all its questions.
        answers: A text file with each item's answer key on a line of its own, in the items' order.
        results: Models' results on each item, as `impact` reads them, or a table of `row,score`.
            Every item is ranked by how strongly they speak against it.
        models: Names or glob patterns of the models to take from a table of results.
        tasks: Names or glob patterns of the tasks to use, if the results hold several.
        metric: How to score raw predictions. "score" takes numbers as they are.
        score: Which score to use if the results have several.
        filter: Which filter to use if a harness log has several.
        item: The results' column of item ids.
        gold: The results' column of right answers.
        partial: Whether to go on even if many items have no result.
        save_suspects: A new CSV file for the ranking, which `sample` takes as `suspects`.
        fail_on: Names of checks, or "any". If one flags an item, the result's `ok` is False.
        media_folder: Where the paths of pictures and sounds start. By default, beside the source.

    Returns:
        The findings, their number for each check, and how well they agree with the audit.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.screen("science-quiz")
        >>> result.items, result.flagged
        (36, 0)
    """
    check_choice("--keys", keys, KEY_STYLES)
    gating_checks = check_names(as_tuple(fail_on))
    run_options = RunOptions(metric, score, filter, as_tuple(models), item, gold)
    space = Workspace.open(workspace) if workspace else Workspace.find(None)
    root = space.root if space else Path.cwd()
    settings = read_config(space) if space else None
    options = Recipe(
        config=config,
        split=split,
        revision=revision,
        where=as_tuple(where),
        sheet=sheet,
        encoding=encoding,
        delimiter=delimiter,
        header=header,
        skip_rows=skip_rows,
        item_per=item_per,
        answers=answers_location(answers, root),
        media_folder=media_folder_location(media_folder, root),
    )
    with (
        frames_as_files([source]) as (source_file,),
        frames_as_files(results, are_results=True) as results_files,
    ):
        named_results = tuple(file.with_name for file in results_files)
        request = SignalRequest(named_results, run_options, as_tuple(tasks), partial, keys)
        _check_signal_flags(request, save_suspects)
        location = source_file.location
        if source_file.is_temporary:
            # A table that was sampled here is compared with its audit, as a file would be.
            location = str(kept_copy(root, Path(location)) or location)
        benchmark, recipe = resolve_source(location, options, settings, root)
        checks = _Checks(keys, as_tuple(scripts), gating_checks, request, save_suspects)
        return _screen(space, settings, benchmark, recipe, checks)


def _screen(
    space: Workspace | None,
    settings: Config | None,
    benchmark: str | None,
    recipe: Recipe,
    checks: _Checks,
) -> ScreenResult:
    root = space.root if space else Path.cwd()
    manifest = stored_manifest(space, benchmark)
    if space and manifest and (sample := read_sample(space, manifest.name)):
        recipe = with_sampled_unit(recipe, root, sample)
    opened_source, identify_content = open_source(recipe, root, manifest)
    view = settings.benchmarks[benchmark].view if settings and benchmark else None
    screening = screen_source(
        opened_source, media_reader(recipe, root), recipe.where, view, checks.keys, checks.scripts
    )
    result = _result_of(benchmark or default_name(recipe.source or "", root), screening)
    result = replace(result, failed=failures(screening, checks.fail_on))
    if checks.signal.results:
        result = _with_suspects(
            result, opened_source, recipe, view, checks.signal, checks.save_suspects
        )
    if not (space and settings and benchmark):
        return result
    sampled_content = stored_source(space, benchmark)
    if not sampled_content:
        return result
    # A commit is not proof: release 0.1 could record one and draw from an older cached copy.
    sample = read_sample(space, benchmark) if is_dataset(recipe, root) else None
    has_other_rows = sample is not None and not has_sampled_rows(opened_source, sample)
    if has_other_rows or not is_sampled_content(sampled_content, recipe, identify_content()):
        warn(
            f"The findings are not compared with the audit of {benchmark}, because its sample was "
            "drawn from other content than the source has now. To compare them, restore the "
            "version that was sampled."
        )
        return result
    if manifest and not _fits_sample(result.items, manifest):
        warn(
            f"The findings are not compared with the audit of {benchmark}, because the source is "
            "now read as other items than were sampled. If you changed the benchmark's settings, "
            "restore them."
        )
        return result
    _save_summary(space, result, sampled_content)
    return _with_accuracy(result, screening, space, settings)


def _check_signal_flags(request: SignalRequest, save_suspects: str | Path | None) -> None:
    if not request.results and (request != SignalRequest((), keys=request.keys) or save_suspects):
        raise InputError(
            "You gave a flag for models' results, but no results.", fix="Add --results FILE."
        )
    if save_suspects and Path(save_suspects).exists():
        raise InputError(
            "This file exists already.",
            place=save_suspects,
            fix="Give --save-suspects a name that is new.",
        )


def _with_suspects(
    result: ScreenResult,
    source: Source,
    recipe: Recipe,
    view: ViewSpec | None,
    request: SignalRequest,
    save_suspects: str | Path | None,
) -> ScreenResult:
    # The readers of results are slow to load, and a plain screening needs none of them.
    from qa_audit.rankings.suspects.score_table import write_score_table
    from qa_audit.rankings.suspects.signal import read_signal

    with without_flags(_FLAGS_OF_THE_SOURCE, PLAIN_TABLE_ADVICE):
        _, signal = read_signal(result.name, source, recipe.where, view, request)
    if save_suspects:
        write_score_table(Path(save_suspects), signal)
    return replace(result, signal=signal.description, suspects=signal.suspects)


def _fits_sample(row_count: int, manifest: Manifest) -> bool:
    """Return whether the sample may have been drawn from this many rows."""
    # With --all, the population may be that of a larger benchmark.
    drawn_from = manifest.items if manifest.rule == "all" else manifest.population
    # Rows that another language lacks, or that a pilot had, were passed over.
    if manifest.parallel or manifest.excluded:
        return drawn_from <= row_count <= manifest.source_rows
    return row_count == drawn_from


def _result_of(name: str, screening: Screening) -> ScreenResult:
    return ScreenResult(
        name=name,
        items=screening.items,
        flagged=len({row for row, _ in screening.findings.places()}),
        counts=screening.findings.counts(),
        answer_positions=screening.positions,
        warnings=(screening.skew,) if screening.skew else (),
        audited=0,
        accuracy=(),
        findings=screening.findings,
    )


def _save_summary(
    workspace: Workspace, result: ScreenResult, content: dict[str, str | None]
) -> None:
    summary = ScreeningSummary(
        source=content,
        items=result.items,
        flagged=result.flagged,
        counts=result.counts,
        warnings=list(result.warnings),
    )
    with workspace.locked():
        write_screening(workspace, result.name, summary)


def _with_accuracy(
    result: ScreenResult, screening: Screening, workspace: Workspace, config: Config
) -> ScreenResult:
    """Add each check's precision and recall, if the audit has a consensus on an ordered scale."""
    # These load pandas, which a screening outside a workspace does not need.
    from qa_audit.audit.load import stored_audit
    from qa_audit.audit.weights import suspects_weights

    audit = stored_audit(workspace, config, result.name, config.scale)
    items = audit.rated_items()
    consensus_by_row = {
        item.row: item.consensus for item in items if item.row is not None and item.consensus
    }
    if not consensus_by_row or not config.scale.ordered:
        return result
    checks_by_row: dict[int, set[str]] = {}
    for row, check in screening.findings.places():
        if row in consensus_by_row:
            checks_by_row.setdefault(row, set()).add(check)
    weights = suspects_weights(audit)
    weight_by_row = {item.row or 0: weights[item.item] for item in items} if weights else None
    accuracy = check_accuracy(checks_by_row, consensus_by_row, config.scale.labels, weight_by_row)
    if MISSING in screening.not_run:
        accuracy = tuple(each for each in accuracy if each.check not in (MISSING, BROKEN))
    return replace(result, audited=len(consensus_by_row), accuracy=accuracy)

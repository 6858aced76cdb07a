"""The `import` step: adding ratings from files to the workspace."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.building.importing import ImportedSpans, import_spans
from qa_audit.building.span_flags import span_files, span_options
from qa_audit.campaign.offline.log_entries import ImportedBenchmark, PlannedImport, plan_import
from qa_audit.campaign.offline.match_sample import find_rated_sample, has_only_positions
from qa_audit.campaign.offline.returned import ImportedAnswers, ReturnedAnswers, returned_rows
from qa_audit.campaign.offline.shared_columns import refuse_ambiguous_numbers
from qa_audit.model.arguments import as_tuple, check_choice, check_title, refuse_flags
from qa_audit.model.building import BUILDING_TASKS
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.items import Sample
from qa_audit.model.languages import check_language
from qa_audit.model.log import Entry
from qa_audit.model.notices import note, warn
from qa_audit.model.outcomes.record import Record
from qa_audit.model.outcomes.results import CONSTRUCTIONS
from qa_audit.model.parameters import METRICS
from qa_audit.model.python_messages import python_api
from qa_audit.model.ratings import Ratings
from qa_audit.model.scale import DEFAULT_SCALE, Scale
from qa_audit.readers.frames import Frame, as_dataframe, is_frame
from qa_audit.readers.ratings.flags import RatingsFlags, read_options
from qa_audit.readers.ratings.read import read_ratings
from qa_audit.readers.spans.hint import suggesting_spans
from qa_audit.readers.verdicts import refuse_verdicts
from qa_audit.workspace.config import Config, Recipe, read_config
from qa_audit.workspace.editing import record_benchmark, record_description, record_scale
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.projects import is_in_use
from qa_audit.workspace.ratings_log import (
    PRACTICE_LOG,
    append_log,
    read_fruitless_imports,
    read_log,
    record_fruitless_import,
)
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.samples import read_gold, read_practice, read_sample
from qa_audit.workspace.selection import not_audited_error


@dataclass(frozen=True)
class ImportResult(Record):
    """What `import_ratings` read and stored, for each benchmark."""

    benchmarks: tuple[ImportedBenchmark, ...]
    # What the workbooks of adjudicators, correctors and verifiers held. None of it is a rating.
    answers: tuple[ImportedAnswers, ...] = ()
    spans: tuple[ImportedSpans, ...] = ()


@python_api
def import_ratings(
    files: str | Path | Sequence[str | Path] | Frame,
    *,
    workspace: str | Path | None = None,
    name: str | None = None,
    construction: str | None = None,
    title: str | None = None,
    language: str | None = None,
    labels: Sequence[str] = (),
    metric: str | None = None,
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
) -> ImportResult:
    """Add the ratings in some files to the workspace.

    Nothing is stored unless every file can be read. Importing a file again adds nothing.

    Args:
        files: A ratings file, several files, a DataFrame or a `datasets.Dataset`. Workbooks from
            `review` and `fix` are read too.
        workspace: The workspace's folder. By default, the nearest one with a qa-audit.toml.
            If there is none, it is created.
        name: The benchmark that was rated. By default, the sample that has these items, or else
            the name of the file or the sheet.
        construction: How the benchmark was made: "native", "adapted", "human-translated",
            "machine-translated" or "synthetic".
        title: A short name for tables and figures.
        language: The language of the rated items, such as "de".
        labels: The labels, from worst to best. By default, those of the workspace or the file.
        metric: Give "nominal" to accept labels that have no order.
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
        task: Give "spans" to add CoNLL files or Label Studio's exports to a benchmark that was
            sampled with that task.

    Returns:
        For each benchmark, the numbers of items, raters and ratings that were read, and how many
        of the ratings were added or revised, and how many comments were new.

    Example:
        >>> import qa_audit
        >>> import pandas as pd
        >>> table = pd.DataFrame({"item": ["a", "b"], "anna": ["OK", "F"], "jon": ["OK", "IC"]})
        >>> (benchmark,) = qa_audit.import_ratings(table, name="pilot").benchmarks
        >>> benchmark.name, benchmark.added
        ('pilot', 4)
    """
    check_choice("--construction", construction, CONSTRUCTIONS)
    check_title(title)
    if language is not None:
        check_language(language)
    check_choice("--metric", metric, METRICS)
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
    if task is not None:
        check_choice("--task", task, BUILDING_TASKS)
        description = {"--construction": construction, "--title": title, "--language": language}
        refuse_flags(task, {**description, "--labels": as_tuple(labels), "--metric": metric})
        paths_of_spans = span_files(task, files)
        spans = import_spans(
            Workspace.open(workspace), name, paths_of_spans, span_options(flags, ())
        )
        return ImportResult((), spans=(spans,))
    existing_space = Workspace.find(workspace)
    known_scale = read_config(existing_space).scale if existing_space else DEFAULT_SCALE
    options = read_options(flags, labels, (known_scale,), needs_order=metric != "nominal")
    paths = () if is_frame(files) else as_tuple(files)
    for file in paths:
        refuse_verdicts(Path(file))
    rows_by_file = {file: returned_rows(Path(file)) for file in paths}
    returned = [row for rows in rows_by_file.values() for row in rows]
    ratings_files = [Path(file) for file in paths if not rows_by_file[file]]
    if returned and not ratings_files:
        space = Workspace.open(workspace)
        with space.locked():
            answers = ReturnedAnswers(space, read_config(space), Roster(space), returned)
            return ImportResult((), tuple(answers.store()))
    frame = as_dataframe(files) if is_frame(files) else None
    with suggesting_spans(ratings_files):
        tables = read_ratings(ratings_files if frame is None else frame, options)
    if name is not None:
        if len(tables) != 1:
            raise InputError(
                f"--name names one benchmark, but the files hold {len(tables)}.",
                fix="Remove --name, or import one benchmark at a time.",
            )
        tables = [replace(tables[0], benchmark=name)]
    space = Workspace.open_or_create(workspace)
    with space.locked():
        config = read_config(space)
        roster = Roster(space)
        scale = _common_scale(space, config, tables, ordered_by_user=bool(labels))
        if name is None:
            tables = _with_workspace_names(space, config, roster, tables)
        for table in tables:
            if table.benchmark in config.benchmarks.keys() - config.audited:
                raise not_audited_error(config, table.benchmark, "An import of verdicts")
            config.check_new_name(table.benchmark, *(other.benchmark for other in tables))
            if frame is not None:
                _check_names_its_items(space, table)
        additions = _plan_additions(space, tables, roster, scale)
        answers = ReturnedAnswers(space, config, roster, returned)

        # Every check has passed, so writing can start.
        if scale.labels != config.scale.labels:
            order = "from worst to best" if scale.ordered else "in no order"
            record_scale(space, scale)
            warn(f"The scale in {CONFIG} is now {listing(scale.labels)}, {order}.")
        if any("@" in rater_name for table in tables for rater_name in table.raters):
            roster.save_imported()
        for addition in additions:
            summary = addition.summary
            if summary.name not in config.benchmarks:
                record_benchmark(space, summary.name, Recipe())
            record_description(
                space, summary.name, construction=construction, title=title, language=language
            )
            _append(space, summary.name, addition.entries)
            if addition.fruitless_file:
                record_fruitless_import(space, summary.name, addition.fruitless_file)
        other_answers = tuple(answers.store())
    return ImportResult(tuple(addition.summary for addition in additions), other_answers)


def _check_names_its_items(workspace: Workspace, ratings: Ratings) -> None:
    """Refuse to attach a table in memory to a sample by position. Such tables are often sorted."""
    sample = read_sample(workspace, ratings.benchmark)
    if sample and has_only_positions(ratings, sample):
        refuse_ambiguous_numbers(ratings.benchmark, ratings.item_rows(), sample)
        raise InputError(
            "No column says which of the sample's items each row is about.",
            place=ratings.benchmark,
            fix="Add a column with each item's id or text. If the index is that of the DataFrame "
            "that was sampled, `reset_index()` makes it a column.",
        )


def _append(workspace: Workspace, name: str, entries: Sequence[Entry]) -> None:
    """Add each entry to its log. Answers to practice items are never ratings."""
    practice_ids = {item.item_id for item in read_practice(workspace, name)}
    practice = [entry for entry in entries if entry.item in practice_ids]
    append_log(workspace, name, [entry for entry in entries if entry.item not in practice_ids])
    append_log(workspace, name, practice, PRACTICE_LOG)
    if practice:
        note(
            f"{name}: {count(len(practice), 'answer')} to practice items, which are not ratings. "
            "The counts of what was read include them, but no result does. "
            "Run `qa-audit push --sheets` to give people the right answers and their work."
        )


def _plan_additions(
    workspace: Workspace, tables: Sequence[Ratings], roster: Roster, scale: Scale
) -> list[PlannedImport]:
    """Return a summary of each table and its new log entries, without writing them."""
    logs = {
        table.benchmark: read_log(workspace, table.benchmark)
        + read_log(workspace, table.benchmark, PRACTICE_LOG)
        for table in tables
    }
    additions = []
    for table in tables:
        sample = _sample_with_gold(workspace, table)
        fruitless_files = read_fruitless_imports(workspace, table.benchmark)
        addition = plan_import(table, sample, logs[table.benchmark], fruitless_files, roster, scale)
        additions.append(addition)
        # A later table may rate the same benchmark.
        logs[table.benchmark] += addition.entries
    return additions


def _sample_with_gold(workspace: Workspace, table: Ratings) -> Sample | None:
    """Return the benchmark's sample, with its gold and practice items if the table has any."""
    sample = read_sample(workspace, table.benchmark)
    gold_items = read_gold(workspace, table.benchmark) + read_practice(workspace, table.benchmark)
    if sample and any(item.item_id in table.items for item in gold_items):
        return replace(sample, items=sample.items + gold_items)
    return sample


def _with_workspace_names(
    workspace: Workspace, config: Config, roster: Roster, tables: Sequence[Ratings]
) -> list[Ratings]:
    """Rename each table after the workspace's benchmark that has its alias or its items."""
    name_of_alias = {roster.alias(name): name for name in config.benchmarks}
    tables = [
        replace(table, benchmark=name_of_alias.get(table.benchmark, table.benchmark))
        for table in tables
    ]
    if all(table.benchmark in config.benchmarks for table in tables):
        return tables
    samples = [sample for name in config.benchmarks if (sample := read_sample(workspace, name))]
    renamed_tables = []
    for table in tables:
        sample = None if table.benchmark in config.benchmarks else find_rated_sample(table, samples)
        renamed_tables.append(replace(table, benchmark=sample.manifest.name) if sample else table)
    return renamed_tables


def _common_scale(
    workspace: Workspace, config: Config, tables: Sequence[Ratings], *, ordered_by_user: bool
) -> Scale:
    """Return the workspace's scale, or the files' scale if nothing uses the workspace's yet."""
    file_scales = {table.scale.labels for table in tables}
    file_labels = {label for labels in file_scales for label in labels}
    if file_scales == {config.scale.labels}:
        return config.scale
    if not ordered_by_user and all(config.scale.match(label) for label in file_labels):
        return config.scale
    if len(file_scales) > 1 or any(is_in_use(workspace, name) for name in config.benchmarks):
        scales = " and ".join(listing(labels) for labels in sorted(file_scales))
        raise InputError(
            f"These ratings are on the scale {scales}, but the workspace's is "
            f"{listing(config.scale.labels)}.",
            fix="Give one scale for all of them with --labels, or import them into another "
            "--workspace.",
        )
    if len(file_labels) < 2:
        raise InputError(
            "These ratings use only one label, so the scale is not known.",
            fix="List all the labels with --labels, from worst to best.",
        )
    return tables[0].scale

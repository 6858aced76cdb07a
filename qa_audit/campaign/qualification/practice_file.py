"""Applying --qualify and --pass: reading the practice items, and setting the pass mark.

A practice file is like a gold file. It may have one more column, with the reason for each label.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from qa_audit.audit.item_view import usable_view_spec
from qa_audit.campaign.gold import known_label, read_known_rows, read_rows
from qa_audit.campaign.language_teams import one_language
from qa_audit.campaign.options import PushOptions
from qa_audit.model.arguments import as_share
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields, Item, PracticeItem, Sample, digest, with_unix_line_ends
from qa_audit.model.notices import note, warn
from qa_audit.model.view import ViewSpec
from qa_audit.readers.tables.columns import plain_name
from qa_audit.views.check import view_spec_fault
from qa_audit.views.kinds import kind_of
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.samples import read_practice, read_sample

_USUAL_PASS_MARK = 0.8
_REASON_NAMES = ("reason", "reasons", "why", "explanation", "feedback", "comment")
# Practice items are numbered after the source's rows, so that none has a real or gold item's id.
_MADE_UP_ROWS = 1000


def with_qualification(
    workspace: Workspace, config: Config, options: PushOptions, benchmarks: Sequence[str]
) -> tuple[Config, dict[str, tuple[PracticeItem, ...]]]:
    """Return the settings with the pass mark, and any practice items to store, by benchmark."""
    if options.qualify is None and options.pass_mark is None:
        return config, {}
    one_language(config, benchmarks, "--qualify" if options.qualify else "--pass")
    earlier = config.practice_benchmark(benchmarks[0])
    pass_mark = config.benchmarks[earlier].pass_mark if earlier else _USUAL_PASS_MARK
    if options.pass_mark is not None:
        pass_mark = _read_pass_mark(str(options.pass_mark).strip())
    if options.qualify is None:
        if earlier is None:
            raise InputError(
                "--pass is the share of practice items to get right, but there are none.",
                fix="Add --qualify FILE.",
            )
        return config.with_benchmark(earlier, pass_mark=pass_mark), {}
    path = Path(options.qualify)
    sample = _fitting_sample(workspace, config, benchmarks, path)
    name = sample.manifest.name
    items = _read_items(path, options.gold_column, sample, config)
    current_ids = {item.item_id for item in items}
    # Answers to earlier practice items may still come in, so those items stay on record.
    retired = [
        replace(item, retired=True)
        for item in read_practice(workspace, name)
        if item.item_id not in current_ids
    ]
    if earlier:
        config = config.with_benchmark(earlier, pass_mark=None)
    return config.with_benchmark(name, pass_mark=pass_mark), {name: (*retired, *items)}


def _read_pass_mark(text: str) -> float:
    share = as_share(text)
    if share is None or not 0 <= share <= 1:
        raise InputError(f"--pass cannot be {text}.", fix="Write it as 80% or 0.8.")
    return share


def _fitting_sample(
    workspace: Workspace, config: Config, benchmarks: Sequence[str], path: Path
) -> Sample:
    """Return the first benchmark whose items look like the file's, or else the first of all."""
    samples = [sample for name in benchmarks if (sample := read_sample(workspace, name))]
    for sample in samples if len(samples) > 1 else ():
        rows = list(read_rows(path, sample, "practice").values())
        if view_spec_fault(_needed_fields(config, sample), rows) is None:
            return sample
    return samples[0]


def _needed_fields(config: Config, sample: Sample) -> ViewSpec:
    """Return the view without its details. Unlike gold, practice items need not look real."""
    view_spec = replace(usable_view_spec(config, sample), answer_start=None)
    return view_spec if kind_of(view_spec).judges_every_column else replace(view_spec, show=())


def _read_items(
    path: Path, column: str | None, sample: Sample, config: Config
) -> list[PracticeItem]:
    view_spec = _needed_fields(config, sample)
    row_by_place, column = read_known_rows(
        path, column, sample, view_spec, config.scale, "practice"
    )
    benchmark_columns = {name for item in sample.items for name in item.fields}
    # A table can hold a field from inside another in a column such as `answers.text`.
    benchmark_columns.update(usable_view_spec(config, sample).paths)
    reason_column = _reason_column(list(row_by_place.values()), {*benchmark_columns, column}, path)
    items: dict[str, PracticeItem] = {}
    for place, row in row_by_place.items():
        label = known_label(row, column, place, config.scale, "practice")
        # Any other column could give the answer away.
        fields = {name: value for name, value in row.items() if name in benchmark_columns}
        offset = int(digest(with_unix_line_ends(fields)), 16) % _MADE_UP_ROWS
        item = Item.from_row(sample.manifest.source_rows + offset, fields)
        if item.item_id in items:
            raise InputError("This item is in the file twice.", place=place, fix="Remove one.")
        reason = as_text(row.get(reason_column or "")).strip()
        items[item.item_id] = PracticeItem(item.item_id, item.row, fields, label, reason)
    reasons = f" and reasons in {reason_column}" if reason_column else ""
    note(f"Read {count(len(items), 'practice item')}, with labels in the column {column}{reasons}.")
    if reason_column is None:
        warn(
            "Newcomers will see the right labels, but no reasons. Add a column `reason` for those."
        )
    return list(items.values())


def _reason_column(rows: Sequence[Fields], other_columns: set[str], path: Path) -> str | None:
    columns = [
        name for name in dict.fromkeys(n for row in rows for n in row) if name not in other_columns
    ]
    for usual_name in _REASON_NAMES:
        for name in columns:
            if plain_name(name) == usual_name:
                return name
    if len(columns) > 1:
        raise InputError(
            f"Several columns could hold the reasons: {listing(columns)}.",
            place=path,
            fix="Call the right one `reason`.",
        )
    return columns[0] if columns else None

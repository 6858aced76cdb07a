"""`clean`: write a copy of a benchmark without the items that its audit found faulty."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.audit.load import Audit, stored_audit
from qa_audit.audit.results import results_of, signature_of
from qa_audit.audit.source_copy import choose_target, open_sampled_source, write_copy
from qa_audit.checks.run import screen_source
from qa_audit.model.arguments import as_tuple, check_choice
from qa_audit.model.checks import CHECKS
from qa_audit.model.consensus import RatedItem
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.estimate import Estimate
from qa_audit.model.items import Sample
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import Ratings
from qa_audit.model.record import Record
from qa_audit.model.results import Parameters
from qa_audit.model.scale import Scale
from qa_audit.readers.benchmarks.source import RowChanges
from qa_audit.readers.files.text import without_gz
from qa_audit.report.formats.spreadsheets import csv_table
from qa_audit.report.tables.removed import Removal, removed_table
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.selection import chosen_benchmarks
from qa_audit.workspace.storage import encode, write_bytes


@dataclass(frozen=True)
class CleanResult(Record):
    """What `clean` wrote, and which flaws remain in the copy."""

    benchmark: str
    path: str
    # The path of the table that lists the removed items.
    removed_list: str
    source_items: int
    items: int
    removed: tuple[Removal, ...]
    # Kept items that were rated without a consensus, and kept items that were not rated.
    unresolved: int
    unaudited: int
    # For each label but the best: how many kept items have that consensus.
    known_flaws: dict[str, int]
    # For each label but the best: how many unaudited items are expected to deserve it.
    likely_flaws: dict[str, Estimate]
    signature: str


def clean(
    benchmark: str,
    *,
    drop: str | Sequence[str] = (),
    checks: str | Sequence[str] = (),
    output: str | Path | None = None,
    force: bool = False,
    workspace: str | Path | None = None,
) -> CleanResult:
    """Write a copy of a benchmark without the items whose consensus is the worst label.

    The copy is in the source's format, with a list of the removed items beside it. The source
    is not changed.

    Args:
        benchmark: The name of a sampled benchmark.
        drop: More labels whose items are removed, such as "F".
        checks: Screening checks, such as "duplicate". Every item that fails one is removed,
            whether or not it was audited.
        output: The path of the copy. By default it goes into the workspace's folder cleaned/.
        force: Replace `output` if that file exists.
        workspace: The workspace's folder. By default it is looked for from the current folder
            upwards.

    Returns:
        The copy's path, the removed items, and how many flaws are known or likely to remain.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.clean("science-quiz")
        >>> result.source_items, result.items
        (36, 33)
    """
    space = Workspace.open(workspace)
    config = read_config(space)
    (name,) = chosen_benchmarks(config, benchmark)
    settings = config.benchmarks[name]
    labels = _labels_to_remove(config.scale, as_tuple(drop))
    check_names = as_tuple(checks)
    for check in check_names:
        check_choice("--check", check, CHECKS)
    audit = stored_audit(space, config, name, config.scale)
    sample = _require_sample(audit, needs_ratings=not check_names)
    source = open_sampled_source(settings.recipe, space.root, sample)
    target = choose_target(
        source, settings.recipe, space.root, name=name, output=output, force=force
    )

    failed_checks: dict[int, list[str]] = {}
    if check_names:
        for finding in screen_source(source, settings.recipe.where, settings.view).findings:
            if finding.check in check_names:
                reason = f"{finding.check}: {finding.detail}"
                failed_checks.setdefault(finding.row, []).append(reason)
    rated_items = {item.row: item for item in audit.rated_items() if item.row is not None}
    removals = _removals(rated_items, labels, failed_checks)
    removed_rows = frozenset(removal.row for removal in removals)

    signature = signature_of([audit], Parameters(seed=config.seed))
    removed_list = target.with_name(f"{without_gz(target).stem}.removed.csv")
    write_copy(source, RowChanges(removed=removed_rows), target)
    write_bytes(removed_list, encode(csv_table(removed_table(removals), signature)))
    _report_caveats(audit, sample)

    kept_labels = [item.consensus for row, item in rated_items.items() if row not in removed_rows]
    known_rows = len(removed_rows) + len(kept_labels)
    source_rows = sample.manifest.source_rows
    # The sample says nothing about rows outside --where.
    described_rows = min(source_rows, sample.manifest.population)
    failed_items = {rated_items[row].item for row in failed_checks if row in rated_items}
    return CleanResult(
        benchmark=name,
        path=str(target),
        removed_list=str(removed_list),
        source_items=source_rows,
        items=source_rows - len(removed_rows),
        removed=removals,
        unresolved=kept_labels.count(None),
        unaudited=source_rows - known_rows,
        known_flaws={label: kept_labels.count(label) for label in config.scale.flawed},
        likely_flaws=_estimate_flaws(audit, failed_items, described_rows - known_rows),
        signature=signature,
    )


def _labels_to_remove(scale: Scale, drop: Sequence[str]) -> set[str]:
    """Return the worst label, and the labels that --drop names."""
    if not scale.ordered:
        raise InputError(
            "The labels have no order, so there is no worst label to remove.",
            fix="Use `clean` with a scale whose labels run from worst to best.",
        )
    labels = {scale.match(word) for value in drop for word in value.split(",")}
    if not labels <= set(scale.flawed):
        raise InputError(
            "--drop takes only labels that are below the best one.",
            fix=f"Choose from {listing(scale.flawed)}.",
        )
    return {scale.labels[0], *filter(None, labels)}


def _require_sample(audit: Audit, *, needs_ratings: bool) -> Sample:
    name = audit.ratings.benchmark
    if audit.sample is None:
        raise InputError(
            "This benchmark's ratings were imported without a sample, so its source is unknown.",
            place=name,
            fix="In a new workspace, run `qa-audit sample FILE --all` and then `qa-audit import`.",
        )
    if needs_ratings and not audit.entries:
        raise InputError(
            "There are no ratings, so it is not known which items to remove.",
            place=name,
            fix="Run `qa-audit pull` to fetch the ratings, or give --check to remove the items "
            "that fail a screening check.",
        )
    return audit.sample


def _removals(
    rated_items: Mapping[int, RatedItem], labels: set[str], failed_checks: Mapping[int, list[str]]
) -> tuple[Removal, ...]:
    """Return the rows to remove, in order, each with its reasons."""
    reasons_by_row = {
        row: [_describe_consensus(item)]
        for row, item in rated_items.items()
        if item.consensus in labels
    }
    for row, reasons in failed_checks.items():
        reasons_by_row.setdefault(row, []).extend(reasons)
    return tuple(
        Removal(row, rated_items[row].item if row in rated_items else None, "; ".join(reasons))
        for row, reasons in sorted(reasons_by_row.items())
    )


def _describe_consensus(item: RatedItem) -> str:
    if item.decision:
        return f"consensus {item.consensus} (adjudicated)"
    votes = sum(rating.label == item.consensus for rating in item.ratings)
    return f"consensus {item.consensus} ({votes} of {count(len(item.ratings), 'rater')})"


def _estimate_flaws(audit: Audit, failed_items: set[str], unaudited: int) -> dict[str, Estimate]:
    """Return how many of the unaudited items are expected to deserve each flawed label.

    That is `unaudited` times the label's share among the audited items that passed the checks,
    because the unaudited items that remain have passed the same checks.
    """
    scale = audit.ratings.scale
    entries = tuple(entry for entry in audit.entries if entry.item not in failed_items)
    rows = ((entry.item, entry.rater, entry.label) for entry in entries)
    ratings = Ratings.from_rows(audit.ratings.benchmark, scale, rows)
    passing_audit = replace(audit, ratings=ratings, entries=entries, model_scores=None)
    (result,) = results_of([passing_audit], Parameters(ci="analytic")).benchmarks
    return {label: result.proportions[label].times(unaudited) for label in scale.flawed}


def _report_caveats(audit: Audit, sample: Sample) -> None:
    manifest = sample.manifest
    if any(audit.owed.values()) or len(audit.ratings.items) < len(sample.items):
        warn(f"The audit of {manifest.name} is unfinished, so some items' consensus may change.")
    if manifest.parallel == "row" and not manifest.where:
        warn("The copy has lost rows, so it no longer lines up with the other languages' files.")
    if manifest.population > manifest.source_rows:
        warn(
            "The source is itself a sample, so the copy does not hold the rest of the "
            f"benchmark's {manifest.population:,} items."
        )
    elif manifest.where:
        other_rows = count(manifest.source_rows - manifest.population, "row")
        note(
            f"The copy keeps {other_rows} outside the sample's filter. "
            "Their flaws are not estimated."
        )

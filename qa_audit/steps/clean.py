"""`clean`: write a copy of a benchmark with its corrections, and without its worst items."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from qa_audit.audit.load import Audit, stored_audit
from qa_audit.audit.media import changed_files, media_reader
from qa_audit.audit.results import signature_of
from qa_audit.audit.source_copy import audited_from, choose_target, open_sampled_source, write_copy
from qa_audit.audit.sources import default_name
from qa_audit.checks.run import screen_source
from qa_audit.cleaning.change_list import Correction, change_list, corrections_of
from qa_audit.cleaning.edited_copy import keep_edited_copy
from qa_audit.cleaning.media_copy import (
    check_nothing_is_replaced,
    copy_files,
    files_for_copy,
    path_columns,
)
from qa_audit.cleaning.patch import make_patch, open_patched_source, patched_rows
from qa_audit.cleaning.remaining import describe_copy
from qa_audit.cleaning.removals import choose_removals, labels_to_remove
from qa_audit.model.arguments import as_tuple, check_choice
from qa_audit.model.corrections import Stage, verified_corrections
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.items import Item, Sample
from qa_audit.model.notices import note, warn
from qa_audit.model.outcomes.checks import CHECKS
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.record import Record
from qa_audit.model.outcomes.release import Release
from qa_audit.model.parameters import Parameters
from qa_audit.model.python_messages import python_api
from qa_audit.model.version import __version__
from qa_audit.readers.benchmarks.shards import content_hash, copy_hash
from qa_audit.readers.benchmarks.source import RowChanges
from qa_audit.readers.files.text import require_file
from qa_audit.report.formats.spreadsheets import csv_table
from qa_audit.report.tables.removed import Removal, removed_table
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.copies import record_copy
from qa_audit.workspace.media import MEDIA_FOLDER
from qa_audit.workspace.patches import file_beside, patch_beside, read_patch, write_patch
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import read_push_state
from qa_audit.workspace.samples import read_ranking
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
    corrected: tuple[Correction, ...] = ()
    # The paths of the changes for machines, and of those for people.
    patch: str | None = None
    change_list: str | None = None
    # The known and the likely flaws together.
    flaws_left: Estimate = field(default_factory=Estimate)


@python_api
def clean(
    benchmark: str | Path,
    *,
    drop: str | Sequence[str] = (),
    checks: str | Sequence[str] = (),
    output: str | Path | None = None,
    force: bool = False,
    patch: str | Path | None = None,
    answers: str | Path | None = None,
    workspace: str | Path | None = None,
) -> CleanResult:
    """Write a copy of a benchmark with its verified corrections, and without its worst items.

    The copy is in the source's format. Beside it go a change list, a patch and a table of the
    removed items. The source is not changed.

    Args:
        benchmark: The name of a sampled benchmark. With `patch`, a source to apply it to.
        drop: More labels whose items are removed, such as "F".
        checks: Screening checks, such as "duplicate". Every item that fails one is removed,
            whether or not it was audited.
        output: The path of the copy. By default it goes into the workspace's folder cleaned/.
        force: Replace `output` if that file exists.
        patch: A patch that `clean` wrote. No workspace is needed to apply one, and nothing is
            known about the flaws that remain.
        answers: With `patch`, the source's file of answer keys, if it has one.
        workspace: The workspace's folder. By default it is looked for from the current folder
            upwards.

    Returns:
        The copy's path, the changes, and how many flaws are known or likely to remain.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.clean("science-quiz")
        >>> result.source_items, result.items
        (36, 33)
    """
    if patch is not None:
        if drop or checks:
            raise InputError(
                "A patch says which items to remove, so --drop and --check do not apply.",
                fix="Leave them out.",
            )
        return _apply_patch(str(benchmark), Path(patch), answers, output, force, workspace)
    if answers is not None:
        raise InputError("--answers is only for --patch.", fix="Leave it out.")
    space = Workspace.open(workspace)
    config = read_config(space)
    (name,) = chosen_benchmarks(config, str(benchmark))
    settings = config.benchmarks[name]
    labels = labels_to_remove(config.scale, as_tuple(drop))
    check_names = as_tuple(checks)
    for check in check_names:
        check_choice("--check", check, CHECKS)
    audit = stored_audit(space, config, name, config.scale)
    verified = {each.item.row: each for each in verified_corrections(audit.cases).values()}
    sample = _require_sample(audit, needs_ratings=not (check_names or verified))
    source = open_sampled_source(settings.recipe, space.root, sample)
    reader = media_reader(settings.recipe, space.root)
    if changed := changed_files(sample, reader):
        raise InputError(
            f"These files are not the ones that were audited: {listing(changed, 5)}.",
            place=source.place,
            fix=f"Restore them from {MEDIA_FOLDER}/. The sample's media.json has their names.",
        )
    media_columns = path_columns(source, reader, sample)
    target = choose_target(
        source,
        settings.recipe,
        space.root,
        name=name,
        output=output,
        force=force,
        names_files=bool(media_columns),
    )

    failed_checks: dict[int, list[str]] = {}
    if check_names:
        for finding in screen_source(source, reader, settings.recipe.where, settings.view).findings:
            if finding.check in check_names:
                reason = f"{finding.check}: {finding.detail}"
                failed_checks.setdefault(finding.row, []).append(reason)
    rated_items = {item.row: item for item in audit.rated_items() if item.row is not None}
    removals = choose_removals(rated_items, labels, failed_checks, verified)
    edited = {row: each.changes for row, each in verified.items() if not each.removes}
    changes = RowChanges(frozenset(removal.row for removal in removals), edited)
    corrected = [c for row in edited for c in corrections_of(verified[row].item, edited[row])]

    signature = signature_of([audit], Parameters(seed=config.seed))
    media_files = files_for_copy(source, reader, media_columns, changes.removed)
    check_nothing_is_replaced(media_files, target)
    if output is None:
        keep_edited_copy(space, name, target)
    write_copy(source, changes, target, audited_from(space, target))
    copy_sha256 = copy_hash(target)
    copy_files(media_files, target)
    write_patch(
        patch_beside(target), make_patch(source, changes, sample.manifest, settings, copy_sha256)
    )
    comments = {row: each.answer.comment for row, each in verified.items()}
    result = _write_lists(
        name, target, sample.manifest.source_rows, corrected, removals, comments, signature
    )
    _report_caveats(audit, sample, changes)
    _check_the_server(space, config, name)

    failed_items = {rated_items[row].item for row in failed_checks if row in rated_items}
    release = describe_copy(audit, sample, read_ranking(space, name), changes, failed_items)
    _record(space, name, release, copy_sha256)
    return replace(
        result,
        unresolved=release.unresolved,
        unaudited=release.unaudited,
        known_flaws=release.known_flaws,
        likely_flaws=release.likely_flaws,
        flaws_left=release.flaws_left,
    )


def _check_the_server(workspace: Workspace, config: Config, name: str) -> None:
    state = read_push_state(workspace, name)
    if state and state.is_mended_on_a_server:
        # The server's client is slow to load, and most copies do not need it.
        from qa_audit.campaign.mending.unpulled import warn_of_unpulled_answers

        warn_of_unpulled_answers(workspace, config, name)


def _record(workspace: Workspace, name: str, release: Release, copy_sha256: str) -> None:
    """Store what the copy holds. A workspace that can only be read can still be cleaned."""
    if os.access(workspace.root, os.W_OK):
        with workspace.locked():
            record_copy(workspace, name, release, copy_sha256)


def _apply_patch(
    typed_source: str,
    patch_path: Path,
    answers: str | Path | None,
    output: str | Path | None,
    force: bool,
    workspace: str | Path | None,
) -> CleanResult:
    require_file(patch_path)
    patch = read_patch(patch_path)
    space = Workspace.open(workspace) if workspace else Workspace.find(None)
    root = space.root if space else Path.cwd()
    recipe, source = open_patched_source(patch, typed_source, answers, root)
    changes, old_rows = patched_rows(patch, source, str(patch_path))
    name = default_name(recipe.source or "", root)
    reader = media_reader(recipe, root)
    media_columns = path_columns(source, reader, None)
    target = choose_target(
        source, recipe, root, name=name, output=output, force=force, names_files=bool(media_columns)
    )
    media_files = files_for_copy(source, reader, media_columns, changes.removed)
    check_nothing_is_replaced(media_files, target)
    write_copy(source, changes, target, audited_from(space, target))
    copy_files(media_files, target)
    if not patch_beside(target).exists() or not patch_beside(target).samefile(patch_path):
        write_patch(patch_beside(target), patch)
    items = {row: Item.from_row(row, fields) for row, fields in old_rows.items()}
    corrected = [
        c for row, edits in changes.edited.items() for c in corrections_of(items[row], edits)
    ]
    removals = [
        Removal(row, items[row].item_id, "the patch removes it") for row in sorted(changes.removed)
    ]
    signature = f"qa-audit:{__version__}|patch:{content_hash([patch_path])[:12]}"
    return _write_lists(
        patch.benchmark, target, patch.source_rows, corrected, removals, {}, signature
    )


def _write_lists(
    name: str,
    target: Path,
    source_rows: int,
    corrected: Sequence[Correction],
    removals: Sequence[Removal],
    comments: Mapping[int, str],
    signature: str,
) -> CleanResult:
    """Write the lists beside a copy, and return a result that says nothing of what remains."""
    removed_list = file_beside(target, "removed.csv")
    write_bytes(removed_list, encode(csv_table(removed_table(removals), signature)))
    changes_path = file_beside(target, "changes.md")
    write_bytes(changes_path, encode(change_list(name, corrected, removals, comments)))
    return CleanResult(
        benchmark=name,
        path=str(target),
        removed_list=str(removed_list),
        source_items=source_rows,
        items=source_rows - len(removals),
        removed=tuple(removals),
        unresolved=0,
        unaudited=source_rows - len(removals) - len({each.row for each in corrected}),
        known_flaws={},
        likely_flaws={},
        signature=signature,
        corrected=tuple(corrected),
        patch=str(patch_beside(target)),
        change_list=str(changes_path),
    )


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


def _report_caveats(audit: Audit, sample: Sample, changes: RowChanges) -> None:
    manifest = sample.manifest
    if unverified := sum(case.stage != Stage.VERIFIED for case in audit.cases if case.proposal):
        warn(
            f"The copy lacks {count(unverified, 'correction')} that nobody has accepted yet. "
            "`qa-audit status` says what comes next."
        )
    if any(audit.owed.values()) or len(audit.ratings.items) < len(sample.items):
        warn(f"The audit of {manifest.name} is unfinished, so some items' consensus may change.")
    if changes.removed and manifest.parallel == "row" and not manifest.where:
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

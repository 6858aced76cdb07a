"""Store a drawn sample in the workspace, and warn of what it changes."""

from dataclasses import replace

from qa_audit.audit.drawing.drafts import Draft
from qa_audit.audit.drawing.redraw import source_has_changed
from qa_audit.model.errors import count
from qa_audit.model.notices import warn
from qa_audit.workspace.editing import record_benchmark, record_task
from qa_audit.workspace.guidelines import add_missing_page
from qa_audit.workspace.media import write_files_by_path
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import is_in_use
from qa_audit.workspace.samples import read_originals, write_originals, write_ranking, write_sample


def store_draft(workspace: Workspace, draft: Draft, change: str) -> str:
    """Store one sample, and return how it changed."""
    manifest = draft.sample.manifest
    name = manifest.name
    if is_in_use(workspace, name) and source_has_changed(workspace, manifest):
        warn(
            f"{name}: the source has changed, but the items that were already drawn have not. "
            "Their labels are kept, and now describe the new source of "
            f"{count(manifest.population, 'item')}."
        )
    if is_in_use(workspace, name) and draft.earlier_manifest:
        old_originals = read_originals(workspace, draft.earlier_manifest)
        originals = {original.row: original.fields for original in draft.originals}
        if changed := sum(originals.get(row) != fields for row, fields in old_originals.items()):
            warn(
                f"{name}: the originals of {count(changed, 'item')} have changed. Earlier labels "
                "were given beside the old ones."
            )
    write_files_by_path(workspace, name, draft.sample.media_files)
    write_originals(workspace, name, draft.originals)
    write_ranking(workspace, name, draft.ranking)
    if change != "unchanged":
        write_sample(workspace, draft.sample)
    # A manifest that records no encoding is not rewritten only to add one.
    elif draft.earlier_manifest != replace(manifest, encoding=None):
        change = "updated" if write_sample(workspace, draft.sample) else "unchanged"
    record_benchmark(workspace, name, draft.recipe, draft.view)
    if task := draft.task_flags.task:
        flags = draft.task_flags
        record_task(workspace, name, task=task, tags=flags.tags, wrong_options=flags.wrong_options)
        add_missing_page(workspace, task)
    if change == "replaced":
        warn(f"{name}: replaced the earlier sample, which was neither pushed nor rated.")
    return change

"""The item that `sample` shows, so that a wrong reading is seen before anyone labels."""

from dataclasses import replace
from pathlib import Path

from qa_audit.model.view import ItemView
from qa_audit.views.blind import blind_view_spec
from qa_audit.views.present import present
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.samples import read_sample


def first_item(benchmark: str, workspace: str | Path | None) -> tuple[int, ItemView] | None:
    """Return the row and the view of a stored sample's first item, or None if there is none."""
    space = Workspace.open(workspace)
    config = read_config(space)
    sample = read_sample(space, benchmark)
    layout = config.benchmarks[benchmark].view
    if sample is None or layout is None:
        return None
    if config.blind:
        layout = blind_view_spec(layout, sample.shown_rows)
    item = sample.items[0]
    view = present(item.fields, layout, sample.manifest.class_names, media_files=sample.media_files)
    return item.row, replace(view, other=())

"""Telling when a pilot is over, so that later commands leave it as it was labelled."""

from qa_audit.model.log import items_by_rater
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import read_push_state
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.samples import read_items


def is_finished_pilot(workspace: Workspace, config: Config, name: str) -> bool:
    """Return whether a benchmark is a pilot, and the workspace has every rating of it."""
    state = read_push_state(workspace, name) if config.benchmarks[name].pilot else None
    if state is None:
        return False
    rated = items_by_rater(read_log(workspace, name))
    sampled = {item.item_id for item in read_items(workspace, name)}
    nobody_owes = all(
        rated.get(rater, set()) >= set(state.assigned[rater]) for rater in state.active
    )
    return nobody_owes and sampled <= set[str]().union(*rated.values())

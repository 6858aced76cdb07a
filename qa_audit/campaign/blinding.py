"""Hiding from annotators which benchmark they are labelling."""

import re
from collections.abc import Iterable

from qa_audit.campaign.options import PushOptions
from qa_audit.model.errors import count
from qa_audit.model.notices import warn
from qa_audit.model.view import ItemView
from qa_audit.views.html import item_html
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import PushState, read_push_state
from qa_audit.workspace.roster import Roster


def shown_name(roster: Roster, benchmark: str, *, blind: bool) -> str:
    """Return the name under which annotators see a benchmark."""
    return roster.alias(benchmark) if blind else benchmark


def benchmarks_affected_by_blinding(
    workspace: Workspace, stored_config: Config, options: PushOptions
) -> dict[str, PushState]:
    """Return every pushed benchmark if the options change the blinding, or else none.

    Blinding is set for the whole workspace, so changing it affects them all.
    """
    if options.blind in (None, stored_config.blind):
        return {}
    states = {name: read_push_state(workspace, name) for name in stored_config.benchmarks}
    return {name: state for name, state in states.items() if state}


def mentions(text: str, word: str, flags: int = 0) -> bool:
    """Return whether the text contains `word` as a whole word."""
    return bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, flags))


def warn_if_name_is_visible(name: str, views: Iterable[ItemView], guidelines: str) -> None:
    texts = (re.sub("<[^>]*>", " ", item_html(view)) for view in views)
    revealing_items = sum(mentions(text, name, re.IGNORECASE) for text in texts)
    if revealing_items:
        warn(
            f"{name}: the benchmark's name appears in {count(revealing_items, 'item')}, and "
            "--blind never changes an item's text. If the name has a column of its own, remove "
            "that column from the view in qa-audit.toml."
        )
    if mentions(guidelines, name, re.IGNORECASE):
        warn(
            f"{name}: the benchmark's name appears in the guidelines, which annotators read. "
            "Remove it from the files in guidelines/."
        )

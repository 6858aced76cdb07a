"""Noticing that a person's name was changed in qa-audit.toml, which would make them two raters."""

from collections.abc import Collection, Sequence

from qa_audit.model.errors import InputError, listing
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import CONFIG
from qa_audit.workspace.projects import PushState
from qa_audit.workspace.roster import Roster


def renamed_person(
    config: Config, roster: Roster, states: Sequence[PushState], removed: Collection[str] = ()
) -> InputError | None:
    """Return an error if a new name stands in the settings in place of one that has work."""
    ever_assigned = {name for state in states for name in state.assigned}
    annotators = config.all_annotators
    new_names = [
        name for name in annotators if name not in ever_assigned and not roster.knows(name)
    ]
    active = {name for state in states for name in state.active}
    left = {name for state in states for name in state.assigned if name not in state.active}
    lost_names = sorted(active - left - {*annotators, *removed})
    if new_names and lost_names:
        return _error(
            lost_names,
            new_names,
            f"If someone else takes over, run `qa-audit push` with `--remove {lost_names[0]}` "
            "and --annotator.",
        )
    adjudicators = sorted({name for state in states for name in state.adjudicators})
    new_names = [
        name for name in config.all_adjudicators if "@" not in name and not roster.knows(name)
    ]
    if any("review" in state.other_workbooks for state in states):
        # An adjudicator who works in a workbook needs no email.
        return None
    lost_names = [name for name in adjudicators if name not in config.all_adjudicators]
    if new_names and lost_names:
        return _error(
            lost_names,
            new_names,
            "If someone else takes over, then run `qa-audit review --adjudicator NAME=EMAIL`.",
        )
    return None


def _error(old_names: Sequence[str], new_names: Sequence[str], other_fix: str) -> InputError:
    return InputError(
        f"{CONFIG} names {listing(new_names)} in place of {listing(old_names)}. A person cannot "
        "be renamed after a push, because their work is stored under the old name.",
        fix=f"Put the old name back. {other_fix}",
    )

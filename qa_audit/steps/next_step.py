"""The command that an audit needs next."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from qa_audit.model.errors import count, listing
from qa_audit.steps.comparing import record_differences, signed_files, unversioned
from qa_audit.steps.scoring import score_workspace
from qa_audit.steps.server import URL_VARIABLE, server_status
from qa_audit.workspace.analysis import stored_results
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import CONFIG, Workspace


@dataclass
class Needs:
    server_down: bool = False
    scale_changed: bool = False
    in_workbooks: bool = False
    unpulled: int = 0
    owed: int = 0
    unsampled: list[str] = field(default_factory=list)
    to_push: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def next_step(
    workspace: Workspace, config: Config, names: Sequence[str], needs: Needs
) -> tuple[str | None, str]:
    """A command, if there is one to run, and the reason."""
    local = not os.environ.get(URL_VARIABLE)
    stopped = local and not server_status(workspace=workspace.root).running
    if not names:
        return "qa-audit sample FILE", "There are no benchmarks yet."
    if needs.unpulled:
        return "qa-audit pull", f"Only the server holds {count(needs.unpulled, 'answer')}."
    if needs.scale_changed:
        return None, f"Put the scale in {CONFIG} back to what was pushed."
    if needs.unsampled:
        return "qa-audit sample", f"There is no sample of {listing(needs.unsampled)}."
    if needs.to_push:
        reason = f"Push, since {needs.to_push[0]}."
        if _uses_workbooks(workspace):
            return "qa-audit push --sheets", reason
        if stopped:
            return "qa-audit server start", f"Then push, since {needs.to_push[0]}."
        return "qa-audit push" + " --annotator EMAIL" * (not config.annotators), reason
    if needs.owed:
        waiting = f"Annotators have {count(needs.owed, 'rating')} to go."
        if needs.in_workbooks:
            return "qa-audit import FILE...", f"{waiting} Import the workbooks when they are back."
        if needs.server_down and stopped:
            return "qa-audit server start", f"{waiting} They cannot while the server is stopped."
        return "qa-audit pull", f"{waiting} Pull as they come in."
    return _after_labelling(workspace, config)


def _uses_workbooks(workspace: Workspace) -> bool:
    return (workspace.root / "sheets").is_dir()


def _after_labelling(workspace: Workspace, config: Config) -> tuple[str | None, str]:
    stored = stored_results(workspace)
    if stored is None:
        return "qa-audit score", "Every rating is in."
    results, audits = score_workspace(workspace, config, stored[1])
    if any(record_differences(stored[0], results.to_dict())):
        return "qa-audit score", "The ratings have changed since they were scored."
    signatures = {own for _, own in signed_files(workspace)}
    exported = signatures == {unversioned(results.signature)}
    unresolved = sum(
        result.consensus.unresolved
        for result, audit in zip(results.benchmarks, audits, strict=True)
        if audit.sample
    )
    if unresolved and not exported:
        return "qa-audit review", (
            f"There is no consensus on {count(unresolved, 'item')}. To leave it so, run "
            "`qa-audit export`."
        )
    if not exported:
        return "qa-audit export", "The results are ready."
    return None, "The audit is finished, and analysis/ is up to date."

"""Noticing corrections and verifications that are on the server, and not yet in the workspace."""

from qa_audit.campaign.progress import BenchmarkProgress
from qa_audit.campaign.server.download import open_session
from qa_audit.model.errors import AuditError, count
from qa_audit.model.notices import warn
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.roster import Roster


def warn_of_unpulled_answers(workspace: Workspace, config: Config, name: str) -> None:
    advice = "Run `qa-audit fix`, and then `qa-audit clean` again."
    try:
        with open_session(workspace, Roster(workspace)) as server:
            unpulled = BenchmarkProgress(workspace, config, name, server, None).unpulled_count
    except AuditError:
        warn("The server could not be asked for new answers, so the copy has what was last pulled.")
        return
    if unpulled:
        warn(f"The copy lacks {count(unpulled, 'answer')} that nobody has pulled. {advice}")

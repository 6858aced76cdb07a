"""`init`: make a workspace."""

from dataclasses import dataclass
from pathlib import Path

from qa_audit.model.outcomes.record import Record
from qa_audit.model.python_messages import python_api
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace


@dataclass(frozen=True)
class InitResult(Record):
    """Where the workspace is, and whether `init` made it."""

    workspace: str
    # False if the folder was a workspace already.
    created: bool


@python_api
def init(folder: str | Path = ".") -> InitResult:
    """Make a workspace, with the default settings and guidelines.

    If the folder is a workspace already, add any missing files and change nothing else.

    Args:
        folder: The folder of the workspace. It is made if it does not exist.

    Returns:
        The full path of the workspace, and whether it is new.

    Example:
        >>> import qa_audit
        >>> qa_audit.init("second-audit").created
        True
    """
    is_new = Workspace.find(folder) is None
    workspace = Workspace.create(Path(folder))
    # This reports any wrong setting in a qa-audit.toml that was there already.
    read_config(workspace)
    return InitResult(workspace=str(workspace.root), created=is_new)

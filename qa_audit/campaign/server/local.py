"""The workspace's own Label Studio: its files and its process."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path

from qa_audit.labelstudio.local import process
from qa_audit.labelstudio.local.hosting import Hosting
from qa_audit.labelstudio.local.install import ensure_installed, pinned_version
from qa_audit.labelstudio.local.process import Credentials, Process
from qa_audit.model.errors import AuditError
from qa_audit.model.notices import note, progress
from qa_audit.model.outcomes.record import Record
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import was_pushed_to_a_server
from qa_audit.workspace.records import read_record, write_record

URL_VARIABLE = "LABEL_STUDIO_URL"
KEY_VARIABLE = "LABEL_STUDIO_API_KEY"
ELSEWHERE = "This workspace's projects are on a server that this copy of it did not start."
HOW_TO_CONNECT = (
    f"Set {URL_VARIABLE} and {KEY_VARIABLE} to that server's address and token. If a colleague "
    "started it, `qa-audit server env` prints both in their copy."
)
MOVED = "The workspace was moved while its server was running, so the server cannot find its data."
HOW_TO_RESTART = "Restart it with `qa-audit server start`. Accounts and labels are kept."


@dataclass(frozen=True)
class ServerStatus(Record):
    running: bool
    url: str | None
    pid: int | None
    version: str
    # The file that holds the coordinator's email and password.
    login_file: str | None
    # sqlite or postgresql
    database: str
    public_url: str | None
    # What stands in the way of using this server, and what to do about it.
    problem: str | None = None


class LocalServer:
    """The folder .qa-audit/server/, with the login, the last process, its log and its data."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.folder = workspace.private() / "server"
        self.login_file = self.folder / "login.json"
        self.process_file = self.folder / "process.json"
        self.hosting_file = self.folder / "hosting.json"

    def hosting(self) -> Hosting:
        if not _is_visible(self.hosting_file):
            return Hosting()
        return read_record(self.hosting_file, Hosting)

    def credentials(self) -> Credentials:
        """Return the coordinator's login, creating it the first time."""
        if not self.login_file.exists():
            login = Credentials(
                "coordinator@example.org", secrets.token_urlsafe(18), secrets.token_hex(20)
            )
            write_record(self.login_file, login, private=True)
        return read_record(self.login_file, Credentials)

    def last_process(self) -> Process | None:
        if not _is_visible(self.process_file):
            return None
        return read_record(self.process_file, Process)

    def running_process(self) -> Process | None:
        last = self.last_process()
        return last if last and process.is_running(last, self.folder) else None

    def is_elsewhere(self) -> bool:
        """Return whether the work was pushed to a server that is not this one, as in a clone."""
        return self.last_process() is None and was_pushed_to_a_server(self._workspace)

    def was_moved(self) -> bool:
        running = self.running_process()
        return running is not None and process.was_moved(running, self.folder)

    def status(self) -> ServerStatus:
        running = self.running_process()
        problem = None
        if self.is_elsewhere():
            problem = f"{ELSEWHERE} {HOW_TO_CONNECT}"
        elif self.was_moved():
            problem = f"{MOVED} {HOW_TO_RESTART}"
        return ServerStatus(
            running=running is not None,
            url=running.url if running else None,
            pid=running.pid if running else None,
            version=pinned_version(),
            login_file=str(self.login_file) if _is_visible(self.login_file) else None,
            database="postgresql" if self.hosting().database else "sqlite",
            public_url=self.hosting().public_url,
            problem=problem,
        )

    def variables(self) -> dict[str, str]:
        """Return the environment variables that hold the server's address and token."""
        running = self.running_process()
        if self.is_elsewhere():
            raise AuditError(ELSEWHERE, fix=HOW_TO_CONNECT)
        if self.was_moved():
            raise AuditError(MOVED, fix=HOW_TO_RESTART)
        if running is None:
            raise AuditError(
                "This workspace's Label Studio is not running.",
                fix=f"Run `qa-audit server start`, or set {URL_VARIABLE} and {KEY_VARIABLE} "
                "to use another server.",
            )
        return {URL_VARIABLE: running.url, KEY_VARIABLE: self.credentials().token}

    def restart_if_outdated(self) -> None:
        """Restart a server that was started before an upgrade, or before the workspace moved."""
        running = self.running_process()
        if running is None:
            return
        if self.was_moved():
            reason = "The workspace was moved while this server was running"
        elif process.is_outdated(running):
            reason = "Another version of qa-audit started this server"
        else:
            return
        note(f"{reason}, so it is being restarted. Accounts and labels are kept.")
        # Annotators can go on working while the new one is installed.
        ensure_installed()
        process.terminate(running, self.folder)
        self.launch(running.port, self.hosting())

    def launch(self, port: int, hosting: Hosting) -> None:
        """Start the server and wait until it is ready."""
        process.require_free_port(hosting.host, port)
        installation = ensure_installed()
        # Installing can take minutes, in which another program may take the port.
        process.require_free_port(hosting.host, port)
        progress(f"Starting Label Studio on port {port}")
        started = process.launch(installation, self.folder, port, self.credentials(), hosting)
        try:
            write_record(self.process_file, started, private=True)
            process.wait_until_ready(started, self.folder)
            write_record(self.hosting_file, hosting, private=True)
        except BaseException:
            process.terminate(started, self.folder)
            raise


def _is_visible(path: Path) -> bool:
    """Return whether a file exists. In another user's private folder, none does."""
    # Path.exists raises an error there.
    return os.path.exists(path)  # noqa: PTH110

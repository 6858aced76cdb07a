"""`server`: the workspace's own Label Studio."""

import os
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from qa_audit.labelstudio import process
from qa_audit.labelstudio.hosting import LOOPBACK, Hosting
from qa_audit.labelstudio.install import ensure_installed, pinned_version
from qa_audit.labelstudio.process import Credentials, Process
from qa_audit.model.errors import AuditError, InputError
from qa_audit.model.notices import progress, warn
from qa_audit.model.record import Record
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.storage import damaged, read_json, write_json

URL_VARIABLE = "LABEL_STUDIO_URL"
KEY_VARIABLE = "LABEL_STUDIO_API_KEY"
DATABASE_VARIABLE = "QA_AUDIT_DATABASE_URL"
DEFAULT_PORT = 8080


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


class _Files:
    """.qa-audit/server/: the credentials, the last process, its log and its data."""

    def __init__(self, workspace: Workspace) -> None:
        self.folder = workspace.private() / "server"
        self.login = self.folder / "login.json"
        self.state = self.folder / "process.json"
        self.settings = self.folder / "hosting.json"

    def hosting(self) -> Hosting:
        with damaged(self.settings):
            return Hosting(**read_json(self.settings)) if self.settings.exists() else Hosting()

    def credentials(self) -> Credentials:
        if not self.login.exists():
            made = Credentials(
                "coordinator@example.org", secrets.token_urlsafe(18), secrets.token_hex(20)
            )
            write_json(self.login, asdict(made), private=True)
        with damaged(self.login):
            return Credentials(**read_json(self.login))

    def last(self) -> Process | None:
        with damaged(self.state):
            return Process(**read_json(self.state)) if self.state.exists() else None

    def running(self) -> Process | None:
        last = self.last()
        return last if last and process.is_running(last, self.folder) else None

    def status(self) -> ServerStatus:
        running = self.running()
        return ServerStatus(
            running=running is not None,
            url=running.url if running else None,
            pid=running.pid if running else None,
            version=pinned_version(),
            login_file=str(self.login) if self.login.exists() else None,
            database="postgresql" if self.hosting().database else "sqlite",
            public_url=self.hosting().public_url,
        )


def start_server(
    *,
    workspace: str | Path | None = None,
    port: int | None = None,
    database: str | None = None,
    public_url: str | None = None,
    host: str | None = None,
) -> ServerStatus:
    """Start Label Studio on loopback, installing it first if need be. It outlives this process.

    The port, the PostgreSQL `database` and the `public_url` are remembered, so that annotators'
    links keep working. "sqlite" and "none" undo the last two. Another `host` is never remembered.
    """
    if port is not None and not 0 < port < 65536:
        raise InputError(f"There is no port {port}.", fix="Give --port from 1 to 65535.")
    space = Workspace.open_or_create(workspace)
    files = _Files(space)
    with space.locked():
        running, last, before = files.running(), files.last(), files.hosting()
        database = database or os.environ.get(DATABASE_VARIABLE) or before.database
        public_url = (public_url or before.public_url or "none").rstrip("/")
        hosting = Hosting(
            None if database == "sqlite" else database,
            None if public_url == "none" else public_url,
            host or (before.host if running else LOOPBACK),
        )
        if running and (port not in (None, running.port) or hosting != before):
            raise InputError(
                f"This workspace's server is already running at {running.url}.",
                fix="To move it or change its settings, run `qa-audit server stop` first.",
            )
        if running:
            process.wait_until_ready(running, files.folder)
        else:
            _launch(files, port or (last.port if last else DEFAULT_PORT), hosting)
            if last and hosting.database != before.database:
                warn(
                    "This is another database than last time. Accounts and labels are not moved, "
                    "and the old one is untouched. `qa-audit push` restores the unfinished work."
                )
            if hosting.host != before.host and not host:
                warn(
                    f"It listens on loopback only. Give --host {before.host} again for the network."
                )
    status = files.status()
    if os.environ.get(URL_VARIABLE, "").rstrip("/") not in ("", status.url):
        warn(
            f"{URL_VARIABLE} names another server. Unset it for `push` and `pull` to use this one."
        )
    return status


def _launch(files: _Files, port: int, hosting: Hosting) -> None:
    process.require_free(hosting.host, port)
    installation = ensure_installed()
    process.require_free(hosting.host, port)
    progress(f"Starting Label Studio on port {port}")
    started = process.launch(installation, files.folder, port, files.credentials(), hosting)
    try:
        write_json(files.state, asdict(started), private=True)
        process.wait_until_ready(started, files.folder)
        write_json(files.settings, asdict(hosting), private=True)
    except BaseException:
        process.terminate(started, files.folder)
        raise


def stop_server(*, workspace: str | Path | None = None) -> ServerStatus:
    """Stop the server if it runs. Its projects and annotations stay in the workspace."""
    files = _Files(Workspace.open(workspace))
    running = files.running()
    if running:
        process.terminate(running, files.folder)
    return files.status()


def server_status(*, workspace: str | Path | None = None) -> ServerStatus:
    return _Files(Workspace.open(workspace)).status()


def server_env(*, workspace: str | Path | None = None) -> dict[str, str]:
    """The two variables that point the SDK, or another workspace, at this server."""
    files = _Files(Workspace.open(workspace))
    running = files.running()
    if running is None:
        raise AuditError(
            "This workspace's Label Studio is not running.",
            fix=f"Run `qa-audit server start`, or set {URL_VARIABLE} and {KEY_VARIABLE} "
            "to use another server.",
        )
    return {URL_VARIABLE: running.url, KEY_VARIABLE: files.credentials().token}

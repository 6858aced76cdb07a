"""`server`: start, stop and inspect the workspace's own Label Studio."""

import os
from pathlib import Path

from qa_audit.campaign.server.local import (
    ELSEWHERE,
    HOW_TO_CONNECT,
    URL_VARIABLE,
    LocalServer,
    ServerStatus,
)
from qa_audit.labelstudio.local import process
from qa_audit.labelstudio.local.hosting import LOOPBACK, Hosting
from qa_audit.model.errors import AuditError, InputError
from qa_audit.model.notices import warn
from qa_audit.model.python_messages import python_api
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import read_push_state
from qa_audit.workspace.roster import Roster

DATABASE_VARIABLE = "QA_AUDIT_DATABASE_URL"
DEFAULT_PORT = 8080


@python_api
def start_server(
    *,
    workspace: str | Path | None = None,
    port: int | None = None,
    database: str | None = None,
    public_url: str | None = None,
    host: str | None = None,
) -> ServerStatus:
    """Start Label Studio on this machine, and install it first if needed.

    The server keeps running after Python exits. If it is already running, it is left running.
    The port, the database and the public URL are remembered, so that links keep working.

    Args:
        workspace: The workspace's folder. By default, it is found from the current folder.
        port: The port to listen on. By default, the last one used, or else 8080.
        database: A PostgreSQL URL, or "sqlite" to go back to the built-in database.
        public_url: The https address of a TLS proxy in front of the server, or "none".
        host: The IPv4 address to listen on, for a proxy on another machine. It is not
            remembered. By default, only this machine can reach the server.

    Returns:
        The server's address and process id, and the file that holds your login.

    Example:
        >>> import qa_audit
        >>> qa_audit.start_server().url
        'http://127.0.0.1:...'
    """
    if port is not None and not 0 < port < 65536:
        raise InputError(f"There is no port {port}.", fix="Give --port a number from 1 to 65535.")
    space = Workspace.open_or_create(workspace)
    server = LocalServer(space)
    with space.locked():
        running = server.running_process()
        old_hosting = server.hosting()
        database = database or os.environ.get(DATABASE_VARIABLE) or old_hosting.database
        public_url = (public_url or old_hosting.public_url or "none").rstrip("/")
        default_host = old_hosting.host if running else LOOPBACK
        hosting = Hosting(
            database=None if database == "sqlite" else database,
            public_url=None if public_url == "none" else public_url,
            host=host or default_host,
        )
        if running is None:
            if server.is_elsewhere() and not hosting.database:
                warn(
                    f"{ELSEWHERE} A new, empty server is about to start, without those projects, "
                    "links and labels. If the other server is lost, `qa-audit push` then hands out "
                    "the unfinished work again. If it is not, run `qa-audit server stop`. "
                    f"{HOW_TO_CONNECT}"
                )
            _launch(server, port, hosting, old_hosting)
            if hosting.host != old_hosting.host and not host:
                warn(
                    "The server listens on loopback only, so other machines cannot reach it. To "
                    f"change that, stop it and start it with --host {old_hosting.host} again."
                )
        elif port in (None, running.port) and hosting == old_hosting:
            if not server.was_moved():
                process.wait_until_ready(running, server.folder)
            server.restart_if_outdated()
        else:
            raise InputError(
                f"This workspace's server is already running at {running.url}.",
                fix="To move it or change its settings, run `qa-audit server stop` first.",
            )
        _admit_earlier_annotators(space)
    status = server.status()
    if os.environ.get(URL_VARIABLE, "").rstrip("/") not in ("", status.url):
        warn(
            f"{URL_VARIABLE} names another server. Unset it if `push` and `pull` should use this "
            "one."
        )
    return status


def _launch(server: LocalServer, port: int | None, hosting: Hosting, old_hosting: Hosting) -> None:
    last_process = server.last_process()
    default_port = last_process.port if last_process else DEFAULT_PORT
    server.launch(port or default_port, hosting)
    if last_process and hosting.database != old_hosting.database:
        warn(
            "The server uses another database than last time. Accounts and labels are not moved, "
            "and the old database is untouched. Run `qa-audit push` to restore the unfinished work."
        )


def _admit_earlier_annotators(workspace: Workspace) -> None:
    """Tell the guard about a team from release 0.1, so that it can work without a new push."""
    try:
        config = read_config(workspace)
        if not any(read_push_state(workspace, name) for name in config.benchmarks):
            return
        # Imported here, since the SDK takes a second to load.
        from qa_audit.campaign.server.connection import local_connection
        from qa_audit.campaign.server.download import open_session
        from qa_audit.campaign.server.invitations import admit_if_unknown

        with open_session(workspace, Roster(workspace), local_connection(workspace)) as server:
            admit_if_unknown(server, config)
    except AuditError as error:
        warn(f"The server is running, but the annotators' access could not be checked. {error}")


@python_api
def stop_server(*, workspace: str | Path | None = None) -> ServerStatus:
    """Stop the server, if it is running. Its projects and annotations are kept.

    Args:
        workspace: The workspace's folder. By default, it is found from the current folder.

    Returns:
        The state of the server after it has stopped.

    Example:
        >>> import qa_audit
        >>> qa_audit.stop_server().running
        False
    """
    server = LocalServer(Workspace.open(workspace))
    running = server.running_process()
    if running:
        process.terminate(running, server.folder)
    return server.status()


@python_api
def server_status(*, workspace: str | Path | None = None) -> ServerStatus:
    """Say whether the workspace's server is running, and where.

    Args:
        workspace: The workspace's folder. By default, it is found from the current folder.

    Returns:
        The state of the server. Its address and process id are None if it is stopped.

    Example:
        >>> import qa_audit
        >>> server = qa_audit.server_status()
        >>> server.running, server.database
        (True, 'sqlite')
    """
    return LocalServer(Workspace.open(workspace)).status()


@python_api
def server_env(*, workspace: str | Path | None = None) -> dict[str, str]:
    """Return the environment variables that point the SDK, or another workspace, at this server.

    Args:
        workspace: The workspace's folder. By default, it is found from the current folder.

    Returns:
        The address of the running server and its secret token, by the name of the variable.

    Example:
        >>> import qa_audit
        >>> sorted(qa_audit.server_env())
        ['LABEL_STUDIO_API_KEY', 'LABEL_STUDIO_URL']
    """
    return LocalServer(Workspace.open(workspace)).variables()

"""Which server a command talks to."""

import os
from urllib.parse import urlsplit

from qa_audit.labelstudio.client import Connection
from qa_audit.model.errors import InputError
from qa_audit.steps.server import KEY_VARIABLE, URL_VARIABLE, server_env, server_status
from qa_audit.workspace.paths import Workspace


def local_connection(workspace: Workspace) -> Connection:
    variables = server_env(workspace=workspace.root)
    public_url = server_status(workspace=workspace.root).public_url
    return Connection(variables[URL_VARIABLE], variables[KEY_VARIABLE], True, public_url)


def connection_for(workspace: Workspace) -> Connection:
    """The server that the environment names, else the workspace's own."""
    url, token = (os.environ.get(name, "").strip() for name in (URL_VARIABLE, KEY_VARIABLE))
    if not url and not token:
        return local_connection(workspace)
    if not url or not token:
        raise InputError(
            f"{KEY_VARIABLE if url else URL_VARIABLE} is not set.",
            fix=f"Set both {URL_VARIABLE} and {KEY_VARIABLE}, or neither for the local server.",
        )
    if not _is_plain_address(url):
        # The value is not repeated, since it may hold a password.
        raise InputError(
            f"{URL_VARIABLE} is not a plain web address.",
            fix="Write it as https://labels.example.org, with no password or query.",
        )
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise InputError(f"{KEY_VARIABLE} is not a token.", fix="Copy the token alone.")
    own, url = server_status(workspace=workspace.root), url.rstrip("/")
    return Connection(url, token, url == own.url, own.public_url if url == own.url else None)


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        located = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return located and parts.scheme in ("http", "https") and not (parts.username or parts.query)

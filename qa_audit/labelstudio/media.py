"""Uploading the pictures and sounds in an item's HTML to our own server."""

import base64
import hashlib
import re
from functools import cached_property, partial

from qa_audit.labelstudio.client import Client

# An item's own text cannot match this, because its quotation marks are escaped.
EMBEDDED_FILE = re.compile(r'src="data:(image|audio)/(\w+);base64,([^"]*)"')
_API = "/api/qa-audit/media/"


class MediaUploader:
    """Takes the files out of items, and gives each to our own server once."""

    def __init__(self, client: Client) -> None:
        self._transport = client.transport

    def with_links(self, html: str) -> str:
        return EMBEDDED_FILE.sub(self._upload, html)

    @cached_property
    def _names_on_server(self) -> set[str]:
        ask = partial(self._transport.request, "GET", _API)
        return set(self._transport.call_with_retries("list the pictures and sounds", ask))

    def _upload(self, file: re.Match[str]) -> str:
        kind, subtype, encoded = file.groups()
        name = f"{hashlib.sha256(base64.b64decode(encoded)).hexdigest()}.{kind}.{subtype}"
        if name not in self._names_on_server:
            send = partial(self._transport.request, "PUT", _API + name, {"content": encoded})
            self._transport.call_with_retries("upload a picture or a sound", send)
            self._names_on_server.add(name)
        return f'src="/qa-audit/media/{name}"'

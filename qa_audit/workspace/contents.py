"""Keeps the list of exported files, each with a hash of its content and one of its inputs.

`verify` uses the list to notice a deleted file or a changed figure. `status` uses the hashes, so
that it need not compute anything again. If the inputs have changed, a file may still be right, and
only `verify` can tell.
"""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from qa_audit.model.version import __version__
from qa_audit.workspace import samples
from qa_audit.workspace.check_summary import SCREENING
from qa_audit.workspace.paths import CONFIG, PRIVATE, Workspace
from qa_audit.workspace.storage import encode, write_bytes

CONTENTS = "contents.txt"
RESULTS = "results.json"
# A benchmark's own source may be kept in samples/ too, and may be large.
_SAMPLE_FILES = (
    samples.ITEMS,
    samples.MANIFEST,
    samples.GOLD,
    samples.PRACTICE,
    samples.ORIGINALS,
    samples.UNSAMPLED,
    samples.RANKING,
    SCREENING,
)
_INPUTS = (CONFIG, "guidelines/**/*", "projects/**/*", *(f"samples/*/{n}" for n in _SAMPLE_FILES))
# Any other line is passed over, such as those that git leaves after a merge.
_LINE = re.compile(r"^([0-9a-f]{12} [0-9a-f]{12})  (\S.*?)\r?$", re.MULTILINE)


class Contents:
    """analysis/contents.txt, beside the present state of the workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._path = workspace.analysis / CONTENTS
        # `score` leaves its checksum outside git, since it exports nothing.
        self._score_path = workspace.root / PRIVATE / "scored.txt"
        self._checksums = _read_checksums(self._path)
        self._inputs_hash = _hash_of_inputs(workspace)

    @property
    def missing_files(self) -> list[str]:
        return [name for name in self._checksums if not self._file(name).is_file()]

    @property
    def edited_files(self) -> list[str]:
        """The files that are there, but are not as they were exported."""
        return [
            name
            for name, checksums in self._checksums.items()
            if self._file(name).is_file() and checksums[:12] != self._checksum(name)[:12]
        ]

    @property
    def has_current_results(self) -> bool:
        recorded = (self._checksums.get(RESULTS), _read_checksums(self._score_path).get(RESULTS))
        return self._checksum(RESULTS) in recorded

    @property
    def has_current_exports(self) -> bool:
        checksums = self._checksums.items()
        return bool(checksums) and all(self._checksum(name) == value for name, value in checksums)

    def record_score(self) -> None:
        write_bytes(self._score_path, encode(f"{self._checksum(RESULTS)}  {RESULTS}\n"))

    def record_export(self, written: Iterable[str], dropped: Iterable[str], signature: str) -> None:
        """Add the files that were just written, and take the `dropped` ones off the list."""
        checksums = self._checksums | {name: self._checksum(name) for name in written}
        for name in dropped:
            checksums.pop(name, None)
        lines = [
            f"# {signature}",
            "# `qa-audit verify` fails if a file on this list is missing.",
            *(f"{checksums[name]}  {name}" for name in sorted(checksums)),
        ]
        write_bytes(self._path, encode("\n".join(lines) + "\n"))

    def _file(self, name: str) -> Path:
        return self._workspace.analysis / name

    def _checksum(self, name: str) -> str:
        path = self._file(name)
        content = path.read_bytes() if path.is_file() else b""
        content_hash = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]
        return f"{content_hash} {self._inputs_hash}"


def _read_checksums(path: Path) -> dict[str, str]:
    try:
        text = path.read_text("utf-8", errors="replace")
    except OSError:
        return {}
    return {name: checksum for checksum, name in _LINE.findall(text)}


def _hash_of_inputs(workspace: Workspace) -> str:
    paths = {path for pattern in _INPUTS for path in workspace.root.glob(pattern) if path.is_file()}
    inputs_hash = hashlib.sha256(__version__.encode())
    for name in sorted(path.relative_to(workspace.root).as_posix() for path in paths):
        content = (workspace.root / name).read_bytes().replace(b"\r\n", b"\n")
        if name.startswith("projects/") and name.endswith(".jsonl"):
            # A merge may reorder or double a log's lines, which changes no result.
            content = b"\n".join(sorted(set(content.splitlines())))
        inputs_hash.update(encode(f"{name} {len(content)}\n") + content)
    return inputs_hash.hexdigest()[:12]

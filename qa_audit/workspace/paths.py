"""Finding or making a workspace, and where things are inside it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from qa_audit.model.errors import AuditError, InputError
from qa_audit.model.notices import note, progress
from qa_audit.workspace.storage import write_bytes

CONFIG = "qa-audit.toml"
PRIVATE = ".qa-audit"
_LOCK_SECONDS = 30
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$')


def folder_name(benchmark: str) -> str:
    """A benchmark's name, with what a file system would refuse or obey percent-encoded."""
    return _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", benchmark)


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def find(cls, given: str | Path | None) -> "Workspace | None":
        """The folder that was given, else the nearest one upwards with a qa-audit.toml."""
        folders = [Path(given).resolve()] if given else [Path.cwd(), *Path.cwd().parents]
        return next((cls(folder) for folder in folders if (folder / CONFIG).is_file()), None)

    @classmethod
    def open(cls, given: str | Path | None) -> "Workspace":
        found = cls.find(given)
        if found is None:
            raise InputError(
                f"There is no workspace here: no {CONFIG} was found.",
                place=given or Path.cwd(),
                fix="Give --workspace, or start one with `qa-audit sample FILE`.",
            )
        return found

    @classmethod
    def open_or_create(cls, given: str | Path | None) -> "Workspace":
        found = cls.find(given)
        if found is None:
            found = cls.create(Path(given or "."))
            note(f"Made a workspace in {found.root}.")
        return found

    @classmethod
    def create(cls, folder: Path) -> "Workspace":
        """Add what a workspace lacks, and leave alone whatever is there."""
        if folder.exists() and not folder.is_dir():
            raise InputError("This is a file.", place=folder, fix="A workspace is a folder.")
        workspace = cls(folder.resolve())
        template = files("qa_audit.workspace") / "template"
        for page in (template / "guidelines").iterdir():
            if not (workspace.guidelines / page.name).exists():
                write_bytes(workspace.guidelines / page.name, page.read_bytes())
        for name in ("samples", "projects", "analysis"):
            (workspace.root / name).mkdir(exist_ok=True)
        ignore = workspace.root / ".gitignore"
        ignored = ignore.read_bytes() if ignore.exists() else b""
        if f"{PRIVATE}/".encode() not in ignored.split():
            ending = b"\n" if ignored and not ignored.endswith(b"\n") else b""
            write_bytes(ignore, ignored + ending + f"{PRIVATE}/\n".encode())
        if not workspace.config.exists():
            write_bytes(workspace.config, (template / CONFIG).read_bytes())
        return workspace

    @property
    def config(self) -> Path:
        return self.root / CONFIG

    @property
    def guidelines(self) -> Path:
        return self.root / "guidelines"

    @property
    def analysis(self) -> Path:
        return self.root / "analysis"

    def samples(self, benchmark: str) -> Path:
        return self.root / "samples" / folder_name(benchmark)

    def projects(self, benchmark: str) -> Path:
        return self.root / "projects" / folder_name(benchmark)

    def private(self) -> Path:
        """The owner-only folder. It ignores itself, whatever happens to .gitignore."""
        folder = self.root / PRIVATE
        folder.mkdir(mode=0o700, exist_ok=True)
        folder.chmod(0o700)
        write_bytes(folder / ".gitignore", b"*\n", private=True)
        return folder

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other commands from writing. The system frees the lock if the process dies."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.private() / "lock", mode=0o600)
        try:
            try:
                lock.acquire(timeout=0.2)
            except Timeout:
                progress("Waiting for another qa-audit command in this workspace")
                lock.acquire(timeout=_LOCK_SECONDS)
        except Timeout as error:
            raise AuditError(
                "Another qa-audit command is using this workspace.",
                place=self.root,
                fix="Run this one again when it has finished.",
            ) from error
        try:
            yield
        finally:
            lock.release()

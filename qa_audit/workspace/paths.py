"""Finds or makes a workspace, and says where each thing is kept inside it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from qa_audit.model.errors import AuditError, InputError
from qa_audit.model.notices import note, progress
from qa_audit.workspace.git_files import write_git_attributes
from qa_audit.workspace.storage import write_bytes

CONFIG = "qa-audit.toml"
PRIVATE = ".qa-audit"
# How long a command waits for another command to finish writing.
LOCK_SECONDS = 30
_UNSAFE_CHARACTER = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$')
# Windows keeps these names for devices, whatever ending follows them.
_RESERVED_NAME = re.compile(
    r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE
)


def folder_name(name: str) -> str:
    """Return a safe name for a folder or a file that is named after a benchmark or a person.

    Characters that a file system would refuse, or would read as part of a path, are
    percent-encoded. So is the first letter of a name that Windows reserves, such as `aux`.
    """
    safe_name = _encode_unsafe_characters(name)
    if _RESERVED_NAME.match(safe_name):
        return f"%{ord(safe_name[0]):02X}{safe_name[1:]}"
    return safe_name


def path_from_workspace(path: Path, root: Path) -> str:
    """Return a path as qa-audit.toml stores it: from the workspace, so that it works in a clone."""
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, root)).as_posix()
    except ValueError:
        # On Windows, there is no relative path to another drive.
        return path.resolve().as_posix()


def path_named_after(parent: Path, name: str, suffix: str = "") -> Path:
    """Return the path for a name. Release 0.1 used reserved names, and such a path is kept."""
    path = parent / (folder_name(name) + suffix)
    old_path = parent / (_encode_unsafe_characters(name) + suffix)
    if old_path != path and not path.exists() and (old_path.is_dir() or old_path.is_file()):
        return old_path
    return path


def _encode_unsafe_characters(name: str) -> str:
    return _UNSAFE_CHARACTER.sub(lambda match: f"%{ord(match[0]):02X}", name)


@dataclass(frozen=True)
class Workspace:
    """A folder with a qa-audit.toml in it."""

    root: Path

    @classmethod
    def find(cls, folder: str | Path | None) -> "Workspace | None":
        """Return the workspace in `folder`, or None if there is none.

        Without a folder, look in the current folder and then in each folder above it.
        """
        candidates = [Path(folder).resolve()] if folder else [Path.cwd(), *Path.cwd().parents]
        for candidate in candidates:
            if (candidate / CONFIG).is_file():
                return cls(candidate)
        return None

    @classmethod
    def open(cls, folder: str | Path | None) -> "Workspace":
        """Return the workspace that `find` finds, or raise InputError."""
        workspace = cls.find(folder)
        if workspace is None:
            raise InputError(
                f"There is no workspace here: no {CONFIG} was found.",
                place=folder or Path.cwd(),
                fix="Name its folder with --workspace, or start one with `qa-audit sample FILE`.",
            )
        return workspace

    @classmethod
    def open_or_create(cls, folder: str | Path | None) -> "Workspace":
        """Return the workspace that `find` finds, or make a new one and tell the user."""
        workspace = cls.find(folder)
        if workspace is None:
            workspace = cls.create(Path(folder or "."))
            note(f"Made a workspace in {workspace.root}.")
        return workspace

    @classmethod
    def create(cls, folder: Path) -> "Workspace":
        """Make a workspace in a folder. Files that are there already are not replaced."""
        if folder.exists() and not folder.is_dir():
            raise InputError(
                "This is a file, but a workspace is a folder.",
                place=folder,
                fix="Give the name of a folder.",
            )
        workspace = cls(folder.resolve())
        template = files("qa_audit.workspace") / "template"
        for page in (template / "guidelines").iterdir():
            if not (workspace.guidelines / page.name).exists():
                write_bytes(workspace.guidelines / page.name, page.read_bytes())
        for name in ("samples", "projects", "analysis"):
            (workspace.root / name).mkdir(exist_ok=True)
        _ignore_private_folder(workspace.root / ".gitignore")
        write_git_attributes(workspace.root)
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
        return path_named_after(self.root / "samples", benchmark)

    def projects(self, benchmark: str) -> Path:
        return path_named_after(self.root / "projects", benchmark)

    def benchmark_guidelines(self, benchmark: str) -> Path:
        return path_named_after(self.guidelines / "benchmarks", benchmark, ".md")

    def private(self) -> Path:
        """Return the folder that only its owner can read, and make it if necessary.

        It has a .gitignore of its own, so it stays out of git even if the workspace's is lost.
        In a read-only workspace it may be missing. Commands that write fail in `locked`.
        """
        with suppress(OSError, AuditError):
            self._make_private_folder()
        return self.root / PRIVATE

    def _make_private_folder(self) -> Path:
        folder = self.root / PRIVATE
        folder.mkdir(mode=0o700, exist_ok=True)
        folder.chmod(0o700)
        write_bytes(folder / ".gitignore", b"*\n", private=True)
        return folder

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Stop other commands from writing. The system frees the lock if this process dies."""
        from filelock import FileLock, Timeout

        try:
            lock = FileLock(self._make_private_folder() / "lock", mode=0o600)
            try:
                lock.acquire(timeout=0.2)
            except Timeout:
                progress("Waiting for another qa-audit command in this workspace")
                lock.acquire(timeout=LOCK_SECONDS)
        except Timeout as error:
            raise AuditError(
                "Another qa-audit command is using this workspace.",
                place=self.root,
                fix="Wait until it has finished, and run this command again.",
            ) from error
        except OSError as error:
            raise AuditError(
                f"This command must write to the workspace, but it cannot: {error.strerror}.",
                place=self.root,
                fix="Correct the permissions, free some disk space, or work in a copy of the "
                "workspace. `qa-audit status` and `qa-audit verify` need only to read.",
            ) from error
        try:
            write_git_attributes(self.root)
            yield
        finally:
            lock.release()


def _ignore_private_folder(gitignore: Path) -> None:
    """Add the private folder to a .gitignore, unless it is listed already."""
    pattern = f"{PRIVATE}/".encode()
    content = gitignore.read_bytes() if gitignore.exists() else b""
    if pattern in content.split():
        return
    if content and not content.endswith(b"\n"):
        content += b"\n"
    write_bytes(gitignore, content + pattern + b"\n")

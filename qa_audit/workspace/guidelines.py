"""Puts together the Markdown guidelines that annotators are shown, and keeps each version."""

from importlib.resources import files
from pathlib import Path

from qa_audit.model.building import OTHER_TASKS
from qa_audit.model.errors import InputError
from qa_audit.model.items import Manifest
from qa_audit.workspace.git_files import check_no_conflict
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.storage import encode, read_text, write_bytes
from qa_audit.workspace.translations import language_folder

# A version of the guidelines is named by this many characters of its SHA-256.
SHORT_HASH = 12


def guidelines_for(
    workspace: Workspace, manifest: Manifest, kind: str, language: str | None
) -> str:
    return guidelines_named(
        workspace, manifest.name, kind, language, has_original=bool(manifest.original)
    )


def guidelines_named(
    workspace: Workspace,
    benchmark: str,
    kind: str,
    language: str | None,
    *,
    has_original: bool = False,
) -> str:
    """Return the general page, and any pages for the kind of item, the original and the benchmark.

    A page in the language's folder is used in place of the page with the same name. If
    `kind` is a task other than the audit, its page takes the place of the general one.
    """
    if kind in OTHER_TASKS:
        first_pages = [_required_page(workspace, language, f"{kind}.md")]
    else:
        general_page = _required_page(workspace, language, "general.md")
        first_pages = [general_page, _in_language(workspace, language, f"{kind}.md")]
    pages = [
        *first_pages,
        *([_in_language(workspace, language, "original.md")] if has_original else []),
        workspace.benchmark_guidelines(benchmark),
    ]
    texts = {page: read_text(page) for page in pages if page.is_file()}
    for page, text in texts.items():
        check_no_conflict(page, text.encode())
    return "\n\n".join(texts[page].strip() for page in pages if page in texts) + "\n"


def general_guidelines(workspace: Workspace, language: str | None) -> str:
    return read_text(_required_page(workspace, language, "general.md"))


def add_missing_page(workspace: Workspace, kind: str) -> None:
    """Write the default page for a task, which a workspace from an earlier release lacks."""
    page = workspace.guidelines / f"{kind}.md"
    if not page.exists():
        template = files("qa_audit.workspace") / "template" / "guidelines" / page.name
        write_bytes(page, template.read_bytes())


def store_guidelines(workspace: Workspace, benchmark: str, sha256: str, text: str) -> None:
    """Keep the full text that annotators were shown, under the start of its hash."""
    write_bytes(_stored_path(workspace, benchmark, sha256), encode(text))


def stored_guidelines(workspace: Workspace, benchmark: str, sha256: str) -> str | None:
    """Return the text with this hash. Release 0.1 kept only the hash, and then this is None."""
    path = _stored_path(workspace, benchmark, sha256)
    return read_text(path) if path.is_file() else None


def _stored_path(workspace: Workspace, benchmark: str, sha256: str) -> Path:
    return workspace.projects(benchmark) / "guidelines" / f"{sha256[:SHORT_HASH]}.md"


def _in_language(workspace: Workspace, language: str | None, name: str) -> Path:
    translation = language_folder(workspace, language) / name if language else None
    return translation if translation and translation.is_file() else workspace.guidelines / name


def _required_page(workspace: Workspace, language: str | None, name: str) -> Path:
    page = _in_language(workspace, language, name)
    if not page.is_file():
        raise InputError(
            "The guidelines are missing.",
            place=page,
            fix="Write the file, or run `qa-audit init` in the workspace to get the default one.",
        )
    return page

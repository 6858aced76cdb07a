"""The Markdown that annotators are shown."""

from qa_audit.model.errors import InputError
from qa_audit.workspace.paths import Workspace, folder_name


def guidelines_for(workspace: Workspace, benchmark: str, kind: str) -> str:
    """The general page, then the item kind's and the benchmark's own where they exist."""
    general = workspace.guidelines / "general.md"
    if not general.is_file():
        raise InputError(
            "The guidelines are missing.",
            place=general,
            fix="Write the file, or run `qa-audit init` in the workspace for the default one.",
        )
    own = workspace.guidelines / "benchmarks" / f"{folder_name(benchmark)}.md"
    pages = []
    for page in (general, workspace.guidelines / f"{kind}.md", own):
        try:
            pages += [page.read_text(encoding="utf-8-sig").strip()] if page.is_file() else []
        except UnicodeError as error:
            raise InputError(
                "The file is not UTF-8.", place=page, fix="Save it again as UTF-8."
            ) from error
    return "\n\n".join(pages) + "\n"

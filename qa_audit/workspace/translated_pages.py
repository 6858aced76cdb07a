"""Notices a page of the guidelines that was changed while its translation was not."""

from dataclasses import dataclass

from qa_audit.model.items import digest
from qa_audit.model.notices import warn
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.records import read_record, write_record
from qa_audit.workspace.storage import read_text
from qa_audit.workspace.translations import language_folder


@dataclass(frozen=True)
class _TranslatedPages:
    """projects/.translations.json"""

    # By the translation's path in guidelines/: its hash and its source's, at the last push.
    pages: dict[str, list[str]]


def warn_of_outdated_translations(workspace: Workspace, language: str) -> None:
    """Warn once for each change, and put the present texts on record."""
    path = workspace.root / "projects" / ".translations.json"
    pages = read_record(path, _TranslatedPages).pages if path.exists() else {}
    for translation in sorted(language_folder(workspace, language).glob("*.md")):
        source = workspace.guidelines / translation.name
        if not source.is_file():
            continue
        name = translation.relative_to(workspace.guidelines).as_posix()
        hashes = [digest(read_text(page))[:12] for page in (translation, source)]
        earlier = pages.get(name, hashes)
        if earlier[:1] == hashes[:1] and earlier != hashes:
            warn(
                f"guidelines/{source.name} has changed, but guidelines/{name} has not. The team "
                "reads only the translation, so make the change there too, and push again."
            )
        pages[name] = hashes
    if pages:
        write_record(path, _TranslatedPages(pages))

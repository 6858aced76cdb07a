"""Reads the few facts that we need from qwanqwa's copy of Glottolog.

qwanqwa's own loader builds its whole graph, which takes four seconds and 400 MB. So its file is
read here, one entry at a time. A test compares the result with what that loader gives.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from qa_audit.readers.benchmarks.json_cursor import Cursor
from qa_audit.readers.files.encoding import UTF8
from qa_audit.readers.files.text import TextFile


class Languoid(NamedTuple):
    """A language, a dialect or a family, as Glottolog calls them together."""

    name: str | None
    endonym: str | None
    # The name of the top-level family.
    family: str | None
    # Whether Glottolog lists it as a language.
    is_language: bool
    # The ISO 15924 codes of the scripts that it is usually written in.
    scripts: tuple[str, ...]
    has_wikipedia: bool


def read_languoids() -> dict[str, Languoid]:
    """Return each languoid that has an ISO 639-3 code, by that code."""
    names: dict[str, str | None] = {}
    parents: dict[str, str] = {}
    script_codes: dict[str, str] = {}
    coded: dict[str, tuple[str, Languoid]] = {}
    for entry in _entries():
        if entry["__class__"] == "Script":
            script_codes[entry["id"]] = entry["iso_15924"]
        elif entry["__class__"] == "Languoid":
            names[entry["id"]] = entry["name"]
            if links := entry["relations"].get("parent"):
                parents[entry["id"]] = links[0]["target_id"]
            if entry["iso_639_3"]:
                coded[entry["iso_639_3"]] = entry["id"], _languoid_of(entry)

    def family_of(entry_id: str) -> str | None:
        root = entry_id
        while root in parents:
            root = parents[root]
        return None if root == entry_id else names[root]

    return {
        code: languoid._replace(
            family=family_of(entry_id),
            scripts=tuple(script_codes[script] for script in languoid.scripts),
        )
        for code, (entry_id, languoid) in coded.items()
    }


def _languoid_of(entry: dict[str, Any]) -> Languoid:
    """Return a languoid without its family, and with the ids of its scripts for their codes."""
    links = entry["relations"].get("uses_script", [])
    usual_links = [link for link in links if link["metadata"].get("is_canonical")] or links
    return Languoid(
        name=entry["name"],
        endonym=entry["endonym"],
        family=None,
        is_language=bool(entry["glottocode"]) and entry["level"] == "language",
        scripts=tuple(link["target_id"] for link in usual_links),
        has_wikipedia=bool(entry["wikipedia"]),
    )


def _entries() -> Iterator[dict[str, Any]]:
    from qq.constants import DEFAULT_DB_PATH

    with TextFile(Path(DEFAULT_DB_PATH), UTF8).stream() as stream:
        cursor = Cursor(stream, str(DEFAULT_DB_PATH))
        for _ in cursor.members("{", "}"):
            key = cursor.read_value()
            cursor.expect(":")
            if key == "entities":
                break
            cursor.read_value()
        for _ in cursor.members("{", "}"):
            cursor.read_value()
            cursor.expect(":")
            yield cursor.read_value()

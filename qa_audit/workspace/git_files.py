"""Tells git how to merge a workspace's files, and recognises a merge that git left unfinished."""

import re
from pathlib import Path

from qa_audit.model.errors import InputError
from qa_audit.workspace.storage import write_bytes

_HEADING = b"# qa-audit: logs merge by keeping every line, and stored files keep their line ends."
_ATTRIBUTES = {
    "/qa-audit.toml": "text eol=lf",
    "/guidelines/*.md": "text eol=lf",
    "/guidelines/*/*": "text eol=lf",
    "/samples/**/*.json*": "text eol=lf",
    "/projects/**/*.json": "text eol=lf",
    "/projects/**/*.jsonl": "text eol=lf merge=union",
    "/projects/*/guidelines/*.md": "text eol=lf",
    "/samples/_media/*": "binary",
    "/cleaned/**": "-text",
    "/built/**": "-text",
    "/analysis/**": "-text",
    # No merge of two results is right, but this one does not stop git. `score` writes it again.
    "/analysis/results.json": "merge=union",
    "/analysis/contents.txt": "merge=union",
}
_CONFLICT_MARKER = re.compile(rb"^(<{7}|>{7}|\|{7})( |\r?$)|^={7}\r?$", re.MULTILINE)
# In text that people write, a line of equals signs may underline a heading.
_CONFLICT_MARKER_IN_PROSE = re.compile(rb"^(<{7}|>{7}) ", re.MULTILINE)
_KEEP_ONE_SIDE = "Keep one side with `git checkout --ours FILE` or `git checkout --theirs FILE`"
_COMMAND_THAT_WRITES = {
    "screening.json": "screen",
    "cleaned.json": "clean",
    "built.json": "build",
    "model-scores.json": "impact",
    ".catalogue.json": "coverage",
    ".raters.json": "export",
    "projects.json": "push",
    ".translations.json": "push",
}


def write_git_attributes(root: Path) -> None:
    """Add our rules to the workspace's .gitattributes. A rule that the user changed stays so."""
    path = root / ".gitattributes"
    content = path.read_bytes() if path.exists() else b""
    patterns = {line.split()[0] for line in content.splitlines() if line.strip()}
    lines = [
        f"{pattern} {attributes}".encode()
        for pattern, attributes in _ATTRIBUTES.items()
        if pattern.encode() not in patterns
    ]
    if not lines:
        return
    if _HEADING not in content:
        lines.insert(0, _HEADING)
    if content and not content.endswith(b"\n"):
        content += b"\n"
    write_bytes(path, content + b"\n".join(lines) + b"\n")


def conflict_line(path: Path, content: bytes) -> int | None:
    """Return the number of the first line that is one of git's conflict markers, if any is."""
    if not any(sign * 7 in content for sign in (b"<", b"=", b">", b"|")):
        return None
    pattern = _CONFLICT_MARKER_IN_PROSE if path.suffix in (".md", ".toml") else _CONFLICT_MARKER
    marker = pattern.search(content)
    return content.count(b"\n", 0, marker.start()) + 1 if marker else None


def check_no_conflict(path: Path, content: bytes) -> None:
    """Raise an InputError that says what to do, if a file has git's conflict markers."""
    if line_number := conflict_line(path, content):
        raise InputError(
            "The file has a merge conflict: git could not join two versions of it.",
            place=f"{path}, line {line_number}",
            fix=_how_to_resolve(path),
        )


def _how_to_resolve(path: Path) -> str:
    markers = "the lines that begin with <<<<<<<, |||||||, ======= and >>>>>>>"
    if command := _COMMAND_THAT_WRITES.get(path.name):
        return f"{_KEEP_ONE_SIDE}. Then run `qa-audit {command}`, which brings it up to date."
    if path.name in ("manifest.json", "items.jsonl", "gold.jsonl", "suspects.json"):
        return (
            f"The two copies drew different items. {_KEEP_ONE_SIDE}. Choose the side that people "
            "have rated, and the same side for every file in this folder."
        )
    if path.suffix == ".jsonl":
        return f"Keep the lines of both sides, in any order. Delete only {markers}."
    if path.name == ".roster.json":
        return (
            f"{_KEEP_ONE_SIDE}. If the ids differ, choose the side that pushed to your server. "
            "Then add the other side's people with `qa-audit push --annotator NAME=EMAIL`."
        )
    if path.suffix == ".toml":
        return (
            "Keep the benchmarks and annotators of both sides, and one value for each other "
            f"setting. Then delete {markers}."
        )
    if path.suffix == ".md":
        return f"Keep the text that annotators should see. Then delete {markers}."
    return f"{_KEEP_ONE_SIDE}."

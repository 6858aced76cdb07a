"""Finds where the files in analysis/ differ from what the ratings give.

A file is checked by its signature first, and then by its content.
A signature names the release, the settings and a hash of the data that a file was made from:
`qa-audit:VERSION|metric:...|ratings:HASH`, `qa-audit:VERSION|catalogue:HASH` or
`qa-audit:VERSION|models:HASH`.
"""

import math
import re
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from qa_audit.model.errors import InputError, shorten
from qa_audit.model.fields import as_text
from qa_audit.readers.tables.workbook import sheets
from qa_audit.workspace.contents import CONTENTS, RESULTS
from qa_audit.workspace.paths import Workspace

# A hash has exactly twelve digits. In a PNG a checksum follows, which may look like more digits.
_SIGNATURE = re.compile(
    rb"qa-audit:[^|\s]+\|(?:metric:[\w|:-]+\|ratings:[0-9a-f]{12}"
    rb"|catalogue:[0-9a-f]{12}(?:\|ratings:[0-9a-f]{12})?|models:[0-9a-f]{12})"
)
# Another processor may add numbers in another order, which changes their last digits.
_TOLERANCE = 1e-9
# A CSV file has eight significant digits, and the last of them may be rounded either way.
_ROUNDING_TOLERANCE = 2e-7
# A number, a word or a single mark.
_TOKEN = re.compile(r"-?\d+(?:\.\d+)?(?:e-?\d+)?|\w+|\S")
# Figures are not drawn for a comparison, since their bytes depend on the installed fonts.
_HTML_FIGURE = re.compile(r"<figure>.*?</figure>", re.DOTALL)
# The bytes of an item's picture that was made smaller depend on the version of Pillow.
_ITEM_PICTURE = re.compile(r'<img src=\\?"data:image/\w+;base64,[\w+/=]*')


class Mismatch(NamedTuple):
    place: str
    stored: str
    computed: str


class _Token(NamedTuple):
    place: str
    text: str


def release_of(signature: str) -> str:
    return signature.partition("|")[0]


def without_release(signature: str) -> str:
    return signature.partition("|")[2]


def signed_files(workspace: Workspace) -> Iterator[tuple[str, str]]:
    """Yield the name and the signature of each exported file in analysis/."""
    for path in sorted(workspace.analysis.rglob("*")):
        if path.is_file() and path.name not in (RESULTS, CONTENTS):
            signature = _read_signature(path)
            if signature:
                yield path.relative_to(workspace.analysis).as_posix(), signature


def _read_signature(path: Path) -> str | None:
    if path.suffix == ".xlsx" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as book:
            property_files = [name for name in book.namelist() if name.startswith("docProps/")]
            content = b"".join(book.read(name) for name in property_files)
    else:
        content = path.read_bytes()
    # A PDF breaks long strings across lines.
    match = _SIGNATURE.search(content.replace(b"\\\n", b""))
    return match[0].decode() if match else None


def stale_files(
    signature_by_file: Mapping[str, str], current_signatures: Sequence[str]
) -> dict[str, str]:
    """Return the files that were made from other data or settings, with their signatures.

    The release does not count, and is left out of the signatures that are returned.
    """
    current = set(map(without_release, current_signatures))
    return {
        name: without_release(signature)
        for name, signature in signature_by_file.items()
        if without_release(signature) not in current
    }


def json_mismatches(stored: Any, computed: Any, place: str = "") -> Iterator[Mismatch]:
    """Yield each place where two JSON values differ.

    Three things do not count, because a later release may change them: keys that only `computed`
    has, the release in the signature, and the wording of qa-audit's notes and conclusions.
    """
    if isinstance(stored, dict) and isinstance(computed, dict):
        yield from _object_mismatches(stored, computed, place)
    elif isinstance(stored, list) and isinstance(computed, list):
        yield from _list_mismatches(stored, computed, place)
    elif not _same_value(stored, computed):
        yield Mismatch(place, _describe_value(stored), _describe_value(computed))


def _object_mismatches(
    stored: dict[str, Any], computed: dict[str, Any], place: str
) -> Iterator[Mismatch]:
    for key, value in stored.items():
        # The note at the top level is the user's, so it is compared.
        if key in ("note", "conclusion", "explanation") and place:
            continue
        if key == "signature":
            yield from json_mismatches(
                without_release(str(value)), without_release(str(computed.get(key))), key
            )
        else:
            yield from json_mismatches(value, computed.get(key), f"{place}.{key}".lstrip("."))


def _list_mismatches(stored: list[Any], computed: list[Any], place: str) -> Iterator[Mismatch]:
    stored_by_name = _by_name(stored)
    computed_by_name = _by_name(computed)
    for name in stored_by_name | computed_by_name:
        entry_place = f"{place}[{name}]"
        if name not in computed_by_name:
            yield Mismatch(entry_place, "present", "absent")
        elif name not in stored_by_name:
            yield Mismatch(entry_place, "absent", "present")
        else:
            yield from json_mismatches(stored_by_name[name], computed_by_name[name], entry_place)


def _by_name(entries: list[Any]) -> dict[str, Any]:
    """Key a list's entries by their names or raters if those are unique, and else by position."""
    for key in ("name", "rater"):
        by_name = {
            str(entry[key]): entry for entry in entries if isinstance(entry, dict) and key in entry
        }
        if len(by_name) == len(entries):
            return by_name
    return {str(position): entry for position, entry in enumerate(entries)}


def _same_value(stored: Any, computed: Any) -> bool:
    if type(stored) in (int, float) and type(computed) in (int, float):
        return math.isclose(stored, computed, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
    return bool(stored == computed)


def _describe_value(value: Any) -> str:
    return shorten(as_text(value)) or "null"


def first_file_mismatch(path: Path, computed_content: bytes | None) -> Mismatch | None:
    """Return the first word, number or cell that differs. Spacing and figures do not count.

    If `computed_content` is None, the file should not exist.
    """
    if not computed_content:
        return Mismatch("the file", "present", "absent")
    stored_content = path.read_bytes()
    if path.suffix == ".xlsx":
        pairs = zip_longest(_workbook_tokens(stored_content), _workbook_tokens(computed_content))
    else:
        stored_lines, computed_lines = _unequal_lines(stored_content, computed_content)
        pairs = zip_longest(_text_tokens(stored_lines), _text_tokens(computed_lines))
    for stored, computed in pairs:
        if stored is None:
            return Mismatch(computed.place, "nothing", computed.text)
        if computed is None:
            return Mismatch(stored.place, stored.text, "nothing")
        if not _same_token(stored.text, computed.text):
            return Mismatch(stored.place, stored.text, computed.text)
    return None


def _same_token(stored: str, computed: str) -> bool:
    if stored == computed:
        return True
    try:
        return math.isclose(
            float(stored), float(computed), rel_tol=_ROUNDING_TOLERANCE, abs_tol=_TOLERANCE
        )
    except ValueError:
        return False


def _workbook_tokens(content: bytes) -> Iterator[_Token]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "workbook.xlsx")
        path.write_bytes(content)
        try:
            for sheet_name, rows in sheets(path):
                for row_number, cells in rows:
                    place = f"sheet {sheet_name}, row {row_number}"
                    yield from (_Token(place, cell) for cell in cells)
        except InputError:
            yield _Token("the whole file", "unreadable")


def _unequal_lines(*contents: bytes) -> list[list[tuple[int, str]]]:
    """Return each text's numbered lines, without those that are the same in both.

    A report may have millions of words, which would take long to compare one by one.
    """

    def only_line_ends(figure: re.Match[str]) -> str:
        return "\n" * figure[0].count("\n")

    texts = (_HTML_FIGURE.sub(only_line_ends, each.decode(errors="replace")) for each in contents)
    texts = (_ITEM_PICTURE.sub("<img", text) for text in texts)
    first, second = (
        [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
        for text in texts
    )
    if len(first) != len(second):
        return [first, second]
    pairs = [pair for pair in zip(first, second, strict=True) if pair[0][1] != pair[1][1]]
    return [[pair[side] for pair in pairs] for side in (0, 1)]


def _text_tokens(lines: Sequence[tuple[int, str]]) -> Iterator[_Token]:
    for line_number, line in lines:
        place = f"line {line_number}"
        yield from (_Token(place, word) for word in _TOKEN.findall(line))

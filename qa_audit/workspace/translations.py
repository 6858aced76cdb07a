"""Reads a language's words from guidelines/, and starts that file for a team to translate."""

import difflib
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import tomlkit

from qa_audit.model.errors import InputError, listing, shorten
from qa_audit.model.languages import is_language_tag, is_right_to_left, same_language
from qa_audit.model.notices import note, warn
from qa_audit.model.scale import Scale
from qa_audit.model.words import ENGLISH, PLACEHOLDER, Words
from qa_audit.workspace.config_file import read_settings, table_place
from qa_audit.workspace.paths import Workspace, folder_name
from qa_audit.workspace.storage import encode, write_bytes
from qa_audit.workspace.validation import Rule

WORDS_FILE = "words.toml"
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f]")
_IS_DIRECTION = Rule('"ltr" or "rtl"', lambda value: value in ("ltr", "rtl"))


@dataclass(frozen=True)
class _WordsFile:
    direction: Annotated[str | None, _IS_DIRECTION] = None
    labels: dict[str, str] = field(default_factory=dict)
    error_groups: dict[str, str] = field(default_factory=dict)
    error_types: dict[str, str] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)


def language_folder(workspace: Workspace, language: str) -> Path:
    """Return a language's folder in guidelines/, however it is spelt. It may not exist."""
    folders = sorted(workspace.guidelines.glob("*/"))
    matches = (folder for folder in folders if same_language(folder.name, language))
    return next(matches, workspace.guidelines / folder_name(language))


def read_words(workspace: Workspace, language: str | None, scale: Scale) -> Words:
    """Return a language's translations. Raise an InputError if one of them cannot be shown."""
    if not language:
        return ENGLISH
    path = language_folder(workspace, language) / WORDS_FILE
    stored = read_settings(path, _WordsFile) if path.is_file() else _WordsFile()
    words = Words(
        language=language,
        right_to_left=stored.direction == "rtl" if stored.direction else is_right_to_left(language),
        phrases=_filled_in(stored.words, path),
        labels=_filled_in(stored.labels, path),
        error_types=_filled_in(stored.error_types, path),
        error_groups=_filled_in(stored.error_groups, path),
        columns=_filled_in(stored.columns, path),
    )
    _check_placeholders(words.phrases, path)
    _check_error_types_differ(words, scale, path)
    return words


def _filled_in(table: Mapping[str, str], path: Path) -> dict[str, str]:
    """Return the translations that are not empty, each on one line."""
    translations = {key: re.sub(r"[\r\n\t]+", " ", text).strip() for key, text in table.items()}
    for key, text in translations.items():
        if _CONTROL_CHARACTER.search(text):
            raise InputError(
                f"The translation of {shorten(key)!r} has a control character.",
                place=path,
                fix="Remove it. A backslash that should be shown is written twice.",
            )
    return {key: text for key, text in translations.items() if text}


def warn_of_unused_translations(workspace: Workspace, words: Words, scale: Scale) -> None:
    tables: dict[str, tuple[Mapping[str, str], Collection[str]]] = {
        "words": (words.phrases, english_phrases()),
        "labels": (words.labels, scale.labels),
        "error_types": (words.error_types, [error.code for error in scale.error_types]),
        "error_groups": (words.error_groups, [error.group for error in scale.error_types]),
    }
    for name, (translations, known) in tables.items():
        for key in sorted(translations.keys() - set(known)):
            path = language_folder(workspace, words.language or "") / WORDS_FILE
            similar = difflib.get_close_matches(key, known, n=1)
            advice = f" Did you mean {similar[0]!r}?" if similar else ""
            warn(
                f"{table_place(path, [name])}: {shorten(key)!r} is never shown, so its translation "
                f"is not used. The text before the = must stay as it was.{advice}"
            )


def _check_placeholders(phrases: Mapping[str, str], path: Path) -> None:
    for english, translation in phrases.items():
        allowed = PLACEHOLDER.findall(english)
        if unknown := [name for name in PLACEHOLDER.findall(translation) if name not in allowed]:
            raise InputError(
                f"The translation of {shorten(english)!r} has {{{unknown[0]}}}, which stands for "
                "nothing.",
                place=table_place(path, ["words"]),
                fix="Leave the words in curly brackets in English. This phrase has "
                f"{listing(f'{{{name}}}' for name in allowed) or 'none'}.",
            )


def _check_error_types_differ(words: Words, scale: Scale, path: Path) -> None:
    codes: dict[tuple[str, str], str] = {}
    for error in scale.error_types:
        other = codes.setdefault((error.group, words.error_name(error)), error.code)
        if other != error.code and {other, error.code} & words.error_types.keys():
            raise InputError(
                f"The error types {other} and {error.code} have the same translation.",
                place=table_place(path, ["error_types"]),
                fix="Give each its own words, so that annotators can tell them apart.",
            )


@cache
def _template() -> str:
    return (files("qa_audit.workspace") / "template" / WORDS_FILE).read_text("utf-8")


def english_phrases() -> list[str]:
    """Return every phrase of ours that an annotator can be shown."""
    return list(tomllib.loads(_template())["words"])


def start_words_file(workspace: Workspace, language: str | None, scale: Scale) -> None:
    """Write a language's words file with nothing translated yet, unless there is one."""
    if not language or not is_language_tag(language):
        return
    path = language_folder(workspace, language) / WORDS_FILE
    if path.exists() or language.casefold() in ("en", "eng", "english"):
        return
    document = tomlkit.parse(_template())
    english_by_table = {
        "labels": {label: scale.names.get(label, "") for label in scale.labels},
        "error_groups": {error.group: "" for error in scale.error_types},
        "error_types": {error.code: error.name for error in scale.error_types},
    }
    for name, english_by_key in english_by_table.items():
        table = document[name]
        assert isinstance(table, tomlkit.items.Table)
        for key, english in english_by_key.items():
            blank = tomlkit.item("")
            table[key] = blank.comment(" ".join(english.split())) if english else blank
    write_bytes(path, encode(tomlkit.dumps(document)))
    note(f"Wrote {path.relative_to(workspace.root)}, which a speaker of {language} can translate.")

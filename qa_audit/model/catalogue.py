"""Defines the catalogue, which holds facts about benchmarks and languages, and reads its cells."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from qa_audit.model.errors import InputError, listing, shorten
from qa_audit.model.scale import as_number
from qa_audit.model.text.missing import MISSING_FACTS, is_missing

# The main ways in which a dataset is made.
KINDS = ("native", "adapted", "translated")
TRANSLATIONS = ("human-translated", "machine-translated")
YES_OR_NO = ("native_annotators", "culturally_grounded", "demographics_reported", "pay_reported")
# Each row of a catalogue has a judgement on each of these.
FIELDS = ("task", "construction", *YES_OR_NO, "licence", "year")
# The columns of a catalogue, which are also the keys of an `about` table in qa-audit.toml.
SETTINGS = (
    "benchmark",
    "dataset",
    "language",
    "evidence",
    "confidence",
    *(name + suffix for name in FIELDS for suffix in ("", "_evidence", "_confidence")),
)

# What each accepted spelling means.
_CONSTRUCTIONS = {
    **{kind: kind for kind in (*KINDS, *TRANSLATIONS, "synthetic")},
    "original": "native",
    "translation": "translated",
    "human-translation": "human-translated",
    "mt": "machine-translated",
    "machine-translation": "machine-translated",
}
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1", "1.0", "reported"), "yes"),
    **dict.fromkeys(("no", "n", "false", "0", "0.0"), "no"),
    **dict.fromkeys(("partly", "partial", "partially", "some"), "partly"),
}
_CONFIDENCE_WORDS = ("low", "medium", "high")
# These look like missing values, but are the codes of Nauru and Min Nan.
_CODES_THAT_LOOK_MISSING = ("na", "nan")
# ISO 639's codes for "multiple languages" and "undetermined".
_CODES_OF_NO_LANGUAGE = ("mul", "und")


@dataclass(frozen=True)
class Judgement:
    """What the catalogue says about one field of a row, and how well that is supported."""

    # None if it is unknown.
    value: str | None = None
    evidence: str | None = None
    # "low", "medium", "high", or a number from 0 to 1.
    confidence: str | None = None

    @property
    def is_doubtful(self) -> bool:
        """Whether the confidence is "low", or a number below 0.5."""
        number = as_number(self.confidence or "")
        return self.confidence == "low" or (number is not None and number < 0.5)


@dataclass(frozen=True)
class CatalogueRow:
    """One dataset of one benchmark, in one language."""

    benchmark: str
    dataset: str
    # The language as the user wrote it, or "" if it is unknown.
    language: str
    judgements: dict[str, Judgement]
    # The workspace's benchmark that audits this dataset, if the row names one.
    audit: str | None = None
    # Where the row was read, for messages.
    place: str = field(default="", compare=False)


@dataclass(frozen=True)
class Language:
    """What the public registries say about a language."""

    # The ISO 639-3 code.
    code: str
    name: str
    family: str | None
    script: str | None
    macrolanguage: str | None
    macroarea: str | None = None
    resource_class: int | None = None
    # The other names and codes by which a reader may look it up.
    also: tuple[str, ...] = ()


def is_unknown(cell: str) -> bool:
    """Return whether a cell of the catalogue says that the fact is not known."""
    return is_missing(cell, MISSING_FACTS)


def split_names(cell: str) -> list[str]:
    """Return the names that a cell separates with `;`, each with its spacing tidied."""
    return [" ".join(name.split()) for name in cell.split(";") if not is_unknown(name)]


def split_languages(cell: str) -> list[str]:
    """Return the languages that a cell lists.

    `;` and `|` always separate languages. A single comma may be part of a name, as in
    `Chinese, Mandarin`, so commas separate only if there are several or the cell starts with a
    code. A comma inside brackets never separates.
    """
    starts_with_code = re.fullmatch(r"\s*[a-z]{2,3}([-_]\w+)*\s*,.*", cell)
    commas_separate = cell.count(",") > 1 or starts_with_code
    separator = r"[;|]|,(?![^(]*\))" if commas_separate else "[;|]"
    parts = (part.strip() for part in re.split(separator, cell))
    return [part for part in parts if _names_a_language(part)]


def read_judgements(cells: Mapping[str, str], place: str) -> dict[str, Judgement]:
    """Return a row's judgement on each of FIELDS.

    The columns `evidence` and `confidence` apply to each known value that has none of its own.
    """
    judgements = {}
    for name in FIELDS:
        value = _read_value(name, cells.get(name, "").strip(), place)
        evidence = cells.get(f"{name}_evidence", "").strip()
        confidence = cells.get(f"{name}_confidence", "").strip()
        if value:
            evidence = evidence or cells.get("evidence", "").strip()
            confidence = confidence or cells.get("confidence", "").strip()
        judgements[name] = Judgement(value, evidence or None, _read_confidence(confidence, place))
    return judgements


def _names_a_language(text: str) -> bool:
    if text in _CODES_THAT_LOOK_MISSING:
        return True
    return not is_unknown(text) and text not in _CODES_OF_NO_LANGUAGE


def _read_value(name: str, cell: str, place: str) -> str | None:
    """Return the standard spelling of a field's value, or None if it is unknown."""
    word = re.sub(r"[\s_]+", "-", cell.lower())
    if word == "not-reported":
        # This answers the question whether something was reported, and no other question.
        return "no" if name.endswith("_reported") else None
    if is_unknown(cell):
        return None
    if name == "construction":
        value = _CONSTRUCTIONS.get(word)
        fix = f"Write one of {listing(dict.fromkeys(_CONSTRUCTIONS.values()))}, or leave it empty."
    elif name in YES_OR_NO:
        value = _ANSWERS.get(word)
        fix = "Write yes, no or partly, or leave it empty."
    elif name == "year":
        value = word[:4] if re.fullmatch(r"[12]\d{3}(\.0)?", word) else None
        fix = "Write the year with four digits, or leave it empty."
    else:
        return " ".join(cell.split())
    if value is None:
        raise InputError(f"The {name} cannot be {shorten(cell)!r}.", place=place, fix=fix)
    return value


def _read_confidence(cell: str, place: str) -> str | None:
    if is_unknown(cell):
        return None
    if cell.lower() in _CONFIDENCE_WORDS:
        return cell.lower()
    number = as_number(cell.removesuffix("%").replace(",", "."))
    if number is not None and cell.endswith("%"):
        number /= 100
    if number is None or not 0 <= number <= 1:
        raise InputError(
            f"The confidence cannot be {shorten(cell)!r}.",
            place=place,
            fix="Write low, medium, high, or a number from 0 to 1.",
        )
    return f"{number:g}"

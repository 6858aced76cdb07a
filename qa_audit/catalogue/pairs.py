"""Merges a catalogue's rows into one pair for each dataset and language."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from qa_audit.model.catalogue import FIELDS, TRANSLATIONS, CatalogueRow, Judgement, Language
from qa_audit.model.outcomes.coverage import UNKNOWN, Pair

# The start of the reason for review when rows disagree.
CONFLICTING = "conflicting"

# The language code and the script for each way in which a language is written.
Tags = Mapping[str, tuple[str, str | None]]


def name_key(name: str) -> str:
    """Return the form in which the names of benchmarks, datasets and tasks are compared."""
    return unicodedata.normalize("NFKC", name).casefold()


def merge_rows(
    rows: Sequence[CatalogueRow], tags: Tags, languages: Mapping[str, Language]
) -> list[Pair]:
    """Return a pair for each dataset and language in the rows, sorted by dataset and language."""
    groups: dict[tuple[str, str], list[CatalogueRow]] = {}
    for row in _unify_spellings(rows):
        code = tags[row.language][0] if row.language else ""
        groups.setdefault((name_key(row.dataset), code), []).append(row)
    return [
        _merge_group(groups[dataset, code], languages.get(code), tags)
        for dataset, code in sorted(groups)
    ]


def _unify_spellings(rows: Sequence[CatalogueRow]) -> list[CatalogueRow]:
    """Return the rows with one spelling for each benchmark, each dataset and each task."""
    benchmarks = _choose_spellings(row.benchmark for row in rows)
    datasets = _choose_spellings(row.dataset for row in rows)
    tasks = _choose_spellings(row.judgements["task"].value or "" for row in rows)
    unified_rows = []
    for row in rows:
        task = row.judgements["task"]
        task = replace(task, value=tasks[task.value or ""] or None)
        unified_rows.append(
            replace(
                row,
                benchmark=benchmarks[row.benchmark],
                dataset=datasets[row.dataset],
                judgements=row.judgements | {"task": task},
            )
        )
    return unified_rows


def _choose_spellings(names: Iterable[str]) -> dict[str, str]:
    """Map each name to one of the names that differ from it only in letter case.

    The first in sorted order is chosen, so that the order of the rows makes no difference.
    """
    first_spellings: dict[str, str] = {}
    return {name: first_spellings.setdefault(name_key(name), name) for name in sorted(set(names))}


def _merge_group(rows: Sequence[CatalogueRow], language: Language | None, tags: Tags) -> Pair:
    """Merge the rows of one dataset in one language."""
    review = {}
    scripts = set()
    if language:
        scripts = {tags[row.language][1] or language.script for row in rows}
    else:
        review["language"] = UNKNOWN
    judgements = {}
    for field in FIELDS:
        judgements[field], reason = _merge_judgements([row.judgements[field] for row in rows])
        if reason:
            review[field] = reason
    return Pair(
        dataset=rows[0].dataset,
        language=language.code if language else None,
        scripts=tuple(sorted(filter(None, scripts))),
        benchmarks=tuple(sorted({row.benchmark for row in rows})),
        judgements=judgements,
        review=review,
        audit=next((row.audit for row in rows if row.audit), None),
        ok=None,
    )


def _merge_judgements(judgements: Sequence[Judgement]) -> tuple[Judgement, str | None]:
    """Return one judgement for several rows, and the reason why it needs review, if it does.

    If the rows disagree, the value is unknown. A doubt in any row makes the result doubtful.
    """
    with_value = [judgement for judgement in judgements if judgement.value]
    values = _reconcile_translations({judgement.value or "" for judgement in with_value})
    sources = {judgement.evidence for judgement in judgements if judgement.evidence}
    evidence = "; ".join(sorted(sources)) or None
    if not values:
        return Judgement(None, evidence), UNKNOWN
    if len(values) > 1:
        return Judgement(None, evidence), f"{CONFLICTING}: {' or '.join(sorted(values))}"
    least_sure = min(with_value, key=_doubtful_first)
    merged = Judgement(values.pop(), evidence, least_sure.confidence)
    return merged, "low confidence" if merged.is_doubtful else None


def _reconcile_translations(values: set[str]) -> set[str]:
    """Reduce values that all mean "translated" to the most exact one that no row contradicts."""
    if len(values) < 2 or not values <= {"translated", *TRANSLATIONS}:
        return values
    if values >= set(TRANSLATIONS):
        return {"translated"}
    return values - {"translated"}


def _doubtful_first(judgement: Judgement) -> tuple[bool, bool, str]:
    """Sort doubtful judgements first, then those with a confidence, then those without one."""
    return not judgement.is_doubtful, judgement.confidence is None, judgement.confidence or ""

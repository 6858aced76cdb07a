"""Counts a catalogue. What is counted is always the pair of a dataset and a language."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

from qa_audit.model.catalogue import FIELDS, KINDS, TRANSLATIONS, Language
from qa_audit.model.outcomes.coverage import UNKNOWN, Coverage, LanguageCoverage, Pair, Slice

Groups = dict[str, list[Pair]]


def count_coverage(
    pairs: Sequence[Pair],
    languages: Mapping[str, Language],
    *,
    best_label: str,
    note: str | None,
    signature: str,
) -> Coverage:
    """Count the pairs overall, and by language, benchmark, family, script, area, class and task."""
    overall = _count_slice("all", pairs)
    by_language = _count_languages(pairs, languages)
    by_benchmark = _count_groups(_group(pairs, lambda pair: pair.benchmarks))
    class_groups = dict(sorted(_group_by_fact(pairs, languages, "resource_class").items()))
    review_counts = Counter(field for pair in pairs for field in pair.review)
    constructions = list(KINDS)
    if overall.synthetic:
        constructions.append("synthetic")
    return Coverage(
        benchmarks=len(by_benchmark),
        datasets=overall.datasets,
        languages=overall.languages,
        single_benchmark_languages=sum(len(language.benchmarks) == 1 for language in by_language),
        construction={kind: getattr(overall, kind) for kind in constructions},
        overall=overall,
        by_language=by_language,
        by_benchmark=by_benchmark,
        by_family=_count_groups(_group_by_fact(pairs, languages, "family")),
        by_script=_count_groups(_group(pairs, lambda pair: pair.scripts or [None])),
        by_macroarea=_count_groups(_group_by_fact(pairs, languages, "macroarea")),
        by_resource_class=tuple(_count_slice(name, group) for name, group in class_groups.items()),
        tasks=_count_tasks(pairs, class_groups),
        needs_review={
            field: review_counts[field] for field in ("language", *FIELDS) if review_counts[field]
        },
        pairs=tuple(pairs),
        best_label=best_label,
        note=note,
        signature=signature,
    )


def _group(pairs: Sequence[Pair], keys_of: Callable[[Pair], Iterable[object]]) -> Groups:
    """Put each pair in the group of each of its keys. The key None is the group "unknown"."""
    groups: Groups = {}
    for pair in pairs:
        for key in keys_of(pair):
            groups.setdefault(UNKNOWN if key is None else str(key), []).append(pair)
    return groups


def _group_by_fact(pairs: Sequence[Pair], languages: Mapping[str, Language], field: str) -> Groups:
    """Group the pairs by a field of their language, such as its family."""
    facts = {code: getattr(language, field) for code, language in languages.items()}
    return _group(pairs, lambda pair: [facts[pair.language] if pair.language else None])


def _count_groups(groups: Groups) -> tuple[Slice, ...]:
    """Count each group. The group with the most languages comes first, and "unknown" last."""
    slices = [_count_slice(name, group) for name, group in groups.items()]
    slices.sort(key=lambda counts: (counts.name == UNKNOWN, -counts.languages, counts.name))
    return tuple(slices)


def _count_languages(
    pairs: Sequence[Pair], languages: Mapping[str, Language]
) -> tuple[LanguageCoverage, ...]:
    """Count each language. The language that is in the most benchmarks comes first."""
    groups = _group(pairs, lambda pair: [pair.language] if pair.language else [])
    rows = [_count_language(languages[code], group) for code, group in groups.items()]
    rows.sort(key=lambda row: (-len(row.benchmarks), -row.summary.pairs, row.name, row.code))
    return tuple(rows)


def _count_language(language: Language, pairs: Sequence[Pair]) -> LanguageCoverage:
    return LanguageCoverage(
        code=language.code,
        name=language.name,
        also=language.also,
        family=language.family,
        scripts=tuple(sorted({script for pair in pairs for script in pair.scripts})),
        macroarea=language.macroarea,
        resource_class=language.resource_class,
        benchmarks=tuple(sorted({benchmark for pair in pairs for benchmark in pair.benchmarks})),
        summary=_count_slice(language.name, pairs),
    )


def _count_tasks(pairs: Sequence[Pair], class_groups: Groups) -> dict[str, dict[str, int]]:
    """Count the pairs of each task in each resource class. The commonest task comes first."""
    totals = Counter(map(_task_of, pairs))
    tasks = sorted(totals, key=lambda task: (task == UNKNOWN, -totals[task], task))
    by_class = {name: Counter(map(_task_of, group)) for name, group in class_groups.items()}
    return {task: {name: counts[task] for name, counts in by_class.items()} for task in tasks}


def _task_of(pair: Pair) -> str:
    return pair.judgements["task"].value or UNKNOWN


def _count_slice(name: str, pairs: Sequence[Pair]) -> Slice:
    constructions = _known_values(pairs, "construction")
    groundings = _known_values(pairs, "culturally_grounded")
    best_shares = [pair.ok.value for pair in pairs if pair.ok and pair.ok.value is not None]
    return Slice(
        name=name,
        languages=len({pair.language for pair in pairs} - {None}),
        datasets=len({pair.dataset for pair in pairs}),
        pairs=len(pairs),
        construction_known=len(constructions),
        native=_share(constructions, "native"),
        adapted=_share(constructions, "adapted"),
        translated=_share(constructions, "translated", *TRANSLATIONS),
        synthetic=_share(constructions, "synthetic"),
        grounding_known=len(groundings),
        culturally_grounded=_share(groundings, "yes"),
        audited=len(best_shares),
        ok=fmean(best_shares) if best_shares else None,
    )


def _known_values(pairs: Sequence[Pair], field: str) -> list[str]:
    return [value for pair in pairs if (value := pair.judgements[field].value)]


def _share(values: Sequence[str], *wanted: str) -> float | None:
    """Return the share of the values that are among `wanted`, or None if there are no values."""
    return sum(value in wanted for value in values) / len(values) if values else None

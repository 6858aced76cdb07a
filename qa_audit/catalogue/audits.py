"""Attaches the result of each audit to the pair of a dataset and a language that it audited."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from qa_audit.catalogue.pairs import name_key
from qa_audit.model.catalogue import CatalogueRow
from qa_audit.model.errors import InputError, listing
from qa_audit.model.notices import warn
from qa_audit.model.outcomes.coverage import Pair
from qa_audit.model.outcomes.results import Results
from qa_audit.workspace.paths import CONFIG


def attach_audits(
    pairs: Sequence[Pair],
    rows: Sequence[CatalogueRow],
    results: Results,
    audit_languages: Mapping[str, str],
) -> list[Pair]:
    """Return the pairs, each with the audit that belongs to it and its share of the best label.

    An audit belongs to one pair at most. `audit_languages` has the language code of each audit
    whose language is known.
    """
    best_shares = {
        benchmark.name: benchmark.proportions[benchmark.labels[-1]]
        for benchmark in results.benchmarks
        if benchmark.items
    }
    named_audits = {row.audit for row in rows if row.audit}
    absent_audits = named_audits - {benchmark.name for benchmark in results.benchmarks}
    if absent_audits:
        raise InputError(
            f"The catalogue names the audit {listing(sorted(absent_audits))}, but the workspace "
            "has no such benchmark.",
            fix="Correct the column `audit`. The rated benchmarks are: "
            f"{listing(best_shares, 30) or 'none'}.",
        )
    audited_pairs = [replace(pair, audit=None, ok=None) for pair in pairs]
    # The audits that the catalogue names go first, so that they win if two fit the same pair.
    for audit in sorted(best_shares, key=lambda name: (name not in named_audits, name)):
        positions = _matching_pairs(audit, audit_languages.get(audit), pairs, rows)
        if len(positions) != 1:
            _warn_of_unmatched_audit(audit, len(positions))
            continue
        pair = audited_pairs[positions[0]]
        if pair.audit is None:
            audited_pairs[positions[0]] = replace(pair, audit=audit, ok=best_shares[audit])
        else:
            warn(
                f"{pair.audit} and {audit} audit the same dataset in the same language. Only "
                f"{pair.audit} is counted."
            )
    return audited_pairs


def _matching_pairs(
    audit: str, language: str | None, pairs: Sequence[Pair], rows: Sequence[CatalogueRow]
) -> list[int]:
    """Return the positions of the pairs in the audit's language that it could belong to.

    The best match is a pair that names the audit. Next comes a pair of the same dataset, and then
    a pair in a benchmark with the audit's name.
    """
    datasets = {name_key(row.dataset) for row in rows if row.audit == audit} or {name_key(audit)}
    naming_audit, same_dataset, same_benchmark = [], [], []
    for position, pair in enumerate(pairs):
        if language is not None and pair.language != language:
            continue
        if pair.audit == audit:
            naming_audit.append(position)
        elif name_key(pair.dataset) in datasets:
            same_dataset.append(position)
        elif name_key(audit) in map(name_key, pair.benchmarks):
            same_benchmark.append(position)
    return naming_audit or same_dataset or same_benchmark


def _warn_of_unmatched_audit(audit: str, match_count: int) -> None:
    if match_count:
        problem = f"{match_count} pairs of a dataset and a language match the benchmark {audit}"
    else:
        problem = f"No catalogue row matches the benchmark {audit}"
    warn(
        f"{problem}, so its audit is not counted. Give the benchmark one language in {CONFIG}, "
        "and write its name in the catalogue's column `audit`."
    )

"""Builds coverage.html, a single file that works offline.

Its script adds searching and sorting. If scripts are turned off, every section is shown.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from qa_audit.model.catalogue import FIELDS
from qa_audit.model.outcomes.coverage import Coverage, Pair
from qa_audit.report.documents.pages import Downloads, json_for_script, render_page
from qa_audit.report.drawing import Drawing
from qa_audit.report.numbers import PERCENT
from qa_audit.report.tables.table import Table


def coverage_page(coverage: Coverage, tables: Sequence[Table], drawings: Sequence[Drawing]) -> str:
    pairs_by_language: dict[str | None, list[Pair]] = {}
    for pair in coverage.pairs:
        pairs_by_language.setdefault(pair.language, []).append(pair)
    known_fields = [
        field for field in FIELDS if any(pair.judgements[field].value for pair in coverage.pairs)
    ]
    return render_page(
        "coverage",
        Downloads(coverage.signature, coverage.note),
        coverage=coverage,
        tables={table.name.removeprefix("coverage-"): table for table in tables},
        drawings={drawing.name.removeprefix("coverage-"): drawing for drawing in drawings},
        languages=sorted(coverage.by_language, key=lambda language: language.name),
        pairs_by_language=pairs_by_language,
        language_data=json_for_script(_language_values(coverage)),
        pair_data=json_for_script(_pair_values(pair, coverage) for pair in coverage.pairs),
        without_macroarea=sum(each.macroarea is None for each in coverage.by_language),
        without_class=sum(each.resource_class is None for each in coverage.by_language),
        fields=known_fields,
        percent=PERCENT,
    )


def _language_values(coverage: Coverage) -> Iterator[dict[str, Any]]:
    """Yield each language with every code and name by which a reader may look it up."""
    import iso639
    from babel import Locale

    iso_entries = {entry.part3: entry for entry in iso639.ALL_LANGUAGES}
    # Such as "Brazilian Portuguese" for pt_BR.
    varieties = [(tag, name) for tag, name in Locale("en").languages.items() if "_" in tag]
    for language in coverage.by_language:
        own_entry = iso_entries.get(language.code)
        related = [own_entry, iso_entries.get(own_entry.macrolanguage or "")] if own_entry else []
        codes = {language.code}
        for entry in filter(None, related):
            codes.update(filter(None, [entry.part1, entry.part2b, entry.part3]))
        names = {language.name, *(name for name in language.also if name not in codes)}
        names.update(name for tag, name in varieties if tag.partition("_")[0] in codes)
        yield {
            "code": language.code,
            "name": language.name,
            "codes": sorted(codes),
            "names": sorted(names),
        }


def _pair_values(pair: Pair, coverage: Coverage) -> dict[str, Any]:
    return {
        "dataset": pair.dataset,
        "benchmarks": pair.benchmarks,
        "language": pair.language,
        "task": pair.judgements["task"].value,
        "construction": pair.judgements["construction"].value,
        "audit": pair.ok and f"{PERCENT.number(pair.ok.value)}% {coverage.best_label}",
    }

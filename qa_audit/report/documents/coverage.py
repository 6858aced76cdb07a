"""Builds coverage.html, a single file that works offline.

Its script adds searching and sorting. If scripts are turned off, every section is shown.
"""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files

from markupsafe import Markup

from qa_audit.model.catalogue import FIELDS
from qa_audit.model.outcomes.coverage import Coverage, Pair
from qa_audit.report.drawing import Drawing
from qa_audit.report.numbers import PERCENT
from qa_audit.report.tables.table import Table
from qa_audit.report.templating import render


def coverage_page(coverage: Coverage, tables: Sequence[Table], drawings: Sequence[Drawing]) -> str:
    script = (files("qa_audit.report") / "templates" / "coverage.js").read_text("utf-8")
    pairs_by_language: dict[str | None, list[Pair]] = {}
    for pair in coverage.pairs:
        pairs_by_language.setdefault(pair.language, []).append(pair)
    known_fields = [
        field for field in FIELDS if any(pair.judgements[field].value for pair in coverage.pairs)
    ]
    return render(
        "coverage.html",
        coverage=coverage,
        tables={table.name.removeprefix("coverage-"): table for table in tables},
        drawings={drawing.name.removeprefix("coverage-"): drawing for drawing in drawings},
        languages=sorted(coverage.by_language, key=lambda language: language.name),
        pairs_by_language=pairs_by_language,
        search_words=_search_words(coverage),
        fields=known_fields,
        percent=PERCENT,
        script=Markup(script),
        # The page's security policy lets only the script with this hash run.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _search_words(coverage: Coverage) -> dict[str, str]:
    """Return the words that find each benchmark: its datasets, its languages and its tasks."""
    language_words = {
        language.code: f"{language.name} {language.code}" for language in coverage.by_language
    }
    words_by_benchmark: dict[str, set[str]] = {}
    for pair in coverage.pairs:
        language = language_words.get(pair.language or "")
        words = [word for word in (pair.dataset, language, pair.judgements["task"].value) if word]
        for benchmark in pair.benchmarks:
            words_by_benchmark.setdefault(benchmark, set()).update(words)
    return {benchmark: " ".join(sorted(words)) for benchmark, words in words_by_benchmark.items()}

"""Gathers what the workspace knows about each rated benchmark, and writes its card."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from qa_audit.audit.load import Audit
from qa_audit.catalogue.build import benchmark_rows
from qa_audit.model.catalogue import Judgement
from qa_audit.model.outcomes.coverage import Coverage
from qa_audit.model.outcomes.probes import Findings
from qa_audit.model.outcomes.results import Results
from qa_audit.report.documents.card import CardFacts, card_text
from qa_audit.report.documents.findings import sentences_about
from qa_audit.workspace.check_summary import read_screening
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace, path_named_after
from qa_audit.workspace.projects import read_push_state


@dataclass(frozen=True)
class Card:
    """A benchmark's audit as Markdown, and the path where it is stored."""

    benchmark: str
    path: str
    markdown: str


def all_cards(
    workspace: Workspace,
    config: Config,
    results: Results,
    audits: Sequence[Audit],
    coverage: Coverage | None,
    findings: Findings | None,
) -> Iterator[Card]:
    """Yield the card of every benchmark that has ratings. No file is written."""
    for result, audit in zip(results.benchmarks, audits, strict=True):
        if not result.items:
            continue
        manifest = audit.sample.manifest if audit.sample else None
        language, judgements = _language_and_judgements(config, coverage, result.name)
        push_state = read_push_state(workspace, result.name)
        screening = read_screening(workspace, result.name)
        if screening and (manifest is None or screening.source != manifest.source):
            # The checks were run on another version of the benchmark.
            screening = None
        facts = CardFacts(
            result=result,
            scale=audit.ratings.scale,
            manifest=manifest,
            language=language,
            judgements=judgements,
            guidelines_sha256=push_state.guidelines_sha256 if push_state else (),
            blind=audit.blind,
            screening=screening,
            model_findings=list(sentences_about(findings, result.name)) if findings else (),
        )
        path = path_named_after(workspace.analysis / "cards", result.name, ".md")
        yield Card(result.name, str(path), card_text(facts, results))


def _language_and_judgements(
    config: Config, coverage: Coverage | None, benchmark: str
) -> tuple[str, dict[str, Judgement]]:
    """Return what qa-audit.toml says about a benchmark, with gaps filled from the catalogue."""
    rows = benchmark_rows(config, benchmark)
    language = ", ".join(dict.fromkeys(row.language for row in rows))
    judgements = dict(rows[0].judgements)
    if coverage is None:
        return language, judgements
    names_by_code = {entry.code: entry.name for entry in coverage.by_language}
    for pair in coverage.pairs:
        if pair.audit != benchmark:
            continue
        if pair.language in names_by_code:
            language = f"{names_by_code[pair.language]} ({pair.language})"
        for field, judgement in judgements.items():
            if not judgement.value:
                judgements[field] = pair.judgements[field]
    return language, judgements

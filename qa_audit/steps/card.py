"""`card`: a benchmark's audit as a section for its Hugging Face dataset card."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from qa_audit.model.coverage import Coverage
from qa_audit.model.errors import InputError, listing
from qa_audit.model.notices import note
from qa_audit.model.record import Record
from qa_audit.model.results import Results
from qa_audit.report.card import CardFacts, card_text
from qa_audit.steps.arguments import chosen_benchmarks, several
from qa_audit.steps.cataloguing import own_rows, stored_coverage
from qa_audit.steps.scoring import current_results
from qa_audit.steps.stored_ratings import Audit
from qa_audit.workspace.analysis import write_results
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.paths import Workspace, folder_name
from qa_audit.workspace.projects import read_pushed
from qa_audit.workspace.screening import read_screening
from qa_audit.workspace.storage import encode, write_bytes


@dataclass(frozen=True)
class Card:
    benchmark: str
    path: str
    markdown: str


@dataclass(frozen=True)
class Cards(Record):
    cards: tuple[Card, ...]


def card(benchmarks: str | Sequence[str] = (), *, workspace: str | Path | None = None) -> Cards:
    """Write analysis/cards/BENCHMARK.md for the named benchmarks, or all that are rated."""
    space = Workspace.open(workspace)
    with space.locked():
        config = read_config(space)
        names, (results, audits) = (
            chosen_benchmarks(config, benchmarks),
            current_results(space, config),
        )
        cards = [
            one
            for one in all_cards(
                space, config, results, audits, stored_coverage(space, config, results)
            )
            if one.benchmark in names
        ]
        unrated = [name for name in names if name not in {one.benchmark for one in cards}]
        if unrated and (several(benchmarks) or not cards):
            raise InputError(
                f"There are no ratings of {listing(unrated)}.",
                fix="Run `qa-audit pull` or `qa-audit import`.",
            )
        if unrated:
            note(f"No card, for want of ratings: {listing(unrated)}.")
        write_results(space, results)
        for one in cards:
            write_bytes(Path(one.path), encode(one.markdown))
    return Cards(tuple(cards))


def all_cards(
    workspace: Workspace,
    config: Config,
    results: Results,
    audits: Sequence[Audit],
    coverage: Coverage | None,
) -> Iterator[Card]:
    names = (
        {one.code: f"{one.name} ({one.code})" for one in coverage.by_language} if coverage else {}
    )
    for result, audit in zip(results.benchmarks, audits, strict=True):
        if not result.items:
            continue
        name, manifest = result.name, audit.sample.manifest if audit.sample else None
        rows = own_rows(config, name)
        language, about = ", ".join(dict.fromkeys(row.language for row in rows)), rows[0].judgements
        for pair in coverage.pairs if coverage else ():
            if pair.audit == name:
                language = names.get(pair.language or "", language)
                about = {
                    field: one if one.value else pair.judgements[field]
                    for field, one in about.items()
                }
        pushed, screening = read_pushed(workspace, name), read_screening(workspace, name)
        facts = CardFacts(
            result,
            audit.ratings.scale,
            manifest,
            language,
            about,
            pushed.guidelines_sha256 if pushed else (),
            audit.blind,
            screening if screening and manifest and screening.source == manifest.source else None,
        )
        path = workspace.analysis / "cards" / f"{folder_name(name)}.md"
        yield Card(name, str(path), card_text(facts, results))

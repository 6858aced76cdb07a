"""`card`: write a benchmark's audit as a section for its Hugging Face dataset card."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from qa_audit.audit.findings import stored_findings
from qa_audit.audit.results import current_results
from qa_audit.catalogue.build import stored_coverage
from qa_audit.model.arguments import as_tuple
from qa_audit.model.errors import InputError, listing
from qa_audit.model.notices import note
from qa_audit.model.outcomes.record import Record
from qa_audit.model.python_messages import python_api
from qa_audit.publishing.cards import Card, all_cards
from qa_audit.workspace.analysis import write_results
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.selection import without_pilots
from qa_audit.workspace.storage import encode, write_bytes


@dataclass(frozen=True)
class CardResult(Record):
    """The cards that `card` wrote."""

    cards: tuple[Card, ...]


@python_api
def card(
    benchmarks: str | Sequence[str] = (), *, workspace: str | Path | None = None
) -> CardResult:
    """Write each benchmark's audit as Markdown, into analysis/cards/BENCHMARK.md.

    The text can be pasted into the benchmark's dataset card. Once a card exists, `export` keeps
    it up to date.

    Args:
        benchmarks: One or more names of benchmarks. By default, all that have ratings.
        workspace: The workspace's folder. By default, it is found from the current folder.

    Returns:
        The cards, each with its benchmark, its path and its Markdown.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.card("reading")
        >>> result.cards[0].markdown.splitlines()[0]
        '## Quality audit of reading'
    """
    space = Workspace.open(workspace)
    with space.locked():
        config = read_config(space)
        names = without_pilots(config, benchmarks)
        results, audits = current_results(space, config)
        coverage = stored_coverage(space, config, results)
        findings = stored_findings(space, config)
        cards = [
            benchmark_card
            for benchmark_card in all_cards(space, config, results, audits, coverage, findings)
            if benchmark_card.benchmark in names
        ]
        rated_names = {benchmark_card.benchmark for benchmark_card in cards}
        unrated_names = [name for name in names if name not in rated_names]
        if unrated_names and (as_tuple(benchmarks) or not cards):
            raise InputError(
                f"There are no ratings of {listing(unrated_names)} yet, and a card needs ratings.",
                fix="Run `qa-audit pull` to fetch ratings from the server, or `qa-audit import` "
                "to read them from a file.",
            )
        if unrated_names:
            subject = "it has" if len(unrated_names) == 1 else "they have"
            note(f"Skipped {listing(unrated_names)}: {subject} no ratings yet.")
        write_results(space, results)
        for benchmark_card in cards:
            write_bytes(Path(benchmark_card.path), encode(benchmark_card.markdown))
    return CardResult(tuple(cards))

"""The tables that show how well suspects were chosen, and what a cleaned copy still holds."""

from typing import NamedTuple

from qa_audit.model.errors import count
from qa_audit.model.outcomes.release import Release
from qa_audit.model.outcomes.results import BenchmarkResult, Results
from qa_audit.model.suspects import STRATUM_TITLES, SignalQuality, StratumResult
from qa_audit.report.numbers import PERCENT, WHOLE
from qa_audit.report.tables.columns import name_column
from qa_audit.report.tables.table import Column, Table, estimate_column, number_column, text_column

BASIS_OF_ESTIMATE = (
    "The known flaws go by the consensus. The others are estimated from the single ratings, as the "
    "label shares are, so they include a rater's mistakes."
)
_OUTDATED = "The ratings or the corrections have changed since that copy was written."


class _StratumRow(NamedTuple):
    benchmark: BenchmarkResult
    stratum: StratumResult


class _ReleaseRow(NamedTuple):
    benchmark: BenchmarkResult
    release: Release


def describe_signal(quality: SignalQuality) -> str:
    """Say what the items were ranked by, and how many more flaws that has found than chance."""
    text = f"The items were ranked by {quality.signal}."
    if quality.found_at_random is None:
        return f"{text} Until every stratum has ratings, the shares do not describe the benchmark."
    if not quality.found:
        return f"{text} No flaw was found, so it is not known how good that signal is."
    return (
        f"{text} The sample found {count(round(quality.found), 'flawed item')}, which is "
        f"{quality.found / quality.found_at_random:.1f} times what a random sample of its size "
        f"would find (about {quality.found_at_random:.0f}). Here an item counts by the share of "
        "its raters who reported a flaw, and not by its consensus."
    )


def suspects_table(results: Results) -> Table:
    columns: list[Column[_StratumRow]] = [
        name_column(lambda row: row.benchmark),
        text_column("Suspects", "stratum", lambda row: STRATUM_TITLES[row.stratum.name]),
        number_column("N", "population", WHOLE, lambda row: row.stratum.population),
        number_column("n", "items", WHOLE, lambda row: row.stratum.items),
        estimate_column("Flawed %", "flawed", PERCENT, lambda row: row.stratum.flawed),
        number_column(
            "% of all flaws", "share_of_flaws", PERCENT, lambda row: row.stratum.share_of_flaws
        ),
    ]
    rows = []
    sentences = [
        "The share of ratings that report a flaw, in each part of the ranking by suspicion. Every "
        "share of the whole benchmark weights these parts by their sizes, N."
    ]
    for benchmark in results.benchmarks:
        if benchmark.suspects:
            rows += [_StratumRow(benchmark, stratum) for stratum in benchmark.suspects.strata]
            sentences.append(f"{benchmark.shown_name}: {describe_signal(benchmark.suspects)}")
    return Table.build("suspects", "How good the signal was", " ".join(sentences), columns, rows)


def describe_changes(release: Release) -> str:
    approval = ", each with a second person's approval," if release.corrected else ""
    return (
        f"we corrected {count(release.corrected, 'item')}{approval} and removed {release.removed:,}"
    )


def describe_release(release: Release) -> str:
    sentences = [
        f"The cleaned copy has {release.items:,} of the {count(release.source_items, 'item')}.",
        f"{describe_changes(release).capitalize()}.",
        f"Nobody looked at {release.unaudited:,} of the items in the copy.",
        f"An estimated {WHOLE.estimate(release.flaws_left)} flawed items are left. That includes "
        f"{count(sum(release.known_flaws.values()), 'audited item')} that stayed flawed.",
        BASIS_OF_ESTIMATE,
    ]
    if release.unresolved:
        sentences.append(
            f"That leaves out {count(release.unresolved, 'item')} without a consensus."
        )
    if release.outdated:
        sentences.append(_OUTDATED)
    return " ".join(sentences)


def release_table(results: Results) -> Table:
    columns: list[Column[_ReleaseRow]] = [
        name_column(lambda row: row.benchmark),
        number_column("Items", "items", WHOLE, lambda row: row.release.items),
        number_column("Corrected", "corrected", WHOLE, lambda row: row.release.corrected),
        number_column("Removed", "removed", WHOLE, lambda row: row.release.removed),
        number_column("Never seen", "unaudited", WHOLE, lambda row: row.release.unaudited),
        number_column(
            "Known flaws", "known_flaws", WHOLE, lambda row: sum(row.release.known_flaws.values())
        ),
        estimate_column("Flaws left", "flaws_left", WHOLE, lambda row: row.release.flaws_left),
    ]
    rows = [_ReleaseRow(row, row.release) for row in results.benchmarks if row.release]
    sentences = [
        "What each cleaned copy holds. The flaws left are the known ones that were kept, and the "
        "items that nobody looked at times their estimated flawed share. The brackets give 95% "
        "intervals.",
        BASIS_OF_ESTIMATE,
    ]
    sentences += [
        f"{row.benchmark.shown_name}: {_OUTDATED}" for row in rows if row.release.outdated
    ]
    return Table.build("cleaned", "The cleaned copy", " ".join(sentences), columns, rows)

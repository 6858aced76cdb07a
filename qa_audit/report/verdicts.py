"""Turns a benchmark's shares into an answer for a reader who knows no statistics."""

import math
from dataclasses import dataclass

from qa_audit.model.errors import count
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.results import BenchmarkResult, Results
from qa_audit.model.scale import DEFAULT_SCALE, Scale
from qa_audit.report.wording import join_words

TRUST = "Can be trusted"
CARE = "Use with care"
DISTRUST = "Do not rely on it"
UNSURE = "Too early to say"
# These limits are our own rule of thumb. A verdict for or against needs the whole interval.
_TRUSTED_BEST = 0.75
_TRUSTED_WORST = 0.10
_DISTRUSTED_BEST = 0.50
_DISTRUSTED_WORST = 0.20
# An interval that is wider than this cannot place a benchmark between the two.
_WIDEST_INTERVAL = 0.30
# On a longer scale, even a good benchmark would not get the best label most of the time.
_MOST_LABELS = 3


@dataclass(frozen=True)
class Answer:
    benchmark: BenchmarkResult
    # None if the scale does not allow one.
    verdict: str | None
    sentence: str
    # The range of the best label's share, and what it rests on.
    certainty: str
    basis: str


def sorted_by_best_share(results: Results) -> list[BenchmarkResult]:
    """Return the benchmarks that have ratings, with the highest share of the best label first."""

    def best_share(benchmark: BenchmarkResult) -> float:
        return benchmark.proportions[benchmark.labels[-1]].value or 0

    benchmarks = [benchmark for benchmark in results.benchmarks if benchmark.items]
    return sorted(benchmarks, key=best_share, reverse=True)


def has_verdicts(scale: Scale) -> bool:
    return scale.ordered and 2 <= len(scale.labels) <= _MOST_LABELS


def describe_rule(scale: Scale) -> str:
    best, worst = scale.labels[-1], scale.labels[0]
    return (
        f"“{TRUST}” means that at least {_TRUSTED_BEST:.0%} of the items are {best} and at most "
        f"{_TRUSTED_WORST:.0%} are {worst}. “{DISTRUST}” means that under {_DISTRUSTED_BEST:.0%} "
        f"are {best} or over {_DISTRUSTED_WORST:.0%} are {worst}. A verdict must hold for the "
        f"whole 95% interval. “{CARE}” lies between them, and “{UNSURE}” rests on too few items. "
        "These limits are qa-audit's rule of thumb, and your purpose may call for others."
    )


def answers(results: Results, scale: Scale) -> list[Answer]:
    """Return an answer for each benchmark, in the figures' order. Unrated ones come last."""
    unrated = [benchmark for benchmark in results.benchmarks if not benchmark.items]
    verdict = UNSURE if has_verdicts(scale) else None
    return [
        *(_answer(benchmark, scale) for benchmark in sorted_by_best_share(results)),
        *(Answer(benchmark, verdict, "No item has been rated.", "", "") for benchmark in unrated),
    ]


def percent(share: float | None) -> str:
    """Write a whole percentage. Only none and all are written as 0% and 100%."""
    text = f"{share or 0:.0%}"
    if text == "0%" and share:
        return "<1%"
    return ">99%" if text == "100%" and (share or 0) < 1 else text


def _answer(benchmark: BenchmarkResult, scale: Scale) -> Answer:
    shares = benchmark.proportions
    commonest = max(shares, key=lambda label: shares[label].value or 0)
    label = scale.labels[-1] if scale.ordered else commonest
    share = shares[label]
    if has_verdicts(scale):
        verdict = _verdict(share, shares[scale.labels[0]])
        sentence = _sentence(verdict, benchmark, scale)
    else:
        verdict = None
        sentence = f"The commonest label is {commonest}, with {percent(shares[commonest].value)}."
    if benchmark.unfinished:
        sentence += " The audit is unfinished."
    certainty = "Not known"
    if share.low is not None and share.high is not None:
        certainty = f"{100 * share.low:.0f} to {share.high:.0%} {label}"
    basis = f"{count(benchmark.items, 'item')}, {count(benchmark.raters, 'rater')}"
    return Answer(benchmark, verdict, sentence, certainty, basis)


def _verdict(best: Estimate, worst: Estimate) -> str:
    if best.low is None or best.high is None or worst.low is None or worst.high is None:
        return UNSURE
    if best.low >= _TRUSTED_BEST and worst.high <= _TRUSTED_WORST:
        return TRUST
    if best.high < _DISTRUSTED_BEST or worst.low > _DISTRUSTED_WORST:
        return DISTRUST
    if _looks_sound(best, worst) or best.high - best.low > _WIDEST_INTERVAL:
        return UNSURE
    return CARE


def _looks_sound(best: Estimate, worst: Estimate) -> bool:
    return (best.value or 0) >= _TRUSTED_BEST and (worst.value or 0) <= _TRUSTED_WORST


def _sentence(verdict: str, benchmark: BenchmarkResult, scale: Scale) -> str:
    labels = scale.labels
    if labels == DEFAULT_SCALE.labels:
        are_worst, are_middling, are_best = "are incorrect", "have flawed language", "are valid"
    else:
        are_worst, are_middling, are_best = (f"are {labels[at]}" for at in (0, 1, -1))
    worst, middling, best = (benchmark.proportions[labels[at]] for at in (0, 1, -1))
    if verdict == TRUST:
        at_most = math.ceil(100 * (worst.high or 0))
        return f"Most items {are_best}, and at most {at_most}% {are_worst}."
    if verdict == UNSURE:
        too_few = f"{count(benchmark.items, 'rated item')} cannot settle it"
        if benchmark.items == benchmark.population:
            too_few = f"with only {count(benchmark.items, 'item')}, it is too small for a verdict"
        if _looks_sound(best, worst):
            return f"It looks sound, but {too_few}."
        return f"So far {percent(best.value)} of the items {are_best}, but {too_few}."
    only = "Only" if verdict == DISTRUST and (best.value or 0) < _DISTRUSTED_BEST else "About"
    parts = [f"{only} {percent(best.value)} of the items {are_best}"]
    if not best.value:
        parts = [f"No rated items {are_best}"]
    if len(labels) == _MOST_LABELS:
        parts.append(f"{percent(middling.value)} {are_middling}")
    return f"{join_words([*parts, f'{percent(worst.value)} {are_worst}'])}."

"""Computes every statistic that is reported about one benchmark's ratings."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from qa_audit.model.errors import InputError
from qa_audit.model.outcomes.results import BenchmarkResult
from qa_audit.model.parameters import Parameters
from qa_audit.model.ratings import Ratings
from qa_audit.stats.agreement import estimate_alpha, raw_agreement
from qa_audit.stats.coefficients import other_coefficients
from qa_audit.stats.distances import Metric
from qa_audit.stats.findings import consensus_labels, count_consensus, summarise_flaws
from qa_audit.stats.item_count import count_in_benchmark
from qa_audit.stats.patterns import ItemVectors, Patterns
from qa_audit.stats.proportions import label_proportions
from qa_audit.stats.raters import rater_results
from qa_audit.stats.scores.benchmark import score_continuous
from qa_audit.stats.suspects import with_weighted_proportions


def score_benchmark(
    ratings: Ratings,
    parameters: Parameters,
    *,
    population: int | None = None,
    sampled: int | None = None,
    construction: str | None = None,
    errors: Sequence[tuple[str, ...]] = (),
    strata: Sequence[tuple[int, Collection[str]]] = (),
    decisions: Mapping[str, str | None] | None = None,
    favours_suspects: bool = False,
    error_weights: Sequence[float] = (),
) -> BenchmarkResult:
    """Return the agreement, the label proportions and the findings of one benchmark.

    `errors` has the error types of each rating that names any. `decisions` has the adjudicated
    labels. `strata` has each stratum's size in the benchmark, and its items. The proportions are
    weighted by stratum, but alpha is not. If the sample `favours_suspects`, so are each rater's
    proportions, and the error types have `error_weights`.
    """
    labels = ratings.scale.labels
    metric = Metric(parameters.metric, ratings.scale.values)
    _check_metric_fits_scale(metric, ratings)
    if ratings.scale.continuous:
        return score_continuous(ratings, parameters)
    counts = ratings.counts()
    item_vectors = ItemVectors.of(counts)
    patterns = item_vectors.patterns()
    pairable = patterns.pairable()
    if strata:
        rated_strata = [
            (size, Patterns.of(counts[ratings.items.isin(items)])) for size, items in strata
        ]
    else:
        rated_strata = [(1, patterns)]
    proportions = label_proportions(rated_strata, favours_suspects=favours_suspects)
    findings = None
    if ratings.scale.ordered and len(labels) > 1:
        findings = summarise_flaws(
            rated_strata,
            ratings.scale,
            proportions[0],
            population,
            errors,
            favours_suspects=favours_suspects,
            error_weights=error_weights,
        )
    if findings and population:
        is_worst = consensus_labels(ratings, counts, decisions or {}) == 0
        parts = [(size, is_worst[ratings.items.isin(items)]) for size, items in strata]
        tallies = [(size, len(each), int(each.sum())) for size, each in parts or [(1, is_worst)]]
        worst_items = count_in_benchmark(tallies, population, favours_suspects=favours_suspects)
        findings = replace(findings, worst_items=worst_items)
    by_rater = rater_results(ratings, item_vectors, metric)
    if favours_suspects:
        by_rater = with_weighted_proportions(by_rater, ratings, strata)
    return BenchmarkResult(
        name=ratings.benchmark,
        construction=construction,
        population=population,
        sampled=sampled,
        items=patterns.items,
        pairable_items=pairable.items,
        raters=len(ratings.raters),
        ratings=len(ratings.table),
        labels=labels,
        counts={label: int(total) for label, total in zip(labels, patterns.totals, strict=True)},
        alpha=estimate_alpha(patterns, metric, parameters),
        raw_agreement=raw_agreement(pairable),
        proportions=dict(zip(labels, proportions, strict=True)),
        coefficients=other_coefficients(ratings, patterns, metric),
        by_rater=by_rater,
        findings=findings,
        consensus=count_consensus(ratings, counts, decisions or {}),
    )


def _check_metric_fits_scale(metric: Metric, ratings: Ratings) -> None:
    if metric.distance.needs_order and not ratings.scale.ordered:
        raise InputError(
            f"The labels have no order, but the {metric.name} metric needs one.",
            place=ratings.benchmark,
            fix="List the labels worst first with --labels, or use --metric nominal.",
        )
    if not metric.distance.allows_negative_values and min(metric.values) < 0:
        raise InputError(
            f"The {metric.name} metric is not defined for negative labels.",
            place=ratings.benchmark,
            fix="Use --metric interval.",
        )

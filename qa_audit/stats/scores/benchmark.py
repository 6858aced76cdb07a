"""Computes what is reported about one benchmark's continuous scores."""

import numpy as np

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.results import (
    Alpha,
    BenchmarkResult,
    Coefficients,
    Consensus,
    RaterResult,
    Scores,
)
from qa_audit.model.parameters import Parameters
from qa_audit.model.ratings import Ratings
from qa_audit.stats.agreement import describe_alpha, undefined_alpha, why_no_comparison
from qa_audit.stats.intervals import t_quantile
from qa_audit.stats.patterns import Floats, Integers, Patterns
from qa_audit.stats.proportions import label_proportions
from qa_audit.stats.scores.disagreement import alphas_from, moment_terms, pair_distances, sum_by
from qa_audit.stats.scores.resampling import ScoredItems

# The share of each number is still recorded for a slider from 0 to 100, but not for decimals.
_MOST_LISTED_NUMBERS = 200


def score_continuous(ratings: Ratings, parameters: Parameters) -> BenchmarkResult:
    """Return alpha, a summary of the scores and the figures of each rater.

    The measures that count equal labels, such as kappa and the consensus, are left empty.
    """
    items = ratings.codes("item")
    scores = np.array(ratings.scale.values)[ratings.codes("label")]
    sizes = np.bincount(items)
    labels = ratings.scale.labels if len(ratings.scale.labels) <= _MOST_LISTED_NUMBERS else ()
    counts, proportions = [], []
    if labels:
        patterns = Patterns(ratings.counts().astype(float), np.ones(len(sizes)))
        counts = [int(total) for total in patterns.totals]
        proportions = label_proportions([(1, patterns)])
    return BenchmarkResult(
        name=ratings.benchmark,
        construction=None,
        population=None,
        sampled=None,
        items=len(sizes),
        pairable_items=int((sizes >= 2).sum()),
        raters=len(ratings.raters),
        ratings=len(scores),
        labels=labels,
        counts=dict(zip(labels, counts, strict=True)),
        alpha=_estimate_alpha(items, scores, parameters),
        raw_agreement=None,
        proportions=dict(zip(labels, proportions, strict=True)),
        coefficients=Coefficients(),
        by_rater=_rater_results(ratings, scores, parameters.metric),
        findings=None,
        consensus=Consensus(counts={}, unresolved=len(sizes), adjudicated=0),
        scores=_summarise(items, scores),
    )


def _estimate_alpha(items: Integers, scores: Floats, parameters: Parameters) -> Alpha:
    sizes = np.bincount(items)
    is_pairable = sizes[items] >= 2
    distinct_scores = len(np.unique(scores[is_pairable]))
    if reason := why_no_comparison(len(sizes), int((sizes >= 2).sum()), distinct_scores):
        return undefined_alpha(reason, parameters)
    _, pairable_items = np.unique(items[is_pairable], return_inverse=True)
    scored = ScoredItems(pairable_items, scores[is_pairable], parameters.metric, parameters.seed)
    return describe_alpha(scored, scored.alpha(), parameters)


def _summarise(items: Integers, scores: Floats) -> Scores:
    """Summarise the scores. The mean is that of the n items' means, ± t * s / sqrt(n)."""
    item_means = np.bincount(items, scores) / np.bincount(items)
    value = float(item_means.mean())
    mean = Estimate(value)
    if len(item_means) > 1:
        standard_error = float(item_means.std(ddof=1) / np.sqrt(len(item_means)))
        margin = t_quantile(len(item_means)) * standard_error
        mean = Estimate(value, value - margin, value + margin)
    return Scores(
        mean=mean,
        sd=float(scores.std(ddof=1)),
        lowest=float(scores.min()),
        median=float(np.median(scores)),
        highest=float(scores.max()),
        distinct=len(np.unique(scores)),
    )


def _rater_results(ratings: Ratings, scores: Floats, metric: str) -> tuple[RaterResult, ...]:
    """Return each rater's figures. Strictness is the others' mean score minus this rater's."""
    if not ratings.raters_known:
        return ()
    names = ratings.raters
    totals = np.bincount(ratings.codes("rater"))
    is_shared = np.bincount(ratings.codes("item"))[ratings.codes("item")] >= 2
    raters, scores = ratings.codes("rater")[is_shared], scores[is_shared]
    _, items = np.unique(ratings.codes("item")[is_shared], return_inverse=True)
    others_mean = (np.bincount(items, scores)[items] - scores) / (np.bincount(items)[items] - 1)
    gaps = np.bincount(raters, others_mean - scores, len(names))
    shared = np.bincount(raters, minlength=len(names))
    alphas = _alphas_without_each_rater(items, raters, scores, metric, len(names))
    results = [
        RaterResult(
            rater=name,
            ratings=int(totals[rater]),
            proportions={},
            strictness=float(gaps[rater] / shared[rater]) if shared[rater] else None,
            alpha_without=None if np.isnan(alphas[rater]) else float(alphas[rater]),
        )
        for rater, name in enumerate(names)
    ]
    return tuple(sorted(results, key=lambda result: result.rater))


def _alphas_without_each_rater(
    items: Integers, raters: Integers, scores: Floats, metric: str, rater_count: int
) -> Floats:
    """Return the alpha of the other raters, by taking each rater's part out of the sums."""
    if len(np.unique(scores)) < 2:
        return np.full(rater_count, np.nan)
    sizes = np.bincount(items)[items]
    # An item with two scores loses both, since one score cannot be compared with anything.
    loses_both = sizes == 2
    observed, expected, whole_expected = np.zeros(rater_count), np.zeros(rater_count), 0.0
    for moments in moment_terms(scores, metric):
        item_sums = sum_by(items, moments, 0)[:, items]
        before = pair_distances(item_sums) / (sizes - 1)
        after = pair_distances(item_sums - moments) / np.maximum(sizes - 2, 1) * ~loses_both
        observed += (before / sizes).sum() + np.bincount(raters, after - before, rater_count)
        totals = moments.sum(axis=1, keepdims=True)
        removed = sum_by(raters, np.where(loses_both, item_sums, moments), rater_count)
        expected += pair_distances(totals - removed)
        whole_expected += float(pair_distances(totals)[0])
    ratings = len(scores) - np.bincount(raters, 1.0 + loses_both, rater_count)
    # If no variation is left, the subtraction still leaves rounding errors.
    expected[(ratings == 0) | (expected < 1e-12 * whole_expected)] = 0
    return alphas_from(np.maximum(observed, 0), expected, ratings.astype(float))

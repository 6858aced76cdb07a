"""Measures whether raters who find a flaw in the same item name the same kind of flaw."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import ndtr

from qa_audit.model.log import Entry
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.results import ErrorAgreement
from qa_audit.model.parameters import AgreementMetric, Parameters
from qa_audit.model.scale import Scale
from qa_audit.stats.agreement import why_undefined
from qa_audit.stats.alpha import alpha_value
from qa_audit.stats.distances import Metric
from qa_audit.stats.intervals import t_quantile
from qa_audit.stats.patterns import Patterns
from qa_audit.stats.resampling import LabelledItems


def error_type_agreement(
    entries: Iterable[Entry], scale: Scale, parameters: Parameters
) -> tuple[ErrorAgreement, ...]:
    """Return nominal alpha for naming each group of error types, and each type, or not naming it.

    Only ratings that name a type count, since naming one is optional. So this is agreement on
    the kind of flaw, among the items in which two raters or more have described one.
    """
    codes_by_item: dict[str, list[tuple[str, ...]]] = {}
    for entry in entries:
        if entry.errors:
            codes_by_item.setdefault(entry.item, []).append(entry.errors)
    items = [ratings for ratings in codes_by_item.values() if len(ratings) > 1]
    results = []
    for group in dict.fromkeys(error.group for error in scale.error_types):
        members = [error for error in scale.error_types if error.group == group]
        choices: list[tuple[str | None, str, set[str]]]
        choices = [(None, group, {error.code for error in members})]
        choices += [(error.code, error.name, {error.code}) for error in members]
        for code, name, codes in choices:
            votes = [sum(not codes.isdisjoint(named) for named in ratings) for ratings in items]
            if any(votes):
                alpha = _alpha(votes, [len(ratings) for ratings in items], parameters)
                results.append(ErrorAgreement(group, code, name, len(items), sum(votes), alpha))
    return tuple(results)


def _alpha(votes: Sequence[int], ratings: Sequence[int], parameters: Parameters) -> Estimate:
    """Return alpha with the smoothed bootstrap's interval, widened because so few items count.

    The tails are Hesterberg's (2015) expanded percentiles, Phi(-sqrt(n / (n - 1)) t). Here n is
    the number of items that got the rarer of the two answers from anyone.
    """
    counts = np.column_stack([votes, np.subtract(ratings, votes)])
    patterns = Patterns.of(counts)
    if why_undefined(patterns):
        return Estimate()
    metric = Metric(AgreementMetric.NOMINAL, (0, 1))
    alpha = alpha_value(patterns, metric)
    if len(counts) < 2:
        return Estimate(alpha)
    rare_items = max(2, int(np.count_nonzero(counts, axis=0).min()))
    tail = ndtr(-math.sqrt(rare_items / (rare_items - 1)) * t_quantile(rare_items))
    resampler = LabelledItems(patterns, metric)
    lower, upper = resampler.smoothed_resamples(parameters.resamples, parameters.seed)
    low, high = np.quantile(lower, tail), np.quantile(upper, 1 - tail)
    return Estimate(alpha, float(min(alpha, low)), float(max(alpha, high)))

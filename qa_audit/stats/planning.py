"""Predicts how wide an audit's intervals will be, from a model of its raters.

In the model, each item has a normally distributed quality. Each rater sees it with some noise, and
turns it into a label at fixed cut points. The cut points give the label shares, and the noise gives
alpha. The widths are those that `score` would report for the expected table of ratings.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.special import gammaln, ndtr, ndtri

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.parameters import Parameters
from qa_audit.stats.alpha import weighted_alpha
from qa_audit.stats.distances import Metric
from qa_audit.stats.intervals import uncertainty
from qa_audit.stats.patterns import Patterns, possible_vectors
from qa_audit.stats.proportions import label_proportions
from qa_audit.stats.resampling import LabelledItems

MOST_ITEMS = 1_000_000
# The grid on which we integrate over the items' quality.
_QUALITIES = np.linspace(-6, 6, 1201)
_QUALITY_DENSITY = np.exp(-(_QUALITIES**2) / 2) / np.exp(-(_QUALITIES**2) / 2).sum()
_HIGHEST_CORRELATION = 0.9999
_RESAMPLES = 4000
_NEGLIGIBLE_PROBABILITY = 1e-9
_WEIGHT_DECIMALS = 9


@dataclass(frozen=True)
class RaterModel:
    """Simulated raters who use the labels in these shares, and agree with this alpha."""

    shares: tuple[float, ...]
    alpha: float
    metric: Metric

    def expected_widths(self, raters: int, seed: int, overlap: float) -> "ExpectedWidths":
        """Return the widths if the share `overlap` of items have `raters`, and the rest one."""
        shared = self._vector_probabilities(raters, self._correlation)
        single = self._vector_probabilities(1, self._correlation)
        weights = np.append(shared.weights * overlap, single.weights * (1 - overlap))
        vectors = np.vstack([shared.vectors, single.vectors])
        is_possible = weights > 0
        probabilities = Patterns(vectors[is_possible], weights[is_possible])
        return ExpectedWidths(probabilities, self.metric, seed)

    @cached_property
    def _correlation(self) -> float:
        """The correlation between what two raters see that gives the wanted alpha."""

        def alpha_above_wanted(correlation: float) -> float:
            probabilities = self._vector_probabilities(2, correlation)
            # With very many items, alpha's correction for small samples vanishes.
            many_items = Patterns(probabilities.vectors, probabilities.weights * 1e9)
            return weighted_alpha(many_items, self.metric) - self.alpha

        if alpha_above_wanted(0) >= 0:
            return 0.0
        if alpha_above_wanted(_HIGHEST_CORRELATION) <= 0:
            return _HIGHEST_CORRELATION
        return float(brentq(alpha_above_wanted, 0, _HIGHEST_CORRELATION, xtol=1e-6))

    def _vector_probabilities(self, raters: int, correlation: float) -> Patterns:
        """Return each vector of label counts that an item can show, weighted by its probability.

        With correlation r, a rater of an item of quality q falls below the cut point c with
        probability Phi((c - sqrt(r) q) / sqrt(1 - r)). Given q, the counts are multinomial.
        """
        cuts = ndtri(np.clip(np.cumsum([0, *self.shares]), 0, 1))
        cuts[-1] = np.inf
        below_cut = ndtr((cuts[:, None] - correlation**0.5 * _QUALITIES) / (1 - correlation) ** 0.5)
        log_label_chances = np.log(np.maximum(np.diff(below_cut, axis=0), 1e-300))
        vectors = possible_vectors([raters], len(self.shares))
        log_orderings = gammaln(raters + 1) - gammaln(vectors + 1).sum(axis=1)
        weights = np.exp(log_orderings[:, None] + vectors @ log_label_chances) @ _QUALITY_DENSITY
        is_likely = weights > _NEGLIGIBLE_PROBABILITY
        return Patterns(vectors[is_likely], weights[is_likely] / weights[is_likely].sum())


@dataclass(frozen=True)
class ExpectedWidths:
    """The widths of 95% intervals for any number of items. None means no interval."""

    # The weights are probabilities, which sum to 1.
    probabilities: Patterns
    metric: Metric
    seed: int

    @property
    def ratings_per_item(self) -> float:
        return float(self.probabilities.totals.sum())

    def of_proportions(self, items: int) -> float | None:
        """Return the width of the widest label's interval."""
        return largest_width(label_proportions([(1, self._expected_table(items))]))

    def of_alpha(self, items: int) -> float | None:
        pairable = self._expected_table(items).pairable()
        if pairable.items < 2:
            return None
        # The last digits depend on the processor, and could send the resampling another way.
        pairable = Patterns(pairable.vectors, pairable.weights.round(_WEIGHT_DECIMALS))
        alpha = weighted_alpha(pairable, self.metric)
        parameters = Parameters(self.metric.name, resamples=_RESAMPLES, seed=self.seed)
        interval = uncertainty(LabelledItems(pairable, self.metric), alpha, parameters)
        return largest_width([Estimate(alpha, interval.low, interval.high)])

    def _expected_table(self, items: int) -> Patterns:
        return Patterns(self.probabilities.vectors, self.probabilities.weights * items)


def largest_width(estimates: Sequence[Estimate]) -> float | None:
    widths = [
        estimate.high - estimate.low
        for estimate in estimates
        if estimate.low is not None and estimate.high is not None
    ]
    return max(widths, default=None)


def items_needed(width_for: Callable[[int], float | None], wanted_width: float) -> int | None:
    """Return the fewest items that give the wanted width, to 2%, or None if a million do not."""
    narrowest = width_for(MOST_ITEMS)
    if narrowest is None or narrowest > wanted_width:
        return None
    too_few = 1
    enough = MOST_ITEMS
    while enough - too_few > max(1, enough // 50):
        middle = max(too_few + 1, round((too_few * enough) ** 0.5))
        width = width_for(middle)
        if width and width <= wanted_width:
            enough = middle
        else:
            too_few = middle
    return enough

"""Computes models' scores on any subset or resample of some items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import numpy.typing as npt

from qa_audit.model.outcomes.impact import Average
from qa_audit.stats.models.metrics.registry import AnyMetric
from qa_audit.stats.patterns import Floats, Integers

# True for each item, or each pair of models, that is chosen.
Mask = npt.NDArray[np.bool_]
# Scores are compared to this many decimals. Beyond that, only the order of additions differs.
SCORE_DECIMALS = 10


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """Every model's counts on every item, and the rule that turns counts into scores."""

    metric: AnyMetric
    # The axes are items, models and the metric's counts.
    counts: Floats
    # The positions of each language's items. When items are pooled, they are all one language.
    language_items: list[Integers]
    language_weights: Floats
    # Each item's weight in a sample of suspects, which its counts are already multiplied by.
    design_weights: Floats | None = None

    @classmethod
    def of(
        cls,
        metric: AnyMetric,
        counts: Floats,
        average: str,
        languages: Sequence[str],
        language_sizes: Mapping[str, int],
    ) -> "Leaderboard":
        """Group the items by language, as `average` asks. `languages` has one for each item."""
        if average == Average.POOLED:
            return cls(metric, counts, [np.arange(len(counts))], np.ones(1))
        names, language_of_item = np.unique(languages, return_inverse=True)
        positions = [np.flatnonzero(language_of_item == index) for index in range(len(names))]
        sizes = np.array([language_sizes[name] for name in names], float)
        power = {Average.SIZE: 1, Average.EQUAL: 0, Average.INVERSE_TOKENS: -1}[Average(average)]
        return cls(metric, counts, positions, sizes**power)

    def weighted(self, design_weights: Floats) -> "Leaderboard":
        """Return a leaderboard in which each item counts for the items that it stands for."""
        # The lightest item counts once, since a metric takes less than half an item for none.
        weights = design_weights / design_weights.min()
        return replace(self, counts=self.counts * weights[:, None, None], design_weights=weights)

    @property
    def strata(self) -> list[Integers]:
        """The positions of the items that share a language and a weight."""
        weights = self.design_weights
        if weights is None:
            return self.language_items
        return [
            items[weights[items] == weight]
            for items in self.language_items
            for weight in np.unique(weights[items])
        ]

    def scores(self, item_weights: npt.NDArray[Any]) -> Floats:
        """Return each model's score for each row of weights, which say how often an item counts."""
        item_weights = np.atleast_2d(item_weights).astype(float)
        if len(self.language_items) == 1:
            by_language = [self.metric.score(np.tensordot(item_weights, self.counts, 1))]
        else:
            by_language = [
                self.metric.score(np.tensordot(item_weights[:, items], self.counts[items], 1))
                for items in self.language_items
            ]
        return self._average_languages(np.stack(by_language, axis=-1))

    def _average_languages(self, scores: Floats) -> Floats:
        """Return the weighted mean over the last axis, without the languages that have no item."""
        weighted_sum = np.nan_to_num(scores) @ self.language_weights
        total_weight = ~np.isnan(scores) @ self.language_weights
        with np.errstate(invalid="ignore"):
            return np.asarray(weighted_sum / total_weight)

    def contributions(self, subset: Mask) -> Floats:
        """Return what each item of a subset adds to each model's score on that subset.

        An item's contribution is its jackknife pseudo-value (Tukey 1958) over n. The pseudo-value
        is n * score - (n - 1) * score without the item, shifted so that each model's column sums
        to its score. If the score is a mean, that is the item's score over n.
        """
        languages = [
            (weight, items[subset[items]])
            for weight, items in zip(self.language_weights, self.language_items, strict=True)
            if subset[items].any()
        ]
        total_weight = sum(weight for weight, _ in languages)
        contributions = np.zeros(self.counts.shape[:2])
        for weight, items in languages:
            sums = self.counts[items].sum(axis=0)
            without_item = np.nan_to_num(self.metric.score(sums - self.counts[items]))
            influence = -without_item * (len(items) - 1)
            pseudo_values = influence - influence.mean(axis=0) + self.metric.score(sums)
            contributions[items] = pseudo_values * weight / total_weight / len(items)
        return contributions[subset]

"""Predicts what a sample of suspects will find, and how wide its intervals will be."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from qa_audit.stats.patterns import Floats, Patterns
from qa_audit.stats.planning import ExpectedWidths, largest_width
from qa_audit.stats.proportions import label_proportions

# The flawed shares of the three strata in MMLU-Redux, when 14 models' votes are the signal.
_USUAL_FLAWED_SHARES = (0.35, 0.11, 0.04)
_SEARCH_RANGE = (-40, 40)


@dataclass(frozen=True)
class PlannedStratum:
    population: int
    # Its part of the sample, in any unit, and the share of its ratings that report a flaw.
    allocation: float
    flawed: float


def flawed_shares(
    sizes: Sequence[int], overall: float, known: Sequence[float] | None
) -> list[float]:
    """Return the strata's flawed shares, with the odds ratios of `known` and this weighted mean."""
    log_odds = logit(np.array(known or _USUAL_FLAWED_SHARES[: len(sizes)]))
    overall = min(max(overall, 1e-6), 1 - 1e-6)

    def excess(shift: float) -> float:
        return float(np.average(expit(log_odds + shift), weights=sizes)) - overall

    return [float(share) for share in expit(log_odds + brentq(excess, *_SEARCH_RANGE))]


@dataclass(frozen=True)
class SuspectsWidths(ExpectedWidths):
    """The widths for a sample of suspects. `probabilities` describe the sample as a whole."""

    strata: Sequence[PlannedStratum]
    # For each stratum, the probability of each vector in `probabilities`.
    stratum_probabilities: Sequence[Floats]

    @classmethod
    def of(cls, plain: ExpectedWidths, strata: Sequence[PlannedStratum]) -> "SuspectsWidths":
        by_stratum = [_tilted(plain.probabilities, stratum.flawed) for stratum in strata]
        in_sample = np.average(by_stratum, axis=0, weights=[s.allocation for s in strata])
        probabilities = Patterns(plain.probabilities.vectors, in_sample)
        return cls(probabilities, plain.metric, plain.seed, strata, by_stratum)

    def of_proportions(self, items: int) -> float | None:
        vectors = self.probabilities.vectors
        tables = [
            (stratum.population, Patterns(vectors, probabilities * size))
            for stratum, probabilities, size in zip(
                self.strata, self.stratum_probabilities, self._sizes(items), strict=True
            )
        ]
        return largest_width(label_proportions(tables, favours_suspects=True))

    def expected_flaws(self, items: int) -> float:
        sizes = self._sizes(items)
        return sum(s.flawed * size for s, size in zip(self.strata, sizes, strict=True))

    def _sizes(self, items: int) -> list[int]:
        """Return each stratum's items. What does not fit in one goes to those after it."""
        sizes = []
        for position, stratum in enumerate(self.strata):
            share = stratum.allocation / sum(later.allocation for later in self.strata[position:])
            size = max(1, round(share * items))
            sizes.append(size if stratum is self.strata[-1] else min(size, stratum.population))
            items -= sizes[-1]
        return sizes


def _tilted(items: Patterns, flawed: float) -> Floats:
    """Return the probabilities nearest to those of `items` that have this flawed share.

    That is exponential tilting: each vector's probability is multiplied by exp(t * its share).
    """
    shares = 1 - items.vectors[:, -1] / items.sizes

    def tilt(strength: float) -> Floats:
        weights = items.weights * np.exp(strength * shares)
        return np.asarray(weights / weights.sum())

    def excess(strength: float) -> float:
        return float(tilt(strength) @ shares) - flawed

    if excess(_SEARCH_RANGE[0]) * excess(_SEARCH_RANGE[1]) >= 0:
        return items.weights
    return tilt(brentq(excess, *_SEARCH_RANGE))

"""Computes the interval, standard error and p-value of alpha, by each `--ci` method."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from qa_audit.model.parameters import LEVEL, IntervalMethod, Parameters
from qa_audit.stats.patterns import Floats

# The quantiles that bound an interval.
TAILS = np.array([(1 - LEVEL) / 2, (1 + LEVEL) / 2])
# Alphas this close are the same number, reached by another order of additions.
TIE = 1e-12


@dataclass(frozen=True)
class Uncertainty:
    """The 95% interval of alpha, its standard error, and the p-value against alpha = 0."""

    low: float | None = None
    high: float | None = None
    se: float | None = None
    p_value: float | None = None
    undefined_resamples: int = 0


class Resampler(Protocol):
    """Items with two ratings or more: `LabelledItems` for labels, and `ScoredItems` for scores."""

    @property
    def items(self) -> int: ...

    def plain_resamples(self, resamples: int, seed: int) -> Floats: ...

    def smoothed_resamples(self, resamples: int, seed: int) -> tuple[Floats, Floats]: ...

    def jackknife(self) -> tuple[Floats, Floats]:
        """Return the alphas that are left when one item is removed, and how many give each."""

    def linearised_standard_error(self) -> float: ...


def uncertainty(pairable: Resampler, alpha: float, parameters: Parameters) -> Uncertainty:
    """Return the uncertainty of alpha, by the method that `parameters.ci` names."""
    if pairable.items < 2:
        return Uncertainty()
    return _METHODS[parameters.ci](pairable, alpha, parameters)


def t_quantile(items: float) -> float:
    """Return the multiplier of a 95% t interval on `items` - 1 degrees of freedom."""
    return float(stdtrit(items - 1, TAILS[1]))


def _smoothed_bootstrap(pairable: Resampler, alpha: float, parameters: Parameters) -> Uncertainty:
    """Return the 2.5% and 97.5% points of `smoothed_resamples`, widened to include alpha."""
    lower, upper = pairable.smoothed_resamples(parameters.resamples, parameters.seed)
    # The p-value comes from the resamples of the bound that is nearer to zero.
    if alpha > 0:
        share_beyond_zero = _share_at_or_below_zero(lower)
    elif alpha < 0:
        share_beyond_zero = _share_at_or_below_zero(-upper)
    else:
        share_beyond_zero = 1.0
    return Uncertainty(
        low=min(float(np.quantile(lower, TAILS[0])), alpha),
        high=max(float(np.quantile(upper, TAILS[1])), alpha),
        se=float(np.concatenate([lower, upper]).std(ddof=1)),
        p_value=min(1.0, 2 * share_beyond_zero),
    )


def _percentile_bootstrap(pairable: Resampler, alpha: float, parameters: Parameters) -> Uncertainty:
    """Return the 2.5% and 97.5% points of plain resamples (Efron 1979)."""
    alphas = _defined_resamples(pairable, parameters)
    smaller_tail = min(_share_at_or_below_zero(alphas), _share_at_or_below_zero(-alphas))
    return _summarise_resamples(alphas, TAILS, smaller_tail, parameters)


def _bca_bootstrap(pairable: Resampler, alpha: float, parameters: Parameters) -> Uncertainty:
    """Return percentiles of plain resamples, corrected for bias and acceleration (Efron 1987)."""
    alphas = _defined_resamples(pairable, parameters)
    correction = _BcaCorrection.fit(pairable, alpha, alphas)
    below_zero = correction.undo(_share_at_or_below_zero(alphas))
    above_zero = 1 - correction.undo(1 - _share_at_or_below_zero(-alphas))
    return _summarise_resamples(
        alphas, correction.apply(TAILS), min(below_zero, above_zero), parameters
    )


def _defined_resamples(pairable: Resampler, parameters: Parameters) -> Floats:
    alphas = pairable.plain_resamples(parameters.resamples, parameters.seed)
    return alphas[~np.isnan(alphas)]


def _summarise_resamples(
    alphas: Floats, quantiles: Floats, smaller_tail: float, parameters: Parameters
) -> Uncertainty:
    """Return the interval at two quantiles. p is twice the share on the rarer side of zero."""
    low, high = np.quantile(alphas, quantiles)
    standard_error = float(alphas.std(ddof=1))
    p_value = min(1.0, 2 * max(smaller_tail, 1 / (len(alphas) + 1)))
    return Uncertainty(
        low=float(low),
        high=float(high),
        se=standard_error,
        p_value=p_value if standard_error > TIE else None,
        undefined_resamples=parameters.resamples - len(alphas),
    )


def _share_at_or_below_zero(alphas: Floats) -> float:
    """Return (alphas at or below zero + 1) / (alphas + 1) (Davison and Hinkley 1997).

    Adding one keeps a p-value above zero.
    """
    return (int(np.sum(alphas <= TIE)) + 1) / (len(alphas) + 1)


@dataclass(frozen=True)
class _BcaCorrection:
    """Moves the quantile Phi(z) to Phi(b + (b + z) / (1 - a (b + z))) (Efron 1987).

    Phi is the normal distribution function, b is the bias and a is the acceleration.
    """

    bias: float
    acceleration: float

    @classmethod
    def fit(cls, pairable: Resampler, alpha: float, alphas: Floats) -> "_BcaCorrection":
        """Estimate the bias from the resamples, and the acceleration from the jackknife.

        Phi(b) is the share of resamples below alpha, with ties counted as half.
        a = sum(d^3) / (6 sum(d^2)^1.5), where d is the mean jackknife alpha minus each item's.
        """
        resamples_below = (np.sum(alphas < alpha - TIE) + np.sum(alphas <= alpha + TIE)) / 2
        bias = float(ndtri(np.clip(resamples_below, 0.5, len(alphas) - 0.5) / len(alphas)))
        jackknife_alphas, weights = pairable.jackknife()
        is_defined = ~np.isnan(jackknife_alphas)
        weights = weights[is_defined]
        jackknife_alphas = jackknife_alphas[is_defined]
        deviations = (weights @ jackknife_alphas) / max(weights.sum(), 1) - jackknife_alphas
        sum_of_squares = weights @ deviations**2
        if sum_of_squares <= TIE:
            return cls(bias, 0)
        return cls(bias, float(weights @ deviations**3 / (6 * sum_of_squares**1.5)))

    def apply(self, quantiles: Floats) -> Floats:
        z = self.bias + ndtri(quantiles)
        return np.asarray(ndtr(self.bias + z / np.maximum(1 - self.acceleration * z, TIE)))

    def undo(self, share: float) -> float:
        """Return the quantile that `apply` moves to this share of the resamples."""
        z = ndtri(np.clip(share, TIE, 1 - TIE)) - self.bias
        return float(ndtr(z / max(1 + self.acceleration * z, TIE) - self.bias))


def _analytic_interval(pairable: Resampler, alpha: float, parameters: Parameters) -> Uncertainty:
    """Return alpha ± t * SE, with t on n - 1 degrees of freedom for n items."""
    standard_error = pairable.linearised_standard_error()
    if standard_error < TIE:
        return Uncertainty(low=alpha, high=alpha, se=0.0)
    margin = t_quantile(pairable.items) * standard_error
    return Uncertainty(
        low=alpha - margin,
        high=min(1.0, alpha + margin),
        se=standard_error,
        p_value=float(2 * stdtr(pairable.items - 1, -abs(alpha) / standard_error)),
    )


_METHODS: dict[str, Callable[[Resampler, float, Parameters], Uncertainty]] = {
    IntervalMethod.BOOTSTRAP: _smoothed_bootstrap,
    IntervalMethod.PERCENTILE: _percentile_bootstrap,
    IntervalMethod.BCA: _bca_bootstrap,
    IntervalMethod.ANALYTIC: _analytic_interval,
}

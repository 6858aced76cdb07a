"""Estimates alpha with its uncertainty, and adds a note where the number alone would mislead."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from qa_audit.model.outcomes.results import Alpha
from qa_audit.model.parameters import Parameters
from qa_audit.stats.alpha import alpha_value
from qa_audit.stats.distances import Metric
from qa_audit.stats.intervals import TIE, Resampler, Uncertainty, uncertainty
from qa_audit.stats.patterns import Patterns
from qa_audit.stats.resampling import LabelledItems

# If one label has this share of the ratings, an alpha below _LOW_ALPHA needs explaining.
_SKEWED_SHARE = 0.85
_LOW_ALPHA = 0.4
# Regier et al. 2013, as the study reads them. Krippendorff's own thresholds are 0.667 and 0.8.
_BANDS = ((0.8, "excellent"), (0.6, "very good"), (0.4, "good"), (0.2, "questionable"))


def estimate_alpha(patterns: Patterns, metric: Metric, parameters: Parameters) -> Alpha:
    """Return Krippendorff's alpha with its interval, or a note on why it is undefined."""
    reason = why_undefined(patterns)
    if reason:
        return undefined_alpha(reason, parameters)
    pairable = patterns.pairable()
    alpha = alpha_value(pairable, metric)
    skew_note = _note_on_skew(pairable, 0.0 if abs(alpha) < TIE else alpha)
    return describe_alpha(LabelledItems(pairable, metric), alpha, parameters, skew_note)


def undefined_alpha(reason: str, parameters: Parameters) -> Alpha:
    note = f"Alpha is undefined: {reason}"
    return Alpha(metric=parameters.metric, method=parameters.ci, note=note)


def describe_alpha(
    pairable: Resampler, alpha: float, parameters: Parameters, skew_note: str | None = None
) -> Alpha:
    """Add the interval, the band and any notes to the value of alpha."""
    if abs(alpha) < TIE:
        alpha = 0.0
    interval = uncertainty(pairable, alpha, parameters)
    notes = [skew_note] if skew_note else list(_notes_on_value(alpha, interval))
    return Alpha(
        alpha,
        metric=parameters.metric,
        method=parameters.ci,
        note=" ".join([*notes, *_notes_on_interval(interval)]) or None,
        band=band_name(alpha),
        **asdict(interval),
    )


def band_name(alpha: float) -> str:
    """Return the word for this level of agreement, from unacceptable to excellent."""
    for threshold, name in _BANDS:
        if alpha >= threshold - TIE:
            return name
    return "unacceptable"


def why_undefined(patterns: Patterns) -> str | None:
    """Return the reason why these items have no alpha, or None if they have one."""
    pairable = patterns.pairable()
    return why_no_comparison(patterns.items, pairable.items, int(np.count_nonzero(pairable.totals)))


def why_no_comparison(items: int, pairable_items: int, pairable_labels: int) -> str | None:
    """Return the same reason as `why_undefined`, from the numbers of items and labels alone."""
    if items == 0:
        return "there are no ratings yet."
    if pairable_items == 0:
        return f"0 of {items:,} items have two ratings, so there is nothing to compare."
    if pairable_labels < 2:
        return "there is no variation, because all items with several ratings got the same label."
    return None


def raw_agreement(pairable: Patterns) -> float | None:
    """Return the mean over items of the share of rater pairs that chose the same label.

    An item's share is sum(v (v - 1)) / (m (m - 1)), where v are its label counts and m is their
    sum (Fleiss 1971).
    """
    if pairable.items == 0:
        return None
    agreeing_pairs = (pairable.vectors * (pairable.vectors - 1)).sum(axis=1)
    all_pairs = pairable.sizes * (pairable.sizes - 1)
    return float(pairable.weights @ (agreeing_pairs / all_pairs)) / pairable.items


def _note_on_skew(pairable: Patterns, alpha: float) -> str | None:
    commonest_share = pairable.totals.max() / pairable.totals.sum()
    if commonest_share >= _SKEWED_SHARE and alpha < _LOW_ALPHA:
        return (
            f"Alpha is {_describe_low_alpha(alpha)} although raw agreement is "
            f"{raw_agreement(pairable):.0%}. The labels are skewed ({commonest_share:.0%} of the "
            "ratings have the same label), so raters would often agree by chance alone."
        )
    return None


def _notes_on_value(alpha: float, interval: Uncertainty) -> Iterator[str]:
    if alpha == 0:
        yield "Alpha is zero: on these items, the raters agreed as much as chance would predict."
    elif alpha < 0:
        yield "Alpha is negative: on these items, the raters agreed less than chance would predict."
        if interval.high is not None and interval.high >= -TIE:
            yield "The interval includes 0, so this may be an accident of the sample."
        elif interval.high is not None:
            yield "The whole interval is below 0, so they may understand the scale differently."


def _describe_low_alpha(alpha: float) -> str:
    if alpha == 0:
        return "zero"
    return "negative" if alpha < 0 else "low"


def _notes_on_interval(interval: Uncertainty) -> Iterator[str]:
    if interval.low is None:
        yield "There is no interval, because only one item has two ratings or more."
    if interval.se is not None and interval.se < TIE:
        yield "The items are so alike that this method gives an interval with no width."
    if interval.undefined_resamples:
        yield (
            f"In {interval.undefined_resamples:,} of the resamples every rating had the same "
            "label. They have no alpha, so they were dropped."
        )

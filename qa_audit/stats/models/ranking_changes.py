"""Finds the pairs of models that change on the valid items, and how many chance would change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.impact import Chance, PairImpact
from qa_audit.model.parameters import LEVEL
from qa_audit.stats.intervals import TAILS
from qa_audit.stats.models.leaderboard import Leaderboard, Mask
from qa_audit.stats.models.pairs import (
    holm_adjust,
    kendall_taus,
    model_pairs,
    paired_p_values,
    score_leads,
)
from qa_audit.stats.patterns import Floats

_SIGNIFICANCE_LEVEL = round(1 - LEVEL, 9)
# The random subsets are drawn in batches, which keeps the arrays small.
_BATCHES = 40
_DRAWS_PER_BATCH = 50


@dataclass(frozen=True)
class RankingChanges:
    kendall_tau: float | None = None
    # The number of pairs that differ significantly on the valid items.
    distinct_pairs: int = 0
    changed_pairs: tuple[PairImpact, ...] = ()
    chance: Chance | None = None

    @property
    def exceeds_chance(self) -> bool | None:
        if self.chance is None:
            return None
        # There are two tests and either may pass, so each gets half of the level (Bonferroni).
        return min(self.chance.p_order, self.chance.p_significance) < _SIGNIFICANCE_LEVEL / 2


@dataclass(frozen=True, eq=False)
class _Rankings:
    """Leads and corrected p-values, with a row for each set of items and a column for each pair."""

    leads: Floats
    p_values: Floats

    @classmethod
    def of(cls, scores: Floats, p_values: Floats) -> "_Rankings":
        return cls(score_leads(scores), holm_adjust(p_values))

    @property
    def is_significant(self) -> Mask:
        return self.p_values < _SIGNIFICANCE_LEVEL

    def order_differs(self, other: "_Rankings") -> Mask:
        return np.asarray(np.sign(self.leads) != np.sign(other.leads))

    def significance_differs(self, other: "_Rankings") -> Mask:
        return np.asarray(self.is_significant != other.is_significant)


def ranking_changes(
    board: Leaderboard, models: Sequence[str], valid: Mask, random: np.random.RandomState
) -> RankingChanges:
    """Compare the ranking on all items with the ranking on the valid items."""
    if len(models) < 2 or not valid.any():
        return RankingChanges()
    every_item = np.ones_like(valid)
    all_scores, valid_scores = board.scores(np.array([every_item, valid]))
    contributions = board.contributions(every_item)
    on_all = _one_ranking(all_scores, contributions)
    on_valid = _one_ranking(valid_scores, board.contributions(valid))
    chance = None
    if not valid.all():
        random_rankings = _random_rankings(board, contributions, valid, random)
        chance = _compare_with_chance(on_all, on_valid, random_rankings)
    return RankingChanges(
        kendall_tau=kendall_taus(on_all.leads, on_valid.leads)[0],
        distinct_pairs=int(on_valid.is_significant.sum()),
        changed_pairs=_changed_pairs(models, on_all, on_valid),
        chance=chance,
    )


def _one_ranking(scores: Floats, contributions: Floats) -> _Rankings:
    every_item = np.ones((1, len(contributions)), bool)
    return _Rankings.of(np.atleast_2d(scores), paired_p_values(contributions, every_item))


def _changed_pairs(
    models: Sequence[str], on_all: _Rankings, on_valid: _Rankings
) -> tuple[PairImpact, ...]:
    first, second = model_pairs(len(models))
    order_changed = on_all.order_differs(on_valid)[0]
    significance_changed = on_all.significance_differs(on_valid)[0]
    return tuple(
        PairImpact(
            first=models[first[pair]],
            second=models[second[pair]],
            difference_all=float(on_all.leads[0, pair]),
            difference_valid=float(on_valid.leads[0, pair]),
            p_all=float(on_all.p_values[0, pair]),
            p_valid=float(on_valid.p_values[0, pair]),
            order_changed=bool(order_changed[pair]),
            significance_changed=bool(significance_changed[pair]),
        )
        for pair in np.flatnonzero(order_changed | significance_changed)
    )


def _random_rankings(
    board: Leaderboard, contributions: Floats, valid: Mask, random: np.random.RandomState
) -> Iterator[_Rankings]:
    """Yield rankings on random subsets that keep as many items of each stratum as are valid."""
    for _ in range(_BATCHES):
        subsets = np.empty((_DRAWS_PER_BATCH, len(valid)), bool)
        for subset in subsets:
            for items in board.strata:
                subset[items] = random.permutation(valid[items])
        yield _Rankings.of(board.scores(subsets), paired_p_values(contributions, subsets))


def _compare_with_chance(
    on_all: _Rankings, on_valid: _Rankings, random_rankings: Iterator[_Rankings]
) -> Chance:
    """Test whether dropping the flawed items changes more pairs than dropping random items."""
    taus: list[float] = []
    order_changes: list[int] = []
    significance_changes: list[int] = []
    for batch in random_rankings:
        taus += [tau for tau in kendall_taus(on_all.leads, batch.leads) if tau is not None]
        order_changes += on_all.order_differs(batch).sum(axis=1).tolist()
        significance_changes += on_all.significance_differs(batch).sum(axis=1).tolist()
    tau_estimate = Estimate()
    if taus:
        low, high = np.quantile(taus, TAILS)
        tau_estimate = Estimate(float(np.mean(taus)), float(low), float(high))
    return Chance(
        draws=len(order_changes),
        kendall_tau=tau_estimate,
        order_changes=float(np.mean(order_changes)),
        significance_changes=float(np.mean(significance_changes)),
        p_order=_permutation_p(order_changes, int(on_all.order_differs(on_valid).sum())),
        p_significance=_permutation_p(
            significance_changes, int(on_all.significance_differs(on_valid).sum())
        ),
    )


def _permutation_p(random_changes: Sequence[int], observed_changes: int) -> float:
    """Return (draws with at least as many changes + 1) / (draws + 1) (Davison and Hinkley 1997)."""
    as_extreme = sum(changes >= observed_changes for changes in random_changes)
    return (as_extreme + 1) / (len(random_changes) + 1)

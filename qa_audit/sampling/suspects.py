"""Cutting a ranking by suspicion into strata, and drawing more from those at its top."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from qa_audit.model.suspects import STRATA, STRATUM_SHARES
from qa_audit.sampling.strata import stratified_draw

# With fewer items, a stratum has no variance.
FEWEST_IN_STRATUM = 2


def cut_ranking(
    rows: Sequence[int], scores: Mapping[int, float], seed: int
) -> tuple[list[int], list[int]]:
    """Return the rows of the first two strata. A row without a score ranks last.

    Ties are broken at random, so that a stratum does not take the start of a sorted file. The
    stream is not the draw's, or a tied row's stratum would depend on its place in the draw.
    """
    tie_breaks = np.random.RandomState([seed, 1]).permutation(len(rows))
    values = np.array([scores.get(row, -np.inf) for row in rows])
    ranked = [rows[position] for position in np.lexsort((tie_breaks, -values))]
    top_size, next_size = (max(1, round(share * len(rows))) for share in STRATUM_SHARES)
    return sorted(ranked[:top_size]), sorted(ranked[top_size : top_size + next_size])


def suspects_draw(
    strata: Sequence[str],
    size: int,
    seed: int,
    allocation: Sequence[float],
    *,
    skipped: Collection[int] = (),
    kept: Sequence[int] = (),
) -> list[int]:
    """Return the positions of the drawn rows. They begin with `kept`, which were drawn before."""
    shares = dict(zip(STRATA, allocation, strict=True))
    return stratified_draw(strata, size, seed, skipped, shares=shares, kept=kept)


def thin_strata(strata: Sequence[str], drawn_strata: Sequence[str]) -> list[str]:
    """Return the strata that got too few items to be estimated."""
    sizes, drawn = Counter(strata), Counter(drawn_strata)
    return [name for name in STRATA if drawn[name] < min(FEWEST_IN_STRATUM, sizes[name])]

"""Drawing a stratified sample, in which each stratum gets its proportional share."""

import heapq
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np


def stratified_draw(
    strata: Sequence[str], size: int, seed: int, skipped: Collection[int] = ()
) -> list[int]:
    """Return the positions of the drawn rows, given each row's stratum.

    Within a stratum, rows come in the same order as in the plain draw, without `skipped`.
    """
    sizes = Counter(strata)
    available = sizes - Counter(strata[position] for position in skipped)
    places = _allocate_places(sizes, available, min(size, available.total()))
    quotas = Counter(places)
    drawn: dict[str, list[int]] = {stratum: [] for stratum in set(strata)}
    for position in np.random.RandomState(seed).permutation(len(strata)).tolist():
        stratum = strata[position]
        if len(drawn[stratum]) < quotas[stratum] and position not in skipped:
            drawn[stratum].append(position)
    remaining = {stratum: iter(positions) for stratum, positions in drawn.items()}
    return [next(remaining[stratum]) for stratum in places]


def _allocate_places(stratum_sizes: Counter[str], available: Counter[str], size: int) -> list[str]:
    """Return the stratum of each place in the sample, by Webster's (Sainte-Laguë) method.

    Each place goes to the stratum with the largest size / (2 * places so far + 1). Unlike
    rounding each share, this never takes a place away from a stratum when the sample grows.
    """
    # heapq gives the smallest entry first, so the priorities are negative.
    queue = [(-float(stratum_sizes[stratum]), stratum) for stratum in available]
    heapq.heapify(queue)
    places: list[str] = []
    taken: Counter[str] = Counter()
    while len(places) < size:
        _, stratum = heapq.heappop(queue)
        places.append(stratum)
        taken[stratum] += 1
        if taken[stratum] < available[stratum]:
            priority = stratum_sizes[stratum] / (2 * taken[stratum] + 1)
            heapq.heappush(queue, (-priority, stratum))
    return places

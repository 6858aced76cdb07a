"""Drawing a stratified sample, in which each stratum gets its share."""

import heapq
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np


def stratified_draw(
    strata: Sequence[str],
    size: int,
    seed: int,
    skipped: Collection[int] = (),
    *,
    shares: Mapping[str, float] | None = None,
    kept: Sequence[int] = (),
) -> list[int]:
    """Return the positions of the drawn rows, given each row's stratum.

    Within a stratum, rows come in the same order as in the plain draw, without `skipped`. Without
    `shares`, each stratum gets its proportional share. The sample begins with the rows in `kept`,
    which count towards their strata's shares.
    """
    sizes = Counter(strata)
    passed_over = {*skipped, *kept}
    available = sizes - Counter(strata[position] for position in passed_over)
    taken = Counter(strata[position] for position in kept)
    new_places = min(size - len(kept), available.total())
    places = allocate_places(shares or sizes, available, new_places, taken)
    quotas = Counter(places)
    drawn: dict[str, list[int]] = {stratum: [] for stratum in set(strata)}
    for position in np.random.RandomState(seed).permutation(len(strata)).tolist():
        stratum = strata[position]
        if len(drawn[stratum]) < quotas[stratum] and position not in passed_over:
            drawn[stratum].append(position)
    remaining = {stratum: iter(positions) for stratum, positions in drawn.items()}
    return [*kept[:size], *(next(remaining[stratum]) for stratum in places)]


def allocate_places(
    shares: Mapping[str, float], available: Counter[str], size: int, taken_before: Counter[str]
) -> list[str]:
    """Return the stratum of each place in the sample, by Webster's (Sainte-Laguë) method.

    Each place goes to the stratum with the largest share / (2 * places so far + 1). Unlike
    rounding each share, this never takes a place away from a stratum when the sample grows.
    """
    taken: Counter[str] = Counter()

    def entry(stratum: str) -> tuple[float, str]:
        # heapq gives the smallest entry first, so the priorities are negative.
        return -shares[stratum] / (2 * (taken_before[stratum] + taken[stratum]) + 1), stratum

    queue = [entry(stratum) for stratum in available]
    heapq.heapify(queue)
    places: list[str] = []
    while len(places) < size:
        _, stratum = heapq.heappop(queue)
        places.append(stratum)
        taken[stratum] += 1
        if taken[stratum] < available[stratum]:
            heapq.heappush(queue, entry(stratum))
    return places

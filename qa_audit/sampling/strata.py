"""A stratified sample: each stratum in proportion to its size."""

import heapq
from collections import Counter
from collections.abc import Sequence

import numpy as np


def stratified_draw(strata: Sequence[str], size: int, seed: int) -> list[int]:
    """Positions, given each row's stratum. A stratum's rows come in the order of the plain draw.

    Places go one at a time to the stratum with the largest size / (2 * taken + 1), which is
    Webster's method. Unlike rounding shares, it never takes a place back when `size` grows.
    """
    sizes = Counter(strata)
    queue = [(-total / 1.0, name) for name, total in sizes.items()]
    heapq.heapify(queue)
    order: list[str] = []
    places: Counter[str] = Counter()
    while len(order) < min(size, len(strata)):
        _, name = heapq.heappop(queue)
        order.append(name)
        places[name] += 1
        if places[name] < sizes[name]:
            heapq.heappush(queue, (-sizes[name] / (2 * places[name] + 1), name))
    drawn: dict[str, list[int]] = {name: [] for name in sizes}
    for position in np.random.RandomState(seed).permutation(len(strata)).tolist():
        if len(drawn[strata[position]]) < places[strata[position]]:
            drawn[strata[position]].append(position)
    waiting = {name: iter(positions) for name, positions in drawn.items()}
    return [next(waiting[name]) for name in order]

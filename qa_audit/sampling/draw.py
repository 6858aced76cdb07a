"""The sample size and the draw, as in Ingimundarson et al. (LREC 2026)."""

import math
from collections.abc import Collection

import numpy as np

RULE = "250-or-10%"
SMALL_SAMPLE = 50


def sample_size(population: int) -> int:
    """Return 250 for more than 2,500 items, and otherwise a tenth of them, but at least one."""
    return 250 if population > 2500 else max(1, round(population * 0.1))


def draw(population: int, size: int, seed: int, skipped: Collection[int] = ()) -> list[int]:
    """Return `size` random positions: the same ones that pandas' `sample` picks.

    A larger size gives the same positions first. RandomState is used because it is the only NumPy
    generator whose numbers stay the same in every release. The positions in `skipped` are passed
    over, and the next ones take their place.
    """
    order = np.random.RandomState(seed).permutation(population)[: size + len(skipped)]
    return [position for position in order.tolist() if position not in skipped][:size]


def widest_margin(size: int) -> float:
    """Return the largest margin of error that a share can have in a sample of this size.

    It is half the width of the 95% Wilson (1927) interval at a share of 0.5:
    z / (2 * sqrt(n + z^2)), with z = 1.96.
    """
    return 1.96 / (2 * math.sqrt(size + 1.96**2))

"""The sample size and the draw, as in Ingimundarson et al. (LREC 2026)."""

import math

import numpy as np

RULE = "250-or-10%"
SMALL_SAMPLE = 50


def sample_size(population: int) -> int:
    """250 items of more than 2,500, else a tenth by Python's `round`, and at least one."""
    return 250 if population > 2500 else max(1, round(population * 0.1))


def draw(population: int, size: int, seed: int) -> list[int]:
    """The positions that pandas' `sample` picks. A larger size keeps the earlier ones.

    RandomState is the one NumPy stream that is frozen across releases.
    """
    return [int(at) for at in np.random.RandomState(seed).permutation(population)[:size]]


def widest_margin(size: int) -> float:
    """Half the width of the 95% Wilson interval of a share of one half."""
    return 1.96 / (2 * math.sqrt(size + 1.96**2))

"""How often the interval for the number of IC items in a whole benchmark holds the true number.

python benchmarks/item_count_coverage.py

The peer is the Wilson interval of the share, times the size of the benchmark.
"""

from functools import cache
from itertools import product

import numpy as np

from qa_audit.stats.item_count import count_in_benchmark
from qa_audit.stats.proportions import wilson

AUDITS = 4000
SHARES = (0.002, 0.01, 0.05, 0.2, 0.5, 0.9)
# For each design: the strata's shares of the benchmark and of the sample, and how much commoner
# the items are in each than in the whole.
DESIGNS = {
    "plain": ([1], [1], [1]),
    "--stratify": ([0.6, 0.3, 0.1], [0.6, 0.3, 0.1], [0.7, 1.1, 2.5]),
    "--suspects": ([0.05, 0.15, 0.8], [0.3, 0.25, 0.45], [7, 1.7, 0.5]),
}
count_once = cache(count_in_benchmark)


def coverage(design: str, population: int, rated: int, share: float) -> tuple[float, float]:
    parts, allocation, factors = map(np.array, DESIGNS[design])
    sizes = np.round(population * parts).astype(int)
    drawn = np.minimum(sizes, np.round(rated * allocation).astype(int))
    flawed = np.round(sizes * np.minimum(1, share * factors)).astype(int)
    draws = np.random.default_rng(1944).hypergeometric(
        flawed, sizes - flawed, drawn, (AUDITS, len(sizes))
    )
    ours = peer = 0
    for found in draws:
        strata = tuple(zip(sizes.tolist(), drawn.tolist(), found.tolist(), strict=True))
        count = count_once(strata, population, favours_suspects=design == "--suspects")
        ours += count.low <= flawed.sum() <= count.high
        plain = wilson(parts @ (found / drawn), drawn.sum(), drawn.sum()).times(population)
        peer += plain.low <= flawed.sum() <= plain.high
    return ours / AUDITS, peer / AUDITS


if __name__ == "__main__":
    print("design      designs  ours: worst   mean  peer: worst   mean")
    for design in DESIGNS:
        settings = product((300, 1000, 50_000), (30, 100, 250), SHARES)
        ours, peer = np.array([coverage(design, *each) for each in settings]).T
        print(
            f"{design:12}{len(ours):7}{ours.min():13.3f}{ours.mean():7.3f}"
            f"{peer.min():13.3f}{peer.mean():7.3f}"
        )

"""How often the 95% intervals of parts, totals, comparisons and error types hold the truth.

    python benchmarks/comparison_coverage.py [--audits 2000] [--all]

Simulated raters cut a normal score that is partly the item's, partly its translation's and partly
their own, so every true share is known. The peer is the plain t interval on the items' shares.
"""

import argparse
import os
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import product

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri, stdtrit

from qa_audit.model.log import RATED, Entry
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.parameters import Parameters
from qa_audit.model.scale import ErrorType, Scale
from qa_audit.stats.agreement import estimate_alpha
from qa_audit.stats.distances import Metric
from qa_audit.stats.error_agreement import error_type_agreement
from qa_audit.stats.item_shares import (
    WeightedItems,
    independent_differences,
    mean_shares,
    paired_differences,
)
from qa_audit.stats.patterns import Patterns

Random = np.random.RandomState
# The truth, our interval and the peer's.
Outcome = tuple[float, Estimate, Estimate]
# The correlation between two raters of one item in one language.
RATER_CORRELATION = 0.7


@dataclass(frozen=True)
class Design:
    family: str
    name: str
    simulate: Callable[[Random], Outcome]


def rate(
    random: Random, shares: list[float], items: int, raters: int, in_common: float
) -> list[WeightedItems]:
    """Parallel samples. `in_common` is the part of an item's score that all languages share."""
    original = random.randn(items, 1)
    samples = []
    for share in shares:
        item = np.sqrt(in_common) * original + np.sqrt(1 - in_common) * random.randn(items, 1)
        own = random.randn(items, raters)
        scores = np.sqrt(RATER_CORRELATION) * item + np.sqrt(1 - RATER_CORRELATION) * own
        votes = (scores < ndtri(share)).sum(axis=1)
        samples.append(WeightedItems(np.column_stack([votes, raters - votes]), np.ones(items)))
    return samples


def t_interval(terms: list[np.ndarray], signs: list[float]) -> Estimate:
    """The usual interval for a weighted sum of independent means, with Welch's freedom."""
    value = sum(sign * term.mean() for sign, term in zip(signs, terms, strict=True))
    parts = [s**2 * term.var(ddof=1) / len(term) for s, term in zip(signs, terms, strict=True)]
    if not sum(parts):
        return Estimate(value, value, value)
    freedom = sum(parts) ** 2 / sum(v**2 / (len(t) - 1) for v, t in zip(parts, terms, strict=True))
    margin = stdtrit(freedom, 0.975) * np.sqrt(sum(parts))
    return Estimate(value, value - margin, value + margin)


def paired(
    shares: list[float], items: int, raters: int, in_common: float, random: Random
) -> Outcome:
    first, second = rate(random, shares, items, raters, in_common)
    peer = t_interval([second.shares[:, 0] - first.shares[:, 0]], [1])
    return shares[1] - shares[0], paired_differences(first, second)[0], peer


def independent(
    shares: list[float], sizes: tuple[int, int], raters: int, random: Random
) -> Outcome:
    (first,), (second,) = (
        rate(random, [s], n, raters, 0) for s, n in zip(shares, sizes, strict=True)
    )
    peer = t_interval([first.shares[:, 0], second.shares[:, 0]], [-1, 1])
    return shares[1] - shares[0], independent_differences(first, second)[0], peer


def overall(
    shares: list[float], items: int, raters: int, in_common: float, random: Random
) -> Outcome:
    """A parallel set, and one benchmark of another size that stands alone."""
    samples = rate(random, shares[:-1], items, raters, in_common)
    samples += rate(random, shares[-1:], 60, raters, 0)
    keys = [*([range(items)] * len(shares[:-1])), range(items, items + 60)]
    peer = t_interval([sample.shares[:, 0] for sample in samples], [1 / len(shares)] * len(shares))
    return float(np.mean(shares)), mean_shares(samples, keys)[0], peer


def part(shares: list[float], items: int, raters: int, weight: float, random: Random) -> Outcome:
    """A part that spans two equally sampled strata, the second `weight` times larger."""
    in_first = int(np.clip(random.binomial(items, 0.5), 1, items - 1))
    sizes = [in_first, items - in_first]
    strata = [rate(random, [s], n, raters, 0)[0] for s, n in zip(shares, sizes, strict=True)]
    sample = WeightedItems(np.vstack([s.counts for s in strata]), np.repeat([1.0, weight], sizes))
    truth = float(np.average(shares, weights=[1, weight]))
    return truth, mean_shares([sample])[0], t_interval([sample.shares[:, 0]], [1])


def error_type(
    share: float, items: int, raters: int, correlation: float, random: Random
) -> Outcome:
    """Raters of flawed items name one of two types. The peer is the percentile bootstrap."""
    scores = np.sqrt(correlation) * random.randn(items, 1)
    scores = scores + np.sqrt(1 - correlation) * random.randn(items, raters)
    entries = [
        Entry(str(item), str(rater), "F", RATED, "", "", errors=("a" if is_first else "b",))
        for (item, rater), is_first in np.ndenumerate(scores < ndtri(share))
    ]
    scale = Scale(("F", "OK"), error_types=(ErrorType("a", "a", "g"), ErrorType("b", "b", "g")))
    normal = np.linspace(-8, 8, 2001)
    chance = ndtr((ndtri(share) - np.sqrt(correlation) * normal) / np.sqrt(1 - correlation))
    disagreement = np.average(chance * (1 - chance), weights=np.exp(-(normal**2) / 2))
    parameters = Parameters("nominal", "percentile", 2000, random.randint(2**31))
    found = error_type_agreement(entries, scale, parameters)
    ours = next((row.alpha for row in found if row.code == "a"), Estimate())
    votes = (scores < ndtri(share)).sum(axis=1)
    patterns = Patterns.of(np.column_stack([votes, raters - votes]))
    peer = estimate_alpha(patterns, Metric("nominal", (0, 1)), parameters)
    return 1 - disagreement / (share * (1 - share)), ours, peer


def designs() -> Iterator[Design]:
    def design(family: str, function: Callable[..., Outcome], *values: object) -> Design:
        return Design(family, str(values), partial(function, *values))

    pairs = [[0.01, 0.01], [0.005, 0.05], [0.02, 0.15], [0.1, 0.1], [0.2, 0.55], [0.5, 0.5]]
    for shares, items, raters, in_common in product(pairs, (10, 25, 100, 250), (1, 3), (0.2, 0.95)):
        yield design("compare, paired", paired, shares, items, raters, in_common)
    for shares, sizes, raters in product(
        pairs, ((10, 10), (25, 25), (25, 250), (250, 25), (100, 120), (250, 250)), (1, 3)
    ):
        yield design("compare, independent", independent, shares, sizes, raters)
    sets = [[0.02] * 3, [0.05, 0.3, 0.6], [0.5] * 3, [0.02] * 11, [n / 20 for n in range(1, 12)]]
    for shares, items, raters, in_common in product(sets, (25, 100), (1, 3), (0.2, 0.95)):
        yield design("--overall", overall, shares, items, raters, in_common)
    strata = [[0.03, 0.03], [0.3, 0.05], [0.05, 0.3], [0.5, 0.5]]
    for shares, items, raters, weight in product(strata, (5, 12, 30, 100), (1, 3), (1, 4)):
        yield design("--by", part, shares, items, raters, weight)
    for share, items, raters, correlation in product(
        (0.15, 0.5), (10, 40, 150), (2, 3), (0.3, 0.8)
    ):
        yield design("error types", error_type, share, items, raters, correlation)


def measure(audits: int, design: Design) -> dict[str, object]:
    random = Random(zlib.crc32(f"{design.family} {design.name}".encode()))
    outcomes = [design.simulate(random) for _ in range(audits)]
    row: dict[str, object] = {"family": design.family, "design": design.name}
    for method, position in (("ours", 1), ("peer", 2)):
        defined = [(o[0], o[position]) for o in outcomes if o[position].low is not None]
        row[method] = np.mean([e.low - 1e-12 <= truth <= e.high + 1e-12 for truth, e in defined])
        row[f"{method} width"] = np.mean([e.high - e.low for _, e in defined])
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audits", type=int, default=2000, help="audits of each design")
    parser.add_argument("--all", action="store_true", help="print every design")
    parser.add_argument("--only", default="", help="the start of one family's name")
    arguments = parser.parse_args()
    chosen = [design for design in designs() if design.family.startswith(arguments.only)]
    with ProcessPoolExecutor() as pool:
        table = pd.DataFrame(pool.map(partial(measure, arguments.audits), chosen))
    table["width ratio"] = table["ours width"] / table["peer width"]
    print(table.round(3).to_string() if arguments.all else table.nsmallest(5, "ours").to_string())
    summary = table.groupby("family", sort=False).agg(
        designs=("ours", "size"),
        worst=("ours", "min"),
        mean=("ours", "mean"),
        peer_worst=("peer", "min"),
        peer_mean=("peer", "mean"),
        median_width_ratio=("width ratio", "median"),
    )
    print(summary.round(3).to_string())


if __name__ == "__main__":
    main()

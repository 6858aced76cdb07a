"""How often 95% intervals hold the truth: ours, beside the usual method.

    python benchmarks/interval_coverage.py {alpha,proportions,scores} [--study annotated.xlsx]

Simulated raters cut a shared normal score, so each design's true alpha is known by quadrature.
The study's benchmarks serve as populations from which audits of their own size are redrawn.
"""

import argparse
import os
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import product

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from qa_audit.model.parameters import Parameters
from qa_audit.stats.agreement import why_undefined
from qa_audit.stats.alpha import weighted_alphas
from qa_audit.stats.distances import Metric
from qa_audit.stats.intervals import uncertainty
from qa_audit.stats.patterns import Patterns
from qa_audit.stats.proportions import label_proportions, wilson
from qa_audit.stats.resampling import LabelledItems
from qa_audit.stats.scores.resampling import ScoredItems

THREE = {"even": (1 / 3,) * 3, "skewed": (0.03, 0.12, 0.85)}
FIVE = {"even": (0.2,) * 5, "skewed": (0.02, 0.03, 0.05, 0.15, 0.75)}
CORRELATIONS = (0, 0.5, 0.8, 0.97)


@dataclass(frozen=True)
class Simulated:
    family: str
    name: str
    raters: int
    items: int
    shares: tuple[float, ...]
    correlation: float
    missing: float

    def draw(self, random: np.random.RandomState) -> np.ndarray:
        scores = np.sqrt(self.correlation) * random.randn(self.items, 1)
        scores = scores + np.sqrt(1 - self.correlation) * random.randn(self.items, self.raters)
        labels = np.digitize(scores, ndtri(np.cumsum(self.shares)[:-1]))
        labels[random.rand(*labels.shape) < self.missing] = -1
        return (labels[:, :, None] == np.arange(len(self.shares))).sum(axis=1)

    def pairs(self) -> np.ndarray:
        """The probability of each pair of labels from two raters of one item."""
        shared = np.linspace(-8, 8, 4001)
        density = np.exp(-(shared**2) / 2)
        cuts = np.array([-np.inf, *ndtri(np.cumsum(self.shares)[:-1]), np.inf])
        gaps = cuts - np.sqrt(self.correlation) * shared[:, None]
        given = np.diff(ndtr(gaps / np.sqrt(1 - self.correlation)))
        return given.T @ (given * density[:, None]) / density.sum()


@dataclass(frozen=True)
class Real:
    name: str
    counts: np.ndarray
    family: str = "the study's 12"

    def draw(self, random: np.random.RandomState) -> np.ndarray:
        return self.counts[random.randint(len(self.counts), size=len(self.counts))]

    def pairs(self) -> np.ndarray:
        pairs = self.counts.T @ self.counts - np.diag(self.counts.sum(axis=0))
        return pairs / pairs.sum()


@dataclass(frozen=True)
class Continuous:
    """Raters who give a function of a shared normal score, with no cut points."""

    family: str
    name: str
    raters: int
    items: int
    correlation: float

    @property
    def metric(self) -> str:
        return self.family.split(",")[0]

    def from_normal(self, normal: np.ndarray) -> np.ndarray:
        if self.family == "interval, skewed slider":
            return np.clip(np.round(80 + 20 * normal), 0, 100)
        return np.exp(0.7 * normal) if self.metric == "ratio" else normal

    def draw(self, random: np.random.RandomState) -> np.ndarray:
        shared = np.sqrt(self.correlation) * random.randn(self.items, 1)
        own = np.sqrt(1 - self.correlation) * random.randn(self.items, self.raters)
        return self.from_normal(shared + own)

    def true_alpha(self) -> float:
        normal = np.linspace(-6, 6, 1201)
        a, b = normal[:, None], normal
        first, second = self.from_normal(a), self.from_normal(b)
        distances = ((first - second) / (first + second if self.metric == "ratio" else 1)) ** 2

        def mean_distance(rho: float) -> float:
            density = np.exp(-(a**2 - 2 * rho * a * b + b**2) / (2 * (1 - rho**2)))
            return float(np.average(distances, weights=density))

        return 1 - mean_distance(self.correlation) / mean_distance(0)


def continuous_designs() -> list[Continuous]:
    families = ("interval, normal", "interval, skewed slider", "ratio, log-normal")
    return [
        Continuous(family, f"{raters} raters, {items} items, correlation {rho}", raters, items, rho)
        for family, raters, items, rho in product(families, (2, 5), (25, 100), (0.2, 0.6, 0.9))
    ]


def score_coverage(design: Continuous, sets: int, resamples: int) -> dict[str, float]:
    truth, random = design.true_alpha(), stream(design)
    items = np.repeat(np.arange(design.items), design.raters)
    held: dict[str, list[bool]] = {"bootstrap": [], "percentile": []}
    for seed in range(sets):
        scored = ScoredItems(items, design.draw(random).ravel(), design.metric, seed)
        for method, found in held.items():
            parameters = Parameters(design.metric, method, resamples, seed)
            interval = uncertainty(scored, scored.alpha(), parameters)
            found.append(interval.low <= truth <= interval.high)
    return {method: float(np.mean(found)) for method, found in held.items()}


def designs(study: str | None) -> list[Simulated | Real]:
    found: list[Simulated | Real] = []
    for name, sheet in (
        pd.read_excel(study, sheet_name=None, engine="calamine").items() if study else ()
    ):
        if {"rater_1", "rater_2", "rater_3"} <= set(sheet):
            labels = sheet[["rater_1", "rater_2", "rater_3"]].dropna().to_numpy(str)
            found.append(Real(name, (labels[:, :, None] == np.array(["IC", "F", "OK"])).sum(1)))
    for family, scales, missing, panels, sizes in (
        ("3 labels", THREE, 0.0, (2, 3, 5), (25, 100, 250)),
        ("3 labels, 20% missing", THREE, 0.2, (2, 3, 5), (25, 100, 250)),
        ("5 labels", FIVE, 0.0, (2, 3, 5), (25, 100, 250)),
        ("5 labels, 20% missing", FIVE, 0.2, (2, 3, 5), (25, 100, 250)),
        ("5 labels, 12 raters", FIVE, 0.2, (12,), (25, 100)),
    ):
        for raters, items, skew, rho in product(panels, sizes, scales, CORRELATIONS):
            name = f"{raters} raters, {items} items, {skew}, correlation {rho}"
            found.append(Simulated(family, name, raters, items, scales[skew], rho, missing))
    return found


def stream(design: Simulated | Real | Continuous) -> np.random.RandomState:
    return np.random.RandomState(zlib.crc32(f"{design.family} {design.name}".encode()))


def alpha_coverage(design: Simulated | Real, sets: int, resamples: int) -> dict[str, float]:
    """Data sets with an undefined alpha are left out."""
    pairs, random = design.pairs(), stream(design)
    shares = pairs.sum(axis=0)
    metric = Metric("ordinal", tuple(range(len(shares))))
    distances = metric.distances(shares)
    truth = 1 - (pairs * distances).sum() / (shares @ distances @ shares)
    held: dict[str, list[bool]] = {"bootstrap": [], "percentile": []}
    for seed in range(sets):
        patterns = Patterns.of(design.draw(random))
        if why_undefined(patterns):
            continue
        pairable = patterns.pairable()
        alpha = weighted_alphas(pairable.vectors, pairable.weights[:, None], metric)[0]
        for method, found in held.items():
            parameters = Parameters("ordinal", method, resamples, seed)
            interval = uncertainty(LabelledItems(pairable, metric), alpha, parameters)
            found.append(interval.low - 1e-9 <= truth <= interval.high + 1e-9)
    return {method: float(np.mean(found)) for method, found in held.items()}


def proportion_coverage(design: Simulated | Real, sets: int, _: int) -> dict[str, float]:
    """The label that is covered least, beside Wilson's interval on all ratings."""
    shares, random = design.pairs().sum(axis=0), stream(design)
    held: dict[str, list[list[bool]]] = {"effective size": [], "all ratings": []}
    for _ in range(sets * (10 if isinstance(design, Real) else 1)):
        patterns = Patterns.of(design.draw(random))
        ratings = int(patterns.totals.sum())
        pooled = [wilson(total / ratings, ratings, ratings) for total in patterns.totals]
        for found, estimates in zip(
            held.values(), (label_proportions([(1, patterns)]), pooled), strict=True
        ):
            pairs = zip(estimates, shares, strict=True)
            found.append([e.low - 1e-9 <= share <= e.high + 1e-9 for e, share in pairs])
    return {method: float(np.mean(found, axis=0).min()) for method, found in held.items()}


def main() -> None:
    measures = {
        "alpha": alpha_coverage,
        "proportions": proportion_coverage,
        "scores": score_coverage,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("quantity", choices=measures)
    parser.add_argument("--study", help="the study's workbook")
    parser.add_argument("--sets", type=int, default=1000, help="data sets for each design")
    parser.add_argument("--resamples", type=int, default=2000)
    parser.add_argument("--processes", type=int, help="by default, one for each core")
    arguments = parser.parse_args()
    chosen = continuous_designs() if arguments.quantity == "scores" else designs(arguments.study)
    measure = measures[arguments.quantity]
    with ProcessPoolExecutor(arguments.processes) as pool:
        jobs = [pool.submit(measure, d, arguments.sets, arguments.resamples) for d in chosen]
        names = pd.MultiIndex.from_tuples([(design.family, design.name) for design in chosen])
        table = pd.DataFrame([job.result() for job in jobs], names)
    print(table.groupby(level=0, sort=False).agg(["min", "mean", "max"]).round(3).to_string())
    print(table.nsmallest(8, table.columns[0]).round(3).to_string())


if __name__ == "__main__":
    main()

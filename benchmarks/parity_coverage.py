"""How often the 95% interval of Compression Parity holds the true value.

python benchmarks/parity_coverage.py ORIGINAL TRANSLATION... [--model ID] [--draws N]

It needs the extra `models`. All the items of a translation are the population, and their mean ratio
is the true value. Items are drawn from it with replacement. The peer is the percentile bootstrap.
"""

import argparse
from dataclasses import replace

import numpy as np

from qa_audit.inference.likelihoods import CausalModel
from qa_audit.inference.token_counts import TokenCounter
from qa_audit.model.measurements import ParityMeasurement
from qa_audit.probes.parity import measure_parity, paired_texts
from qa_audit.probes.subjects import Surroundings
from qa_audit.stats.probes.parity import language_parity

SIZES = (5, 10, 50, 250)


def coverage(population: ParityMeasurement, size: int, draws: int) -> tuple[float, float]:
    random = np.random.default_rng(1944)
    nlls, original_nlls = np.array(population.nlls), np.array(population.original_nlls)
    ratios = original_nlls / nlls
    truth = ratios.mean()
    own_hits = peer_hits = 0
    for _ in range(draws):
        rows = random.integers(len(ratios), size=size)
        drawn = replace(population, nlls=list(nlls[rows]), original_nlls=list(original_nlls[rows]))
        estimate = language_parity(drawn).compression_parity
        own_hits += estimate.low <= truth <= estimate.high
        means = random.choice(ratios[rows], (1000, size)).mean(axis=1)
        low, high = np.quantile(means, [0.025, 0.975])
        peer_hits += low <= truth <= high
    return own_hits / draws, peer_hits / draws


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("original")
    parser.add_argument("translations", nargs="+")
    parser.add_argument("--model", default="distilbert/distilgpt2")
    parser.add_argument("--draws", type=int, default=4000)
    flags = parser.parse_args()
    surroundings = Surroundings.find(None)
    original = surroundings.open(flags.original)
    counter, model = TokenCounter(flags.model), CausalModel(flags.model)
    print("translation  population  items   ours  percentile")
    for subject in surroundings.open_all(flags.translations):
        texts = paired_texts(subject, original, key=None, field=None, limit=None)
        population = measure_parity(texts, counter, model)
        for size in SIZES:
            own, peer = coverage(population, size, flags.draws)
            print(f"{subject.name:12} {population.items:10} {size:6} {own:6.3f} {peer:11.3f}")


if __name__ == "__main__":
    main()

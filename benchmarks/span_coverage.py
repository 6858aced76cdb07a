"""How often the 95% intervals for span F1 and for alpha on the tokens hold the true values.

Each simulated sentence has a random number of names. An annotator misses a name, gives it another
tag or moves its end, and more often so in a sentence that is hard. The true values are those of
20,000 such sentences. The plain percentile bootstrap for F1 is the peer.
"""

import argparse
from itertools import product

import numpy as np

from qa_audit.model.building.spans import MarkedText, Span, joined
from qa_audit.stats import spans as statistics

TEXT, TOKENS = joined(["word"] * 18)
TAGS = ("PER", "ORG", "LOC")


def sentence(key, raters, error_rate, random):
    names = [(3 * n, random.choice(TAGS)) for n in range(min(6, random.poisson(1.5)))]
    rate = min(1, error_rate * random.exponential())
    spans = {}
    for rater in range(raters):
        marked = set()
        for start, tag in names:
            slip = random.integers(3) if random.random() < rate else None
            end = TOKENS[start + (slip == 1)][1]
            if slip != 0:
                marked.add(Span(TOKENS[start][0], end, TAGS[TAGS.index(tag) - (slip == 2)], ""))
        spans[str(rater)] = frozenset(marked)
    return MarkedText(key, TEXT, TOKENS, spans)


def estimates(items, resamples):
    return statistics._pairwise_f1(items, set, resamples, 1), statistics._token_alpha(
        items, resamples, 1
    )


def plain_interval(items, random):
    pairs = [(item.spans["0"], item.spans["1"]) for item in items]
    counts = np.array([(2 * len(a & b), len(a) + len(b)) for a, b in pairs])
    sums = random.multinomial(len(items), [1 / len(items)] * len(items), 1000) @ counts
    return np.quantile(sums[:, 0] / np.maximum(1, sums[:, 1]), [0.025, 0.975])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audits", type=int, default=1000)
    audits = parser.parse_args().audits
    random = np.random.default_rng(1944)
    print("raters errors items    F1 alpha plain F1")
    for raters, error_rate in product((2, 3), (0.02, 0.1, 0.3)):
        population = [sentence(str(n), raters, error_rate, random) for n in range(20_000)]
        truths = [estimate.value for estimate in estimates(population, 100)]
        for size in (10, 30, 100):
            hits = np.zeros(3)
            for _ in range(audits):
                items = [population[n] for n in random.choice(len(population), size, replace=False)]
                for number, (estimate, truth) in enumerate(
                    zip(estimates(items, 1000), truths, strict=True)
                ):
                    hits[number] += (
                        estimate.low is not None and estimate.low <= truth <= estimate.high
                    )
                low, high = plain_interval(items, random)
                hits[2] += low <= truths[0] <= high
            f1, alpha, plain = hits / audits
            peer = f"{plain:8.3f}" if raters == 2 else ""
            print(f"{raters:6} {error_rate:6} {size:5} {f1:5.3f} {alpha:5.3f} {peer}", flush=True)


if __name__ == "__main__":
    main()

"""How many more flaws a sample of suspects finds, and how often its intervals hold the truth.

    python benchmarks/suspects.py mmlu_redux_helm_all.csv [--audits 4000]

The file is MMLU-Redux's (Gema et al. 2025), whose published labels are the truth. The peer is a
plain random sample of the same size, with the same raters.
"""

import argparse
import logging
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pandas as pd

import qa_audit
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.suspects import DEFAULT_ALLOCATION, STRATA
from qa_audit.sampling.suspects import cut_ranking, suspects_draw
from qa_audit.stats.item_shares import WeightedItems, independent_differences, mean_shares
from qa_audit.stats.models.bootstrap import estimate_scores
from qa_audit.stats.models.leaderboard import Leaderboard
from qa_audit.stats.models.metrics.score import Score
from qa_audit.stats.patterns import Patterns
from qa_audit.stats.proportions import label_proportions

# With three raters, each notices a flaw this often, and reports one in a sound item this often.
NOTICED, FALSE_ALARM = 0.85, 0.03
# The audits of a design are spread over this many rankings, whose ties and noise differ.
RANKINGS = 40
IMPACT_AUDITS = 2000


@dataclass(frozen=True)
class Design:
    signal: str
    items: int
    raters: int


def holds(estimate: Estimate, truth: float) -> bool:
    return estimate.low is not None and estimate.low <= truth <= estimate.high


def simulate(design: Design, flawed: np.ndarray, signals: dict, audits: int) -> dict:
    random = np.random.RandomState([design.items, design.raters, len(design.signal)])
    rows = range(len(flawed))
    chances = flawed if design.raters == 1 else np.where(flawed, NOTICED, FALSE_ALARM)
    truth = chances.mean()
    # The file is sorted by subject, so its first third stands for a part that `--by` would give.
    is_in_part = np.arange(len(flawed)) < len(flawed) // 3

    def rate(drawn: np.ndarray) -> np.ndarray:
        votes = random.binomial(design.raters, chances[drawn])
        return np.column_stack([votes, design.raters - votes])

    outcomes = []
    for seed in range(RANKINGS):
        scores = signals.get(design.signal) or dict(enumerate(random.rand(len(flawed))))
        top, following = cut_ranking(rows, scores, seed)
        strata = np.full(len(flawed), STRATA[2])
        strata[top], strata[following] = STRATA[:2]
        members = [np.flatnonzero(strata == name) for name in STRATA]
        example = strata[suspects_draw(strata.tolist(), design.items, seed, DEFAULT_ALLOCATION)]
        sizes = [int((example == name).sum()) for name in STRATA]
        weights = np.repeat([len(m) / n for m, n in zip(members, sizes, strict=True)], sizes)
        for _ in range(audits // RANKINGS):
            parts = [
                random.choice(m, n, replace=False) for m, n in zip(members, sizes, strict=True)
            ]
            tables = [rate(part) for part in parts]
            rated = [(len(m), Patterns.of(t)) for m, t in zip(members, tables, strict=True)]
            ours = label_proportions(rated, favours_suspects=True)[0]
            plain_rows = random.choice(len(flawed), design.items, replace=False)
            plain_table = rate(plain_rows)
            plain = label_proportions([(1, Patterns.of(plain_table))])[0]
            drawn = np.concatenate(parts)
            items = WeightedItems(np.vstack(tables), weights, favours_suspects=True)
            part = mean_shares([items.take(np.flatnonzero(is_in_part[drawn]))])[0]
            plain_items = WeightedItems(plain_table, np.ones(design.items))
            difference = independent_differences(items, plain_items)[0]
            outcomes.append(
                {
                    "flaws": flawed[drawn].sum(),
                    "flaws, random": flawed[plain_rows].sum(),
                    "bias": ours.value - truth,
                    "width": ours.high - ours.low,
                    "width, random": plain.high - plain.low,
                    "coverage": holds(ours, truth),
                    "coverage, random": holds(plain, truth),
                    "--by": holds(part, chances[is_in_part].mean()),
                    "compare": holds(difference, 0),
                }
            )
    return vars(design) | pd.DataFrame(outcomes).mean().to_dict()


def impact_coverage(items: int, right: np.ndarray, flawed: np.ndarray, scores: dict) -> dict:
    """Return the coverage of `impact`'s intervals, for the worst of the models."""
    random = np.random.RandomState(items)
    top, following = cut_ranking(range(len(flawed)), scores, 0)
    members = [top, following, np.setdiff1d(np.arange(len(flawed)), [*top, *following])]
    sizes = [round(share * items) for share in DEFAULT_ALLOCATION]
    weights = np.repeat([len(m) / n for m, n in zip(members, sizes, strict=True)], sizes)
    truths = {"all": right.mean(axis=0), "valid": right[~flawed].mean(axis=0)}
    truths |= {"flawed": right[flawed].mean(axis=0), "change": truths["valid"] - truths["all"]}
    held = {name: [] for name in truths}
    for _ in range(IMPACT_AUDITS):
        parts = [random.choice(m, n, replace=False) for m, n in zip(members, sizes, strict=True)]
        drawn = np.concatenate(parts)
        counts = np.stack([right[drawn], np.ones_like(right[drawn])], axis=-1)
        board = Leaderboard.of(Score(), counts, "pooled", [], {}).weighted(weights)
        estimates = estimate_scores(board, ~flawed[drawn], flawed[drawn], 1000, random)
        for name, values in truths.items():
            own = [getattr(each, name) for each in estimates]
            if own[0].low is not None:
                held[name].append(list(map(holds, own, values)))
    return {"items": items} | {name: np.mean(held[name], axis=0).min() for name in truths}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--audits", type=int, default=4000)
    arguments = parser.parse_args()
    logging.getLogger("qa_audit").setLevel(logging.ERROR)
    table = pd.read_csv(arguments.file, keep_default_na=False)
    flawed = (table["error_type"] != "ok").to_numpy(float)
    signals = {}
    for name, models in (("14 models", ()), ("3 models", list(table.columns[4:7]))):
        suspects = qa_audit.screen(arguments.file, results=arguments.file, models=models).suspects
        signals[name] = {suspect.row: suspect.score for suspect in suspects}
        top = flawed[[suspect.row for suspect in suspects[:50]]].mean()
        print(f"{name}: {top:.0%} of the top 50 are flawed, and {flawed.mean():.1%} of all.")
    designs = [
        Design(signal, items, raters)
        for signal in (*signals, "noise")
        for items in (250, 100)
        for raters in (1, 3)
    ]
    run = partial(simulate, flawed=flawed, signals=signals, audits=arguments.audits)
    with ProcessPoolExecutor() as pool:
        results = pd.DataFrame(pool.map(run, designs))
        keys = table["groundtruth_answer"].map(dict(enumerate("ABCD")))
        right = table[table.columns[4:18]].eq(keys, axis=0).to_numpy(float)
        run = partial(impact_coverage, right=right, flawed=flawed > 0, scores=signals["14 models"])
        impact = pd.DataFrame(pool.map(run, (250, 100, 30)))
    results.insert(5, "times", results["flaws"] / results["flaws, random"])
    print(results.round(4).to_string(index=False))
    print(f"\nThe coverage of impact's intervals, for the worst of 14 models:\n{impact.round(3)}")


if __name__ == "__main__":
    main()

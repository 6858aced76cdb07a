"""10,000 resamples on the study's 12 benchmarks, beside a loop on `krippendorff.alpha`.

python benchmarks/bootstrap_speed.py annotated.xlsx
"""

import argparse
import time
from pathlib import Path
from statistics import median

from timing import QA_AUDIT, script, side_by_side

from qa_audit.model.parameters import Parameters
from qa_audit.model.scale import DEFAULT_SCALE
from qa_audit.readers.ratings.options import ReadOptions
from qa_audit.readers.ratings.read import read_ratings
from qa_audit.stats.agreement import estimate_alpha
from qa_audit.stats.distances import Metric
from qa_audit.stats.patterns import Patterns

SHEETS = "[a-z]*_sample"
PEER = """
import sys, time, krippendorff, numpy as np, pandas as pd
np.seterr(all="ignore")
random, spent = np.random.default_rng(1944), 0
for sheet in pd.read_excel(sys.argv[1], sheet_name=None, engine="openpyxl").values():
    if "rater_3" in sheet:
        labels = sheet[["rater_1", "rater_2", "rater_3"]].dropna()
        table = labels.map(["IC", "F", "OK"].index).to_numpy(float).T
        n, started = table.shape[1], time.perf_counter()
        alphas = [
            krippendorff.alpha(
                table[:, random.integers(n, size=n)], value_domain=[0, 1, 2],
                level_of_measurement="ordinal",
            )
            for _ in range(10_000)
        ]
        np.nanpercentile(alphas, [2.5, 97.5])
        spent += time.perf_counter() - started
print(spent)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workbook", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    score = [*QA_AUDIT, "score", str(arguments.workbook), "--sheet", SHEETS]
    ours, peer = side_by_side([score, script(PEER, arguments.workbook)], arguments.runs)

    tables = read_ratings([arguments.workbook], ReadOptions(DEFAULT_SCALE, sheets=(SHEETS,)))
    times = []
    for _ in range(5):
        started = time.perf_counter()
        for table in tables:
            metric = Metric("ordinal", DEFAULT_SCALE.values)
            estimate_alpha(Patterns.of(table.counts()), metric, Parameters())
        times.append(time.perf_counter() - started)
    for name, own, theirs in (
        ("resampling", median(times), float(peer.output)),
        ("whole process", ours.seconds, peer.seconds),
    ):
        print(
            f"{name:14} qa-audit {own:6.3f} s   loop {theirs:6.2f} s   {theirs / own:5.1f} times "
            "faster"
        )


if __name__ == "__main__":
    main()

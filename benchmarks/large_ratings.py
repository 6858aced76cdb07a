"""`score` on a long CSV, intervals included, beside pandas and one `krippendorff.alpha` call.

python benchmarks/large_ratings.py [--items 1000000]
"""

import argparse
import json
import tempfile
from pathlib import Path

from timing import QA_AUDIT, cost, script, side_by_side

# In a process of its own, since a child's peak memory starts from its parent's.
MAKE = """
import sys, numpy as np, pandas as pd
items, pool, random = int(sys.argv[2]), int(sys.argv[3]), np.random.RandomState(0)
scores = random.randn(items, 1) + 0.7 * random.randn(items, 3)
raters = (random.randint(pool, size=(items, 1)) + np.arange(3) * (pool // 3)) % pool
pd.DataFrame({
    "item": "item-" + pd.Series(np.repeat(np.arange(items), 3)).astype(str),
    "rater": "rater-" + pd.Series(raters.ravel()).astype(str),
    "label": np.array(["IC", "F", "OK"])[np.digitize(scores, [-1, 0]).ravel()],
}).to_csv(sys.argv[1], index=False)
"""
PEER = """
import sys, krippendorff, pandas as pd
table = pd.read_csv(sys.argv[1])
table["label"] = table["label"].map({"IC": 0, "F": 1, "OK": 2})
wide = table.pivot(index="item", columns="rater", values="label")
print(krippendorff.alpha(wide.to_numpy(float).T, level_of_measurement="ordinal"))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ratings.csv")
        score = [*QA_AUDIT, "score", str(path), "--json"]
        cost(script(MAKE, path, arguments.items, 3))
        ours, peer = side_by_side([score, script(PEER, path)], arguments.runs)
        gap = json.loads(ours.output)["benchmarks"][0]["alpha"]["value"] - float(peer.output)
        print(f"3 raters       qa-audit {ours.seconds:5.2f} s {ours.megabytes:5.0f} MB")
        print(f"               peer     {peer.seconds:5.2f} s {peer.megabytes:5.0f} MB")
        print(
            f"               {ours.seconds / peer.seconds:.2f} of its time; alphas differ by "
            f"{gap:.0e}"
        )
        cost(script(MAKE, path, arguments.items, 1000))
        (crowd,) = side_by_side([score], arguments.runs)
        print(f"1,000 raters   qa-audit {crowd.seconds:5.2f} s {crowd.megabytes:5.0f} MB")
        print(
            f"               the peer's table alone would be {arguments.items * 8 / 1000:,.0f} MB"
        )


if __name__ == "__main__":
    main()

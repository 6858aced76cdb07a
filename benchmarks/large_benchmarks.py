"""`sample` on a large benchmark in each format, beside pandas reading the file and sampling.

python benchmarks/large_benchmarks.py [--rows 1000000]    (needs about 2 GB of free disk)
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from timing import QA_AUDIT, cost, script, side_by_side

# In a process of its own, since a child's peak memory starts from its parent's.
MAKE = """
import sys, numpy as np, pandas as pd
path, rows, random = sys.argv[1], int(sys.argv[2]), np.random.RandomState(0)
letters = list("aábdðeéfghiíjklmnoóprstuvyþæö" + "aeinrstu" * 4)
words = ["".join(random.choice(letters, random.randint(2, 9))) for _ in range(20_000)]
def texts(length):
    draws = random.randint(20_000, size=(50_000, length))
    some = [" ".join(words[at] for at in draw) for draw in draws]
    return pd.Series(some).take(random.randint(50_000, size=rows)).reset_index(drop=True)
ids = pd.Series(np.arange(rows)).astype(str)
frame = pd.DataFrame({
    "id": "q" + ids,
    "context": texts(56) + ', "' + ids + '".\\n' + texts(40),
    "question": texts(12) + "?",
    **{f"option_{key}": texts(3) for key in "abcd"},
    "answer": random.choice(list("ABCD"), rows),
})
if path.endswith(".parquet"):
    frame.to_parquet(path)
elif ".csv" in path:
    quick = {"method": "gzip", "compresslevel": 1} if path.endswith("gz") else None
    frame.to_csv(path, index=False, compression=quick)
else:
    frame.to_json(path, orient="records", lines=path.endswith("l"), force_ascii=False)
"""
PEER = """
import sys, pandas as pd
path = sys.argv[1]
if path.endswith(".parquet"):
    frame = pd.read_parquet(path)
else:
    frame = pd.read_csv(path) if ".csv" in path else pd.read_json(path, lines=path.endswith("l"))
print(frame.sample(250, random_state=1944).index.tolist())
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--formats", default="jsonl,csv,parquet,json,csv.gz")
    arguments = parser.parse_args()
    print(
        "format       rows  file MB  qa-audit s    MB  pandas s     MB  ratio  with --where: s    "
        "MB"
    )
    for suffix in arguments.formats.split(","):
        for rows in (arguments.rows // 10, arguments.rows // 2, arguments.rows):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"large.{suffix}")
                cost(script(MAKE, path, rows))
                sample = [*QA_AUDIT, "sample", str(path), "--json", "--workspace", f"{folder}/w"]
                ours, peer = side_by_side([sample, script(PEER, path)], arguments.runs)
                if json.loads(ours.output)["benchmarks"][0]["rows"] != json.loads(peer.output):
                    raise SystemExit(f"The draws differ on {suffix}.")
                line = (
                    f"{suffix:8}{rows:9,}{path.stat().st_size / 1e6:9.0f}"
                    f"{ours.seconds:12.2f}{ours.megabytes:6.0f}{peer.seconds:10.2f}"
                    f"{peer.megabytes:7.0f}{ours.seconds / peer.seconds:7.2f}"
                )
                if rows == arguments.rows:
                    shutil.rmtree(f"{folder}/w")
                    filtered = cost([*sample, "--where", "answer!=D"])
                    line += f"{filtered.seconds:17.1f}{filtered.megabytes:6.0f}"
                print(line, flush=True)


if __name__ == "__main__":
    main()

"""`screen`: its time and memory beside its peers, and its accuracy against the study's labels.

python benchmarks/screening.py size [--rows 1000000]    (needs about 1 GB of free disk)
python benchmarks/screening.py accuracy STUDY_FOLDER
"""

import argparse
import csv
import tempfile
from collections import Counter
from pathlib import Path

from large_benchmarks import MAKE
from timing import QA_AUDIT, cost, cost_with_helpers, release, script

# Three of the checks, as one would write them with the whole file in memory.
PEER = """
import sys, pandas as pd
path = sys.argv[1]
frame = pd.read_parquet(path) if path.endswith("t") else pd.read_json(path, lines=True)
text = frame.drop(columns=["id", "answer"])
print(text.duplicated().sum(), (text == "").sum().sum())
print(sum(text[column].str.contains("<[a-z]+>|&[a-z]+;").sum() for column in text))
"""
# Every row fails four checks, which is the most that memory has to bear.
BROKEN = """
import json, sys
with open(sys.argv[1], "w") as file:
    for n in range(int(sys.argv[2])):
        item = {"question": f"<b>Hva\\ufffd er {n // 2}?</b>", "choices": ["a", "a", "b"]}
        item["answer"] = "ABC"[n % 3]
        print(json.dumps(item), file=file)
"""


def size(most: int) -> None:
    print("file              rows  qa-audit s    MB  release 0.1 s    MB  pandas s     MB")
    cases = [("large.jsonl", most // 10), ("large.jsonl", most)]
    for name, rows in [*cases, ("large.parquet", most), ("broken.jsonl", most)]:
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as old_code:
            path, sound = Path(folder, name), name.startswith("large")
            cost(script(MAKE if sound else BROKEN, path, rows))
            ours, old = (
                cost_with_helpers([*program, "screen", str(path), "--json"], folder)
                for program in (QA_AUDIT, release(old_code))
            )
            line = f"{name:13}{rows:9,}{ours.seconds:12.1f}{ours.megabytes:6.0f}"
            line += f"{old.seconds:15.1f}{old.megabytes:6.0f}"
            if sound:
                peer = cost(script(PEER, path))
                line += f"{peer.seconds:10.1f}{peer.megabytes:7.0f}"
            print(line, flush=True)


def accuracy(study: Path) -> None:
    import qa_audit

    with (study / "expected.csv").open(encoding="utf-8") as file:
        names = [row["sheet"] for row in csv.DictReader(file)]
    totals: dict[str, Counter[str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        qa_audit.sample(
            [study / "samples" / f"{name}.csv" for name in names], all_rows=True, workspace=folder
        )
        qa_audit.import_ratings(study / "annotated.xlsx", sheet=names, workspace=folder)
        labels = sum(
            (Counter(b.consensus.counts) for b in qa_audit.score(workspace=folder).benchmarks),
            Counter(),
        )
        for name in names:
            for one in qa_audit.screen(name, workspace=folder).accuracy:
                totals.setdefault(one.check, Counter()).update(
                    flagged=one.flagged, flawed=one.flawed, worst=one.worst
                )
    print(dict(labels))
    for check, own in totals.items():
        cells = [check, own["flagged"]]
        for hits, truth in (
            (own["flawed"], labels["IC"] + labels["F"]),
            (own["worst"], labels["IC"]),
        ):
            cells += [
                hits,
                f"{hits / own['flagged']:.0%}" if own["flagged"] else "–",
                f"{hits / truth:.1%}",
            ]
        print("|", " | ".join(map(str, cells)), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["size", "accuracy"])
    parser.add_argument("study", type=Path, nargs="?")
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    size(arguments.rows) if arguments.measure == "size" else accuracy(arguments.study)


if __name__ == "__main__":
    main()

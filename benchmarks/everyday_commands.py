"""`status`, `sample` on real prose and `coverage`, each beside its peer.

python benchmarks/everyday_commands.py STUDY_FOLDER    (needs about 1 GB of free disk)
"""

import argparse
import csv
import tempfile
from pathlib import Path

from timing import QA_AUDIT, Cost, cost, release, script, side_by_side

# With `distinct`, no two rows have the same id or the same answers.
REPEAT = """
import sys, pandas as pd
source, target, rows, distinct = sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4] == "True"
frame = pd.read_csv(source)
frame = pd.concat([frame] * (rows // len(frame) + 1), ignore_index=True).head(rows)
if distinct:
    numbers = frame.index.astype(str)
    frame["id"] += "-" + numbers
    frame["answers"] = frame["answers"].str[:-1] + ", 'number': " + numbers + "}"
frame.to_csv(target, index=False)
"""
PANDAS = "import sys, pandas as pd; pd.read_csv(sys.argv[1]).sample(250, random_state=1944)"
CATALOGUE = "benchmark,dataset,language,task,construction\nA,a,is,QA,native\nA,b,pt-BR,QA,native\n"


def show(names: list[str], costs: list[Cost]) -> None:
    for name, each in zip(names, costs, strict=True):
        print(f"{name:62}{each.seconds:7.2f} s{each.megabytes:6.0f} MB", flush=True)
    print()


def status(study: Path, folder: str, runs: int) -> None:
    with (study / "expected.csv").open(encoding="utf-8") as file:
        names = [row["sheet"] for row in csv.DictReader(file)]
    samples = [str(study / "samples" / f"{name}.csv") for name in names]
    sheets = [word for name in names for word in ("--sheet", name)]
    cost([*QA_AUDIT, "sample", *samples, "--all"], folder)
    cost([*QA_AUDIT, "import", str(study / "annotated.xlsx"), *sheets], folder)
    for step in ("score", "export"):
        cost([*QA_AUDIT, step], folder)
        costs = side_by_side([[*QA_AUDIT, "status"], [*QA_AUDIT, "score"]], runs, folder)
        show([f"status, after {step}", "score"], costs)


def sample(study: Path, folder: str, runs: int, rows: int) -> None:
    source = study / "samples" / "nqii_random_sample.csv"
    path = Path(folder, "prose.csv")
    filters = {False: ["title!=Hákarl"], True: ["id!=x"]}
    for distinct, conditions in filters.items():
        cost(script(REPEAT, source, path, rows, distinct))
        commands = {"pandas": script(PANDAS, path), "sample": [*QA_AUDIT, "sample", str(path)]}
        for condition in [*conditions, "answers.text is not empty"]:
            commands[f"sample --where '{condition}'"] = [*commands["sample"], "--where", condition]
        print(f"{rows:,} rows, {'all different' if distinct else 'repeated'}")
        show(list(commands), side_by_side(list(commands.values()), runs, folder))


def coverage(folder: str, runs: int) -> None:
    Path(folder, "catalogue.csv").write_text(CATALOGUE, "utf-8")
    with tempfile.TemporaryDirectory() as old_code:
        commands = [[*each, "coverage", "catalogue.csv"] for each in (QA_AUDIT, release(old_code))]
        show(["coverage", "coverage in release 0.1"], side_by_side(commands, runs, folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    study = arguments.study.resolve()
    with tempfile.TemporaryDirectory() as folder:
        status(study, folder, arguments.runs)
    with tempfile.TemporaryDirectory() as folder:
        sample(study, folder, arguments.runs, arguments.rows)
    with tempfile.TemporaryDirectory() as folder:
        coverage(folder, arguments.runs)


if __name__ == "__main__":
    main()

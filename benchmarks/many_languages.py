"""The time of `score` and `export` as a workspace grows to 40 languages, beside a plain script.

    python benchmarks/many_languages.py

Each language has 250 parallel items with made-up labels from three raters of its own. The peer
reads the same ratings with pandas, and computes each language's alpha with no interval.
"""

import random
import tempfile
from itertools import pairwise
from pathlib import Path

import pandas as pd
from timing import QA_AUDIT, script, side_by_side

import qa_audit

SIZES = (5, 10, 20, 40)
ITEMS = 250
PEER = """
import krippendorff, pandas as pd
ratings = pd.read_csv("ratings.csv")
ratings["rank"] = ratings["label"].map({"IC": 0, "F": 1, "OK": 2})
for _, rows in ratings.groupby("benchmark"):
    table = rows.pivot(index="rater", columns="item_id", values="rank")
    print(krippendorff.alpha(table.to_numpy(float), level_of_measurement="ordinal"))
"""


def make_workspace(folder: Path, language_count: int) -> None:
    chance = random.Random(language_count)
    languages = [f"l{number}" for number in range(language_count)]
    rows = [
        {"id": n, "lang": tag, "subject": n % 5, "question": f"Question {n} in {tag}?", "answer": n}
        for tag in ("en", *languages)
        for n in range(3000)
    ]
    pd.DataFrame(rows).to_csv(folder / "quiz.csv", index=False)
    drawn = qa_audit.sample(folder / "quiz.csv", parallel="id", original="en", workspace=folder)
    ratings = []
    for benchmark in drawn.benchmarks:
        items = pd.read_json(
            folder / "samples" / benchmark.name / "items.jsonl", lines=True, dtype=False
        )
        assert len(items) == ITEMS
        for item in items["item_id"]:
            truth = chance.choices(["IC", "F", "OK"], [1, 2, 7])[0]
            for rater in range(3):
                label = truth if chance.random() < 0.8 else chance.choice(["IC", "F", "OK"])
                error = "" if label == "OK" else chance.choice(["grammar", "wrong-answer"])
                ratings.append(
                    (benchmark.name, item, f"{benchmark.language}-{rater}", label, error)
                )
    columns = ["benchmark", "item_id", "rater", "label", "error_types"]
    pd.DataFrame(ratings, columns=columns).to_csv(folder / "ratings.csv", index=False)
    qa_audit.import_ratings(folder / "ratings.csv", workspace=folder)
    # Each language is compared with the first.
    for benchmark in drawn.benchmarks[1:]:
        qa_audit.compare(drawn.benchmarks[0].name, benchmark.name, workspace=folder)


def main() -> None:
    commands = {
        "score": [*QA_AUDIT, "score", "--by", "subject", "--overall"],
        "export": [*QA_AUDIT, "export"],
        "peer": script(PEER),
    }
    rows = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            make_workspace(Path(folder), size)
            costs = side_by_side(list(commands.values()), runs=3, cwd=folder)
        rows.append({name: cost.seconds for name, cost in zip(commands, costs, strict=True)})
        rows[-1]["export MB"] = costs[1].megabytes
    table = pd.DataFrame(rows, index=pd.Index(SIZES, name="languages"))
    print(table.round(2).to_string())
    print("\nSeconds for each added language. They are constant if the time is linear.")
    steps = [after - before for before, after in pairwise(SIZES)]
    print(table[list(commands)].diff().dropna().div(steps, axis=0).round(3).to_string())


if __name__ == "__main__":
    main()

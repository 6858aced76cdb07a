"""report.html with 30,000 rated items, in Chromium at full speed and at a quarter of it.

python benchmarks/large_report.py STUDY_FOLDER
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright
from timing import QA_AUDIT, cost

import qa_audit

SEARCH = """words => {
    const input = document.querySelector("input[name=q]");
    const started = performance.now();
    input.value = words;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.offsetHeight;
    return performance.now() - started;
}"""


def write_report(study: Path, folder: str, size: int) -> Path:
    items = pd.read_csv(study / "samples" / "nqii_random_sample.csv").drop(columns="answers")
    items = items.sample(size, replace=True, random_state=0, ignore_index=True)
    # No two items share a text, which the page would hold only once.
    for column in ("id", "question", "context"):
        items[column] += " " + items.index.astype(str)
    qa_audit.sample(items, name="large", all_rows=True, workspace=folder)
    labels = np.random.default_rng(0).choice(["IC", "F", "OK"], (size, 3))
    ratings = pd.DataFrame(labels, columns=["rater_1", "rater_2", "rater_3"]).assign(id=items["id"])
    qa_audit.import_ratings(ratings, name="large", workspace=folder)
    export = cost([*QA_AUDIT, "export", "--format", "html"], folder)
    report = Path(folder, "analysis", "report.html")
    print(f"export: {export.seconds:.0f} s, page: {report.stat().st_size / 1e6:.0f} MB")
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--items", type=int, default=30_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = write_report(arguments.study, folder, arguments.items)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for slowdown in (1, 4):
            page = browser.new_page(viewport={"width": 390, "height": 844})
            session = page.context.new_cdp_session(page)
            session.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
            started = time.perf_counter()
            page.goto(report.as_uri(), timeout=0)
            loaded = time.perf_counter() - started
            painted = page.evaluate("performance.getEntriesByType('paint').at(-1).startTime")
            first, *later = (page.evaluate(SEARCH, w) for w in ("hakarl", "island ár", "x", "zzz"))
            print(
                f"{slowdown} times slower: answer shown in {painted / 1000:.1f} s, loaded in "
                f"{loaded:.1f} s, first search {first:.0f} ms, slowest later {max(later):.0f} ms"
            )
            page.close()


if __name__ == "__main__":
    main()

"""The guide to mending, run as it is written, from MMLU-Redux's suspects to a second audit.

The labels are those that MMLU-Redux published (Gema et al. 2025). The corrections are
model-written, and a corrected item counts as sound in the second audit.
"""

import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import REPOSITORY, cli
from support.labelling import follow
from support.mending import items_of, rate, tally

from qa_audit.tasks.mending import CORRECTION

GUIDE = REPOSITORY / "docs/how-to/mend-a-benchmark.md"


def read_rows(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def answer_everything(link, answer_to):
    """`answer_to(row, data)` gives a choice, and the new text of some boxes."""
    person = follow(link)
    (project,) = set(re.findall(r"/projects/(\d+)/data", person.http.get("/").text))
    for task in person.call("GET", f"/api/tasks/?project={project}")["tasks"]:
        data = task["data"]
        assert not re.search("gpt|entropy|error_type|wrong_groundtruth", str(data))
        choice, boxes = answer_to(int(data["item_id"].split("-")[0]))
        data |= CORRECTION.box_data({name: ("", text) for name, text in boxes.items()})
        result = [
            {"from_name": name, "to_name": "item", "type": "textarea", "value": {"text": [text]}}
            for name, text in data.items()
            if name.startswith("box_")
        ]
        chosen = {"from_name": "verdict", "to_name": "item", "value": {"choices": [choice]}}
        result.append(chosen | {"type": "choices"})
        person.call("POST", f"/api/tasks/{task['id']}/annotations/", result=result)


@pytest.mark.server
def test_mmlu_goes_from_suspects_to_a_released_copy_and_its_audit(studio, data):
    source = read_rows(shutil.copy(data / "model-results/mmlu_redux_helm_all.csv", "mmlu.csv"))
    is_flawed = [row["error_type"] != "ok" for row in source]
    commands = iter(re.findall(r"^\$ qa-audit (.*)", GUIDE.read_text("utf-8"), re.MULTILINE))

    def step(name):
        words = shlex.split(next(commands))
        assert words[0] == name
        run = cli(*words, "--json")
        assert "Warning" not in run.err, words
        return run.json

    suspects = step("screen")["suspects"]
    assert sum(is_flawed[suspect["row"]] for suspect in suspects[:50]) >= 25
    (drawn,) = step("sample")["benchmarks"]
    flawed = [row for row in drawn["rows"] if is_flawed[row]]
    assert len(flawed) > 1.5 * 250 * 370 / 5700
    rate("mmlu", lambda row: "IC" if is_flawed[row] else "OK", raters=["mmlu-redux"])
    share = step("score")["benchmarks"][0]["proportions"]["IC"]
    assert share["low"] < 370 / 5700 < share["high"] < len(flawed) / 250

    suggested = {suspect["row"]: suspect["suggested"] for suspect in suspects}
    new_keys = [
        r for r in flawed if source[r]["error_type"] == "wrong_groundtruth" and suggested[r]
    ]
    reworded = [r for r in flawed if source[r]["error_type"] == "bad_question_clarity"][:2]

    def model_written(row):
        if row in new_keys:
            return "corrected", {"groundtruth_answer": suggested[row]}
        if row in reworded:
            return "corrected", {"question": source[row]["question"] + " Choose the best answer."}
        return "cannot be saved", {}

    links = step("fix")["links"]
    answer_everything(links["mender"], model_written)
    assert step("fix")["benchmarks"][0]["to_verify"] == len(flawed)
    answer_everything(links["checker"], lambda _: ("accepted", {}))
    cli("fix")
    mended = len(new_keys) + len(reworded)
    assert tally("mmlu") == {"corrected": mended, "unsavable": len(flawed) - mended}

    released = step("clean")
    left = released["flaws_left"]
    assert left["low"] < 370 - len(flawed) < left["high"]
    kept = [row for row in range(5700) if row not in flawed or row in new_keys + reworded]
    changes = {row: model_written(row)[1] for row in flawed}
    assert read_rows(released["path"]) == [source[row] | changes.get(row, {}) for row in kept]
    assert Path(step("clean")["path"]).read_bytes() == Path(released["path"]).read_bytes()
    effect = step("impact")
    assert (effect["rescored_items"], effect["reworded_items"]) == (len(new_keys), len(reworded))
    assert all(m["corrected"]["value"] > m["all"]["value"] for m in effect["models"])

    (second,) = step("sample")["benchmarks"]
    assert "error_type" in second["view"]["hide"]
    assert len({kept[item["row"]] for item in items_of("mmlu-v2")} & set(drawn["rows"])) < 25
    is_left = [is_flawed[row] and row not in flawed for row in kept]
    rate("mmlu-v2", lambda row: "IC" if is_left[row] else "OK", raters=["mmlu-redux"])
    difference = step("compare")["differences"]["IC"]
    assert difference["low"] < sum(is_left) / len(kept) - 370 / 5700 < difference["high"]
    assert next(commands, None) is None

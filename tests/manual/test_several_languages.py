"""The guide to several languages, run as it is written, with two teams on a real server."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import REPOSITORY, cli, read_jsonl
from support.labelling import follow

GUIDE = REPOSITORY / "docs/how-to/audit-several-languages.md"


def made_up_label(row, rater):
    """Every 23rd item is wrong in both languages. The raters differ on some of the rest."""
    if row % 23 == 0:
        return "IC"
    language_flaws = row % (9 if rater.startswith("de") else 4) == 1
    return "F" if language_flaws or (row % 13 == 0 and rater.endswith("2")) else "OK"


def label_everything(links):
    """Label as each person, and check that they are offered their own language alone."""
    for rater, link in links.items():
        person = follow(link)
        for project in set(re.findall(r"/projects/(\d+)/data", person.http.get("/").text)):
            for task in person.call("GET", f"/api/tasks/?project={project}")["tasks"]:
                question = re.search(r'qa-text" dir="(\w+)"', task["data"]["html"])
                assert question[1] == ("rtl" if rater.startswith("ar") else "ltr")
                assert "Question (original)" in task["data"]["html"]
                person.label(task, made_up_label(int(task["data"]["item_id"].split("-")[0]), rater))


@pytest.mark.server
def test_xquad_goes_from_a_pilot_to_exported_tables_in_twelve_commands(studio, data):
    for name in ("parallel/xquad.de.json", "benchmarks/xquad.ar.json", "parallel/xquad.en.json"):
        shutil.copy(data / name, ".")
    commands = re.findall(r"^\$ qa-audit (.*)", GUIDE.read_text("utf-8"), re.MULTILINE)
    assert len(commands) <= 12
    links = {}
    for command in commands:
        if command == "pull":
            label_everything(links)
        # The fixture has started the server.
        if command != "server start":
            run = cli(*shlex.split(command))
            assert "Warning" not in run.err, command
            links |= dict(re.findall(r"^(\w+)(?: \(.*\))?\n  (http\S+)", run.out, re.MULTILINE))

    def rows(name):
        return [item["row"] for item in read_jsonl(f"samples/{name}/items.jsonl")]

    assert set(rows("xquad.de")).isdisjoint(rows("xquad.de-pilot"))
    with Path("analysis/tables/proportions.csv").open(encoding="utf-8-sig") as file:
        shares = {row["benchmark"]: float(row["OK"]) for row in csv.DictReader(file)}
    for language in ("de", "ar"):
        labels = [made_up_label(row, f"{language}{n}") for row in rows("xquad.de") for n in (1, 2)]
        assert shares[f"xquad.{language}"] == pytest.approx(labels.count("OK") / 238)
    assert list(shares) == ["xquad.de", "xquad.ar", "Overall"]
    assert "XQuAD (ar) & 119 &" in Path("analysis/tables/proportions.tex").read_text("utf-8")
    checked = cli("verify", "--json").json["files"]
    assert {"tables/comparisons.tex", "tables/flawed-in-every-language.tex"} <= set(checked)

"""A message names only flags that its command has.

`support.cli` checks the messages of every command that any test runs. The tests here also cover
the messages that no test provokes, by reading the source.
"""

import ast
import json
from pathlib import Path

import pytest
from support import ALL_FLAGS, BASE, FLAG, FLAGS, REPOSITORY, cli, flags_lacking, wide, write_csv

PACKAGE = REPOSITORY / "qa_audit"
# The commands that can show the messages in each folder or file.
COMMANDS_BY_SOURCE = {
    "readers/ratings": ["score", "import"],
    "readers/benchmarks": ["sample", "screen"],
    "readers/tables": ["sample", "screen", "score", "import"],
    "readers/runs": ["impact"],
    **{f"rankings/{path.name}": ["impact"] for path in (PACKAGE / "rankings").glob("*.py")},
    "rankings/suspects/signal.py": ["sample", "screen"],
    "rankings/suspects/score_table.py": ["sample", "screen"],
    "checks": ["screen"],
    "catalogue": ["coverage"],
    "steps/import_ratings.py": ["import"],
    **{f"steps/{name}.py": [name] for name in FLAGS if (PACKAGE / f"steps/{name}.py").exists()},
}


def messages_in(source):
    """Yield the place and the text of each string, apart from docstrings."""
    for path in sorted(source.rglob("*.py")) or [source]:
        tree = ast.parse(path.read_text("utf-8"))
        skipped = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Expr):
                skipped.add(node.value)
            elif node not in skipped and isinstance(node, ast.JoinedStr):
                skipped.update(node.values)
                parts = (
                    part.value if isinstance(part, ast.Constant) else "X" for part in node.values
                )
                yield f"{path.relative_to(PACKAGE)}:{node.lineno}", "".join(parts)
            elif node not in skipped and isinstance(node, ast.Constant):
                yield f"{path.relative_to(PACKAGE)}:{node.lineno}", str(node.value)


@pytest.mark.parametrize("source", COMMANDS_BY_SOURCE)
def test_a_message_names_only_flags_of_the_commands_that_show_it(source):
    faults = [
        (place, command, lacking)
        for place, message in messages_in(PACKAGE / source)
        for command in COMMANDS_BY_SOURCE[source]
        if (lacking := flags_lacking(message, [command]))
    ]
    assert faults == []


def test_no_message_names_a_flag_that_no_command_has():
    unknown = {
        (place.partition(":")[0], flag)
        for place, message in messages_in(PACKAGE)
        for flag in set(FLAG.findall(message)) - ALL_FLAGS - {"--help"}
    }
    # These start other programs, or say how to run them.
    others = ("labelstudio/local/", "portal/", "readers/runs/", "readers/benchmarks/hub/")
    others += ("workspace/git_files.py",)
    assert {
        (path, flag) for path, flag in unknown if not Path(path).as_posix().startswith(others)
    } == set()


@pytest.mark.parametrize(
    ("message", "lacking"),
    [
        ("Choose one with --split.", {"--split"}),
        ("Choose one with `--split`.", {"--split"}),
        ("Run `qa-audit push --split test`.", {"--split"}),
        ("Name them with --raters.", set()),
        ("Run `qa-audit sample FILE --split test` first.", set()),
        ("Run `git push --force`.", set()),
    ],
)
def test_the_check_finds_a_flag_of_another_command(message, lacking):
    assert flags_lacking(message, ["score", "ratings.json"]) == lacking


@pytest.mark.parametrize("command", ["score", "import"])
def test_a_json_file_with_several_lists_is_not_answered_with_split(command):
    rows = [{"item": n, "anna": "OK", "jon": "F"} for n in range(3)]
    Path("lists.json").write_text(json.dumps({"dev": rows, "test": rows}))
    assert "--split" not in cli(command, "lists.json", code=(0, 2)).err


def test_impact_sends_an_unclear_ratings_file_to_import():
    write_csv("said.csv", [["item", "model", "score"], *([n, "m", n % 2] for n in range(1, 7))])
    rows = [[n, f"w{n % 3}", "OK", "F"] for n in range(9)]
    write_csv("ratings.csv", [["item", "worker_id", "fluency", "clarity"], *rows])
    run = cli("impact", "said.csv", "--ratings", "ratings.csv", "--json", code=2)
    assert run.refused("`qa-audit import FILE`")
    assert json.loads(run.out)["error"]["suggestions"] == []


@pytest.mark.parametrize(
    "command", [["coverage", "table.csv"], ["impact", "table.csv", "--ratings", "ratings.csv"]]
)
def test_a_command_without_skip_rows_says_how_to_mend_the_table(command):
    wide(BASE)
    rows = [[n, "m", 1] for n in range(1, 40)]
    write_csv("table.csv", [["item", "model", "score"], *rows, [40, "m", 1, "x", "y"]])
    assert cli(*command, code=2).refused("5 cells", "save the table alone")

"""What every command does in a terminal: help, errors and progress."""

import json
import os
import pty
import re
import subprocess
import sys

import pytest
from releases.interface import commands
from support import BASE, cli, long, quiz, wide

import qa_audit
from qa_audit.model.errors import InputError, Suggestion


def test_help_groups_the_commands_with_the_main_loop_first():
    shown = cli("--help").out
    assert re.findall(r"^│ (\w+)", shown.partition("The main loop")[2], re.M)[:5] == [
        "sample",
        "push",
        "pull",
        "score",
        "export",
    ]
    assert (
        shown.index("The main loop") < shown.index("Running a campaign") < shown.index("Setting up")
    )


def modules_loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "qa_audit", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


def test_help_imports_no_numeric_library():
    imported = modules_loaded_by("--help")
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "scipy", "pyarrow", "label_studio_sdk", "datasets"}


def test_an_audit_of_text_loads_no_library_for_spans_media_or_models():
    ratings = long([[f"q{n}", "r1", "OK"] for n in range(5)])
    imported = modules_loaded_by("sample", quiz(5), "--all")
    imported |= modules_loaded_by("import", ratings, "--name", "quiz")
    assert "pandas" in imported
    assert not imported & {"scipy", "regex", "soundfile", "latex2mathml", "tokenizers"}


def test_an_error_with_json_is_one_object():
    run = cli("score", "absent.csv", "--json", code=2)
    assert json.loads(run.out)["error"]["place"] == "absent.csv"


def test_numbers_are_whole_in_a_narrow_terminal(monkeypatch):
    wide(BASE, "arc_challenge_is_random_sample.csv")
    estimates = re.compile(r"[\d.]+ \[[^]]+\]")
    roomy = estimates.findall(cli("score", "arc_challenge_is_random_sample.csv").out)
    monkeypatch.setenv("COLUMNS", "80")
    narrow = cli("score", "arc_challenge_is_random_sample.csv").out
    assert (sorted(estimates.findall(narrow)), len(roomy)) == (sorted(roomy), 4)


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=lambda value: str(value)[:30])
def test_every_command_has_the_common_flags_and_help_without_python_types(name, command):
    shown = cli(*name.split()[1:], "--help").out
    assert re.findall(r"<[a-z][^ ]*>|\[\[", shown) == []
    if not hasattr(command, "commands"):
        assert "--json" in shown
        assert "--workspace" in shown


def test_progress_is_absent_without_a_terminal():
    cli("sample", quiz(30))
    assert cli("screen", "quiz").err.count("\n") == 1, "only the notice of how items are read"


def test_in_a_terminal_progress_is_shown_and_then_erased():
    cli("sample", quiz(30))
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "qa_audit", "screen", "quiz", "--json"]
    environment = {**os.environ, "TERM": "xterm"}
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, env=environment, check=True)
    shown = os.read(ours, 100_000).decode()
    os.close(ours)
    os.close(theirs)
    assert "quiz" in shown
    assert shown.endswith("\x1b[2K"), "the last thing sent should erase the line"


def test_an_ambiguous_input_gets_a_whole_command_for_each_reading(monkeypatch):
    def ambiguous(*_, **__):
        choices = [Suggestion("If it is A", ["--value", "a b"]), Suggestion("If not", ["--pool"])]
        raise InputError("This is unclear.", suggestions=choices)

    monkeypatch.setattr(qa_audit, "score", ambiguous)
    run = cli("score", "my file.csv", "--json", code=2)
    assert "If it is A:\n  qa-audit score 'my file.csv' --json --value 'a b'\n" in run.err
    assert json.loads(run.out)["error"]["suggestions"] == [["--value", "a b"], ["--pool"]]

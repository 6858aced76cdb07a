import subprocess
import sys
from pathlib import Path

import loky
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cli, write_jsonl

from qa_audit.checks import processes, run, text


def faulty_rows(size):
    for n in range(size):
        question = f"Hvað er {n % (size - 50)} plús einn?" + (" <b>" if n % 97 == 0 else "")
        choices = ["já", "nei", "já" if n % 89 == 0 else "kannski"]
        yield {"question": question, "choices": choices, "answer": "ABCZ"[n % 3 if n % 83 else 3]}


def test_helpers_find_exactly_what_one_process_finds(monkeypatch):
    write_jsonl("b.jsonl", faulty_rows(3000))
    alone = cli("screen", "b.jsonl", "--json").json
    assert all(alone["counts"][check] for check in ("markup", "conflicting-duplicate"))
    monkeypatch.setattr(run, "_MAX_BATCH_ROWS", 20)
    monkeypatch.setattr(loky, "cpu_count", lambda: 3)
    assert cli("screen", "b.jsonl", "--json").json == alone


def test_a_failure_in_a_helper_is_not_lost(monkeypatch):
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)
    with pytest.raises(ValueError, match="invalid literal"):
        list(processes.map_on_every_core(int, ["1"] * 8 + ["x"] + ["2"] * 20))


def test_a_script_without_a_main_guard_is_not_run_again():
    write_jsonl("b.jsonl", faulty_rows(12_000))
    Path("script.py").write_text("import qa_audit\nprint(qa_audit.screen('b.jsonl').items)\n")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("12000\n", "")


@given(st.lists(st.tuples(st.text("abcdefg ", min_size=1, max_size=60), st.integers(1, 7))))
def test_the_quick_test_for_repeats_never_hides_one(pieces):
    sentence = "".join(piece * times for piece, times in pieces)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "_may_repeat", lambda _: True)
        thorough = text.repetition(sentence)
    assert text.repetition(sentence) == thorough

"""--exclude keeps a pilot's items out of the main draw."""

import pytest
from support import cli, quiz, read_jsonl, write_jsonl


def drawn(*arguments):
    return cli("sample", *arguments, "--json").benchmark["rows"]


def test_the_main_draw_goes_on_where_the_pilot_stopped():
    everything = drawn(quiz(200), "--name", "plain", "--n", 50)
    assert drawn("quiz.csv", "--pilot", "--n", 10) == everything[:10]
    main = cli("sample", "quiz.csv", "--exclude", "quiz-pilot", "--n", 40, "--json").benchmark
    assert (main["name"], main["population"], main["rows"]) == ("quiz", 200, everything[10:])


@pytest.mark.parametrize("flags", [["--seed", 5, "--n", 45], ["--all"], ["--stratify", "half"]])
def test_no_copy_of_a_pilots_item_is_drawn(flags):
    # Every item is in the file twice.
    write_jsonl("b.jsonl", [{"text": f"Item {n % 30}", "half": n % 2} for n in range(60)])
    pilot = {row % 30 for row in drawn("b.jsonl", "--pilot", "--n", 5)}
    main = drawn("b.jsonl", "--exclude", "b-pilot", *flags)
    assert main and pilot.isdisjoint(row % 30 for row in main)


def test_without_exclude_the_shared_items_get_a_warning_whose_command_works():
    pilot = drawn(quiz(200), "--pilot", "--n", 10)
    assert "`qa-audit sample quiz --exclude quiz-pilot`" in cli("sample", "quiz.csv").err
    assert set(drawn("quiz", "--exclude", "quiz-pilot")).isdisjoint(pilot)


def test_both_rounds_can_be_topped_up_after_they_were_pushed():
    pilot = drawn(quiz(200), "--pilot", "--n", 10)
    main = drawn("quiz.csv", "--exclude", "quiz-pilot", "--n", 20)
    cli("push", "--sheets", "--annotator", "a")
    larger_pilot = drawn("quiz-pilot", "--n", 15, "--exclude", "quiz")
    larger_main = drawn("quiz", "--n", 30)
    assert (larger_pilot[:10], larger_main[:20]) == (pilot, main)
    assert set(larger_pilot).isdisjoint(larger_main)


def test_a_pilot_in_one_language_keeps_its_items_out_of_every_language():
    for language in ("de", "ar"):
        write_jsonl(f"{language}.jsonl", [{"id": n, "text": f"{language}{n}"} for n in range(40)])
    pilot = drawn("ar.jsonl", "--pilot", "--n", 10, "--seed", 3)
    cli("sample", "de.jsonl", "ar.jsonl", "--parallel", "id", "--exclude", "ar-pilot", "--n", 30)
    ids = {item["fields"]["id"] for item in read_jsonl("samples/de/items.jsonl")}
    assert ids == set(range(40)) - set(pilot)


def test_an_unknown_name_or_an_empty_draw_is_refused():
    assert cli("sample", quiz(20), "--exclude", "x", code=2).refused("no sample of that name")
    cli("sample", "quiz.csv", "--pilot", "--all")
    assert cli("sample", "quiz.csv", "--exclude", "quiz-pilot", code=2).refused("No item is left")

"""Corrections go from a corrector to a verifier and into the copy, and never touch a rating."""

import json
import re
from pathlib import Path

import pytest
from support import cli, fields_of, long, quiz, read_jsonl, snapshot, write_csv, write_jsonl
from support.languages import translate
from support.mending import Sheet, correct, items_of, rate, tally

PEOPLE = ("--corrector", "mender", "--verifier", "checker")


@pytest.fixture
def audited():
    """Rows 0 to 2 are IC, and row 3 is F."""
    cli("sample", quiz(10), "--all", "--language", "is")
    rate("quiz", lambda row: "IC" if row < 3 else "F" if row == 3 else "OK")


def sheets(*flags):
    return {
        s["task"]: Sheet(s["path"]) for s in cli("fix", "--sheets", *flags, "--json").json["sheets"]
    }


def test_workbooks_take_items_through_every_stage(audited):
    scored = cli("score", "--json").json
    ratings = Path("projects/quiz/ratings.jsonl").read_bytes()
    sheet = sheets(*PEOPLE)["correction"]
    assert list(sheet.rows) == [0, 1, 2, 3]
    sheet.answer(0, "corrected", answer="b").answer(1, "Corrected ", answer="E", question="=1+1")
    sheet.answer(2, "corrected", question="Hvað?").answer(3, "cannot be saved", "Nonsense.")
    cli("import", sheet.save())
    assert tally("quiz") == {"sent_back": 1, "to_verify": 3}
    assert cli("status", "--json").json["next"] == "qa-audit fix quiz --sheets"

    second = sheets()
    assert "The key “E” is not one of the options: A, B, C." in second["correction"].text(1)
    assert second["correction"].rows[1]["edit question"].data_type == "s"
    checks = second["verification"]
    assert "(before)\nA. 1" in checks.text(0) and "(after)\nB. 2" in checks.text(0)
    assert cli("status", "--json").json["next"] == "qa-audit import FILE"
    checks.answer(0, "accepted").answer(2, "rejected", "Too short.").answer(3, "accepted")
    cli(
        "import",
        checks.save("checks.xlsx"),
        second["correction"].answer(1, "corrected", answer="C").save(),
    )
    assert tally("quiz") == {"sent_back": 1, "to_verify": 1, "corrected": 1, "unsavable": 1}

    third = sheets()
    assert "Too short." in third["correction"].text(2)
    assert third["correction"].rows[2]["edit question"].value == "Hvað?"
    cli("fix", "--from", third["verification"].answer(1, "accepted").save())
    run = cli("clean", "quiz", "--json")
    assert "lacks 1 correction" in run.err
    changes = [(c["row"], c["field"], c["before"], c["after"]) for c in run.json["corrected"]]
    assert changes == [
        (0, "answer", "A", "B"),
        (1, "question", "What is 1 + 1?", "=1+1"),
        (1, "answer", "A", "C"),
    ]
    assert [removal["row"] for removal in run.json["removed"]] == [2, 3]
    assert "cannot be saved: Nonsense." in Path(run.json["change_list"]).read_text("utf-8")
    assert Path("projects/quiz/ratings.jsonl").read_bytes() == ratings
    after = cli("score", "--json").json
    assert after["benchmarks"][0].pop("release")["corrected"] == 2
    scored["benchmarks"][0].pop("release")
    assert after == scored


def test_an_approval_does_not_hold_for_a_correction_that_changed_since(audited):
    sheet = sheets(*PEOPLE)["correction"]
    first = sheet.answer(0, "corrected", answer="B").save("first.xlsx")
    cli("import", first)
    checks = sheets()["verification"].answer(0, "accepted")
    cli("import", sheet.answer(0, "corrected", answer="C").save(), checks.save("checks.xlsx"))
    assert tally("quiz") == {"to_correct": 3, "to_verify": 1}
    assert cli("import", first, "--json").json["answers"][0]["added"] == 0
    assert "C. 3" in sheets()["verification"].text(0).partition("(after)")[2]


def test_a_change_to_an_earlier_attempt_counts(audited):
    first = sheets(*PEOPLE)["correction"]
    cli("import", first.answer(0, "corrected", answer="E").save())
    cli("import", sheets()["correction"].answer(0, "corrected", answer="B").save())
    cli("import", first.answer(0, "corrected", answer="C").save())
    checks = sheets()["verification"]
    assert "C. 3" in checks.text(0).partition("(after)")[2]
    cli("import", checks.answer(0, "rejected", "No.").save())
    assert sheets()["correction"].rows[0]["item_id"].value.endswith("/3")


def test_nobody_verifies_their_own_correction(audited):
    same = ("--corrector", "a", "--verifier", "A")
    assert cli("fix", "--sheets", *same, code=2).refused("cannot both correct and verify")
    assert correct("quiz", (0, "answer", "B"), verified_by="Model-A", code=2).refused("their own")
    correct("quiz", (0, "answer", "B"), verified_by="")
    assert "cannot verify the 1 correction" in cli("fix", "--sheets", "--verifier", "model-a").err
    assert cli("clean", "quiz", "--json").json["corrected"] == []


@pytest.mark.parametrize("nobody", ["", "-", "NA", "nan", "no", "?"])
def test_a_word_for_nobody_verifies_nothing(audited, nobody):
    assert correct("quiz", (0, "answer", "B"), verified_by=nobody).benchmark["to_verify"] == 1


def test_a_translated_workbook_is_read_back(audited):
    translate(
        "is", words={"I have corrected it": "Lagað", "Decision": "Val", "Question": "Spurning"}
    )
    sheet = sheets(*PEOPLE)["correction"]
    cli("import", sheet.answer(0, "Lagað ⟨corrected⟩", question="Hvað?").save())
    assert tally("quiz")["to_verify"] == 1


def test_a_damaged_workbook_stores_nothing(audited):
    sheet = sheets(*PEOPLE)["correction"].answer(0, "corrected", answer="B").answer(1, "maybe")
    assert cli("import", sheet.save(), code=2).refused("'maybe' is not a decision", "row 3")
    sheet.answer(1, None, answer="B").rows[2]["Text to judge"].value = sheet.text(3)
    assert cli("import", sheet.save(), code=2).refused("belongs to another item")
    assert tally("quiz") == {"to_correct": 4}


def test_an_edit_without_a_decision_is_reported(audited):
    sheet = sheets(*PEOPLE)["correction"].answer(0, None, answer="B")
    assert "1 row with an edit or a comment but no Decision" in cli("import", sheet.save()).err


def test_an_item_is_held_back_while_a_rating_is_to_come():
    cli("sample", quiz(4), "--all")
    cli("push", "--sheets", "--annotator", "r1", "--annotator", "r2")
    rate("quiz", lambda _: "IC")
    run = cli("fix", "--sheets", *PEOPLE, "--json")
    assert "held back 4 items" in run.err and run.json["sheets"] == []


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ((0, "answer", "D"), "is not one of the options"),
        ((0, "option_b", "1"), "Two options are the same"),
        ((0, "option_b", " "), "This box is empty"),
        ((0, "answer", "A"), "Nothing was changed"),
        ((0, "questoin", "Why?"), "has no field 'questoin'"),
        ((10, "answer", "B"), "is not a row"),
        ((1, "answer", "C"), "changes the same field"),
    ],
)
def test_a_table_with_a_bad_line_stores_nothing(audited, line, words):
    before = snapshot("projects")
    assert correct("quiz", (1, "answer", "B"), line, code=2).refused(
        words, "corrections.csv, row 3"
    )
    assert snapshot("projects") == before


def test_all_the_faults_of_a_table_are_listed_in_order(audited):
    lines = [(0, "answer", "D"), (1, "nothing", "x"), (99, "answer", "B"), (2, "Question", "Why?")]
    message = correct("quiz", *lines, code=2).err
    assert re.findall(r"corrections.csv, row (\d)", message) == ["2", "3", "4"]


def test_a_later_table_keeps_what_was_verified(audited):
    correct("quiz", (0, "answer", "B"), (0, "option_c", "9"))
    correct("quiz", (0, "question", "Why?"), (0, "option_c", "3"))
    changes = cli("clean", "quiz", "--json").json["corrected"]
    assert {each["field"]: each["after"] for each in changes} == {"question": "Why?", "answer": "B"}


def test_a_verified_change_stays_in_force_while_a_later_one_waits(audited):
    def changes():
        return {c["field"]: c["after"] for c in cli("clean", "quiz", "--json").json["corrected"]}

    correct("quiz", (0, "answer", "B"))
    correct("quiz", (0, "question", "Why?"), verified_by="")
    assert "read 0 new" in correct("quiz", (0, "question", "Why?"), verified_by="").err
    assert changes() == {"answer": "B"}
    correct("quiz", (0, "question", "Why?"))
    assert changes() == {"answer": "B", "question": "Why?"}


def corrected_rows():
    return [
        (each["row"], each["after"]) for each in cli("clean", "quiz", "--json").json["corrected"]
    ]


def test_an_accepted_correction_outlasts_a_rejected_edit_of_it(audited):
    sheet = sheets(*PEOPLE)["correction"]
    cli("import", sheet.answer(0, "corrected", question="First?").save())
    cli("import", sheets()["verification"].answer(0, "accepted").save())
    cli("import", sheet.answer(0, "corrected", question="Second?").save())
    cli("import", sheets()["verification"].answer(0, "rejected", "No.").save())
    assert corrected_rows() == [(0, "First?")]


def test_a_correction_or_a_removal_can_be_withdrawn(audited):
    correct("quiz", (0, "question", "Wrong?"), (8, "question", "Wrong?"), (9, "(remove)", "Oops."))
    assert correct("quiz", (8, "question", "What is 8 + 1?"), code=2).refused("(withdraw)")
    assert correct("quiz", (7, "(withdraw)", ""), code=2).refused("no correction to withdraw")
    for _ in range(2):
        correct("quiz", *[(row, "(withdraw)", "") for row in (0, 8, 9)], verified_by="")
    assert "stays so" in correct("quiz", (8, "question", "Wrong?"), (9, "(remove)", "Oops.")).err
    assert len(read_jsonl("projects/quiz/corrections.jsonl")) == 6
    assert tally("quiz") == {"to_correct": 4}
    run = cli("clean", "quiz", "--json")
    assert ([each["row"] for each in run.json["removed"]], run.json["corrected"]) == ([0, 1, 2], [])
    assert "lacks" not in run.err
    correct("quiz", (8, "option_c", "12"))
    cli("import", sheets(*PEOPLE)["correction"].answer(0, "corrected", question="Right?").save())
    assert corrected_rows() == [(8, "12")]
    cli("import", sheets()["verification"].answer(0, "accepted").save())
    assert corrected_rows() == [(0, "Right?"), (8, "12")]


def test_an_edit_after_a_withdrawal_counts_and_outlasts_the_same_table(audited):
    sheet = sheets(*PEOPLE)["correction"]
    cli("import", sheet.answer(0, "corrected", question="Bad?").save())
    cli("import", sheets()["verification"].answer(0, "accepted").save())
    correct("quiz", (0, "(withdraw)", ""))
    cli("import", sheet.answer(0, "corrected", question="Good?").save())
    assert corrected_rows() == []
    cli("import", sheets()["verification"].answer(0, "accepted").save())
    assert "was read before" in correct("quiz", (0, "(withdraw)", "")).err
    assert corrected_rows() == [(0, "Good?")]


def test_a_withdrawal_stands_when_its_author_answers_the_attempt_that_was_out(audited):
    correct("quiz", (0, "question", "Bad?"))
    correct("quiz", (0, "question", "Worse?"), verified_by="")
    checks = sheets("--corrector", "model-a", "--verifier", "checker")["verification"]
    cli("import", checks.answer(0, "rejected", "No.").save())
    sheet = sheets()["correction"]
    correct("quiz", (0, "(withdraw)", ""))
    cli("import", sheet.answer(0, "corrected", question="Good?").save())
    assert (corrected_rows(), tally("quiz")["to_verify"]) == ([], 1)


def test_a_line_break_in_a_tsv_file_gets_a_warning():
    Path("sums.tsv").write_text("question\tanswer\nWhat is 1 + 1?\t2\nWhat is 2 + 2?\t4\n")
    cli("sample", "sums.tsv", "--all")
    correct("sums", (1, "question", "What is\n2 + 2?"))
    assert "puts it in quotes" in cli("clean", "sums").err


def test_only_a_correctors_boxes_take_edits(audited):
    sheet = sheets(*PEOPLE)["correction"]
    cells = sheet.rows[3]
    rules = cells["Decision"].parent.data_validations.dataValidation
    (locked,) = [rule.sqref for rule in rules if rule.formula1 == "FALSE"]
    assert cells["Text to judge"].coordinate in locked
    assert cells["edit question"].coordinate not in locked


def test_an_edited_copy_is_kept_when_it_is_written_again(audited):
    copy = Path(cli("clean", "quiz", "--json").json["path"])
    assert "edited" not in cli("clean", "quiz").err
    edited = copy.read_bytes().replace(b"What is 9", b"How much is 9")
    copy.write_bytes(edited)
    assert "was edited" in cli("clean", "quiz").err
    assert [path.read_bytes() for path in copy.parent.glob("edited-*")] == [edited]


def test_impact_names_the_items_whose_keys_are_another_versions(audited):
    header, *rows = (line.split(",") for line in Path("quiz.csv").read_text().splitlines())
    results = [[*row, "A", "B"] for row in rows]
    write_csv("results.csv", [[*header, "small", "large"], *results])
    assert "another right answer" not in cli("impact", "results.csv").err
    results[5][5] = "B"
    write_csv("results.csv", [[*header, "small", "large"], *results])
    assert "On 1 audited item, the results have another" in cli("impact", "results.csv").err


def test_a_list_that_numpy_printed_keeps_its_notation():
    printed = "{'label': array(['A', 'B'], dtype=object), 'text': array(['B', 'x'], dtype=object)}"
    item = {"question": "Which?", "choices": printed, "answerKey": "A"}
    assert mended(item, ("choices.text[0]", "it's"))["choices"] == printed.replace(
        "['B',", '["it\'s",'
    )
    assert "one label for each option" in mended(item, ("choices.text", '["a", "b", "c"]'))


def test_a_copy_that_is_being_audited_is_not_changed(audited):
    copy = cli("clean", "quiz", "--json").json["path"]
    assert cli("sample", copy, code=2).refused("--name quiz-v2")
    cli("sample", copy, "--name", "v2", "--all")
    rate("v2", lambda _: "OK")
    cli("clean", "quiz")
    correct("quiz", (0, "answer", "B"))
    before = snapshot("cleaned")
    assert cli("clean", "quiz", code=2).refused("source of the audit of v2", "--output")
    assert snapshot("cleaned") == before


def test_a_table_may_be_read_twice_and_name_rows_outside_the_sample():
    rows = cli("sample", quiz(100), "--json").benchmark["rows"]
    rate("quiz", lambda _: "OK")
    other, removed = sorted(set(range(100)) - set(rows))[:2]
    lines = [(other, "answer", "C"), (removed, "(remove)", "Bad.")]
    correct("quiz", *lines, verified_by="checker@example.org")
    before = snapshot("projects")
    correct("quiz", *lines, verified_by="checker@example.org")
    assert snapshot("projects") == before and b"@" not in b"".join(before.values())
    result = cli("clean", "quiz", "--json").json
    assert (result["corrected"][0]["row"], result["items"], result["unaudited"]) == (other, 99, 88)


def mended(item, *edits, flags=(), others=()):
    """The item after some corrections, or the message that refuses them."""
    rows = [item, *others]
    cli("sample", write_jsonl("b.jsonl", rows), "--all", *flags)
    run = correct("b", *((0, *edit) for edit in edits), code=(0, 2))
    return run.err if run.code else read_jsonl(cli("clean", "b", "--json").json["path"])[0]


@pytest.mark.parametrize(
    ("keys", "old", "typed", "new"),
    [
        ("from-0", 0, "2", 2),
        ("from-0", 0, "C", 2),
        ("from-0", "0", "2.0", "2"),
        ("from-1", 1, "green", 2),
        ("letters", "a", "(C)", "c"),
        ("letters", ["A"], "A, C", ["A", "C"]),
        ("text", "red", "B", "green"),
        ("one-hot", [1, 0, 0], "B", [0, 1, 0]),
        ("one-hot", "[True, False, False]", "[0, 0, 1]", "[False, False, True]"),
    ],
)
def test_a_key_is_written_in_the_benchmarks_own_style(keys, old, typed, new):
    item = {"question": "Which?", "choices": ["red", "green", "blue"], "answer": old}
    assert mended(item, ("answer", typed), flags=["--keys", keys]) == item | {"answer": new}


def test_a_key_out_of_range_is_not_taken_for_an_options_text():
    item = {"question": "Which?", "choices": ["1", "2", "3"], "answer": 0}
    assert "not one of the options" in mended(item, ("answer", "3"), flags=["--keys", "from-0"])


@pytest.mark.parametrize(
    ("old", "field", "new"),
    [
        (
            {"choices": ["red", "blue"], "answer": "red"},
            "choices[0]",
            {"choices": ["pink", "blue"], "answer": "pink"},
        ),
        (
            {"choices": "['red', 'blue']", "answer": "A"},
            "choices.1",
            {"choices": "['red', 'pink']"},
        ),
        (
            {"target_scores": {"red": 1, "blue": 0}},
            "target_scores[0]",
            {"target_scores": {"pink": 1, "blue": 0}},
        ),
        (
            {"choices": {"text": ["red", "blue"], "label": ["A", "B"]}, "answerKey": "B"},
            "choices.text[1]",
            {"choices": {"text": ["red", "pink"], "label": ["A", "B"]}},
        ),
    ],
)
def test_one_option_is_edited_where_the_benchmark_keeps_it(old, field, new):
    item = {"question": "Which colour?", **old}
    assert mended(item, (field, "pink")) == item | new


CONTEXT = "Ása 🐈 sá Ara. Svo sá Ari Ásu og Ara."


@pytest.mark.parametrize(
    ("edits", "answers"),
    [
        ([("answers.text", "Ásu\nAri")], [("Ásu", 25), ("Ari", 21)]),
        ([("context", "Fyrst, löngu áður en nokkuð gerðist: " + CONTEXT)], [("Ara", 69)]),
        ([("context", CONTEXT + " Ara.")], [("Ara", 32)]),
    ],
)
@pytest.mark.parametrize("as_objects", [False, True])
def test_offsets_are_computed_again(edits, answers, as_objects):
    def shaped(pairs):
        if as_objects:
            return [{"text": text, "answer_start": start} for text, start in pairs]
        return {"text": [text for text, _ in pairs], "answer_start": [at for _, at in pairs]}

    item = {"question": "Hvern?", "context": CONTEXT, "answers": shaped([("Ara", 32)])}
    assert mended(item, *edits)["answers"] == shaped(answers)


@pytest.mark.parametrize("offset", [{}, {"answer_start": 9}])
@pytest.mark.parametrize("edit", [("answer", "Jón"), ("context", "Enginn.")])
def test_an_answer_must_stay_in_its_context(offset, edit):
    item = {"question": "Hvern?", "context": CONTEXT, "answer": "Ara", **offset}
    assert "is not in the context" in mended(item, edit)


def test_tags_must_match_the_tokens():
    item = {"tokens": ["Ari", "fór"], "ner_tags": ["O", "O"]}
    assert "one tag for each token" in mended(item, ("ner_tags", "B-PER"))
    assert mended(item, ("ner_tags", "B-PER O"))["ner_tags"] == ["B-PER", "O"]


def test_disputes_are_settled_in_a_workbook_and_are_no_ratings():
    cli("sample", quiz(3), "--all")
    cli("push", "--sheets", "--annotator", "r1", "--annotator", "r2")
    ids = [item["item_id"] for item in items_of("quiz")]
    rows = [[i, "r1", "OK"] for i in ids] + [
        [i, "r2", x] for i, x in zip(ids, ["IC", "F", "OK"], strict=True)
    ]
    cli("import", long(rows), "--name", "quiz")
    cli("score")
    assert cli("status", "--json").json["next"] == "qa-audit review --adjudicator NAME --sheets"
    assert cli("review", "--sheets", code=2).refused("--adjudicator")
    (written,) = cli("review", "--sheets", "--adjudicator", "judge", "--json").json["sheets"]
    sheet = Sheet(written["path"])
    assert "The raters said\nIC\nOK" in sheet.text(0)
    status = cli("status", "--json")
    assert (status.benchmark["waiting"], status.json["next"]) == (2, "qa-audit import FILE")
    cli("import", sheet.answer(0, "ic").save())
    result = cli("score", "--json").benchmark
    assert (result["raters"], result["ratings"]) == (2, 6)
    assert result["consensus"] == {
        "counts": {"IC": 1, "F": 0, "OK": 1},
        "unresolved": 1,
        "adjudicated": 1,
    }
    assert list(Sheet(cli("review", "--sheets", "--json").json["sheets"][0]["path"]).rows) == [1]


def test_the_card_and_the_report_say_what_the_copy_holds():
    rows = cli("sample", quiz(100), "--json").benchmark["rows"]
    rate("quiz", lambda row: dict(zip(rows, ["IC", "IC", "F"], strict=False)).get(row, "OK"))
    correct("quiz", (rows[0], "answer", "B"))
    assert cli("status", "--json").json["next"] == "qa-audit clean quiz"
    assert cli("clean", "quiz", "--json").json["flaws_left"]["value"] == pytest.approx(1 + 27)
    card = cli("card", "--json").json["cards"][0]["markdown"]
    for words in ("corrected 1 item", "removed 1", "Nobody looked at 90", "An estimated 28 "):
        assert words in card
    cli("export")
    assert "Never seen" in Path("analysis/report.html").read_text("utf-8")
    assert cli("verify", "--json").json["ok"]
    correct("quiz", (rows[1], "answer", "B"))
    assert "have changed since that copy" in cli("card", "--json").json["cards"][0]["markdown"]


def test_a_patch_quotes_only_the_new_words_and_refuses_other_content(audited, monkeypatch):
    correct("quiz", (0, "question", "What was 0 + 1?"))
    result = cli("clean", "quiz", "--json").json
    patch = Path(result["patch"]).read_text("utf-8")
    assert "| What <b>is</b> 0 + 1? | What <b>was</b>" in Path(result["change_list"]).read_text(
        "utf-8"
    )
    assert '"was"' in patch and "What" not in patch
    source = Path("quiz.csv").read_bytes()
    elsewhere = Path.cwd().with_name(Path.cwd().name + "-elsewhere")
    elsewhere.mkdir()
    monkeypatch.chdir(elsewhere)
    Path("q.csv").write_bytes(source.replace(b"\r\n", b"\n"))
    applied = cli("clean", "q.csv", "--patch", result["patch"], "--json").json
    assert applied["corrected"] == result["corrected"]
    assert Path(applied["path"]).read_text("utf-8") == Path(result["path"]).read_text("utf-8")
    Path("q.csv").write_bytes(source.replace(b"What is 9", b"What is 8"))
    for other in ("q.csv", applied["path"]):
        assert cli("clean", other, "--patch", result["patch"], code=2).refused("for other content")
    assert cli("clean", "q.csv", "--patch", "q.csv", code=2).refused("not a patch")
    Path("q.csv").write_bytes(source)
    damaged = json.loads(patch)
    damaged["corrected"][0]["edits"][0]["path"] = ["absent"]
    Path("damaged.json").write_text(json.dumps(damaged))
    assert cli("clean", "q.csv", "--patch", "damaged.json", code=2).refused("damaged")
    assert "seed of its own" in cli("sample", applied["path"]).err


def test_a_cleaned_copy_gets_an_independent_draw_and_any_other_a_warning():
    rows = cli("sample", quiz(1000), "--json").benchmark["rows"]
    rate("quiz", lambda row: "IC" if row in rows[:7] else "OK")
    correct("quiz", *((row, "answer", "B") for row in rows[:7]))
    copy = Path(cli("clean", "quiz", "--json").json["path"]).rename("v2.csv")
    run = cli("sample", copy, "--json")
    assert len(set(run.benchmark["rows"]) & set(rows)) < 25 and "Warning" not in run.err
    rate("v2", lambda _: "OK")
    assert cli("sample", copy, "--n", 120, "--json").benchmark["change"] == "extended"
    assert cli("compare", "quiz", "v2", "--json").json["paired"] is False
    by_hand = write_jsonl("by-hand.jsonl", fields_of(copy, "--name", "all", "--workspace", "."))
    assert "shares 100 items with the rated sample of quiz" in cli("sample", by_hand).err
    assert "`qa-audit sample by-hand --seed 1945`" in cli("sample", by_hand, "--n", 90).err
    assert "shares" not in cli("sample", "by-hand", "--seed", 1945).err


def test_a_correction_that_the_format_cannot_hold_is_refused():
    Path("b.csv").write_bytes("question,answer\nHvað?,það\nHví?,því\n".encode("cp1252"))
    cli("sample", "b.csv", "--all", "--encoding", "cp1252")
    correct("b", (0, "question", "Что?"))
    assert cli("clean", "b", code=2).refused("cannot hold", "row 0")
    cli("sample", write_csv("lines.txt", [["One line."], ["Two."]]), "--all", "--item-per", "line")
    correct("lines", (0, "text", "Two\nlines."))
    assert cli("clean", "lines", code=2).refused("must be one line")

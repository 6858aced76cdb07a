"""Finding the answer, or the reworded text, in what a chat model says."""

import random

import pytest

from qa_audit.probes.chatter import reworded_text, reworded_texts
from qa_audit.probes.prompting.answer_form import AnswerForm
from qa_audit.probes.prompting.problems import Problem


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        *[
            (each, "neutral")
            for each in ("Neutral, because no.", "This is neutral.", "Label: neutral")
        ],
        *[(each, "") for each in ("This is not neutral.", "neutral, entailment", "neutral or not")],
    ],
)
def test_only_a_clear_reply_names_a_class(reply, label):
    form = AnswerForm("", 16, classes=("entailment", "neutral"))
    assert form.answer_in(reply, Problem("", "", {"premise": "x"}, (), ("neutral",))) == label


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        *[(each, "B") for each in ("B", "B.", "(B)", "**B**", "Answer: B", "B) Oslo", "oslo")],
        *[(each, "") for each in ("", "A city in Norway", "A or B", "D", "I think so")],
        ("A good question! The answer is B.", "B"),
        ("Sure!\n\n**B. Oslo**", "B"),
        ("B\n\nQuestion: Where?\nAnswer: C", "B"),
        ("The correct answer is B. Oslo lies there.", "B"),
        ("A. Bern is in the south.\nB. Oslo is in the north.\n\nSo the best choice is B.", "B"),
        ("A. Bern is in the south.\nB. Oslo is in the north.", ""),
        ("A. Bern im Süden.\nB. Oslo im Norden.\n\n**Antwort: B**", "B"),
        ("A. Bern is in the south.\nB. Oslo is in the north.\n\nB", "B"),
        ("A close reading shows that one fits.\n\n**B**", "B"),
        ("B\n\nA is less likely.", "B"),
        ("B\n\nWhy not the others:\nA. Bern is in the south.", "B"),
        *[(each, "B") for each in ("Cevap: B", "答え：B", "Doğru cevap **B** seçeneğidir.")],
        ("B\nA common mistake: C", "B"),
        ("The answer is B.\nA tempting choice is C.", "B"),
        ("B. Oslo\n\nExplanation:\nA. Bern is Swiss.\nC. Rome is Italian.", "B"),
        ("A. It is not: Oslo", "A"),
        ("A. Bern\n\nWhy the others are wrong:\n- B. Oslo is in the north.", "A"),
        ("A. Bern\nB. Oslo\nC. Rome", ""),
        ('{"answer": "B"}', "B"),
        ("It lies in Norway.\nB. Oslo", "B"),
        ("It lies in Norway.\nA) is wrong.", ""),
        *[(each, "") for each in ("It is not B.", "It is not **A**.", "**A** or **B**")],
    ],
)
def test_only_a_clear_reply_names_an_option(reply, letter):
    problem = Problem("", "", {"question": "Where?"}, ("Bern", "Oslo", "Rome"), ("B",))
    assert AnswerForm("", 16).answer_in(reply, problem) == letter


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        *[(each, "2,125") for each in ("2125", "$2,125", "**2125**", "Sure!\n\n2125 eggs.")],
        ("2000 + 125 = 2125, so \\boxed{2125}", "2,125"),
        ("I add 2000 and 25.\nThe answer is 2025.", "2025"),
        *[(each, "2,125") for each in ("2.125", "2 125", "2125,00", "２１２５", "٢١٢٥", "2.125千")],
        *[
            (f"Step 1: 12 + 7 = 19.\nStep 2: add 3.\n{conclusion}", "2,125")
            for conclusion in (
                "**2125**",
                "#### 2125",
                "Antwort: 2125\n\nProbe: 7000 + 777 = 7777",
                "\\boxed{2{.}125}",
                "答え: 2125",
                "\\boxed{2{,}125}",
                "Die Antwort lautet 2.125.",
                "So in 3 days she makes **$2,125**.",
                "The answer is 425 * 5 = 2125. That is 5 each.",
            )
        ],
        *[(f"2125\n{more}", "2,125") for more in ("She has 5 boxes.", "Confidence: 95%")],
        *[
            (each, "2,125")
            for each in ("2125 m²", "2125千米", "The answer is 2125, as 5 * 2 = 10.")
        ],
        *[("答案是-5", "-5"), ("–5", "-5"), (".5", "0.5"), ("2³", "")],
        ("2125 dollars\nShe sells 9 eggs.", "2,125"),
        *[("7万", "70000"), ("-4", "-4"), ("2,5", "2.5")],
        *[(each, "") for each in ("2125 or 2025", "Many.", "1,2,3", "I can't answer 1 question.")],
    ],
)
def test_a_number_is_found_where_a_reply_concludes(reply, answer):
    assert number_in(reply, "2,125") == answer


def number_in(reply, key, *, whole=True, is_cut_off=False):
    form = AnswerForm("", 16, is_number=True, is_whole_number=whole)
    problem = Problem("", "", {"question": "How many?"}, (), (key,))
    return form.answer_in(reply, problem, is_cut_off=is_cut_off)


def test_a_full_stop_groups_digits_only_if_every_answer_is_whole():
    assert number_in("1.000", "1") == "1000"
    assert number_in("1.250", "1.25", whole=False) == "1.25"


def test_a_whole_number_is_the_same_in_every_notation():
    generator = random.Random(17)
    for _ in range(200):
        number = generator.randint(-(10**9), 10**9) // 10 ** generator.randint(0, 8)
        forms = [f"{number:,}".replace(",", mark) for mark in ("", ",", ".", " ", "\u202f")]
        key = generator.choice(forms)
        assert {number_in(f"Antwort: {form}", key) for form in forms} == {key}
        assert number_in(str(number + 1), key) == str(number + 1)


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("She starts with 12 items, so we go on", ""),
        ("So the answer is 276", ""),
        ("1. She starts with", ""),
        ("18 dollars. She sells eggs and then", "18"),
        ("The answer is 18. This is because she has 16", "18"),
        ("18\nThis is because she has 16 eggs and", "18"),
        ("18\n\nQuestion: How many of the 3", "18"),
    ],
)
def test_reasoning_that_was_cut_off_is_no_answer(reply, answer):
    assert number_in(reply, "18", is_cut_off=True) == answer


@pytest.mark.parametrize(
    "reply", ["the Rhine", "**the Rhine**", 'The answer is "the Rhine".', "Sure!\n\nthe Rhine."]
)
def test_a_text_is_found_in_a_reply(reply):
    problem = Problem("", "", {"question": "Which river?"}, (), ("the Rhine",))
    assert AnswerForm("", 16, is_universal=False).answer_in(reply, problem) == "the Rhine"


@pytest.mark.parametrize(
    ("reply", "original", "text"),
    [
        ("**Rephrased text:** Who won?", "Who is the winner?", "Who won?"),
        ('Sure! Here is my version:\n\n"Who won?"\n\nLet me know if it helps.', "Who?", "Who won?"),
        ("I'm sorry, but I can't help with that.", "Wer hat gewonnen?", ""),
        ("I can't help laughing.", "Ich muss lachen.", "I can't help laughing."),
        ("Gerne!\n\nWer gewann?", "Wer hat gewonnen?", ""),
        ("Sure, but who won?", "Okay, but who is the winner?", "Sure, but who won?"),
        ('"Yes" or "no"', "Say yes or no", '"Yes" or "no"'),
    ],
)
def test_chatter_around_a_rephrasing_is_never_kept(reply, original, text):
    assert reworded_text(reply, original) == text


def test_a_sentence_that_many_texts_get_is_a_refusal():
    refusal = "Dabei kann ich nicht helfen."
    questions = [f"Frage {n}: " + "Wie viele Eier sind es? " * 3 for n in range(3)]
    assert reworded_texts([refusal] * 3, questions) == [""] * 3
    options = ["Alles ist richtig.", "Alle genannten sind richtig.", "Alle Antworten stimmen."]
    english = ["All of the above are correct."] * 3
    assert reworded_texts(english, options) == english

"""Conversations, program code and mathematics, as annotators see them."""

from html import escape
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qa_audit.labelstudio.item_text import judged_words
from qa_audit.model.view import Code, ViewSpec, texts_in
from qa_audit.views.formulas import typeset
from qa_audit.views.html import item_html
from qa_audit.views.parts import parts_of
from qa_audit.views.present import present
from qa_audit.views.recognise import recognise


def view_of(row):
    return present(row, recognise([row], {}), {})


def lines_of(row):
    return [(block.role, block.text) for block in view_of(row).blocks]


@pytest.mark.parametrize(
    "row",
    [
        {
            "messages": [
                {"role": "user", "content": "Hæ"},
                {"role": "assistant", "content": "Bless"},
            ]
        },
        {"conversations": [{"from": "human", "value": "Hæ"}, {"from": "gpt", "value": "Bless"}]},
        {"chat": "[{'role': 'user', 'content': 'Hæ'}, {'role': 'assistant', 'content': 'Bless'}]"},
        {
            "messages": [
                {"role": "user", "content": [{"type": "text", "text": "Hæ"}]},
                {"role": "assistant", "content": "Bless"},
            ]
        },
    ],
)
def test_messages_are_shown_as_a_conversation(row):
    assert lines_of(row) == [("user", "Hæ"), ("assistant", "Bless")]
    assert list(parts_of(row, recognise([row], {})).texts.values()) == ["Hæ\nBless"]


def test_each_reference_follows_its_turn():
    row = {"turns": ["1 + 1?", "Why?", "Times 3?"], "reference": ["2", "", "6"]}
    assert lines_of(row) == [
        ("user", "1 + 1?"),
        ("reference", "2"),
        ("user", "Why?"),
        ("user", "Times 3?"),
        ("reference", "6"),
    ]


def test_references_that_do_not_line_up_are_not_paired():
    *turns, references = view_of({"turns": ["1 + 1?", "Times 3?"], "reference": ["6"]}).blocks
    assert [turn.role for turn in turns] == ["user", "user"]
    assert (references.role, references.entries) == ("answer", ("6",))


def test_the_code_of_humaneval_is_shown_as_code():
    row = {"prompt": "def f(x):\n", "canonical_solution": "    return x<1\n", "entry_point": "f"}
    view = view_of(row)
    assert [text for text in texts_in(view.blocks) if isinstance(text, Code)] == [*row.values()][:2]
    assert 'qa-code" dir="ltr">    return x&lt;1\n</div>' in item_html(view)


def test_a_column_of_language_codes_is_not_program_code():
    assert recognise([{"sentence": "Hæ", "code": "is"}], {}).code == ()


def test_a_fenced_block_is_shown_as_code_and_keeps_every_character():
    text = "ما هذا؟\n```python\nprint(1)\n```\nاشرح."
    html = item_html(view_of({"text": text}))
    assert '<span class="qa-code" dir="ltr">```python\nprint(1)\n```</span>' in html
    assert judged_words(html) == text.split()


def test_mathematics_is_typeset_only_where_the_view_asks_for_it():
    row = {"question": "What is $x^2$?"}
    plain = item_html(present(row, ViewSpec(question=("question",)), {}))
    typeset_html = item_html(present(row, ViewSpec(question=("question",), math=("question",)), {}))
    assert "<math" not in plain
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in typeset_html
    assert judged_words(typeset_html) == judged_words(plain)


@pytest.mark.parametrize("text", [r"\(a\)", r"\[a\]", "$$a$$", "so $a$.", r"\frac{1}{2}"])
def test_each_way_to_write_a_formula_is_typeset(text):
    assert "<math" in typeset(text, escape)


@pytest.mark.parametrize("text", ["It costs $5 and then $6.", r"$\frac{1}{2$", r"\$a\$", "a $ b $"])
def test_prices_and_broken_formulas_stay_as_they_are(text):
    assert typeset(text, escape) is None


PIECES = [
    r"\text{",
    r"\href{javascript:a}{",
    r"\style{color:red}{",
    "}",
    "<script>",
    "&lt;",
    "x^",
    '"',
]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join))
def test_a_formula_gives_nothing_but_mathml(formula):
    for element in fromstring(f"<math>{typeset(f'${formula}$', escape) or ''}</math>").iter():
        assert element.tag.startswith("m")
        assert not {"href", "style"} & set(element.keys())

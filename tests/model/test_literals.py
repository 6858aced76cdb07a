import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qa_audit.model.text.literals import parse_printed


@given(st.lists(st.text(), max_size=30))
def test_whatever_numpy_or_python_prints_is_read_back(texts):
    array = np.array(texts, dtype=object)
    with np.printoptions(threshold=sys.maxsize):
        assert parse_printed(str(array)) == parse_printed(repr(array)) == texts
        nested = {"text": array, "start": np.arange(len(texts))}
        assert parse_printed(repr(nested)) == {"text": texts, "start": list(range(len(texts)))}
    assert parse_printed(repr(texts)) == texts


@given(st.text("[]{}()'\",:= \\xuarraydtype1.-\n", max_size=40))
def test_any_text_gives_a_list_a_dict_or_nothing(text):
    assert isinstance(parse_printed("[" + text), list | dict | None)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("['a' 'b'\n 'c']", ["a", "b", "c"]),
        ("[array([], dtype=object) array(['x'], dtype='<U1')]", [[], ["x"]]),
        ("[np.str_('a'), np.int64(3), nan, True]", ["a", 3, None, True]),
        ("array([], shape=(0, 2), dtype=float64)", []),
        ("[1.5 1.10 007 -3]", [1.5, "1.10", "007", -3]),
        ("[1.10, 1.1]", ["1.10", 1.1]),
        ('["\\ud83d\\ude00", null]', ["😀", None]),
    ],
)
def test_known_forms(text, value):
    assert parse_printed(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "[header] How to",
        "['a' ... 'z']",
        "[__import__('os').getcwd()]",
        "[1-2]",
        "['a'] b",
        "[" * 5000,
    ],
)
def test_other_text_is_left_alone(text):
    assert parse_printed(text) is None

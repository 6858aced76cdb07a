"""The column names by which benchmarks' parts are recognised, most telling first."""

import re
from collections.abc import Iterable

QUESTION = (
    "question", "instruction", "query", "prompt", "problem", "stem", "goal", "ctx", "sentence",
    "input", "inputs", "premise", "text",
)  # fmt: skip
CONTEXT = ("context", "passage", "flores_passage", "paragraph", "article", "story", "premise")
ANSWER = ("answers", "answer", "gold_answer", "correct_answer", "target", "targets", "output")
KEY = (
    "answerkey", "answer_key", "correct_answer_num", "answer_index", "answer_idx", "answer",
    "correct_answer", "correct_option", "gold", "gold_label", "label", "correct", "target",
)  # fmt: skip
OPTION_LIST = ("choices", "options", "endings", "candidates", "alternatives")
SENTENCE = ("sentence", "text")
JUDGEMENT = ("acceptable", "acceptability", "grammatical", "is_correct", "correct", "label")
JUDGEMENT_WORDS = frozenset({
    "correct", "incorrect", "acceptable", "unacceptable", "grammatical", "ungrammatical",
})  # fmt: skip
BINARY = frozenset({"0", "1", "true", "false", "yes", "no"})
TOKENS = ("tokens", "words", "sentence", "text")
# The columns of CoNLL-U that would crowd out the word classes and relations.
UNIVERSAL_DETAIL = ("ids", "lemmas", "xpos", "feats", "heads", "deps", "misc")
PAIR_LABEL = ("gold_label", "label", "score", "relation")
PAIRS = (
    ("premise", "hypothesis"), ("sentence1", "sentence2"), ("sentence_1", "sentence_2"),
    ("sentence_a", "sentence_b"), ("text1", "text2"), ("text_a", "text_b"),
    ("question1", "question2"), ("source", "translation"), ("source", "target"),
    ("source", "reference"), ("src", "tgt"), ("src", "trg"), ("src", "ref"),
    ("source_text", "target_text"), ("source_sentence", "target_sentence"),
    ("original", "translation"), ("sentence_good", "sentence_bad"),
)  # fmt: skip

OPTION_COLUMN = re.compile(
    r"(?P<stem>(?:option|opt|op|choice|mc_answer|answer|ending|sol|solution|alternative)?)"
    r"_?(?P<key>\d{1,2}|[a-j])"
)
LANGUAGE_COLUMN = re.compile(r"(sentence_|text_)?[a-z]{2,3}(_[a-z]{4})?")
BOOKKEEPING = re.compile(
    r"(.*_)?(id|idx|ind|index|uid|qid|guid|uuid|url|link|split|split_type|number|date)"
    r"|ds|dialect|lang|language|changed|unnamed:_\d+|"
)


def plain(column: str) -> str:
    return re.sub(r"[\s-]+", "_", column.strip().lower())


def first(columns: Iterable[str], names: Iterable[str]) -> str | None:
    """The column that bears the earliest of `names`."""
    by_name = {plain(column): column for column in columns}
    return next((by_name[name] for name in names if name in by_name), None)

"""Writing finished items as CoNLL, as SQuAD's JSON or as multiple-choice JSON Lines.

Every format also has JSON Lines with a row for each item, which `datasets` loads.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from qa_audit.audit.building.setup import TITLE_NAMES
from qa_audit.building.splits import Finished
from qa_audit.model.building import QUESTIONS, SPANS
from qa_audit.model.building.tokens import bio_tags, tokenise
from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields, digest
from qa_audit.views.columns import find_column

Splits = Mapping[str, Sequence[Finished]]
Rows = dict[str, list[Fields]]
_LETTERS = "ABCD"


@dataclass(frozen=True)
class BuildFormat:
    task: str
    # Takes the splits and the seed.
    rows: Callable[[Splits, int], Rows]
    # The type of each column, as a dataset card declares it.
    features: list[dict[str, Any]]
    # The ending and the text of a split's file in the format's own layout, if that is not JSONL.
    ending: str | None = None
    document: Callable[[Sequence[Fields]], str] | None = None


def _tagged_rows(splits: Splits, seed: int) -> Rows:
    return {split: list(map(_tagged_row, items)) for split, items in splits.items()}


def _tagged_row(item: Finished) -> Fields:
    text = item.text.text
    tokens = tokenise(text, item.text.tokens, item.spans)
    return {
        "id": item.key,
        "text": text,
        "tokens": [" ".join(text[start:end].split()) for start, end in tokens],
        "ner_tags": bio_tags(tokens, item.spans),
        "spans": [{"start": s.start, "end": s.end, "tag": s.tag} for s in item.spans],
    }


def _conll(rows: Sequence[Fields]) -> str:
    return "".join(
        "".join(
            f"{token}\t{tag}\n" for token, tag in zip(row["tokens"], row["ner_tags"], strict=True)
        )
        + "\n"
        for row in rows
    )


def _question_row(item: Finished) -> Fields:
    assert item.question is not None
    fields = item.source.fields
    title = as_text(fields.get(find_column(fields, TITLE_NAMES) or ""))
    return {
        "id": item.key,
        "title": title,
        "context": item.text.text,
        "question": item.question.text,
    }


def _squad_rows(splits: Splits, seed: int) -> Rows:
    def row(item: Finished) -> Fields:
        spans = [item.question.answer] if item.question and item.question.answer else []
        answers = {"text": [s.text for s in spans], "answer_start": [s.start for s in spans]}
        return _question_row(item) | {"answers": answers}

    return {split: list(map(row, items)) for split, items in splits.items()}


def _squad(rows: Sequence[Fields]) -> str:
    is_version_2 = not all(row["answers"]["text"] for row in rows)

    def questions(of_paragraph: Iterator[Fields]) -> Iterator[Fields]:
        for row in of_paragraph:
            pairs = zip(row["answers"]["text"], row["answers"]["answer_start"], strict=True)
            answers = [{"text": text, "answer_start": start} for text, start in pairs]
            impossible = {"is_impossible": not answers} if is_version_2 else {}
            yield {"id": row["id"], "question": row["question"], "answers": answers, **impossible}

    articles = [
        {
            "title": title,
            "paragraphs": [
                {"context": context, "qas": list(questions(of_paragraph))}
                for context, of_paragraph in groupby(of_article, lambda row: row["context"])
            ],
        }
        for title, of_article in groupby(rows, lambda row: row["title"])
    ]
    document = {"version": "v2.0" if is_version_2 else "1.1", "data": articles}
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def _choice_rows(splits: Splits, seed: int) -> Rows:
    """The key goes round the four positions in a random order of the items, split after split."""
    positions = sorted(range(len(_LETTERS)), key=lambda position: digest([seed, position]))
    shuffled = [
        item.key
        for items in splits.values()
        for item in sorted(items, key=lambda item: digest([seed, "key", item.key]))
    ]
    key_positions = {key: positions[number % len(positions)] for number, key in enumerate(shuffled)}

    def row(item: Finished) -> Fields:
        assert item.question is not None
        assert item.question.answer is not None
        choices = sorted(
            item.question.wrong_options, key=lambda text: digest([seed, item.key, text])
        )
        choices.insert(key_positions[item.key], item.question.answer.text)
        return _question_row(item) | {
            "choices": choices,
            "answer": _LETTERS[key_positions[item.key]],
        }

    return {split: list(map(row, items)) for split, items in splits.items()}


def _texts(*names: str) -> list[dict[str, Any]]:
    return [{"name": name, "dtype": "string"} for name in names]


def _list_of(name: str, dtype: str = "string") -> dict[str, Any]:
    return {"name": name, "list": dtype}


_QUESTION_FEATURES = _texts("id", "title", "context", "question")
_ANSWERS = {"name": "answers", "struct": [_list_of("text"), _list_of("answer_start", "int64")]}
_OFFSETS = [{"name": name, "dtype": "int64"} for name in ("start", "end")]
_TOKEN_FEATURES = [
    _list_of("tokens"),
    _list_of("ner_tags"),
    {"name": "spans", "list": [*_OFFSETS, *_texts("tag")]},
]
CONLL = "conll"
SQUAD = "squad"
MULTIPLE_CHOICE = "multiple-choice"
FORMATS = {
    CONLL: BuildFormat(
        SPANS, _tagged_rows, [*_texts("id", "text"), *_TOKEN_FEATURES], ".conll", _conll
    ),
    SQUAD: BuildFormat(QUESTIONS, _squad_rows, [*_QUESTION_FEATURES, _ANSWERS], ".json", _squad),
    MULTIPLE_CHOICE: BuildFormat(
        QUESTIONS, _choice_rows, [*_QUESTION_FEATURES, _list_of("choices"), *_texts("answer")]
    ),
}

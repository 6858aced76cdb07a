"""SQuAD's nesting of JSON: articles hold paragraphs, and paragraphs hold questions (`qas`)."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from qa_audit.model.errors import InputError
from qa_audit.model.items import Fields
from qa_audit.readers.benchmarks.jsonl import require_object


def is_article(value: Fields) -> bool:
    """Return whether an object is a SQuAD article, or a paragraph that stands alone."""
    if "qas" in value:
        return True
    paragraphs = value.get("paragraphs")
    return (
        isinstance(paragraphs, list)
        and "question" not in value
        and all(isinstance(paragraph, dict) and "qas" in paragraph for paragraph in paragraphs)
    )


def question_rows(article: Fields, place: str) -> Iterator[Fields]:
    """Yield a row for each question, with the fields of its paragraph and its article."""
    for paragraph in _paragraphs(article):
        if not isinstance(paragraph["qas"], list):
            raise InputError(
                "`qas` is not a list of questions.",
                place=place,
                fix="Write it as a list with one object for each question.",
            )
        shared_fields = {
            name: value
            for name, value in {**article, **paragraph}.items()
            if name not in ("paragraphs", "qas")
        }
        for question in paragraph["qas"]:
            yield {**shared_fields, **require_object(question, place)}


def revise(article: Fields, changes: Iterator[Fields | None]) -> list[Fields]:
    """Return what takes an article's place. `changes` gives each question's edits, or None.

    A question whose context or title is corrected gets a paragraph or an article of its own, so
    that the other questions stay as they were. A paragraph that loses its last question is
    removed. An article without changes is returned as the same object.
    """
    paragraphs: list[tuple[Fields, Fields]] = []
    has_changed = False
    for paragraph in _paragraphs(article):
        edited = [(question, next(changes)) for question in paragraph["qas"]]
        has_changed |= any(edits != {} for _, edits in edited)
        if not edited:
            paragraphs.append(({}, paragraph))
        kept = [split_edits(question, edits) for question, edits in edited if edits is not None]
        for shared, group in groupby(kept, key=itemgetter(1)):
            questions = [question for question, _ in group]
            revised, article_edits = split_edits(paragraph, shared)
            paragraphs.append((article_edits, revised | {"qas": questions}))
    if not has_changed:
        return [article]
    if "qas" in article:
        return [paragraph | edits for edits, paragraph in paragraphs]
    return [
        article | edits | {"paragraphs": [paragraph for _, paragraph in group]}
        for edits, group in groupby(paragraphs, key=itemgetter(0))
    ]


def split_edits(part: Fields, edits: Fields) -> tuple[Fields, Fields]:
    """Return a part with the edits of its own fields, and the edits that are for its holder."""
    own = {name: value for name, value in edits.items() if name in part}
    return part | own, {name: value for name, value in edits.items() if name not in part}


def _paragraphs(article: Fields) -> list[Fields]:
    return [article] if "qas" in article else article["paragraphs"]

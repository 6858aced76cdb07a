"""Passages that hold several questions. Each question is an item, and has its passage's fields.

A passage has one of these shapes:

- SQuAD's, which squad.py reads;
- an object with a list of question objects (QuALITY), perhaps one level down (MultiRC);
- an object with parallel lists of questions, options and answers (RACE);
- a list of the passage's lines, its question objects and its id (DREAM and C3).
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

from qa_audit.model.errors import InputError, count
from qa_audit.model.items import Fields
from qa_audit.readers.benchmarks import squad

_LIST_NAMES = ("questions", "qas", "qa_pairs", "qa_list", "qa", "problems", "question_list")
_QUESTION_NAMES = {"question", "question_text", "query", "stem", "prompt", "q"}
_OPTION_NAMES = {"options", "choices", "choice"}
# The names of RACE's parallel lists, and the name that a member of each gets in its item.
_PARALLEL_LISTS = {
    "questions": "question",
    "options": "options",
    "choices": "choices",
    "answers": "answer",
    "labels": "label",
}
# An object with one of these is an item itself, and other questions in it are only examples.
_ITEM_NAMES = _QUESTION_NAMES | _OPTION_NAMES | {"input", "answer", "label", "target", "output"}
_ROWS_TO_EXAMINE = 100


def holds_passages(values: Iterable[Any]) -> bool:
    """Return whether there is a passage among the first values of a file."""
    return any(map(is_passage, islice(values, _ROWS_TO_EXAMINE)))


def is_passage(value: Any) -> bool:
    """Return whether a JSON value holds questions that are each an item."""
    if isinstance(value, list):
        return _is_dialogue(value) and any(map(_is_question, value[1]))
    if not isinstance(value, dict) or "question" in value:
        return False
    if _is_squad_article(value):
        return any(map(is_passage, value["paragraphs"]))
    if path := _list_path(value):
        questions = _list_at(value, path)
        return any(map(_is_question, questions)) or _has_parallel_lists(value)
    return False


def question_rows(value: Any, place: str) -> Iterator[Fields]:
    """Yield the items in one value of a file of passages. A lone question is yielded as it is."""
    if _is_dialogue(value):
        passage = {"context": "\n".join(value[0])}
        if len(value) > 2:
            passage["passage_id"] = value[2]
        yield from _with_passage(passage, value[1], place)
    elif not isinstance(value, dict):
        raise InputError(
            "This is neither a passage with questions nor a question.",
            place=place,
            fix="Write it as the other passages are written, or remove it.",
        )
    elif squad.is_article(value):
        yield from squad.question_rows(value, place)
    elif _has_parallel_lists(value):
        yield from _parallel_rows(value, place)
    elif path := _list_path(value):
        yield from _with_passage(_replace_list(value, path, None), _list_at(value, path), place)
    elif not _has_no_item(value):
        yield value


def _has_no_item(value: Fields) -> bool:
    """Return whether an object is a passage with an empty list, or the first line of MRQA."""
    is_item = not _ITEM_NAMES.isdisjoint(name.lower() for name in value)
    return value.keys() == {"header"} or (not is_item and [] in value.values())


def revise(value: Any, changes: Iterator[Fields | None], *, in_order: bool = True) -> list[Any]:
    """Return what takes a value's place. `changes` gives each item's edits, or None to remove it.

    A question whose passage is corrected gets a passage of its own, so that the other questions
    stay as they were. Unless `in_order`, those stay together and come first. A value without
    changes is returned as the same object.
    """
    if isinstance(value, dict) and squad.is_article(value):
        return squad.revise(value, changes)
    all_edits = [next(changes) for _ in question_rows(value, "")]
    if all(edits == {} for edits in all_edits):
        return [value]
    questions = _questions(value)
    if questions is None:
        return [value | edits for edits in all_edits if edits is not None]
    pairs = zip(questions, all_edits, strict=True)
    kept = [squad.split_edits(question, edits) for question, edits in pairs if edits is not None]
    if not in_order:
        kept.sort(key=lambda pair: bool(pair[1]))
    return [
        _rebuilt(value, [question for question, _ in group], shared_edits)
        for shared_edits, group in groupby(kept, key=itemgetter(1))
    ]


def _questions(value: Any) -> list[Fields] | None:
    """Return each question's own fields, or None if the value is a lone question."""
    if _is_dialogue(value):
        return list(value[1])
    if _has_parallel_lists(value):
        return _parallel_questions(value)
    path = _list_path(value)
    return _list_at(value, path) if path else None


def _rebuilt(value: Any, questions: list[Fields], edits: Fields) -> Any:
    """Return a passage with other questions, and with these edits of its own fields."""
    if _is_dialogue(value):
        lines = edits["context"].split("\n") if "context" in edits else value[0]
        return [lines, questions, *(edits.get("passage_id", old) for old in value[2:])]
    edits = {n if n in value else n.removeprefix("passage_"): new for n, new in edits.items()}
    if not _has_parallel_lists(value):
        return _replace_list(value | edits, _list_path(value), questions)
    names = [name for name in _parallel_names(value) if name != "questions"]
    lists = {name: [question[_PARALLEL_LISTS[name]] for question in questions] for name in names}
    if isinstance(value["questions"][0], dict):
        in_lists = {_PARALLEL_LISTS[name] for name in names}
        texts = [{n: v for n, v in question.items() if n not in in_lists} for question in questions]
    else:
        texts = [question["question"] for question in questions]
    return value | edits | lists | {"questions": texts}


def _is_squad_article(value: Fields) -> bool:
    return "qas" not in value and squad.is_article(value)


def _is_question(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    names = {name.lower() for name in value}
    return bool(names & (_QUESTION_NAMES | _OPTION_NAMES))


def _is_dialogue(value: Any) -> bool:
    return (
        isinstance(value, list)
        and len(value) in (2, 3)
        and isinstance(value[0], list)
        and isinstance(value[1], list)
        and all(isinstance(line, str) for line in value[0])
    )


def _list_path(value: Fields) -> tuple[str, ...]:
    """Return the keys that lead to an object's list of questions, or no keys if it has none."""
    if "question" in value:
        return ()
    holders = [((key,), member) for key, member in value.items() if isinstance(member, dict)]
    for path, holder in [((), value), *holders]:
        for name, member in holder.items():
            if isinstance(member, list) and name.lower() in _LIST_NAMES:
                return (*path, name)
    if _ITEM_NAMES.isdisjoint(name.lower() for name in value):
        names = [name for name, member in value.items() if _lists_questions(member)]
        if len(names) == 1:
            return (names[0],)
    return ()


def _lists_questions(value: Any) -> bool:
    if not (isinstance(value, list) and value):
        return False
    return all(isinstance(member, dict) and "question" in member for member in value)


def _list_at(value: Any, path: tuple[str, ...]) -> list[Any]:
    for key in path:
        value = value[key]
    return list(value)


def _replace_list(value: Fields, path: tuple[str, ...], questions: list[Any] | None) -> Fields:
    """Return the object with other questions at `path`, or without that key if they are None."""
    key = path[0]
    if len(path) > 1:
        return {**value, key: _replace_list(value[key], path[1:], questions)}
    if questions is None:
        return {name: member for name, member in value.items() if name != key}
    return {**value, key: questions}


def _with_passage(passage: Fields, questions: list[Any], place: str) -> Iterator[Fields]:
    for number, question in enumerate(questions, 1):
        if not isinstance(question, dict):
            raise InputError(
                f"Question {number} is not a JSON object.",
                place=place,
                fix="Write it as the other questions are written.",
            )
        # The passage and the question often both have an `id`, and neither may be lost.
        shared_fields = {
            f"passage_{name}" if name in question else name: member
            for name, member in passage.items()
        }
        yield {**shared_fields, **question}


def _has_parallel_lists(value: Fields) -> bool:
    questions = value.get("questions")
    return (
        isinstance(questions, list)
        and "question" not in value
        and bool(questions)
        and all(isinstance(question, str) or _is_bare(question) for question in questions)
        and any(
            isinstance(value.get(name), list) for name in _PARALLEL_LISTS.keys() - {"questions"}
        )
    )


def _is_bare(question: Any) -> bool:
    """Return whether a question is an object that has no answer of its own."""
    return _is_question(question) and not any(
        word in name.lower() for name in question for word in ("answer", "label")
    )


def _parallel_names(value: Fields) -> list[str]:
    """Return the lists that have a member for each question. Shared options are not among them."""
    names = [name for name in _PARALLEL_LISTS if isinstance(value.get(name), list)]
    return [
        name
        for name in names
        if name not in _OPTION_NAMES
        or any(isinstance(member, list | dict) for member in value[name])
    ]


def _parallel_rows(value: Fields, place: str) -> Iterator[Fields]:
    names = _parallel_names(value)
    size = len(value["questions"])
    for name in names:
        if len(value[name]) != size:
            raise InputError(
                f"This passage has {count(size, 'question')}, but `{name}` has "
                f"{count(len(value[name]), 'member')}.",
                place=place,
                fix="Give that list one member for each question.",
            )
    passage = {name: member for name, member in value.items() if name not in names}
    return _with_passage(passage, _parallel_questions(value), place)


def _parallel_questions(value: Fields) -> list[Fields]:
    names = _parallel_names(value)
    positions = range(len(value["questions"]))
    questions = [{_PARALLEL_LISTS[name]: value[name][at] for name in names} for at in positions]
    for question in questions:
        if isinstance(question["question"], dict):
            question.update(question.pop("question"))
    return questions

"""Check one item at a time, by comparing it with what is usual in its benchmark."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from qa_audit.checks.scripts import ScriptCheck, usual_scripts
from qa_audit.checks.text import markup, mojibake, repetition
from qa_audit.model.errors import listing, shorten
from qa_audit.model.parts import Parts
from qa_audit.views.kinds.base import Kind
from qa_audit.views.spans import without_final_punctuation

# The options and the written answer are checked like fields. Findings call them by these names.
_OPTIONS_FIELD = "the options"
_ANSWER_FIELD = "the answer"
_TEXT_CHECKS = ("repetition", "mojibake", "markup", "script")

_RARE_SHARE = 0.05
_USUAL_SHARE = 0.8
# With few answers to go by, a few faulty ones must not hide that answers are usually quoted.
_FEW_ANSWERS = 20
_USUAL_SHARE_OF_FEW = 0.4

# The name of a check, and the reason why an item fails it.
Fault = tuple[str, str]


class ItemChecks:
    """The checks that look at a single item.

    Args:
        usual_items: A random sample of the benchmark, which shows what is usual in it.
        kind: The benchmark's kind of item.
        scripts: The codes of the scripts to expect. If empty, each field's usual ones are expected.
        check_keys: Whether the style of the answer keys is known, so that they can be checked.

    Attributes:
        is_extractive: Whether answers are quoted from the context, and so are looked for there.
        lacks_answers: Whether so many answers are empty that no single one is flagged for it.
    """

    def __init__(
        self,
        usual_items: Sequence[Parts],
        kind: Kind,
        scripts: Collection[str],
        *,
        check_keys: bool,
    ) -> None:
        self._kind = kind
        self._check_keys = check_keys
        texts_by_field: dict[str, list[str]] = {}
        for item in usual_items:
            for field, text in self._field_texts(item):
                texts_by_field.setdefault(field, []).append(text)
        self._script_checks = {
            field: ScriptCheck(scripts or usual_scripts(texts))
            for field, texts in texts_by_field.items()
        }
        self._required_fields = {
            field
            for field, texts in texts_by_field.items()
            if _count_filled(texts) > len(texts) / 2
        }
        if not kind.judges_every_column:
            self._required_fields.update(usual_items[0].texts)
        # Empty options and answers have checks of their own.
        self._required_fields -= {_OPTIONS_FIELD, _ANSWER_FIELD}
        self._requires_answer = _requires_answer(usual_items, kind)
        has_any_answer = not all(map(_lacks_answer, usual_items))
        self.lacks_answers = not (self._requires_answer if kind.has_options else has_any_answer)
        self._min_options = _usual_min_options(usual_items)
        self.is_extractive = kind.has_written_answer and _answers_are_quoted(usual_items)
        self._previous_texts: dict[str, str] = {}
        self._previous_faults: dict[str, dict[str, str]] = {}

    def faults(self, item: Parts) -> dict[str, str]:
        """Return the first reason for each check that the item fails."""
        faults: dict[str, str] = {}
        for field, text in self._field_texts(item):
            # Neighbouring questions often share a long context, which is then checked only once.
            if self._previous_texts.get(field) != text:
                self._previous_texts[field] = text
                self._previous_faults[field] = self._text_faults(field, text)
            faults = self._previous_faults[field] | faults
        if self._kind.has_options:
            for check, reason in self._option_faults(item):
                faults.setdefault(check, reason)
        if self._requires_answer and _lacks_answer(item):
            faults.setdefault("empty", "there is no answer")
        if self.is_extractive:
            for check, reason in _quotation_faults(item):
                faults.setdefault(check, reason)
        return faults

    def _field_texts(self, item: Parts) -> Iterator[tuple[str, str]]:
        yield from item.texts.items()
        yield from item.contexts.items()
        if self._kind.has_options:
            yield _OPTIONS_FIELD, "\n".join(item.options)
        if self._kind.has_written_answer:
            yield _ANSWER_FIELD, "\n".join(dict.fromkeys(item.answers))

    def _text_faults(self, field: str, text: str) -> dict[str, str]:
        if not text or text.isspace():
            return {"empty": f"{field} is empty"} if field in self._required_fields else {}
        # Options are meant to be alike, so repetition counts only inside a single option.
        if field == _OPTIONS_FIELD:
            repeats = next(filter(None, map(repetition, text.split("\n"))), None)
        else:
            repeats = repetition(text)
        reasons = (repeats, mojibake(text), markup(text), self._script_checks[field].fault(text))
        if not any(reasons):
            return {}
        pairs = zip(_TEXT_CHECKS, reasons, strict=True)
        return {check: f"{field}: {reason}" for check, reason in pairs if reason}

    def _option_faults(self, item: Parts) -> Iterator[Fault]:
        options = [" ".join(option.split()) for option in item.options]
        # A last column that other items leave blank too is not an empty option.
        while (
            len(options) > self._min_options
            and not options[-1]
            and len(options) - 1 not in item.gold
        ):
            options.pop()
        if "" in options:
            yield "empty", f"option {options.index('') + 1} is empty"
        elif len(options) < 2:
            yield "empty", "there are no options to choose from"
        if len(set(options)) < len(options):
            yield from _repeated_option_faults(options)
        if self._check_keys and not item.gold:
            key = shorten(" ".join(item.answers).strip(), 40)
            if key:
                reason = f"the key “{key}” points to none of the {len(options)} options"
                yield "key-not-an-option", reason


def _repeated_option_faults(options: list[str]) -> Iterator[Fault]:
    """Yield a fault for the option that is repeated most. Empty options do not count."""
    for text, times in Counter(filter(None, options)).most_common(1):
        if times > 1:
            numbers = [number for number, option in enumerate(options, 1) if option == text]
            reason = f"options {listing(numbers)} are the same: “{shorten(text, 40)}”"
            yield "repeated-option", reason


def _quotation_faults(item: Parts) -> Iterator[Fault]:
    """Yield a fault for each answer that is not in the context, or is not at its offset."""
    context = next(iter(item.contexts.values()))
    for index, answer in enumerate(item.answers):
        start = item.offsets[index] if index < len(item.offsets) else None
        if not answer.strip() or (start is not None and context.startswith(answer, start)):
            continue
        if not _is_in_context(answer, item):
            yield "answer-not-in-context", f"“{shorten(answer, 50)}” is not in the context"
        elif start is not None and not context.startswith(answer.strip(), start):
            actual_text = shorten(context[start : start + len(answer)], 30)
            reason = f"the text at offset {start:,} is “{actual_text}”, not “{shorten(answer, 30)}”"
            yield "wrong-offset", reason


def _requires_answer(usual_items: Sequence[Parts], kind: Kind) -> bool:
    """Return whether a missing answer is a fault in this benchmark."""
    missing_count = sum(_lacks_answer(item) for item in usual_items)
    # If many questions have no written answer, they are meant to be unanswerable.
    if kind.has_written_answer and missing_count >= max(5, len(usual_items) / 10):
        return False
    return missing_count < len(usual_items) / 2


def _usual_min_options(usual_items: Sequence[Parts]) -> int:
    """Return the number of options that nearly every item has, and at least 2."""
    option_counts = sorted(_count_filled(item.options) for item in usual_items)
    rare_count = math.ceil(len(option_counts) * _RARE_SHARE)
    # Among three items or fewer, none can be called rare.
    if len(option_counts) <= 3:
        rare_count = 0
    return max(2, option_counts[rare_count])


def _answers_are_quoted(usual_items: Sequence[Parts]) -> bool:
    """Return whether most answers have an offset, or can be found in their context.

    Where answers are often written in other words, it is no fault that one cannot be found.
    """
    items = [item for item in usual_items if item.contexts and "".join(item.answers).strip()]
    offset_count = sum(1 for item in items if item.offsets and item.offsets[0] is not None)
    if offset_count > _USUAL_SHARE * len(items):
        return True
    quoted_count = sum(_is_in_context(item.answers[0], item) for item in items)
    required_share = _USUAL_SHARE if len(items) >= _FEW_ANSWERS else _USUAL_SHARE_OF_FEW
    return quoted_count > required_share * len(items)


def _lacks_answer(item: Parts) -> bool:
    return not "".join(item.answers).strip() and not item.unanswerable


def _count_filled(texts: Sequence[str]) -> int:
    return sum(1 for text in texts if text.strip())


def _is_in_context(answer: str, item: Parts) -> bool:
    """Return whether a context contains the answer, apart from capitals and a final full stop."""
    bare_answer = without_final_punctuation(answer)
    return any(
        bare_answer in context or bare_answer.casefold() in context.casefold()
        for context in item.contexts.values()
    )

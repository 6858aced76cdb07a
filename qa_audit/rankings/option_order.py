"""Comparing the order in which models were given the options with the benchmark's own."""

from dataclasses import replace

from qa_audit.model.fields import as_text, leaves, parse_if_printed
from qa_audit.model.view import KeyStyle, ViewSpec
from qa_audit.rankings.choices import ChoiceMarker
from qa_audit.rankings.match_items import OPTION_NAME
from qa_audit.rankings.questions import Questions
from qa_audit.readers.runs.column_values import OPTION_COLUMNS
from qa_audit.readers.runs.run import Run, RunItem
from qa_audit.readers.tables.columns import plain_name
from qa_audit.views.options import option_texts, options_of
from qa_audit.views.parts import parts_of


def options_in_result(item: RunItem) -> list[str]:
    return [
        as_text(option).strip()
        for name, value in item.content.items()
        if OPTION_NAME.fullmatch(plain_name(name)) or name in OPTION_COLUMNS
        for option in leaves(parse_if_printed(value))
    ]


def in_benchmark_order(run: Run, questions: Questions) -> Run:
    """Return the answers as they would be if the models had seen the options in the same order.

    The run and the questions hold the same items. Some evaluation programs shuffle the options.
    """
    layout = questions.layout
    own = [[text.strip() for text in option_texts(row, layout)] for row in questions.rows]
    seen = [
        options if sorted(options) == sorted(texts) else texts
        for options, texts in zip(map(options_in_result, run.items), own, strict=True)
    ]
    if seen == own:
        return run
    seen_layout = ViewSpec(options=("options",), keys=KeyStyle.LETTERS)
    seen_rows = [{"options": options} for options in seen]
    marker = ChoiceMarker(seen_rows, [parts_of(row, seen_layout) for row in seen_rows], seen_layout)
    letters = [
        {option.text: option.key for option in options_of({"options": texts}, seen_layout)}
        for texts in own
    ]
    values = {
        model: [
            letters[item][seen[item][chosen[0]]] if chosen else ""
            for item, chosen in enumerate(marker.choices(model, answers))
        ]
        for model, answers in run.values.items()
    }
    return replace(run, values=values)

"""What stands on the screen of someone who marks spans or works on a question."""

from dataclasses import replace

from qa_audit.model.building.questions import Question
from qa_audit.model.building.spans import MarkedText, Span
from qa_audit.model.view import Block, ItemView, Listing, Passage, ViewSpec
from qa_audit.model.words import Words

# How many characters are shown on each side of a disputed span.
_AROUND = 20


def without_text(layout: ViewSpec) -> ViewSpec:
    """Return the view spec of what is shown beside the text, such as its article's title."""
    return ViewSpec(show=layout.show, lists=layout.lists, code=layout.code, math=layout.math)


def as_details(view: ItemView) -> ItemView:
    blocks = (replace(b, role="detail") if isinstance(b, Passage) else b for b in view.blocks)
    return ItemView(tuple(blocks), ())


def writing_view(details: ItemView, paragraph: str, words: Words) -> ItemView:
    return _with_blocks(details, Passage(words.say("Paragraph"), paragraph, "main"))


def answering_view(details: ItemView, question: Question, words: Words) -> ItemView:
    """The paragraph follows, in the control for marking."""
    return _with_blocks(details, Passage(words.say("Question"), question.text, "answer"))


def options_view(details: ItemView, paragraph: str, question: Question, words: Words) -> ItemView:
    answer = question.answer
    assert answer is not None
    return _with_blocks(
        details,
        Passage(words.say("Paragraph"), paragraph, "context", ((answer.start, answer.end),)),
        Passage(words.say("Question"), question.text, "main"),
        Passage(words.say("The right answer"), answer.text, "answer"),
    )


def dispute_view(
    details: ItemView, item: MarkedText, comments: list[str], words: Words
) -> ItemView:
    """List the spans that only some annotators marked, with a few words around each."""
    agreed = frozenset.intersection(*item.spans.values())
    blocks: list[Block] = []
    # The order must not tell who is who.
    for number, spans in enumerate(sorted(map(sorted, item.spans.values())), 1):
        entries = tuple(_in_context(span, item.text) for span in spans if span not in agreed)
        title = words.say("Annotator {number} also marked", number=number)
        blocks.append(Listing(title, entries or (words.say("nothing more"),), "detail"))
    if comments:
        blocks.append(Listing(words.say("The raters said"), tuple(sorted(comments)), "detail"))
    return _with_blocks(details, *blocks)


def _in_context(span: Span, text: str) -> str:
    before, after = text[: span.start], text[span.end :]
    if len(before) > _AROUND:
        before = "…" + before[-_AROUND:].split(" ", 1)[-1]
    if len(after) > _AROUND:
        after = after[:_AROUND].rsplit(" ", 1)[0] + "…"
    return f"{before}⟦{span.text} · {span.tag}⟧{after}"


def _with_blocks(details: ItemView, *blocks: Block) -> ItemView:
    return replace(details, blocks=(*details.blocks, *blocks))

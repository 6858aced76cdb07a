"""A value that a model has extracted, beside its evidence."""

from qa_audit.model.facts import FACT_VALUES, Fact
from qa_audit.model.view import Block, ItemView, Listing, Passage
from qa_audit.model.words import Words


def fact_view(fact: Fact, words: Words) -> ItemView:
    start = fact.passage.find(fact.quotation) if fact.quotation else -1
    marks = ((start, start + len(fact.quotation)),) if start >= 0 else ()
    title = words.say("The model's value")
    if fact.confidence:
        title = words.say(
            "The model's value, with {confidence} confidence", confidence=fact.confidence
        )
    blocks: list[Block] = [
        Passage(words.say("Dataset"), f"{fact.dataset}: {fact.field}", "main"),
        Passage(title, fact.value or fact.problem, "answer" if fact.value else "detail"),
    ]
    if FACT_VALUES[fact.field]:
        blocks.append(Listing(words.say("The possible values"), FACT_VALUES[fact.field], "detail"))
    blocks.append(Passage(words.say("From the paper"), fact.passage, "context", marks))
    return ItemView(tuple(blocks), ())

"""Explain the tags of well-known schemes to annotators who are not linguists."""

import re

from qa_audit.model.words import ENGLISH, Words

# Entity types of CoNLL-2003, OntoNotes and MasakhaNER, in their usual spellings.
_ENTITIES = {
    "PER": "a person's name",
    "PERSON": "a person's name",
    "ORG": "an organisation's name",
    "ORGANIZATION": "an organisation's name",
    "LOC": "a place's name",
    "LOCATION": "a place's name",
    "GPE": "the name of a country, region or town",
    "FAC": "the name of a building or road",
    "NORP": "the name of a nationality, religion or political group",
    "MISC": "a name of another kind",
    "MISCELLANEOUS": "a name of another kind",
    "DATE": "a date",
    "TIME": "a time of day",
    "MONEY": "an amount of money",
    "PERCENT": "a percentage",
    "QUANTITY": "a measurement",
    "CARDINAL": "a number",
    "ORDINAL": "a number such as first or second",
    "EVENT": "an event's name",
    "PRODUCT": "a product's name",
    "WORK_OF_ART": "the title of a book, song or other work",
    "LAW": "a law's name",
    "LANGUAGE": "a language's name",
}
# The prefixes of the BIO, BIOES and BILOU schemes.
_POSITIONS = {
    "B": "the first word of {thing}",
    "I": "a word inside {thing}",
    "E": "the last word of {thing}",
    "L": "the last word of {thing}",
    "S": "the only word of {thing}",
    "U": "the only word of {thing}",
}
# The parts of speech of Universal Dependencies, without X, which other schemes use too.
_WHOLE_TAGS = {
    "O": "a word with no tag",
    "ADJ": "adjective",
    "ADP": "preposition or postposition",
    "ADV": "adverb",
    "AUX": "auxiliary verb",
    "CCONJ": "conjunction that joins equals",
    "DET": "determiner, such as an article",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "numeral",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "name",
    "PUNCT": "punctuation",
    "SCONJ": "conjunction that begins a subordinate clause",
    "SYM": "symbol",
    "VERB": "verb",
}
_SPAN_TAG = re.compile(r"([BIELSU])-(.+)")


def meaning_of(tag: str, words: Words = ENGLISH) -> str | None:
    """Return a tag's meaning in plain words, or None if the tag is from no known scheme.

    For example, `B-DATE` is "the first word of a date".
    """
    match = _SPAN_TAG.fullmatch(tag)
    if "+" in tag and all(part in _WHOLE_TAGS for part in tag.split("+")):
        parts = " + ".join(words.say(_WHOLE_TAGS[part]) for part in tag.split("+"))
        return words.say("one word that joins: {parts}", parts=parts)
    if match is None:
        return words.say(_WHOLE_TAGS[tag]) if tag in _WHOLE_TAGS else None
    prefix, entity_type = match.groups()
    if entity_type.upper() in _ENTITIES:
        entity = words.say(_ENTITIES[entity_type.upper()])
    else:
        entity = words.say("a phrase tagged {tag}", tag=entity_type)
    return words.say(_POSITIONS[prefix], thing=entity)


def all_meanings() -> list[str]:
    """Return the phrases that meanings are made of, for the translators."""
    return list(dict.fromkeys([*_POSITIONS.values(), *_ENTITIES.values(), *_WHOLE_TAGS.values()]))

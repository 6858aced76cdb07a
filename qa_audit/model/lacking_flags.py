"""Adapting a reader's messages to a command that lacks some of the reader's flags."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from qa_audit.model.errors import InputError
from qa_audit.model.notices import REWORDINGS

# These say which rows of a file are its table.
ROW_FLAGS = ("--skip-rows", "--header", "--no-header", "--split")
# These say how many items to draw.
SIZE_FLAGS = ("--n", "--all")
PLAIN_TABLE_ADVICE = (
    "save the table alone in a file, with the names of its columns in the first row."
)

_FLAG = re.compile(r"--[a-z-]+")
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")


@contextmanager
def without_flags(flags: Collection[str], advice: str | None = None) -> Iterator[None]:
    """Inside the block, give `advice` in place of any advice to use one of the flags.

    `advice` is the end of a sentence, so it starts with a small letter. Without it, the sentences
    that name a flag are only left out.
    """

    def names_a_flag(text: str) -> bool:
        return any(flag in flags for flag in _FLAG.findall(text))

    def reword(text: str) -> str:
        if not names_a_flag(text):
            return text
        sentences = [part for part in _SENTENCE_END.split(text) if not names_a_flag(part)]
        if advice:
            sentences.append(f"If the file was misread, {advice}")
        return " ".join(sentences)

    token = REWORDINGS.set((reword, *REWORDINGS.get()))
    try:
        yield
    except InputError as error:
        commands = [" ".join(suggestion.arguments) for suggestion in error.suggestions]
        if advice and any(map(names_a_flag, commands)):
            # To offer only some of the readings would hide the others.
            raise InputError(
                error.cause, place=error.place, fix=f"To settle this, {advice}"
            ) from error
        if names_a_flag(error.fix or ""):
            fix = reword(error.fix or "")
            raise InputError(
                error.cause, place=error.place, fix=fix, suggestions=error.suggestions
            ) from error
        raise
    finally:
        REWORDINGS.reset(token)

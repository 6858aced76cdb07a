"""An item as a machine reads it: its texts and its answer, whatever its columns are called."""

from dataclasses import dataclass


@dataclass(slots=True)
class Parts:
    # By field: what is asked or judged, and what only supports it.
    texts: dict[str, str]
    contexts: dict[str, str]
    options: list[str]
    # Where the key points among the options.
    gold: list[int]
    # The key as written, the accepted answers, or each token's tag.
    answers: list[str]
    # Where each answer is said to start in the context.
    offsets: list[int | None]
    # SQuAD 2.0 marks the questions that are meant to have no answer.
    unanswerable: bool = False

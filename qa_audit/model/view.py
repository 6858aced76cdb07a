"""The settings that say how to show a benchmark's items, and the blocks of a shown item."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum


class _Name(StrEnum):
    """A name that is stored and printed as the plain string that the user writes."""

    def __repr__(self) -> str:
        return repr(self.value)


class ItemKind(_Name):
    """The kinds of item, as `kind` names them in qa-audit.toml."""

    MULTIPLE_CHOICE = "multiple-choice"
    QUESTION_ANSWERING = "question-answering"
    ACCEPTABILITY = "acceptability"
    PAIR = "pair"
    TOKENS = "tokens"
    CONVERSATION = "conversation"
    GENERIC = "generic"


class KeyStyle(_Name):
    """The ways in which a multiple-choice answer can name the correct option."""

    LETTERS = "letters"
    FROM_0 = "from-0"
    FROM_1 = "from-1"
    LABELS = "labels"
    TEXT = "text"
    ONE_HOT = "one-hot"

    @property
    def description(self) -> str:
        """A few words that explain the style to the user."""
        return _KEY_STYLE_DESCRIPTIONS[self]


_KEY_STYLE_DESCRIPTIONS = {
    KeyStyle.LETTERS: "letters",
    KeyStyle.FROM_0: "counted from 0",
    KeyStyle.FROM_1: "counted from 1",
    KeyStyle.LABELS: "the options' own labels",
    KeyStyle.TEXT: "the option's text",
    KeyStyle.ONE_HOT: "a 0 or 1 for each option",
}
KINDS = tuple(kind.value for kind in ItemKind)
KEY_STYLES = tuple(style.value for style in KeyStyle)


@dataclass(frozen=True)
class ViewSpec:
    """Says which field holds each part of an item. It is a benchmark's `view` in qa-audit.toml.

    A field is named by its path, which is a column such as `question` or a member of one, such as
    `answers.text`.

    Attributes:
        kind: The kind of item.
        context: Text that supports the item, such as a passage to read.
        question: What is asked.
        text: The sentences that are judged.
        options: One field that lists all the options, or a column for each option.
        option_labels: The benchmark's own labels for the options.
        tokens: The list of a sentence's tokens.
        tags: The lists that have a tag for each token.
        answer: The benchmark's answer, label or answer key.
        answer_start: The offset of each answer in the context.
        keys: How the answer key names the correct option.
        show: Other fields to show. Any field that is named nowhere is folded away.
        hide: Fields that annotators never see, not even folded away.
        lists: The columns whose lists or dicts are written as text, as in a CSV file.
        code: Fields that are shown as program code.
        math: Fields whose LaTeX formulas are typeset.
    """

    kind: ItemKind = ItemKind.GENERIC
    context: tuple[str, ...] = ()
    question: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    option_labels: str | None = None
    tokens: str | None = None
    tags: tuple[str, ...] = ()
    answer: str | None = None
    answer_start: str | None = None
    keys: KeyStyle | None = None
    show: tuple[str, ...] = ()
    lists: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    code: tuple[str, ...] = ()
    math: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # Settings and command-line options arrive as plain strings.
        object.__setattr__(self, "kind", ItemKind(self.kind))
        if self.keys is not None:
            object.__setattr__(self, "keys", KeyStyle(self.keys))

    @property
    def paths(self) -> tuple[str, ...]:
        """Every field that is shown without being folded away."""
        paths = self.context + self.question + self.text + self.options + self.tags + self.show
        optional_paths = (self.option_labels, self.tokens, self.answer, self.answer_start)
        return paths + tuple(path for path in optional_paths if path is not None)

    @property
    def possible_key_styles(self) -> tuple[KeyStyle, ...]:
        """The styles that the keys could have. `labels` is possible only with `option_labels`."""
        return tuple(style for style in KeyStyle if style != KeyStyle.LABELS or self.option_labels)

    @property
    def keys_unsettled(self) -> bool:
        """Whether the items have an answer key whose style is not known yet."""
        has_answer_key = self.kind == ItemKind.MULTIPLE_CHOICE and self.answer is not None
        return has_answer_key and self.keys is None


class Code(str):
    """A text that is shown as program code."""


class Mathematics(str):
    """A text whose formulas are typeset."""


@dataclass(frozen=True)
class Passage:
    """Running text, in which `marks` are highlighted spans.

    `role` is context, main, answer, detail or heading. The two sides of a change have the roles
    before and after. A conversation has the roles user, assistant, system and reference.
    """

    title: str
    text: str
    role: str
    marks: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Listing:
    """A list of texts. `role` is as in `Passage`."""

    title: str
    entries: tuple[str, ...]
    role: str


@dataclass(frozen=True)
class Option:
    """One option. `key` is its letter, number or label; `gold` says that it is marked correct."""

    key: str
    text: str
    gold: bool


@dataclass(frozen=True)
class Options:
    title: str
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Tokens:
    """Tokens, each with the tags to print beneath it."""

    title: str
    tokens: tuple[tuple[str, tuple[str, ...]], ...]


Block = Passage | Listing | Options | Tokens


@dataclass(frozen=True)
class ItemView:
    """An item as a person reads it, without any markup."""

    blocks: tuple[Block, ...]
    # Ids, links and similar fields. They are folded away until the reader opens them.
    other: tuple[Block, ...]
    # The blocks of the text that the item was translated from.
    original: tuple[Block, ...] = ()


def texts_in(blocks: Iterable[Block]) -> Iterator[str]:
    """Yield each text of some blocks, except for tokens."""
    for block in blocks:
        if isinstance(block, Passage):
            yield block.text
        elif isinstance(block, Listing):
            yield from block.entries
        elif isinstance(block, Options):
            yield from (option.text for option in block.options)


def with_texts(block: Block, change: Callable[[str], str]) -> Block:
    """Return a block in which each of those texts is changed."""
    if isinstance(block, Passage):
        return replace(block, text=change(block.text))
    if isinstance(block, Listing):
        return replace(block, entries=tuple(map(change, block.entries)))
    if isinstance(block, Options):
        options = (replace(option, text=change(option.text)) for option in block.options)
        return replace(block, options=tuple(options))
    return block

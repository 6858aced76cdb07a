"""The words that annotators read, in their own language where someone has translated them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from qa_audit.model.scale import ErrorType, Scale

PLACEHOLDER = re.compile(r"\{(\w+)\}")
# In a workbook, a translated heading or choice ends with the name that `import` knows it by.
_KNOWN_NAME = re.compile(r"⟨([^⟨⟩]+)⟩\s*$")


@dataclass(frozen=True)
class Words:
    """One language's translations. Whatever is not translated stays in English."""

    language: str | None = None
    right_to_left: bool = False
    # Our own phrases, by their English text.
    phrases: Mapping[str, str] = field(default_factory=dict)
    # The names of labels and error types by their codes, and of groups and columns by their names.
    labels: Mapping[str, str] = field(default_factory=dict)
    error_types: Mapping[str, str] = field(default_factory=dict)
    error_groups: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)

    def say(self, english: str, **values: object) -> str:
        """Return a phrase, with the values in place of placeholders such as `{total}`."""
        phrase = self.phrases.get(english, english)
        return PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), phrase)

    def label_caption(self, label: str, scale: Scale) -> str:
        name = self.labels.get(label) or scale.names.get(label)
        return f"{label}: {name}" if name else label

    def error_name(self, error: ErrorType) -> str:
        return self.error_types.get(error.code, error.name)

    @property
    def direction(self) -> str:
        return "rtl" if self.right_to_left else "ltr"

    @property
    def html_language(self) -> str:
        """The language of a page. A screen reader picks its voice by this."""
        return self.language.replace("_", "-") if self.language and self.phrases else "en"


ENGLISH = Words()


def with_known_name(translation: str, known_name: str, separator: str = " ") -> str:
    return f"{translation}{separator}⟨{known_name}⟩"


def known_name(cell: str) -> str:
    """Return the name that `with_known_name` put at the end of a cell, or else the whole cell."""
    match = _KNOWN_NAME.search(cell)
    return match[1] if match else cell

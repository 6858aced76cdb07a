"""Sentences that are split into tokens with a tag for each, as in named-entity recognition."""

from typing import Any

from qa_audit.model.fields import parse_if_printed
from qa_audit.model.view import ItemKind, ViewSpec
from qa_audit.views.columns import Columns, find_column
from qa_audit.views.kinds.base import Kind

_TOKEN_NAMES = ("tokens", "words", "sentence", "text")
# The share of rows in which a column of tags must have one tag for each token.
_MIN_ALIGNED_SHARE = 0.8


class TaggedTokens(Kind):
    name = ItemKind.TOKENS
    required_settings = ("tokens",)
    # These would leave no room for the tags, such as the word classes and relations of CoNLL-U.
    folded_columns = ("ids", "lemmas", "xpos", "feats", "heads", "deps", "misc", "spans")

    def recognise(self, columns: Columns) -> ViewSpec | None:
        tokens = find_column(columns.nested, _TOKEN_NAMES)
        if tokens is None:
            return None
        tag_columns = [
            column
            for column in columns.nested
            if column != "contractions" and _holds_tags(columns, column, tokens)
        ]
        if not tag_columns:
            return None
        main_columns = [column for column in tag_columns if column not in self.folded_columns]
        # Universal Dependencies also gives each sentence as it was written.
        text = ("text",) if "text" in columns.flat and "upos" in tag_columns else ()
        tags = tuple(main_columns or tag_columns)
        return ViewSpec(kind=self.name, text=text, tokens=tokens, tags=tags)


def _holds_tags(columns: Columns, column: str, token_column: str) -> bool:
    """Return whether a column has one value for each token, and is not a copy of the tokens.

    A corrected sentence usually has as many words as the original, but it repeats most of them.
    """
    aligned_rows = 0
    copied_rows = 0
    for row in columns.rows:
        tokens = parse_if_printed(row.get(token_column))
        tags = parse_if_printed(row.get(column))
        if isinstance(tokens, list) and isinstance(tags, list):
            if len(tokens) == len(tags):
                aligned_rows += 1
            if _repeats_most_tokens(tags, tokens):
                copied_rows += 1
    row_count = len(columns.rows)
    return aligned_rows >= _MIN_ALIGNED_SHARE * row_count and copied_rows < row_count / 2


def _repeats_most_tokens(tags: list[Any], tokens: list[Any]) -> bool:
    return sum(tag == token for tag, token in zip(tags, tokens, strict=False)) > len(tokens) / 2

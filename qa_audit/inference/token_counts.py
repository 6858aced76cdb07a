"""Counting a text's tokens. This needs only a model's tokenizer.json, and not torch."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from qa_audit.inference.files import find_model
from qa_audit.model.errors import InputError, shorten


class TokenCounts(NamedTuple):
    tokens: int
    unknown: int


class TokenCounter:
    def __init__(self, typed: str) -> None:
        from tokenizers import Tokenizer

        files = find_model(typed, "tokenizer.json")
        self.name, self.revision = files.name, files.revision
        text = files.file.read_text("utf-8")
        try:
            self._tokenizer = Tokenizer.from_str(text)
        # The library raises no narrower error.
        except Exception as error:
            raise InputError(
                f"The tokenizer cannot be read: {shorten(str(error), 120)}",
                place=files.file,
                fix="Download or save it again.",
            ) from error
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        settings = json.loads(text)["model"]
        self._unknown_id = settings.get("unk_id")
        if settings.get("unk_token"):
            self._unknown_id = self._tokenizer.token_to_id(settings["unk_token"])

    def count(self, texts: Sequence[str]) -> TokenCounts:
        """Return the tokens of all the texts, without special tokens."""
        encodings = self._tokenizer.encode_batch(list(texts), add_special_tokens=False)
        return TokenCounts(
            sum(len(each.ids) for each in encodings),
            sum(each.ids.count(self._unknown_id) for each in encodings),
        )

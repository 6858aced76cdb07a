"""BERTScore (Zhang et al. 2020), without idf weights and without rescaling."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from qa_audit.inference.cache import cached
from qa_audit.inference.runtime import LocalModel, batches_by_length
from qa_audit.model.errors import InputError, shorten
from qa_audit.model.notices import progress

Pair = tuple[str, str]


class Encoder(LocalModel):
    def __init__(self, typed: str, layer: int) -> None:
        super().__init__(typed)
        self._layer = layer

    def f1_scores(self, pairs: Sequence[Pair]) -> list[float]:
        """Each token is matched to the most similar one of the other text. Empty text scores 0."""
        return cached(["bertscore", self.revision, self._layer], pairs, self._compute)

    def _compute(self, pairs: Sequence[Pair]) -> Iterator[tuple[int, Any, bool]]:
        encoded = [list(map(self._encode, pair)) for pair in pairs]
        progress(f"Comparing texts with {self.name}")
        for batch in batches_by_length([max(map(len, each)) for each in encoded], 1024, 32):
            vectors = self._vectors([tokens for position in batch for tokens in encoded[position]])
            for number, position in enumerate(batch):
                is_empty = not all(text.strip() for text in pairs[position])
                yield (
                    position,
                    0.0 if is_empty else _f1(*vectors[2 * number : 2 * number + 2]),
                    True,
                )

    def _encode(self, text: str) -> list[int]:
        # RoBERTa knows a word by the space before it, which the first word needs too.
        tokens: list[int] = self.tokenizer(f" {text.strip()}", split_special_tokens=True)[
            "input_ids"
        ]
        limit = min(self.context, self.tokenizer.model_max_length)
        if len(tokens) > limit:
            raise InputError(
                f"“{shorten(text)}” has {len(tokens):,} tokens, but {self.name} takes {limit:,}.",
                fix="Choose a metric that has no such limit, such as chrf or rouge-l.",
            )
        return tokens

    def _vectors(self, texts: Sequence[list[int]]) -> list[Any]:
        import torch

        inputs = self.tokenizer.pad({"input_ids": texts}, return_tensors="pt").to(self.device)
        with self.computing():
            states = self._network(**inputs, output_hidden_states=True).hidden_states[self._layer]
        states = torch.nn.functional.normalize(states.float(), dim=-1)
        return [states[row, : len(tokens)] for row, tokens in enumerate(texts)]

    @cached_property
    def _network(self) -> Any:
        return self.network("AutoModel", unused="pooler.")


def _f1(candidate: Any, reference: Any) -> float:
    """The first and the last token are special. They can be matched to, but are not averaged."""
    if min(len(candidate), len(reference)) <= 2:
        return 0.0
    similarities = candidate @ reference.T
    precision = float(similarities[1:-1].max(dim=1).values.mean())
    recall = float(similarities[:, 1:-1].max(dim=0).values.mean())
    return 2 * precision * recall / (precision + recall)

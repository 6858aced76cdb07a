"""How likely a causal language model finds whole texts."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from qa_audit.inference.cache import cached
from qa_audit.inference.runtime import LocalModel, batches_by_length
from qa_audit.model.errors import AuditError, InputError
from qa_audit.model.notices import progress

# A batch's logits take four bytes for each token and each word of the vocabulary.
_TOKENS_IN_A_BATCH = {"cpu": 640}
_TOKENS_IN_A_BATCH_ON_A_GPU = 4096


class Likelihood(NamedTuple):
    # The negative log-likelihood of the whole text, in nats.
    nll: float
    tokens: int

    @property
    def log_perplexity(self) -> float:
        return self.nll / self.tokens


class CausalModel(LocalModel):
    def __init__(self, typed: str, alternative: str = "") -> None:
        super().__init__(typed, alternative)
        is_masked = any(name.endswith("ForMaskedLM") for name in self.config.architectures or ())
        if self.config.is_encoder_decoder or is_masked:
            raise self._no_likelihoods_error()

    def likelihoods(self, texts: Sequence[str]) -> list[Likelihood]:
        """Score every token of each text, after the token that begins a sequence.

        A text that is longer than the context is scored in consecutive full windows, each of
        which starts with the token before it.
        """
        settings = ["likelihood", self.revision]
        return [Likelihood(*value) for value in cached(settings, texts, self.compute)]

    def compute(self, texts: Sequence[str]) -> Iterator[tuple[int, Any, bool]]:
        network = self._network
        progress(f"Scoring texts with {self.name}")
        encoded = self.tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True)
        windows: list[list[int]] = []
        owners = []
        for position, tokens in enumerate(encoded["input_ids"]):
            if not tokens:
                yield position, (0.0, 0), True
            tokens = [self._first_token, *tokens]
            for start in range(0, len(tokens) - 1, self.context - 1):
                windows.append(tokens[start : start + self.context])
                owners.append(position)
        sums = [0.0] * len(texts)
        tokens_left = list(map(len, encoded["input_ids"]))
        budget = _TOKENS_IN_A_BATCH.get(self.device.type, _TOKENS_IN_A_BATCH_ON_A_GPU)
        for batch in batches_by_length(list(map(len, windows)), budget, 128):
            nlls = self._window_nlls(network, [windows[number] for number in batch])
            for number, nll in zip(batch, nlls, strict=True):
                position = owners[number]
                sums[position] += nll
                tokens_left[position] -= len(windows[number]) - 1
                if not tokens_left[position]:
                    yield position, (sums[position], len(encoded["input_ids"][position])), True

    def _window_nlls(self, network: Any, windows: Sequence[list[int]]) -> list[float]:
        import torch

        longest = max(map(len, windows))
        # A causal model never looks to the right, so padding there needs no mask.
        padded = [window + window[-1:] * (longest - len(window)) for window in windows]
        tokens = torch.tensor(padded, device=self.device)
        with self.computing():
            logits = network(input_ids=tokens[:, :-1], use_cache=False).logits
            nlls = [
                torch.nn.functional.cross_entropy(
                    logits[row, : len(window) - 1].float(),
                    tokens[row, 1 : len(window)],
                    reduction="sum",
                ).item()
                for row, window in enumerate(windows)
            ]
        if not all(map(math.isfinite, nlls)):
            raise AuditError(
                "The model gave a likelihood that is not a number.",
                place=self.name,
                fix="Check its weights, or run it on another device.",
            )
        return nlls

    @cached_property
    def _first_token(self) -> int:
        """A model with no token for the beginning was trained with the end token between texts."""
        for token in (self.tokenizer.bos_token_id, self.tokenizer.eos_token_id):
            if token is not None:
                return int(token)
        raise self._no_likelihoods_error()

    @cached_property
    def _network(self) -> Any:
        import torch

        network = self.network("AutoModelForCausalLM")
        # An encoder can be loaded like this too, and would see the token that it must predict.
        tokens = torch.tensor([[5, 6, 7], [5, 6, 8]], device=self.device)
        with self.computing():
            first, second = network(input_ids=tokens).logits[:, :2].float()
        if not torch.allclose(first, second, atol=1e-3, rtol=1e-2):
            raise self._no_likelihoods_error()
        return network

    def _no_likelihoods_error(self) -> InputError:
        return InputError(
            "This model cannot give the likelihood of a text, since it does not predict each "
            "token from those before it.",
            place=self.name,
            fix="Choose a causal language model, such as distilbert/distilgpt2.",
        )

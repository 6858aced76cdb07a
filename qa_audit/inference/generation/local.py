"""Generating text in this process, with transformers."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from qa_audit.inference.generation.base import TOO_LONG, Generator, Reply, Request
from qa_audit.inference.runtime import LocalModel, batches_by_length
from qa_audit.model.errors import InputError
from qa_audit.model.items import digest
from qa_audit.model.notices import progress

# The watermark of STAMP (Rastogi et al. 2025).
_GREEN_SHARE = 0.25
_GREEN_BIAS = 1.0
_TOKENS_IN_A_BATCH = 4096


class LocalGenerator(Generator):
    can_watermark = True

    def __init__(self, typed: str, *, fresh: bool) -> None:
        super().__init__(fresh=fresh)
        self._model = LocalModel(typed, "Or send the text to a server, with --endpoint URL.")
        self.name, self.revision = self._model.name, self._model.revision
        self._has_encoder = bool(self._model.config.is_encoder_decoder)
        if any(name.endswith("ForMaskedLM") for name in self._model.config.architectures or ()):
            raise InputError(
                "This model is an encoder, and cannot write text.",
                place=self.name,
                fix="Choose a model that follows instructions.",
            )

    def excess_tokens(self, prompt: str, request: Request) -> int:
        return self._excess(self._encode(prompt), request)

    def _excess(self, tokens: Sequence[int], request: Request) -> int:
        room_for_reply = 0 if self._has_encoder else request.max_tokens
        return max(0, len(tokens) + room_for_reply - self._model.context)

    def _identity(self) -> object:
        return ["generation", self._model.revision]

    def _encode(self, prompt: str) -> list[int]:
        tokenizer = self._model.tokenizer
        prompt = prompt.encode(errors="replace").decode()
        if not tokenizer.chat_template:
            return list(tokenizer(prompt)["input_ids"])
        messages = [{"role": "user", "content": prompt}]
        text = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
        return list(tokenizer(text, add_special_tokens=False)["input_ids"])

    def _generate(self, prompts: Sequence[str], request: Request) -> Iterator[tuple[int, Reply]]:
        encoded = {}
        for position, tokens in enumerate(map(self._encode, prompts)):
            if self._excess(tokens, request):
                yield position, Reply(gap=TOO_LONG)
            else:
                encoded[position] = tokens
        positions = list(encoded)
        lengths = [len(tokens) + request.max_tokens for tokens in encoded.values()]
        for numbers in batches_by_length(lengths, _TOKENS_IN_A_BATCH, 16):
            batch = [positions[number] for number in numbers]
            replies = self._generate_batch([encoded[position] for position in batch], request)
            yield from zip(batch, replies, strict=True)

    def _generate_batch(self, prompts: Sequence[list[int]], request: Request) -> list[Reply]:
        import torch

        network, tokenizer = self._network, self._model.tokenizer
        progress(f"Asking {self.name}")
        end_tokens = torch.tensor(network.generation_config.eos_token_id or tokenizer.eos_token_id)
        ends = set(end_tokens.reshape(-1).tolist())
        if tokenizer.pad_token is None:
            tokenizer.pad_token = tokenizer.eos_token
        side = "right" if self._has_encoder else "left"
        inputs = tokenizer.pad({"input_ids": prompts}, padding_side=side, return_tensors="pt")
        if request.seed is not None:
            torch.manual_seed(int(digest([request.seed, prompts])[:12], 16))
        with self._model.computing():
            outputs = network.generate(
                **inputs.to(self._model.device),
                max_new_tokens=request.max_tokens,
                pad_token_id=tokenizer.pad_token_id,
                **_decoding(request),
            )
        start = 1 if self._has_encoder else inputs["input_ids"].shape[1]
        only_continues = not (self._has_encoder or tokenizer.chat_template)
        replies = []
        for tokens in outputs[:, start:].tolist():
            end = next((number for number, token in enumerate(tokens) if token in ends), None)
            text = tokenizer.decode(tokens[:end], skip_special_tokens=True).lstrip()
            line_end = ""
            if only_continues and request.one_line:
                text, line_end, _ = text.partition("\n")
            replies.append(Reply(text, is_cut_off=end is None and not line_end))
        return replies

    @cached_property
    def _network(self) -> Any:
        name = "AutoModelForSeq2SeqLM" if self._has_encoder else "AutoModelForCausalLM"
        return self._model.network(name)


def _decoding(request: Request) -> dict[str, Any]:
    from transformers import WatermarkingConfig

    if request.seed is None:
        return {"do_sample": False, "num_beams": 1}
    settings = {"do_sample": True, "num_beams": 1, "temperature": 1.0, "top_k": 50, "top_p": 1.0}
    if request.watermark_key is None:
        return settings
    watermark = WatermarkingConfig(
        greenlist_ratio=_GREEN_SHARE, bias=_GREEN_BIAS, hashing_key=request.watermark_key
    )
    return settings | {"watermarking_config": watermark}

"""Loading a model with transformers. Code that comes with a model is never run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from qa_audit.inference.files import ModelFiles, find_model
from qa_audit.model.errors import AuditError, InputError, listing, shorten
from qa_audit.model.notices import note, progress

# A tokenizer that knows no limit gives a huge number.
_LONGEST_REAL_CONTEXT = 10_000_000


def require_runtime(alternative: str = "") -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError(
            "Running a model here needs torch and transformers, which are not installed.",
            fix=f"In qa-audit's folder, run `pip install '.[models]'`. {alternative}".strip(),
        )


class LocalModel:
    """The weights are loaded only when the cache lacks something."""

    def __init__(self, typed: str, alternative: str = "") -> None:
        require_runtime(alternative)
        self.files: ModelFiles = find_model(typed)
        self.name, self.revision = self.files.name, self.files.revision
        self.config = self._load("AutoConfig")

    @cached_property
    def tokenizer(self) -> Any:
        tokenizer = self._load("AutoTokenizer")
        # Without its files, transformers makes a tokenizer that knows only its special tokens.
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise InputError(
                "The model comes without its tokenizer.",
                place=self.name,
                fix="Save the tokenizer into the same folder, with `tokenizer.save_pretrained`.",
            )
        return tokenizer

    @cached_property
    def context(self) -> int:
        """How many tokens the model can take at once."""
        config = self.config.get_text_config()
        limits = [getattr(config, key, None) for key in ("max_position_embeddings", "n_positions")]
        limit = next(filter(None, limits), self.tokenizer.model_max_length)
        return int(limit) if limit < _LONGEST_REAL_CONTEXT else 2048

    @cached_property
    def device(self) -> Any:
        import torch

        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")

    def network(self, class_name: str, *, unused: str | None = None) -> Any:
        """Load the weights. Only those whose names start with `unused` may be missing."""
        progress(f"Loading {self.name}")
        # A processor is slow and inexact with 16 bits.
        dtype = "float32" if self.device.type == "cpu" else "auto"
        network, report = self._load(class_name, dtype=dtype, output_loading_info=True)
        missing = [key for key in report["missing_keys"] if not (unused and key.startswith(unused))]
        if missing:
            raise InputError(
                f"The model lacks weights that would be random: {listing(sorted(missing), 3)}.",
                place=self.name,
                fix="Choose a whole language model, and not an encoder or an adapter.",
            )
        if self.device.type != "cpu":
            note(f"{self.name} runs on {self.device.type}.")
        with self.computing():
            return network.to(self.device).eval()

    @contextmanager
    def computing(self) -> Iterator[None]:
        import torch

        try:
            with torch.no_grad():
                yield
        except torch.OutOfMemoryError as error:
            raise AuditError(
                "The device has too little memory for this model. What was finished is cached.",
                place=self.name,
                fix="Free the device, or choose a smaller model.",
            ) from error

    def _load(self, class_name: str, **options: Any) -> Any:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            return getattr(transformers, class_name).from_pretrained(
                self.files.location,
                revision=self.files.hub_revision or "main",
                trust_remote_code=False,
                **options,
            )
        # Each of the libraries that read a model's files has errors of its own.
        except Exception as error:
            if "trust_remote_code" in str(error):
                raise InputError(
                    "This model needs code of its own, and qa-audit never runs that.",
                    place=self.name,
                    fix="Choose a model that transformers itself supports.",
                ) from error
            raise InputError(
                f"The model cannot be loaded: {shorten(str(error).partition(chr(10))[0], 200)}",
                place=self.name,
                fix="Check that it is a language model for transformers, and that it is whole.",
            ) from error


def batches_by_length(
    lengths: Sequence[int], most_tokens: int, most_texts: int
) -> Iterator[list[int]]:
    """Yield the positions of texts that are about equally long, the longest first.

    So little is padded, and a lack of memory shows at once.
    """
    batch: list[int] = []
    for position in sorted(range(len(lengths)), key=lambda position: -lengths[position]):
        if batch and (
            len(batch) == most_texts or lengths[batch[0]] * (len(batch) + 1) > most_tokens
        ):
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch

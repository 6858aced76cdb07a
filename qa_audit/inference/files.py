"""Finding a model on the hub or in a folder, and saying exactly which version it is."""

from dataclasses import dataclass
from pathlib import Path

from xxhash import xxh3_128

from qa_audit.model.errors import AuditError, InputError, shorten
from qa_audit.model.notices import progress

_MODEL_FILES = ("*.safetensors", "*.bin", "*.json", "*.model", "*.txt", "*.jinja")


@dataclass(frozen=True)
class ModelFiles:
    # The hub id, or the name of the folder.
    name: str
    # The commit on the hub, or a hash of the folder's files.
    revision: str
    # What transformers is given: the hub id or the path, and any branch, tag or commit.
    location: str
    hub_revision: str | None
    # The file that was asked for.
    file: Path


def find_model(typed: str, file_name: str = "config.json") -> ModelFiles:
    """`typed` is a folder, a hub id, or a hub id with `@` and a revision."""
    folder = Path(typed).expanduser()
    if not folder.is_dir():
        return _on_the_hub(typed, file_name)
    if not (folder / file_name).is_file():
        raise InputError(
            f"This folder has no {file_name}.",
            place=folder,
            fix="Name the folder that `save_pretrained` wrote for the model and its tokenizer.",
        )
    progress(f"Reading {folder}")
    content = xxh3_128()
    for path in sorted(path for pattern in _MODEL_FILES for path in folder.glob(pattern)):
        with path.open("rb") as file:
            while block := file.read(1 << 24):
                content.update(block)
    revision = f"files:{content.hexdigest()[:16]}"
    return ModelFiles(folder.resolve().name, revision, str(folder), None, folder / file_name)


def _on_the_hub(typed: str, file_name: str) -> ModelFiles:
    from huggingface_hub import errors, hf_hub_download

    hub_id, _, revision = typed.partition("@")
    progress(f"Looking up {hub_id}")
    try:
        file = Path(hf_hub_download(hub_id, file_name, revision=revision or None))
    except errors.GatedRepoError as error:
        raise InputError(
            "This model is gated.",
            place=hub_id,
            fix="Accept its terms on the hub, and put your token in HF_TOKEN.",
        ) from error
    except errors.LocalEntryNotFoundError as error:
        raise AuditError(
            "The model is not in the cache, and the hub did not give it.",
            place=hub_id,
            fix="Check its id, your connection and HF_HUB_OFFLINE.",
        ) from error
    except (errors.HFValidationError, errors.HfHubHTTPError) as error:
        reason = shorten(str(error).partition("\n")[0], 120)
        raise InputError(
            f"This is no folder, and the hub has no {file_name} for it: {reason}",
            place=typed,
            fix="Give a model's folder, or its id on the hub, such as distilbert/distilgpt2.",
        ) from error
    # The cache keeps each file in a folder that is named after its commit.
    return ModelFiles(hub_id, file.parent.name, hub_id, revision or None, file)

"""`model extract`: draft rows of the catalogue from papers, for people to check."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from qa_audit.inference.generation.choose import GeneratorFlags
from qa_audit.model.arguments import as_tuple
from qa_audit.model.errors import InputError
from qa_audit.model.facts import Fact
from qa_audit.model.lacking_flags import without_flags
from qa_audit.model.outcomes.record import Record
from qa_audit.model.python_messages import python_api
from qa_audit.probes.extraction.drafting import draft_facts
from qa_audit.probes.extraction.storing import check_name_is_free, store_facts
from qa_audit.probes.subjects import require_distinct_names
from qa_audit.readers.papers import read_paper
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace


@dataclass(frozen=True)
class ExtractedPaper:
    # What `push` and `status` call its values.
    name: str
    model: str
    revision: str | None
    values: tuple[Fact, ...]
    # How many pieces of the paper gave no usable reply, by the reason.
    gaps: dict[str, int]


@dataclass(frozen=True)
class ExtractResult(Record):
    papers: tuple[ExtractedPaper, ...]


@python_api
def model_extract(
    papers: str | Path | Sequence[str | Path],
    *,
    model: str,
    datasets: str | Sequence[str] = (),
    endpoint: str | None = None,
    concurrency: int = 4,
    timeout: float = 120,
    max_tokens: int | None = None,
    fresh: bool = False,
    workspace: str | Path | None = None,
) -> ExtractResult:
    """Draft each dataset's languages and how it was made, with a quotation for every value.

    A quotation that is not in the paper voids its value. `coverage` counts a value only when a
    person has checked it, after `push`.

    Args:
        papers: PDF or text files. Each file's name is taken for the name of its benchmark.
        model: The model's id on the hub, its folder, or its name at the endpoint.
        datasets: Datasets of the one paper that get rows even if the model does not list them.
        endpoint: An OpenAI-compatible server that is to run the model. It is sent your text. Its
            key is read from the environment variable QA_AUDIT_API_KEY.
        concurrency: How many requests the endpoint gets at a time.
        timeout: How many seconds the endpoint has for one request.
        max_tokens: The longest reply.
        fresh: Ask again, even where the cache has a reply.
        workspace: The workspace's folder. By default it is looked for from the current folder
            upwards, and made in the current folder if there is none.

    Returns:
        Each paper's drafted values, with their quotations.

    Example:
        Here `endpoint` is a server's address, such as "http://localhost:8000/v1".

        >>> import qa_audit
        >>> from pathlib import Path
        >>> _ = Path("saga.txt").write_text("Saga was written in Icelandic by native speakers.")
        >>> result = qa_audit.model_extract("saga.txt", model="my-model", endpoint=endpoint)
        >>> result.papers[0].name, result.papers[0].values[0].field
        ('saga-facts', 'language')
    """
    flags = GeneratorFlags(model, endpoint, concurrency, timeout, max_tokens, fresh)
    paths = list(map(Path, as_tuple(papers)))
    if not paths or (datasets and len(paths) > 1):
        raise InputError(
            "Name a paper, and only one if you give --dataset.", fix="Correct the command."
        )
    require_distinct_names([path.stem for path in paths])
    with without_flags(["--encoding"], "save it as UTF-8."):
        texts = {path: read_paper(path) for path in paths}
    generator = flags.open()
    space = Workspace.open_or_create(workspace)
    names = {path: f"{path.stem}-facts" for path in paths}
    for name in names.values():
        check_name_is_free(read_config(space), name)
    extracted = []
    for path, text in texts.items():
        draft = draft_facts(path.stem, text, as_tuple(datasets), generator, max_tokens)
        made_by: dict[str, str | None] = {
            "location": path.name,
            "sha256": hashlib.sha256(text.encode()).hexdigest(),
            "revision": f"{generator.name}@{generator.revision or 'unknown'}",
        }
        with space.locked():
            store_facts(space, names[path], draft.facts, made_by)
        extracted.append(
            ExtractedPaper(
                names[path], generator.name, generator.revision, tuple(draft.facts), draft.gaps
            )
        )
    return ExtractResult(tuple(extracted))

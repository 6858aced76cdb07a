"""`model stamp`: make watermarked versions of a benchmark, before it is released."""

from dataclasses import dataclass
from pathlib import Path

from qa_audit.audit.source_copy import audited_from, choose_target, write_copy
from qa_audit.inference.generation.choose import GeneratorFlags
from qa_audit.model.errors import InputError, count
from qa_audit.model.measurements import STAMPED
from qa_audit.model.notices import warn
from qa_audit.model.outcomes.record import Record
from qa_audit.model.python_messages import python_api
from qa_audit.probes.stamping import make_stamp, texts_to_stamp
from qa_audit.probes.subjects import Surroundings, main_field
from qa_audit.readers.benchmarks.source import RowChanges
from qa_audit.readers.files.text import without_gz
from qa_audit.workspace.paths import folder_name

_FEWEST_VERSIONS = 3
_MOST_VERSIONS = 100


@dataclass(frozen=True)
class StampResult(Record):
    """What `model_stamp` wrote. It holds no key and no private text."""

    name: str
    source: str
    field: str
    model: str
    revision: str | None
    # False if an endpoint wrote the versions.
    watermarked: bool
    versions: int
    items: int
    # How many items keep their own wording and stay out of the test, by the reason.
    gaps: dict[str, int]
    # The copy to publish, and the table that must stay private.
    public: str
    private: str


@python_api
def model_stamp(
    source: str | Path,
    *,
    model: str,
    name: str | None = None,
    field: str | None = None,
    versions: int = 9,
    endpoint: str | None = None,
    concurrency: int = 4,
    timeout: float = 120,
    max_tokens: int | None = None,
    fresh: bool = False,
    workspace: str | Path | None = None,
) -> StampResult:
    """Have a model rephrase every item several times, each time with another watermark.

    One version goes into a copy for publishing. The others, and the keys, stay in the workspace's
    private folder. The copy is model-written, so have speakers audit it.

    Args:
        source: The benchmark's file, or its name in the workspace.
        model: The model that rephrases, as an id on the hub or a folder.
        name: The stamp's name. By default, the benchmark's.
        field: The column to rephrase. By default, the question or the sentence.
        versions: How many versions to make, with the public one.
        endpoint: An OpenAI-compatible server that is to run the model. It is sent your text. Its
            key is read from the environment variable QA_AUDIT_API_KEY.
        concurrency: How many requests the endpoint gets at a time.
        timeout: How many seconds the endpoint has for one request.
        max_tokens: The longest reply.
        fresh: Ask again, even where the cache has a reply.
        workspace: The workspace's folder. By default it is looked for from the current folder
            upwards, and made in the current folder if there is none.

    Returns:
        The paths of the public copy and of the private versions.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.model_stamp("science-quiz", model="google/flan-t5-small", versions=3)
        >>> result.watermarked, result.field
        (True, 'question')
    """
    flags = GeneratorFlags(model, endpoint, concurrency, timeout, max_tokens, fresh)
    if not _FEWEST_VERSIONS <= versions <= _MOST_VERSIONS:
        raise InputError(
            f"--versions cannot be {versions}.", fix=f"Give {_FEWEST_VERSIONS} to {_MOST_VERSIONS}."
        )
    generator = flags.open()
    surroundings = Surroundings.find(workspace, create=True)
    space = surroundings.workspace
    assert space is not None
    subject = surroundings.open(str(source))
    subject.require_text_only()
    name = name or subject.name
    column = main_field(subject, field)
    texts = texts_to_stamp(subject, column)
    location = space.root / (subject.recipe.source or "")
    suffix = subject.source.copy_suffix(location.name.removeprefix(without_gz(location).stem))
    wanted_path = space.root / "stamped" / (folder_name(name + STAMPED) + suffix)
    target = (
        choose_target(
            subject.source,
            subject.recipe,
            space.root,
            name=name,
            output=wanted_path,
            force=True,
            names_files=False,
        )
        if suffix
        else wanted_path
    )
    if not generator.can_watermark:
        warn(
            "An endpoint cannot add a watermark, so the versions differ only by chance. The test "
            "stays valid, but is less sensitive. The endpoint sees the private versions."
        )
    longest_reply = max_tokens or min(1024, 64 + max(map(len, texts.values())))
    stamp = make_stamp(space, name, texts, generator, versions, longest_reply)
    if alike := sum(len(set(each)) == 1 for each in stamp.versions.values()):
        warn(f"All versions of {count(alike, 'item')} are the same, which tells the test nothing.")
    edits = {row: {column: each[0]} for row, each in stamp.versions.items()}
    write_copy(subject.source, RowChanges(frozenset(), edits), target, audited_from(space, target))
    return StampResult(
        name=name,
        source=subject.source.place,
        field=column,
        model=generator.name,
        revision=stamp.revision,
        watermarked=generator.can_watermark,
        versions=versions,
        items=len(stamp.versions),
        gaps=stamp.gaps,
        public=str(target),
        private=str(stamp.path),
    )

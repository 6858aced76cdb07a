"""Opening the benchmarks that a model is to work on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from qa_audit.audit.drawing.recipes import benchmark_name
from qa_audit.audit.named_source import resolve_source
from qa_audit.audit.sampled_unit import with_sampled_unit
from qa_audit.audit.sources import open_source
from qa_audit.model.conditions import Condition, meets_all
from qa_audit.model.errors import InputError, Suggestion, listing
from qa_audit.model.fields import ABSENT, as_text, leaves, lookup
from qa_audit.model.items import Fields, digest
from qa_audit.model.lacking_flags import without_flags
from qa_audit.model.measurements import SourceIdentity
from qa_audit.model.media.markers import holds_media, with_markers
from qa_audit.model.notices import progress
from qa_audit.model.view import KeyStyle, ViewSpec
from qa_audit.readers.benchmarks.source import Source, as_json
from qa_audit.views.check import view_spec_fault
from qa_audit.views.kinds import kind_of
from qa_audit.views.options import settle_keys
from qa_audit.views.recognise import recognise
from qa_audit.workspace.config import Config, Recipe, read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.samples import read_sample

_READING_FLAGS = (
    *("--skip-rows", "--header", "--no-header", "--encoding", "--delimiter", "--sheet"),
    *("--item-per", "--revision", "--config", "--split", "--answers"),
)
_ROWS_TO_INSPECT = 500


@contextmanager
def reading_sources() -> Iterator[None]:
    advice = "give it to `qa-audit sample`, which has more flags, and then name the benchmark here."
    with without_flags(_READING_FLAGS, advice):
        yield


@dataclass(frozen=True)
class Subject:
    name: str
    language: str | None
    recipe: Recipe
    source: Source
    identity: SourceIdentity
    # The rows that meet the benchmark's conditions, by their numbers.
    rows: dict[int, Fields]
    layout: ViewSpec
    has_media: bool

    def first(self, limit: int | None) -> "Subject":
        return replace(self, rows=dict(islice(self.rows.items(), limit)))

    def with_keys(self, keys: str | None) -> "Subject":
        """Return it with the style of its answer keys settled, or raise an InputError."""
        layout = self.layout
        if keys and layout.options:
            layout = replace(layout, keys=KeyStyle(keys))
        if layout.keys_unsettled:
            layout = replace(layout, keys=settle_keys(self.rows.values(), layout))
        if layout.keys_unsettled:
            raise InputError(
                f"The data does not show how the key in `{layout.answer}` points to an option.",
                place=self.name,
                fix="Say which with --keys: from-0, from-1, letters or text.",
            )
        return replace(self, layout=layout)

    def require_text_only(self) -> None:
        if self.has_media:
            raise InputError(
                "These items have pictures or sounds, but the model is given only text.",
                place=self.name,
                fix="Choose a benchmark of text.",
            )


@dataclass(frozen=True)
class Surroundings:
    """The workspace, if there is one."""

    workspace: Workspace | None
    config: Config | None

    @classmethod
    def find(cls, folder: str | Path | None, *, create: bool = False) -> "Surroundings":
        if create:
            workspace: Workspace | None = Workspace.open_or_create(folder)
        else:
            workspace = Workspace.open(folder) if folder else Workspace.find(None)
        return cls(workspace, read_config(workspace) if workspace else None)

    @property
    def root(self) -> Path:
        return self.workspace.root if self.workspace else Path.cwd()

    def language_of(self, name: str) -> str | None:
        config = self.config
        return config.language_of(name) if config and name in config.benchmarks else None

    def open_all(self, typed: Sequence[str]) -> list[Subject]:
        """Open the sources, or else every audited benchmark that has one."""
        config = self.config
        if not typed and config:
            typed = [
                name for name in config.main_benchmarks if config.benchmarks[name].recipe.source
            ]
        if not typed:
            raise InputError(
                "There is no benchmark.", fix="Name a file, or one of the workspace's."
            )
        subjects = [self.open(each) for each in typed]
        require_distinct_names([subject.name for subject in subjects])
        return subjects

    def open(self, typed: str) -> Subject:
        with reading_sources():
            benchmark, recipe = resolve_source(typed, Recipe(), self.config, self.root)
        return self.open_recipe(benchmark, recipe)

    def open_recipe(self, benchmark: str | None, recipe: Recipe) -> Subject:
        sample = read_sample(self.workspace, benchmark) if self.workspace and benchmark else None
        if sample:
            recipe = with_sampled_unit(recipe, self.root, sample)
        conditions = [Condition.parse(text) for text in recipe.where]
        with reading_sources():
            source, identity = open_source(recipe, self.root, sample.manifest if sample else None)
            progress(f"Reading {source.place}")
            rows = {
                row: as_json(fields)
                for row, fields in enumerate(source.rows())
                if meets_all(conditions, fields, row)
            }
        if not rows:
            raise InputError("There are no rows.", place=source.place, fix="Check the file.")
        some_rows = list(rows.values())[:: max(1, len(rows) // _ROWS_TO_INSPECT)]
        some_rows = [with_markers(fields, {}) for fields in some_rows]
        layout = self.config.benchmarks[benchmark].view if self.config and benchmark else None
        if layout is None or view_spec_fault(layout, some_rows):
            layout = recognise(some_rows, source.class_names)
        shown = [lookup(fields, path) for fields in some_rows for path in layout.paths]
        return Subject(
            name=benchmark or self._name_for(recipe),
            language=self.language_of(benchmark or ""),
            recipe=recipe,
            source=source,
            identity=identity(),
            rows=rows,
            layout=layout,
            has_media=holds_media(shown) or bool(sample and sample.media_files),
        )

    def _name_for(self, recipe: Recipe) -> str:
        """A result on another file must never be taken for one on the workspace's benchmark."""
        name = benchmark_name(recipe, {}, self.root)
        if self.config and name in self.config.benchmarks:
            return f"{name}-{digest(recipe.source)[:4]}"
        return name


def require_distinct_names(names: Sequence[str]) -> None:
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise InputError(
            f"Two of them would both be called {listing(repeated)}.",
            fix="Give each once, and rename a file or a folder if two have the same name.",
        )


def check_limit(limit: int | None) -> None:
    if limit is not None and limit < 1:
        raise InputError(f"--limit cannot be {limit}.", fix="Give a limit of 1 or more.")


def main_field(subject: Subject, field: str | None) -> str:
    """Return the field that the user named, or else the item's one question or sentence."""
    columns = list(next(iter(subject.rows.values())))
    if field:
        if all(lookup(row, field) is ABSENT for row in subject.rows.values()):
            raise InputError(
                f"No item has a field {field!r}.",
                place=subject.name,
                fix=f"Give --field one of these: {listing(columns, 30)}.",
            )
        return field
    layout = subject.layout
    paths = [*kind_of(layout).judged_paths(layout), *filter(None, [layout.tokens])]
    if len(paths) == 1:
        return paths[0]
    raise InputError(
        "It is not clear which field holds the text.",
        place=subject.name,
        fix="Name it with --field.",
        suggestions=[Suggestion(f"If it is {c}", ["--field", c]) for c in (paths or columns)[:4]],
    )


def text_in(fields: Fields, path: str) -> str:
    text = " ".join(map(as_text, leaves(lookup(fields, path))))
    return text.encode(errors="replace").decode()

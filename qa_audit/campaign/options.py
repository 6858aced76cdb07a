"""The flags of `push`, and what they change about how the work is shared."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from qa_audit.model.arguments import as_share
from qa_audit.model.assignment import Design
from qa_audit.model.errors import InputError
from qa_audit.workspace.config import Config


@dataclass(frozen=True)
class PushOptions:
    benchmarks: Sequence[str] = ()
    annotators: Sequence[str] = ()
    language: str | None = None
    team: Sequence[str] = ()
    remove: Sequence[str] = ()
    raters_per_item: int | str | None = None
    overlap: float | str | None = None
    blind: bool | None = None
    gold: str | None = None
    gold_column: str | None = None
    qualify: str | None = None
    pass_mark: float | str | None = None
    new_links: Sequence[str] = ()
    take_over: bool = False

    @property
    def changes_design(self) -> bool:
        return self.raters_per_item is not None or self.overlap is not None


def with_design(config: Config, options: PushOptions) -> Config:
    """Return the settings with --blind, --raters-per-item and --overlap applied.

    The last two apply to the named benchmarks. If none is named, they apply to all benchmarks,
    including those that are added later.
    """
    if options.blind is not None:
        config = replace(config, blind=options.blind)
    if not options.changes_design:
        return config
    benchmarks = dict(config.benchmarks)
    for name, settings in config.benchmarks.items():
        if name in options.benchmarks or (settings.design and not options.benchmarks):
            design = _changed_design(config.design_of(name), options)
            benchmarks[name] = replace(settings, design=design)
    if options.benchmarks:
        return replace(config, benchmarks=benchmarks)
    return replace(config, design=_changed_design(config.design, options), benchmarks=benchmarks)


def _changed_design(design: Design, options: PushOptions) -> Design:
    raters = design.raters_per_item
    overlap = design.overlap
    if options.raters_per_item is not None:
        text = str(options.raters_per_item).strip().lower()
        if text == "all":
            raters = overlap = None
        elif text.isdecimal():
            raters = int(text)
        else:
            raise InputError(
                f"--raters-per-item cannot be {text}.", fix="Give a whole number, or `all`."
            )
    if options.overlap is not None:
        text = str(options.overlap).strip()
        overlap = as_share(text)
        if overlap is None:
            raise InputError(f"--overlap cannot be {text}.", fix="Write it as 2% or 0.02.")
    return Design(raters, overlap)

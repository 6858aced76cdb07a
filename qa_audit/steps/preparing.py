"""What `push` checks and settles before it gives anyone work, on a server or in a workbook."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from qa_audit.model.errors import InputError, listing
from qa_audit.model.items import Sample
from qa_audit.model.notices import note, warn
from qa_audit.model.view import ItemView
from qa_audit.steps.arguments import chosen_benchmarks
from qa_audit.steps.layouts import usable_layout
from qa_audit.views.present import present
from qa_audit.workspace.config import Config
from qa_audit.workspace.guidelines import guidelines_for
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.projects import Pushed, read_pushed, write_pushed
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.roster import NAME, Roster
from qa_audit.workspace.samples import read_sample


@dataclass(frozen=True)
class Prepared:
    name: str
    # Each item's number in the sample, its id and its view.
    items: list[tuple[int, str, ItemView]]
    guidelines: str
    record: Pushed

    def mark_pushed(self, workspace: Workspace) -> None:
        """From here on the sample is never replaced."""
        versions = self.record.guidelines_sha256
        version = hashlib.sha256(self.guidelines.encode()).hexdigest()
        if versions[-1:] != [version]:
            if versions:
                warn(
                    f"{self.name}: the guidelines changed after the last push. Annotators now get "
                    "the new text, and both hashes are on record. Earlier labels followed the old "
                    "one."
                )
            versions.append(version)
        write_pushed(workspace, self.name, self.record)


def prepare(workspace: Workspace, config: Config, names: Sequence[str]) -> list[Prepared]:
    found = {name: read_sample(workspace, name) for name in chosen_benchmarks(config, names)}
    missing = [name for name, sample in found.items() if sample is None]
    if missing and (names or len(missing) == len(found)):
        raise InputError(f"There is no sample of {listing(missing)}.", fix="Run `qa-audit sample`.")
    if missing:
        note(f"Not pushed, for want of a sample: {listing(missing)}.")
    return [_prepare(workspace, config, sample) for sample in found.values() if sample]


def _prepare(workspace: Workspace, config: Config, sample: Sample) -> Prepared:
    name, labels = sample.manifest.name, list(config.scale.labels)
    record = read_pushed(workspace, name) or Pushed(labels)
    if record.labels != labels:
        raise InputError(
            f"{name} was pushed with the scale {listing(record.labels)}, and it is now "
            f"{listing(labels)}. Labels from two scales cannot be compared.",
            place=f"{CONFIG}, [scale]",
            fix="Put the labels back, or use a new workspace for the new scale.",
        )
    layout = usable_layout(config, sample)
    guidelines = guidelines_for(workspace, name, layout.kind)
    unexplained = [x for x in labels if not re.search(rf"(?<!\w){re.escape(x)}(?!\w)", guidelines)]
    if unexplained:
        warn(f"{name}: the guidelines do not mention {listing(unexplained)}. Edit guidelines/.")
    items = [
        (number, item.item_id, present(item.fields, layout, sample.manifest.class_names))
        for number, item in enumerate(sample.items, 1)
    ]
    return Prepared(name, items, guidelines, record)


def enrol(
    workspace: Workspace, config: Config, roster: Roster, given: Sequence[str], *, needs_email: bool
) -> list[str]:
    """The short names of the remembered annotators and the given ones."""
    logs = (read_log(workspace, name) for name in config.benchmarks) if given else ()
    others = {entry.rater for log in logs for entry in log}
    new = (
        roster.enrol(g, others) if needs_email or "@" in g else "-".join(g.split()) for g in given
    )
    raters = list(dict.fromkeys([*config.annotators, *new]))
    if not raters:
        raise InputError("There are no annotators yet.", fix="Give --annotator EMAIL for each.")
    for rater in raters:
        if not NAME.fullmatch(rater) or (needs_email and not roster.knows(rater)):
            raise InputError(
                f"The annotator {rater} has no email yet."
                if NAME.fullmatch(rater)
                else f"{rater!r} is not a short name.",
                place=CONFIG,
                fix="List short names there, and give each once as --annotator NAME=EMAIL.",
            )
    if len({rater.casefold() for rater in raters}) < len(raters):
        raise InputError(
            f"Two of {listing(raters)} differ only in letter case.",
            place=CONFIG,
            fix="Use one spelling for one person.",
        )
    if len(raters) == 1:
        warn("With one annotator there will be proportions, but no agreement to measure.")
    return raters

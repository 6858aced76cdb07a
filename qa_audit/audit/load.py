"""Loading everything that a workspace stores about a benchmark, with its table of ratings."""

from dataclasses import dataclass, field, replace

from qa_audit.audit.corrections import stored_cases
from qa_audit.audit.guidelines_used import versions_followed
from qa_audit.model.consensus import RatedItem, latest_decisions
from qa_audit.model.corrections import Case, verified_corrections
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.items import Sample, digest
from qa_audit.model.languages import language_key
from qa_audit.model.log import Entry, current_ratings, items_by_rater, tied_ratings
from qa_audit.model.notices import warn
from qa_audit.model.outcomes.impact import ModelScores
from qa_audit.model.outcomes.release import Release
from qa_audit.model.outcomes.results import GuidelinesVersion
from qa_audit.model.ratings import Ratings
from qa_audit.model.scale import Scale
from qa_audit.workspace.config import Config
from qa_audit.workspace.copies import read_copies
from qa_audit.workspace.model_scores import read_model_scores
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.projects import PushState, read_push_state
from qa_audit.workspace.ratings_log import DECISIONS, LOG, log_path, read_log
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.samples import read_gold, read_sample
from qa_audit.workspace.selection import chosen_benchmarks


@dataclass(frozen=True)
class Audit:
    """All that is stored about one benchmark."""

    ratings: Ratings
    entries: tuple[Entry, ...] = ()
    sample: Sample | None = None
    population: int | None = None
    construction: str | None = None
    decisions: dict[str, Entry] = field(default_factory=dict)
    # Answers on gold items, each with the known label. They are in none of the fields above.
    gold: tuple[tuple[Entry, str], ...] = ()
    # The sampled items that each annotator has been given and has not rated.
    owed: dict[str, set[str]] = field(default_factory=dict)
    blind: bool = False
    model_scores: ModelScores | None = None
    language: str | None = None
    title: str | None = None
    guidelines: tuple[GuidelinesVersion, ...] = ()
    # The raters who were given work from this workspace, or whose email address it knows.
    known_raters: frozenset[str] = frozenset()
    # The items for which a correction was proposed, and the last copy that `clean` wrote.
    cases: tuple[Case, ...] = ()
    release: Release | None = None

    @property
    def signal(self) -> str | None:
        """What the items were ranked by, if the sample favours suspects."""
        return self.sample.manifest.signal if self.sample else None

    @property
    def language_key(self) -> str | None:
        return language_key(self.language)

    def people(self) -> dict[str, tuple[str, str | None]]:
        """Return, for each rater's name, a value that is the same only for the same person.

        A name that only a ratings file gave, such as `rater_1`, is another person in each language.
        """
        return {
            rater: (rater, None if rater in self.known_raters else self.language_key)
            for rater in self.ratings.raters
        }

    def rated_items(self) -> list[RatedItem]:
        """Return the rated items in the order drawn, or by key if there is no sample.

        The order in which the ratings arrived must not affect any result.
        """
        by_item: dict[str, list[Entry]] = {}
        for entry in self.entries:
            by_item.setdefault(entry.item, []).append(entry)
        rows = {item.item_id: item.row for item in self.sample.items} if self.sample else {}
        keys = list(rows) or sorted(by_item, key=lambda key: (len(key), key))
        return [
            RatedItem(
                self.ratings.benchmark,
                key,
                rows.get(key),
                tuple(by_item[key]),
                self.decisions.get(key),
            )
            for key in keys
            if key in by_item
        ]


def basis_of_copy(audit: Audit) -> str:
    """Return a hash of all that decides which items `clean` corrects and removes."""
    decisions = sorted((item, entry.label) for item, entry in audit.decisions.items())
    corrections = sorted(proposal.key for proposal in verified_corrections(audit.cases).values())
    return digest([audit.ratings.digest(), decisions, corrections])[:12]


def stored_audits(workspace: Workspace, config: Config, scale: Scale) -> list[Audit]:
    """Load every benchmark that the settings list."""
    names = chosen_benchmarks(config, ())
    listed = {log_path(workspace, name) for name in names}
    for path in sorted(workspace.root.glob(f"projects/*/{LOG}")):
        if path not in listed:
            warn(
                f"{path.parent.name} has ratings but is not listed in {CONFIG}, so it is left out."
            )
    for rater in Roster(workspace).shared_names():
        warn(
            f"Two copies of the workspace gave the name {rater} to different email addresses, so "
            f"their ratings count as one person's. If it is one person, run `qa-audit push "
            f"--annotator {rater}=EMAIL` for each address. If not, undo the merge, and import one "
            "person's file again after you have merged the other's."
        )
    return [stored_audit(workspace, config, name, scale) for name in names]


def stored_audit(workspace: Workspace, config: Config, name: str, scale: Scale) -> Audit:
    """Load one benchmark, and check that its ratings fit its sample and the scale."""
    settings = config.benchmarks[name]
    sample = read_sample(workspace, name)
    gold_labels = {
        item.item_id: scale.match(item.label) or item.label for item in read_gold(workspace, name)
    }
    answers = _current_answers(workspace, name, LOG, scale)
    entries = [answer for answer in answers if answer.item not in gold_labels]
    state = read_push_state(workspace, name)
    if state and tuple(state.labels) != scale.labels:
        warn(
            f"{name} was labelled on the scale {listing(state.labels)}, but is scored on "
            f"{listing(scale.labels)}."
        )
    if sample:
        _check_items_are_sampled(workspace, name, entries, sample)
    rows = ((entry.item, entry.rater, entry.label) for entry in entries)
    ratings = Ratings.from_rows(name, scale, rows)
    if sample and sample.manifest.rule == "all" and settings.recipe.population:
        # If the file was already a sample, only the user knows the size of the whole benchmark.
        # They may add it to the settings after the draw.
        manifest = replace(sample.manifest, population=settings.recipe.population)
        sample = replace(sample, manifest=manifest)
    population = sample.manifest.population if sample else settings.recipe.population
    if population is not None and population < len(ratings.items):
        raise InputError(
            f"The population is {population:,}, but {len(ratings.items):,} items are rated.",
            place=f"{CONFIG}, [benchmarks.{name}]",
            fix="Set `population` to the number of items in the whole benchmark.",
        )
    copies = read_copies(workspace, name)
    roster = Roster(workspace)
    team = {*config.all_annotators, *(state.assigned if state else ())}
    return Audit(
        ratings=ratings,
        entries=tuple(entries),
        sample=sample,
        population=population,
        construction=settings.construction,
        decisions=latest_decisions(_current_answers(workspace, name, DECISIONS, scale)),
        gold=tuple(
            (answer, gold_labels[answer.item]) for answer in answers if answer.item in gold_labels
        ),
        owed=_owed_items(state, sample, entries) if state else {},
        blind=bool(state and state.blind),
        model_scores=read_model_scores(workspace, name),
        language=config.language_of(name),
        title=settings.title,
        guidelines=versions_followed(state, entries) if state else (),
        known_raters=frozenset(
            name for name in ratings.raters if name in team or roster.knows(name)
        ),
        cases=stored_cases(workspace, config, sample) if sample else (),
        release=copies.latest if copies else None,
    )


def _check_items_are_sampled(
    workspace: Workspace, name: str, entries: list[Entry], sample: Sample
) -> None:
    unsampled = {entry.item for entry in entries} - {item.item_id for item in sample.items}
    if unsampled:
        raise InputError(
            f"The log has ratings of {count(len(unsampled), 'item')} outside the sample: "
            f"{listing(sorted(unsampled), 3)}.",
            place=log_path(workspace, name),
            fix="Restore the sample that was rated, from git or from a backup.",
        )


def _owed_items(
    state: PushState, sample: Sample | None, entries: list[Entry]
) -> dict[str, set[str]]:
    sampled = {item.item_id for item in sample.items} if sample else set()
    rated = items_by_rater(entries)
    return {
        rater: (set(queue) & sampled) - rated.get(rater, set())
        for rater, queue in state.assigned.items()
    }


def _current_answers(workspace: Workspace, name: str, log: str, scale: Scale) -> list[Entry]:
    """Return the answers in a log that count, with their labels spelt as in the scale."""
    all_entries = read_log(workspace, name, log)
    if ties := tied_ratings(all_entries):
        places = (f"{rater} on {item}" for item, rater in sorted(ties))
        warn(
            f"{name}: The log has two labels with the same time for {listing(places, 5)}, so it "
            "does not show which is the correction. Import the right labels again."
        )
    entries = current_ratings(all_entries)
    spellings = {entry.label: scale.match(entry.label or "") for entry in entries}
    unknown = [label for label, spelling in spellings.items() if spelling is None]
    if unknown:
        raise InputError(
            f"The log has the labels {listing(unknown)}, but the scale is {listing(scale.labels)}.",
            place=log_path(workspace, name, log),
            fix=f"Put the scale in {CONFIG} back to the one that the raters used.",
        )
    for index, entry in enumerate(entries):
        if entry.label != spellings[entry.label]:
            entries[index] = replace(entry, label=spellings[entry.label])
    return entries

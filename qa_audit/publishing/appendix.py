"""Gathers from a workspace what the appendix says about the raters and the guidelines."""

from collections import Counter
from collections.abc import Iterator, Mapping

from qa_audit.audit.load import Audit
from qa_audit.model.errors import InputError
from qa_audit.model.languages import same_language
from qa_audit.model.notices import warn
from qa_audit.model.outcomes.rater_facts import Total
from qa_audit.model.outcomes.results import Results
from qa_audit.publishing.rater_table import hash_of_people, people_in
from qa_audit.report.documents.appendix import Appendix, Guidelines, Practice
from qa_audit.report.wording import shown_names
from qa_audit.workspace.config import Config
from qa_audit.workspace.guidelines import general_guidelines, guidelines_for, stored_guidelines
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import read_push_state
from qa_audit.workspace.rater_facts import read_rater_facts
from qa_audit.workspace.samples import read_practice


def gather_appendix(
    workspace: Workspace, config: Config, results: Results, audits: Mapping[str, Audit]
) -> Appendix:
    """`results` must be anonymous, and `audits` are those that have ratings, by name."""
    people = people_in(audits.values())
    entries = [entry for audit in audits.values() for entry in audit.entries]
    return Appendix(
        signature=results.signature,
        note=results.note,
        raters=len(people),
        ratings=len(entries),
        seconds=[entry.seconds for entry in entries if entry.seconds],
        practice=list(_practice(workspace, config, audits)),
        gold=_gold_scores(results),
        totals=_totals(workspace, people),
        guidelines=_guidelines(workspace, config, audits, shown_names(results)),
    )


def _totals(workspace: Workspace, people: list[str]) -> dict[str, Total]:
    facts = read_rater_facts(workspace)
    if facts and facts.raters_hash != hash_of_people(people):
        warn(
            "The raters have changed since their table was read, so the appendix leaves its facts "
            "out. Run `qa-audit export --raters FILE` again."
        )
        return {}
    return facts.totals if facts else {}


def _gold_scores(results: Results) -> list[tuple[int, int]]:
    correct: Counter[str] = Counter()
    answered: Counter[str] = Counter()
    for result in (each for benchmark in results.benchmarks for each in benchmark.by_rater):
        if result.gold and result.gold.items:
            correct[result.rater] += result.gold.correct
            answered[result.rater] += result.gold.items
    return [(correct[rater], answered[rater]) for rater in answered]


def _practice(
    workspace: Workspace, config: Config, audits: Mapping[str, Audit]
) -> Iterator[Practice]:
    for name in dict.fromkeys(filter(None, map(config.practice_benchmark, audits))):
        state = read_push_state(workspace, name)
        items = read_practice(workspace, name)
        if state is None or not items:
            continue
        labels = {item.item_id: item.label for item in items}
        attempts = [answers for answers in state.practice_answers.values() if answers]
        raters = {
            rater
            for other, audit in audits.items()
            if same_language(config.language_of(other), config.language_of(name))
            for rater in audit.ratings.raters
        }
        yield Practice(
            items=sum(not item.retired for item in items),
            pass_mark=config.benchmarks[name].pass_mark or 0,
            shares_correct=[
                sum(labels.get(item) == label for item, label in answers.items()) / len(answers)
                for answers in attempts
            ],
            passed=len(state.practice_answers.keys() & set(state.qualified)),
            exempt=len(raters.intersection(state.experienced) - set(state.qualified)),
            language=config.language_of(name),
            has_earlier_sets=any(i.retired and i.item_id in a for i in items for a in attempts),
        )


def _guidelines(
    workspace: Workspace, config: Config, audits: Mapping[str, Audit], names: Mapping[str, str]
) -> list[Guidelines]:
    """Return each different text, with the benchmarks that it was used for."""
    benchmarks: dict[tuple[str, bool], list[str]] = {}
    for name, audit in audits.items():
        versions = [each.sha256 for each in audit.guidelines] or [None]
        for number, version in enumerate(versions, 1):
            stored_text = stored_guidelines(workspace, name, version) if version else None
            text = stored_text or _present_guidelines(workspace, config, audit)
            title = f"{names[name]} (version {number})" if len(versions) > 1 else names[name]
            benchmarks.setdefault((text, stored_text is not None), []).append(title)
    return [Guidelines(text, titles, is_stored) for (text, is_stored), titles in benchmarks.items()]


def _present_guidelines(workspace: Workspace, config: Config, audit: Audit) -> str:
    view = config.benchmarks[audit.ratings.benchmark].view
    try:
        if audit.sample and view:
            return guidelines_for(workspace, audit.sample.manifest, view.kind, audit.language)
        return general_guidelines(workspace, audit.language)
    except InputError:
        # The appendix marks a text that is not on record, so the author will see the gap.
        return ""

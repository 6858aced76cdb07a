"""Deciding whether a screening fails the checks that `--fail-on` names."""

from collections.abc import Sequence

from qa_audit.checks.benchmark import Screening
from qa_audit.model.arguments import check_choice
from qa_audit.model.errors import count
from qa_audit.model.outcomes.checks import CHECKS

ANY = "any"


def check_names(fail_on: Sequence[str]) -> list[str]:
    """Return the names that were given, also with commas between them, or raise an InputError."""
    names = [name.strip() for argument in fail_on for name in argument.split(",")]
    for name in names:
        check_choice("--fail-on", name, (ANY, *CHECKS))
    return names


def failures(screening: Screening, fail_on: Sequence[str]) -> dict[str, str]:
    """Return why each of the named checks fails, for those that do.

    A check that could not look at the items fails if it was named, since it has shown nothing.
    With `any`, that holds only if the answers are missing or cannot be read.
    """
    reasons = {}
    for check, item_count in screening.findings.counts().items():
        why_not_run = screening.not_run.get(check)
        must_run = check in fail_on or check in screening.may_hide_faults
        if check not in fail_on and ANY not in fail_on:
            continue
        if item_count:
            reasons[check] = f"it flagged {count(item_count, 'item')}"
        elif why_not_run and must_run:
            reasons[check] = f"it could not be run, because {why_not_run}"
    return reasons

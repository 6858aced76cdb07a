"""Works out which version of the guidelines each rating followed."""

from collections import Counter
from collections.abc import Iterable

from qa_audit.model.log import Entry
from qa_audit.model.outcomes.results import GuidelinesVersion
from qa_audit.workspace.projects import PushState


def versions_followed(state: PushState, entries: Iterable[Entry]) -> tuple[GuidelinesVersion, ...]:
    """Return the number of ratings under each version, oldest first, and then the unknown ones.

    A workbook names its version. A label on a server follows the version that was there when the
    label was first given, which `push` puts on record whenever it changes the guidelines.
    """
    versions = list(dict.fromkeys(state.guidelines_sha256))
    earlier_version = {
        (rater, item): version
        for version, items_by_rater in state.rated_under.items()
        for rater, items in items_by_rater.items()
        for item in items
    }
    # Release 0.1 recorded that the guidelines changed, but not what was rated by then.
    is_on_record = set(state.guidelines_sha256[:-1]) <= state.rated_under.keys()

    def version_of(entry: Entry) -> str | None:
        if len(versions) == 1:
            return versions[0]
        if entry.guidelines:
            return next(
                (sha256 for sha256 in versions if sha256.startswith(entry.guidelines)), None
            )
        if not is_on_record:
            return None
        latest = None if entry.was_imported else state.guidelines_sha256[-1]
        return earlier_version.get((entry.rater, entry.item), latest)

    totals = Counter(map(version_of, entries)) if versions else Counter()
    return tuple(
        GuidelinesVersion(version, totals[version])
        for version in (*versions, None)
        if totals[version]
    )

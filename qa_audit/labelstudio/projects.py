"""Our projects on a server: one for each benchmark and annotator."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from qa_audit.labelstudio.client import PAUSES, Client, Project, Unclear
from qa_audit.model.errors import shorten
from qa_audit.model.items import digest

# With room for one label only, a colleague's look or trial label would take the annotator's turn.
_ROOM_FOR_LABELS = 10
_LONGEST_TITLE = 50


@dataclass(frozen=True)
class Assignment:
    workspace_id: str
    benchmark: str
    rater: str

    @property
    def marker(self) -> str:
        """Titles may repeat and be edited, so this finds the project by its description."""
        return f"qa-audit:{digest([self.workspace_id, self.benchmark, self.rater])[:16]}"

    def among(self, projects: Iterable[Project], known: Iterable[tuple[int, str]]) -> list[Project]:
        """Its projects: those with the marker, or with an id and creation time on record."""
        known = set(known)
        return [
            p for p in projects if self.marker in p.description or (p.id, p.created_at) in known
        ]


def create_project(
    client: Client, assignment: Assignment, label_config: str, instructions: str
) -> Project:
    rater = shorten(assignment.rater, 20)
    try:
        return client.create_project(
            title=f"{shorten(assignment.benchmark, _LONGEST_TITLE - len(rater) - 3)} · {rater}",
            description=f"For {assignment.rater} only. [{assignment.marker}]",
            label_config=label_config,
            expert_instruction=instructions,
            show_instruction=True,
            show_skip_button=True,
            # Otherwise a skipped item never comes back.
            skip_queue="REQUEUE_FOR_ME",
            sampling="Sequential sampling",
            enable_empty_annotation=False,
            maximum_annotations=_ROOM_FOR_LABELS,
            show_collab_predictions=False,
        )
    except Unclear:
        time.sleep(PAUSES[1])
        made = assignment.among(client.projects(), ())
        if not made:
            raise
        return made[0]

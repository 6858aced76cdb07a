"""The practice task: a newcomer labels items whose labels are known, before any real work."""

from collections.abc import Collection

from qa_audit.tasks.verdict import VerdictTask
from qa_audit.workspace.projects import ProjectRecord, PushState
from qa_audit.workspace.ratings_log import PRACTICE_LOG


class PracticeTask(VerdictTask):
    """It asks the same question as the verdict task, but its answers are never ratings."""

    name = "practice"
    log_file = PRACTICE_LOG
    answer_noun = "practice answer"
    marker_words = ("practice",)
    title_suffix = " · practice"

    def people_on_server(self, state: PushState) -> list[str]:
        return state.trainees

    def project_records(self, state: PushState) -> list[ProjectRecord]:
        return state.practice_projects

    def assigned_items(
        self, state: PushState, person: str, items_on_server: Collection[str]
    ) -> set[str]:
        return set(items_on_server)


PRACTICE = PracticeTask()

"""Noticing that another copy of the workspace has pushed, so that this one cannot undo its design.

A push that changes the design gets a random id. The id is stored in the workspace first, and is
then written into the descriptions of the benchmark's projects. So a killed push, or a server that
was restored from a backup, leaves only ids that the workspace knows. An id that it does not know
comes from a copy whose changes it lacks.
"""

import re
import secrets
from dataclasses import asdict

from qa_audit.campaign.batch import Batch
from qa_audit.campaign.server.download import ServerSession
from qa_audit.model.errors import InputError, Suggestion
from qa_audit.model.items import digest
from qa_audit.model.notices import warn
from qa_audit.tasks.base import AnnotationTask
from qa_audit.tasks.registry import tasks_of
from qa_audit.views.html import item_html
from qa_audit.workspace.config import Config
from qa_audit.workspace.pushes import RecordedPush, read_pushes, write_pushes

BEHIND = "Another copy of this workspace has pushed to the server, and this copy lacks its changes."
CATCH_UP = "Ask whoever pushed to commit and share their changes, and then run `git pull`."


class PushHistory:
    """The pushes that this copy of the workspace knows of, and those that the server has seen."""

    def __init__(self, server: ServerSession) -> None:
        self._server = server
        self._pushes = read_pushes(server.workspace)
        # Several workspaces can share a server.
        self._prefix = f"push:{digest(server.roster.workspace_id)[:12]}:"
        self._stamp_pattern = re.compile(rf" ?\[{self._prefix}(\w+)\]")

    def unknown_ids(self) -> list[str]:
        """Return the ids of the pushes that are on the server but not in this copy."""
        on_server = {
            push_id
            for project in self._server.projects_at_start
            for push_id in self._stamp_pattern.findall(project.description)
        }
        return sorted(on_server - {push.id for push in self._pushes})

    def require_up_to_date(self, *, take_over: bool) -> None:
        """Refuse to go on from a copy that is behind, unless the user overrules the other copy."""
        unknown_ids = self.unknown_ids()
        if not unknown_ids:
            return
        if not take_over:
            raise InputError(
                f"{BEHIND} Going on could undo them, so nothing was changed.",
                place=self._server.client.url,
                fix=f"{CATCH_UP} After that, run this command again.",
                suggestions=[
                    Suggestion(
                        "If the other copy is lost, and this one should decide who labels what",
                        ["--take-over"],
                    )
                ],
            )
        warn(
            "This copy now decides who labels what. No label is deleted, but people and "
            "benchmarks that only the other copy knew must be added here before they can be pulled."
        )
        self._pushes += map(RecordedPush, unknown_ids)

    def warn_if_behind(self) -> None:
        """Say that a pull from a copy that is behind may miss answers."""
        if self.unknown_ids():
            warn(
                f"{BEHIND} Answers on items or by people that only the other copy knows are not "
                f"counted yet. {CATCH_UP} After that, pull again."
            )

    def record(self, task: AnnotationTask, batch: Batch, config: Config, choices: object) -> str:
        """Store a push if its design is new, and mark the benchmark's projects with its id.

        Call this before the projects are changed. `choices` is a JSON value that says who gets
        which items. Return the mark, for the projects that are still to be made.
        """
        design = self._design_hash(task, batch, config, choices)
        earlier = [push for push in self._pushes if push.benchmark == batch.name]
        if [push.design for push in earlier if push.task == task.name][-1:] == [design]:
            latest = earlier[-1]
        else:
            latest = RecordedPush(secrets.token_hex(6), batch.name, task.name, design)
            self._pushes.append(latest)
            write_pushes(self._server.workspace, self._pushes)
        stamp = f"[{self._prefix}{latest.id}]"
        self._stamp_projects(batch, stamp)
        return stamp

    def _design_hash(
        self, task: AnnotationTask, batch: Batch, config: Config, choices: object
    ) -> str:
        annotators = config.team_of(batch.name)
        adjudicator = config.adjudicator_of(batch.name)
        team = {*annotators, adjudicator or ""}
        return digest(
            {
                "choices": choices,
                "annotators": annotators,
                "adjudicator": adjudicator,
                "accounts": {name: self._server.roster.fingerprints_of(name) for name in team},
                "design": asdict(config.design_of(batch.name)),
                "blind": config.blind,
                "form": task.label_config(config.scale_of(batch.name), "", batch.words),
                "words": batch.words.phrases,
                "gold": {item.item_id: item.label for item in batch.gold},
                "guidelines": batch.guidelines,
                "views": {item: item_html(view) for item, view in batch.views.items()},
                # After --take-over the push is a new one, so that the other copy is behind.
                "overruled": [push.id for push in self._pushes if push.design is None],
            }
        )

    def _stamp_projects(self, batch: Batch, stamp: str) -> None:
        server = self._server
        for task in tasks_of(batch.state.task):
            for person in task.people_on_server(batch.state):
                identity = server.identity(task, batch.name, person)
                known = task.known_projects(batch.state, person)
                for project in identity.matching_projects(server.projects_at_start, known):
                    if stamp not in project.description:
                        text = self._stamp_pattern.sub("", project.description)
                        server.client.update_project(project.id, description=f"{text} {stamp}")

"""Who may label what. `push` writes these rows, and can always write them again."""

from __future__ import annotations

import hashlib
import uuid
from typing import Any

from django.conf import settings
from django.db import models


class Annotator(models.Model):
    """One person in one workspace."""

    workspace: models.CharField[str, str] = models.CharField(max_length=64)
    name: models.CharField[str, str] = models.CharField(max_length=64)
    # The account that the personal link signs in to, and all accounts that are this person's.
    user: models.ForeignKey[Any, Any] = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+"
    )
    account_ids = models.JSONField(default=list)
    # A link and its logins are tied to this value. Replacing it ends them.
    link_id: models.UUIDField[uuid.UUID, uuid.UUID] = models.UUIDField(
        default=uuid.uuid4, unique=True
    )
    # The signed part of the link, kept so that every push gives the same link.
    link_key: models.TextField[str, str] = models.TextField(default="")
    # A hash of each text of the guidelines that the person has been shown.
    guidelines_seen = models.JSONField(default=list)

    # Django adds these.
    user_id: int
    grants: models.Manager[Grant]

    class Meta:
        unique_together = (("workspace", "name"),)


class Grant(models.Model):
    """An annotator's right to work in one project."""

    annotator: models.ForeignKey[Annotator, Annotator] = models.ForeignKey(
        Annotator, models.CASCADE, related_name="grants"
    )
    project: models.ForeignKey[Any, Any] = models.ForeignKey(
        "projects.Project", models.CASCADE, related_name="+"
    )
    # The benchmark's name as the annotator may know it.
    title: models.TextField[str, str] = models.TextField()
    review: models.BooleanField[bool, bool] = models.BooleanField(default=False)
    # The verdicts that count. It is empty for the tasks of free_answers.py.
    labels = models.JSONField(default=list)
    # Items whose rating is in the workspace although no answer in this project gives it.
    settled_items = models.JSONField(default=list)
    # The language, the direction and the translated phrases of the annotator's pages.
    words = models.JSONField(default=dict)
    # Of a practice project: each item's label and reason, and how many must be right.
    practice = models.JSONField(default=dict)
    # The id of the practice project that the annotator must pass before this one opens.
    opened_by: models.IntegerField[int | None, int | None] = models.IntegerField(null=True)

    # Django adds this.
    project_id: int

    class Meta:
        unique_together = (("annotator", "project"),)

    def has_seen_guidelines(self) -> bool:
        return self._guidelines_hash() in self.annotator.guidelines_seen

    def mark_guidelines_seen(self) -> None:
        if not self.has_seen_guidelines():
            self.annotator.guidelines_seen.append(self._guidelines_hash())
            self.annotator.save(update_fields=["guidelines_seen"])

    def _guidelines_hash(self) -> str:
        return hashlib.sha256((self.project.expert_instruction or "").encode()).hexdigest()[:16]

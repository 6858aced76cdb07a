"""Links each annotator's email address to a short name.

The files in git hold only short names and fingerprints. The addresses stay in .qa-audit/.
"""

import os
import re
import secrets
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from qa_audit.model.errors import InputError
from qa_audit.model.items import digest
from qa_audit.model.scale import normalise_label
from qa_audit.model.version import FORMAT
from qa_audit.workspace.paths import PRIVATE, Workspace
from qa_audit.workspace.records import (
    append_record_lines,
    read_record,
    read_record_lines,
    write_record,
)

EMAIL = re.compile(r"[\w.%+'-]+@[\w-]+(\.[\w-]+)+")
NAME = re.compile(r"\w[\w.-]{0,39}")
_COMMAND_BY_FLAG = {"--adjudicator": "review", "--corrector": "fix", "--verifier": "fix"}
_EMAILS = "annotators.json"


@dataclass(frozen=True)
class _PublicRoster:
    """projects/.roster.json"""

    id: str
    # The fingerprints of each rater's email addresses.
    raters: dict[str, list[str]]


@dataclass(frozen=True, order=True)
class _ImportedPerson:
    """A line of projects/.imported-raters.jsonl, which git can merge when two clones import."""

    name: str
    # Two clones that have no roster yet choose different salts.
    salt: str
    fingerprint: str


@dataclass(frozen=True)
class _PrivateRoster:
    """.qa-audit/annotators.json"""

    emails: dict[str, list[str]]


class Roster:
    """The people of a workspace.

    A fresh clone has no email addresses. The fingerprints let it recognise people on the server.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._public_path = workspace.root / "projects" / ".roster.json"
        self._imported_path = workspace.root / "projects" / ".imported-raters.jsonl"
        self._workspace = workspace
        self._imported: list[_ImportedPerson] = []
        if self._imported_path.exists():
            lines = read_record_lines(self._imported_path, _ImportedPerson)
            self._imported = sorted({person for _, person in lines})
        self._newly_imported: list[_ImportedPerson] = []
        if self._public_path.exists():
            public = read_record(self._public_path, _PublicRoster)
        else:
            salt = self._imported[0].salt if self._imported else secrets.token_hex(8)
            public = _PublicRoster(id=salt, raters={})
        # Tells this workspace's projects from those of other workspaces on a shared server.
        self.workspace_id = public.id
        self._fingerprints = public.raters

    @cached_property
    def _emails(self) -> dict[str, list[str]]:
        path = self._workspace.root / PRIVATE / _EMAILS
        # Another user may read the workspace, but not its private folder.
        return read_record(path, _PrivateRoster).emails if os.access(path, os.R_OK) else {}

    def name_of(self, email: str) -> str | None:
        """Return the short name of the person with this address, or None for a stranger."""
        fingerprint = self._fingerprint(email)
        for name, fingerprints in self._fingerprints.items():
            if fingerprint in fingerprints:
                return name
        for person in self._imported:
            if person.fingerprint == self._fingerprint(email, person.salt):
                return self.main_name(person.name)
        return None

    def main_name(self, name: str) -> str:
        """Return the roster's name for a rater who was logged under another spelling or name."""
        if name in self._fingerprints:
            return name
        fingerprints = {person.fingerprint for person in self._imported if person.name == name}
        for other_name, others in self._fingerprints.items():
            if fingerprints.intersection(others):
                return other_name
        for person in self._imported:
            if person.fingerprint in fingerprints:
                return person.name
        return _same_name(name, self._names()) or name

    def shared_names(self) -> list[str]:
        """Return the names that two clones gave to different addresses."""
        fingerprints = {
            (name, self.workspace_id): set(known) for name, known in self._fingerprints.items()
        }
        shared = set()
        for person in self._imported:
            known = fingerprints.setdefault((person.name, person.salt), {person.fingerprint})
            if person.fingerprint not in known:
                shared.add(person.name)
        # Fingerprints with different salts can be compared only by a copy that has the address.
        for name, salt in fingerprints:
            here = {self._fingerprint(email, salt) for email in self.emails_of(name)}
            is_enrolled = salt == self.workspace_id and name in self._fingerprints
            if here and not is_enrolled and here.isdisjoint(fingerprints[name, salt]):
                shared.add(name)
        return sorted(shared)

    def email_of(self, name: str) -> str | None:
        """Return a person's first address, or None if this copy of the workspace has none."""
        return next(iter(self.emails_of(name)), None)

    def emails_of(self, name: str) -> list[str]:
        return [email for email in self._emails.get(name, []) if self.name_of(email) == name]

    def fingerprints_of(self, name: str) -> list[str]:
        return sorted(self._fingerprints.get(name, []))

    def knows(self, name: str) -> bool:
        return name in self._names()

    def enrol(
        self, person: str, other_raters: Collection[str] = (), flag: str = "--annotator"
    ) -> str:
        """Add a person, written as `EMAIL` or `NAME=EMAIL`, and return their short name.

        `other_raters` are the names that already have ratings. A new person gets one of those
        names only if it is written before the `=`. Messages name `flag` as the option to correct.
        """
        person = unicodedata.normalize("NFC", person)
        chosen_name, _, email = (part.strip() for part in person.rpartition("="))
        chosen_name = _same_name(chosen_name, self._names()) or chosen_name
        email = email.lower()
        if not EMAIL.fullmatch(email) or (chosen_name and not NAME.fullmatch(chosen_name)):
            raise InputError(
                f"{person!r} is not an email address.",
                fix=f"Write {flag} EMAIL or {flag} NAME=EMAIL, for one person at a time.",
            )
        known_name = self.name_of(email)
        if known_name and chosen_name and chosen_name != known_name:
            raise InputError(
                f"{email} is already the rater {known_name}.", fix=f"Leave out `{chosen_name}=`."
            )
        name = chosen_name or known_name or self._new_name(email, other_raters, flag)
        if self._fingerprint(email) not in self._fingerprints.setdefault(name, []):
            self._fingerprints[name].append(self._fingerprint(email))
        self._remember_email(name, email)
        return name

    def enrol_imported(self, email: str, other_raters: Collection[str]) -> str:
        """Return the short name for an address in a ratings file. `save_imported` stores it."""
        email = email.lower()
        name = self.name_of(email)
        if name is None:
            name = self._new_name(email, other_raters, "--annotator")
            person = _ImportedPerson(name, self.workspace_id, self._fingerprint(email))
            self._imported.append(person)
            self._newly_imported.append(person)
        self._remember_email(name, email)
        return name

    def alias(self, benchmark: str) -> str:
        """Return the name that annotators see for a benchmark in a blind audit."""
        return f"Set {digest([self.workspace_id, benchmark])[:6].upper()}"

    def save(self) -> None:
        write_record(self._public_path, _PublicRoster(self.workspace_id, self._fingerprints))
        self.save_imported()

    def save_imported(self) -> None:
        """Store the people whom `enrol_imported` added, and leave .roster.json as it is."""
        lines = [{"format": FORMAT, **vars(person)} for person in self._newly_imported]
        append_record_lines(self._imported_path, lines)
        self._newly_imported = []
        path = self._workspace.private() / _EMAILS
        write_record(path, _PrivateRoster(self._emails), private=True)

    def _names(self) -> set[str]:
        return {*self._fingerprints, *(person.name for person in self._imported)}

    def _remember_email(self, name: str, email: str) -> None:
        if email not in self._emails.setdefault(name, []):
            self._emails[name].append(email)

    def _new_name(self, email: str, other_raters: Collection[str], flag: str) -> str:
        """Make a short name from the start of an address. A number is added if it is taken."""
        stem = re.sub(r"[^\w.-]+", "-", email.partition("@")[0]).strip(".-")[:32] or "rater"
        namesake = _same_name(stem, other_raters)
        if namesake and not _same_name(stem, self._names()):
            command = _COMMAND_BY_FLAG.get(flag, "push")
            raise InputError(
                f"The workspace already has ratings by someone called {namesake}.",
                fix=f"If this is the same person, run `qa-audit {command} {flag} {stem}={email}`. "
                "If it is someone else, put a different name before the `=`.",
            )
        name = stem
        number = 1
        while _same_name(name, {*self._names(), *other_raters}):
            number += 1
            name = f"{stem}-{number}"
        return name

    def _fingerprint(self, email: str, salt: str | None = None) -> str:
        return digest([salt or self.workspace_id, email.strip().lower()])[:12]


def _same_name(name: str, names: Collection[str]) -> str | None:
    """Return the one of `names` that is `name`, apart from case, spacing and Unicode form."""
    if name in names:
        return name
    plain_name = normalise_label(name)
    return min((other for other in names if normalise_label(other) == plain_name), default=None)

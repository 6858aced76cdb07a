"""Which language a name, an ISO 639 code or a tag means, by ISO's tables and qwanqwa."""

import difflib
import gc
import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any

from qa_audit.model.catalogue import Language
from qa_audit.model.errors import InputError, listing, shorten
from qa_audit.model.notices import progress
from qa_audit.readers.language_names import STANDARD_MEMBERS, USUAL_NAMES

_TAG = re.compile(
    r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_](?:[a-z]{2}|\d{3}))?(?:_[a-z]{4}\d{4})?", re.IGNORECASE
)
_WRITTEN_AS = re.compile(
    r"(simplified|traditional) chinese|chinese[ ,(]+(simplified|traditional)\)?"
)
_HAN = {"simplified": "Hans", "traditional": "Hant"}
_NO_SCRIPT = ("Zxxx", "Zyyy", "Zzzz")


def _key(name: str) -> str:
    """A name apart from case, accents and spacing."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return " ".join(re.sub("[\u0300-\u036f]", "", letters).replace("-", " ").split())


@cache
def language_index() -> "LanguageIndex":
    progress("Loading the list of languages")
    # The collector would walk the growing graph again and again, for most of the time taken.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return LanguageIndex()
    finally:
        if collecting:
            gc.enable()


class LanguageIndex:
    def __init__(self) -> None:
        import iso639
        from qq import Database

        database = Database.load()
        self._scripts = {script.iso_15924 for script in database.all_scripts}
        known = {one.iso_639_3: one for one in database.all_languoids if one.iso_639_3}
        active = [one for one in iso639.ALL_LANGUAGES if one.status == "A" and one.scope != "S"]
        self.members: dict[str, list[str]] = {}
        for one in sorted(active, key=lambda one: one.part3):
            self.members.setdefault(one.macrolanguage or "", []).append(one.part3)
        self.languages = {one.part3: self._described(one, known) for one in active}
        self._in_wikipedia = {code for code, one in known.items() if one.wikipedia}
        self._codes = {
            one.part3: one.retire_change_to
            for one in iso639.ALL_LANGUAGES
            if one.retire_change_to in self.languages
        }
        self._codes |= {"iw": "heb", "in": "ind", "ji": "yid", "jw": "jav", "mo": "ron"}
        self._codes |= {
            code: one.part3 for one in active for code in (one.part1, one.part2b, one.part3) if code
        }
        self._names: dict[str, set[str]] = {}
        self._endonyms: dict[str, set[str]] = {}
        for one in active:
            other = known.get(one.part3)
            names = [
                one.name,
                *(text for name in one.other_names or () for text in (name.print, name.inverted)),
            ]
            for name in (*names, *([other.name] if other and other.name else [])):
                for form in (name, name.partition(" (")[0]):
                    self._names.setdefault(_key(form), set()).add(one.part3)
            if other and other.endonym:
                self._endonyms.setdefault(_key(other.endonym), set()).add(one.part3)
        self._names |= {_key(name): {code} for name, code in USUAL_NAMES.items()}

    def _described(self, one: Any, known: dict[str, Any]) -> Language:
        code, own = one.part3, known.get(one.part3)
        kin = [
            known[c]
            for c in (code, STANDARD_MEMBERS.get(code), *self.members.get(code, ()))
            if c in known
        ]
        families = (
            k.family_tree[-1].name if k.family_tree else "Isolate" for k in kin if k.glottocode
        )
        scripts = (
            [s.iso_15924 for s in own.canonical_scripts if s.iso_15924 not in _NO_SCRIPT]
            if own
            else []
        )
        usual = [name.title() for name, other in USUAL_NAMES.items() if other == code]
        return Language(
            code,
            re.sub(r" \((macrolanguage|individual language|\d+-)\)", "", one.name),
            next(families, None),
            "Latn" if "Latn" in scripts else next(iter(scripts), None),
            one.macrolanguage,
            also=tuple(filter(None, (one.part1, own and own.endonym, *usual))),
        )

    def resolve(self, written: str, place: str) -> tuple[str, str | None]:
        """The ISO 639-3 code, and the script if one is given."""
        if han := _WRITTEN_AS.fullmatch(written.lower()):
            return "zho", _HAN[han[1] or han[2]]
        tag = _TAG.fullmatch(written)
        script = tag[2].title() if tag and tag[2] else None
        code = self._codes.get(tag[1].lower()) if tag and script in (None, *self._scripts) else None
        # `ga` is Irish and `Ga` may be Ga. `nan` is Min Nan, and `NaN` is a missing value.
        if code and tag and (tag[1].islower() or tag[1].isupper()):
            return code, script
        found = self.named(written) | ({code} if code and tag and tag[1].istitle() else set())
        if len(found) == 1:
            return found.pop(), script if code else None
        if found:
            raise InputError(
                f"{written} could be {self._listed(found)}.",
                place=place,
                fix="Write the code of the one that you mean.",
            )
        raise self._unknown(written, place)

    def named(self, name: str) -> set[str]:
        """A macrolanguage's name means the macrolanguage, though a member may share it."""
        found = self._names.get(_key(name)) or self._endonyms.get(_key(name), set())
        return {code for code in found if self.languages[code].macrolanguage not in found}

    def with_wikipedia(self, codes: Collection[str]) -> set[str]:
        return self._in_wikipedia.intersection(codes)

    def _unknown(self, written: str, place: str) -> InputError:
        key = _key(written)
        wider = {
            c for name, codes in self._names.items() if f" {key} " in f" {name} " for c in codes
        }
        if wider and len(key) > 3:
            return InputError(
                f"{written} could be {self._listed(wider)}.",
                place=place,
                fix="Write the code of the one that you mean.",
            )
        close = {
            c
            for name in difflib.get_close_matches(key, self._names, 3, 0.8)
            for c in self._names[name]
        }
        return InputError(
            f"There is no language {shorten(written)!r}.",
            place=place,
            fix=f"Did you mean {self._listed(close)}?"
            if close
            else "Write a name, an ISO 639 code or a tag like isl_Latn. Put `;` between several.",
        )

    def _listed(self, codes: Iterable[str]) -> str:
        return listing((f"{self.languages[code].name} ({code})" for code in sorted(codes)), 20)

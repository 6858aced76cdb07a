"""Gathers facts about languages from ISO 639-3 (python-iso639), Glottolog (qwanqwa) and CLDR.

CLDR, the Unicode Common Locale Data Repository, comes with Babel.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from qa_audit.catalogue.languages.aliases import STANDARD_MEMBERS, USUAL_NAMES
from qa_audit.catalogue.languages.glottolog import read_languoids
from qa_audit.model.catalogue import Language

# Two-letter codes that ISO 639 has withdrawn, but that datasets still use.
_FORMER_CODES = {"iw": "heb", "in": "ind", "ji": "yid", "jw": "jav", "mo": "ron"}
# ISO 15924's codes for an unwritten language, and for an undetermined or uncoded script.
_NO_SCRIPT = ("Zxxx", "Zyyy", "Zzzz")
_ACTIVE_STATUS = "A"
# The scope of codes such as `mul` and `und`, which stand for no single language.
_SPECIAL_SCOPE = "S"


class LanguageTables:
    """The three registries, joined on the ISO 639-3 code.

    Attributes:
        languages: Each language by its code.
        codes: The ISO 639-3 code that each current or former ISO 639 code stands for.
        members: The codes of the members of each macrolanguage.
        names: Each name in ISO 639-3 and Glottolog, with its code.
        lesser_names: CLDR's names and the languages' own names, each with its code. They are
            tried only if nothing in `names` matches.
        varieties: The tag for each name such as "Brazilian Portuguese".
        scripts: The English name of each script, by its code.
        regions: The English name of each region, by its code.
        in_wikipedia: The codes of the languages that have an edition of Wikipedia.
    """

    def __init__(self) -> None:
        import iso639
        from babel.core import Locale, get_global

        iso_entries = sorted(iso639.ALL_LANGUAGES, key=lambda entry: entry.part3)
        self._iso = {
            entry.part3: entry
            for entry in iso_entries
            if entry.status == _ACTIVE_STATUS and entry.scope != _SPECIAL_SCOPE
        }
        self._languoids = read_languoids()
        self._likely_subtags = get_global("likely_subtags")
        self._cldr_aliases = get_global("language_aliases")
        self._languages_by_region = get_global("territory_languages")
        english = Locale("en")

        self.scripts: dict[str, str] = dict(english.scripts)
        self.regions: dict[str, str] = dict(english.territories)
        self.varieties = {name: tag for tag, name in english.languages.items() if "_" in tag}
        self.codes = self._collect_codes(iso_entries)
        self.members = self._collect_members()
        self.in_wikipedia = {
            code for code, languoid in self._languoids.items() if languoid.has_wikipedia
        }
        self.names = [(name, code) for code in self._iso for name in self._names_of(code)]
        self.lesser_names = self._collect_lesser_names(english.languages)
        names_by_code: dict[str, list[str]] = {}
        for name, code in (*self.names, *self.lesser_names, *USUAL_NAMES.items()):
            names_by_code.setdefault(code, []).append(name)
        self.languages = {code: self._build_language(code, names_by_code) for code in self._iso}

    def likely_script(self, code: str, region: str = "") -> str | None:
        """Return the script in which a language is most often written, in a region if one is given.

        CLDR is asked first. If it does not know, and qwanqwa lists exactly one script, that is it.
        """
        # CLDR lists a standard member, such as arb, under the alias of its macrolanguage.
        tags = [tag for tag in (self._iso[code].part1, code, self._cldr_aliases.get(code)) if tag]
        regional_tags = [f"{tag}_{region}" for tag in tags]
        for tag in regional_tags + tags:
            if tag in self._likely_subtags:
                script: str = self._likely_subtags[tag].split("_")[1]
                if script not in _NO_SCRIPT:
                    return script
        if code not in self._languoids:
            return None
        scripts = self._languoids[code].scripts
        if len(scripts) == 1 and scripts[0] not in _NO_SCRIPT:
            return scripts[0]
        return None

    def is_official(self, code: str, region: str) -> bool:
        """Return whether a language has an official status in a region."""
        return any(
            usage["official_status"] and self.codes.get(tag.partition("_")[0]) == code
            for tag, usage in self._languages_by_region.get(region, {}).items()
        )

    def _collect_codes(self, iso_entries: Sequence[Any]) -> dict[str, str]:
        codes = {
            entry.part3: entry.retire_change_to
            for entry in iso_entries
            if entry.retire_change_to in self._iso
        }
        codes |= _FORMER_CODES
        for code, entry in self._iso.items():
            for other_code in filter(None, (entry.part1, entry.part2b, code)):
                codes[other_code] = code
        return codes

    def _collect_members(self) -> dict[str, list[str]]:
        members: dict[str, list[str]] = {}
        for code, entry in self._iso.items():
            if entry.macrolanguage:
                members.setdefault(entry.macrolanguage, []).append(code)
        return members

    def _collect_lesser_names(self, cldr_names: Mapping[str, str]) -> list[tuple[str, str]]:
        names = [(name, self.codes[tag]) for tag, name in cldr_names.items() if tag in self.codes]
        for code, languoid in self._languoids.items():
            if languoid.endonym and code in self._iso:
                names.append((languoid.endonym, code))
        return names

    def _names_of(self, code: str) -> list[str]:
        """Return a language's registered names, each with and without what it has in brackets."""
        entry = self._iso[code]
        names = [entry.name]
        for other_name in entry.other_names or ():
            names += [other_name.print, other_name.inverted]
        languoid = self._languoids.get(code)
        if languoid and languoid.name:
            names.append(languoid.name)
        return [form for name in names for form in (name, name.partition(" (")[0])]

    def _build_language(self, code: str, names_by_code: Mapping[str, list[str]]) -> Language:
        entry = self._iso[code]
        name = re.sub(r" \((macrolanguage|individual language|\d+-)\)", "", entry.name)
        search_terms = {entry.part1, *names_by_code[code]}
        macrolanguage = entry.macrolanguage
        # A standard member is also looked up by its macrolanguage's names and codes.
        if macrolanguage and STANDARD_MEMBERS.get(macrolanguage) == code:
            search_terms |= {macrolanguage, self._iso[macrolanguage].part1}
            search_terms.update(names_by_code[macrolanguage])
        return Language(
            code=code,
            name=name,
            family=self._family_of(code),
            script=self.likely_script(code),
            macrolanguage=macrolanguage,
            also=tuple(sorted(filter(None, search_terms - {code, name}))),
        )

    def _family_of(self, code: str) -> str | None:
        """Return a language's top-level family. A macrolanguage takes that of its members."""
        related_codes = (code, STANDARD_MEMBERS.get(code), *self.members.get(code, ()))
        languoids = [self._languoids[key] for key in related_codes if key in self._languoids]
        for languoid in languoids:
            if languoid.family:
                return languoid.family
        # Only a language can be an isolate. A dialect or a family without a parent is a data gap.
        return "Isolate" if any(languoid.is_language for languoid in languoids) else None

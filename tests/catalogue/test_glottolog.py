from qq import Database

from qa_audit.catalogue.languages.glottolog import Languoid, read_languoids


def test_our_reading_of_qwanqwas_file_is_what_its_own_loader_gives():
    expected = {
        each.iso_639_3: Languoid(
            name=each.name,
            endonym=each.endonym,
            family=each.family_tree[-1].name if each.family_tree else None,
            is_language=bool(each.glottocode) and each.is_language,
            scripts=tuple(script.iso_15924 for script in each.canonical_scripts),
            has_wikipedia=bool(each.wikipedia),
        )
        for each in Database.load().all_languoids
        if each.iso_639_3
    }
    assert len(expected) > 7000
    assert read_languoids() == expected

import csv
import random
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect
from support import BASE, cli, wide, write_csv, write_jsonl

from qa_audit.catalogue.languages import downloads as language_files

HEADER = ["benchmark", "dataset", "language", "task", "construction"]


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QA_AUDIT_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def facts(data):
    folder = data / "languages"
    return [
        "--glottolog",
        folder / "glottolog_5.1_languages.csv",
        "--resource-classes",
        folder / "lang2tax.txt",
    ]


def catalogue(*rows, header=HEADER):
    return write_csv("catalogue.csv", [header, *(row.split(",") for row in rows)])


def of_languages(*written):
    return write_csv(
        "catalogue.csv", [HEADER, *(["b", f"d{n}", one, "", ""] for n, one in enumerate(written))]
    )


@pytest.fixture
def generated(data):
    """A generated catalogue of invented benchmarks in real languages, and its truth."""
    read = partial(pd.read_csv, keep_default_na=False, dtype=str)
    glottolog = read(data / "languages" / "glottolog_5.1_languages.csv")
    meta = read(data / "languages" / "linguameta.tsv", sep="\t")
    known = meta.merge(
        glottolog[glottolog.Level == "language"], left_on="iso_639_3_code", right_on="ISO639P3code"
    )
    known["speakers"] = pd.to_numeric(known.estimated_number_of_speakers)
    chosen, lot = known.nlargest(219, "speakers").to_dict("records"), random.Random(0)
    rows = []
    for number in range(242):
        suites = {
            f"Generated {number % 51}",
            *(f"Generated {lot.randrange(51)}" for _ in range(number % 7 == 0)),
        }
        task = lot.choice(["QA", "NLI", "translation", "NER", "reasoning"])
        for one in [chosen[number % 219], *lot.sample(chosen[:150], lot.choice([0, 1, 3, 12]))]:
            code = one["iso_639_3_code"]
            own = random.Random(f"{number}{code}")
            made, grounded = (
                own.choice(["native", "adapted", "translated", "machine-translated", ""]),
                own.choice(["yes", "no", ""]),
            )
            for suite in sorted(suites):
                written = lot.choice(
                    [code, one["bcp_47_code"], f"{code}_{one['writing_systems'][:4] or 'Latn'}"]
                )
                rows.append(
                    [suite, f"set-{number}", written, task, made, grounded, code, one["Macroarea"]]
                )
    truth = pd.DataFrame(rows, columns=[*HEADER, "cultural_grounding", "code", "area"])
    truth.drop(columns=["code", "area"]).to_csv("catalogue.csv", index=False)
    return truth


def test_a_generated_catalogue_matches_counts_made_with_pandas(generated, facts):
    found = cli("coverage", "catalogue.csv", *facts, "--json").json
    pairs, held = (
        generated.drop_duplicates(["dataset", "code"]),
        generated.groupby("code").benchmark.nunique(),
    )
    assert [found[key] for key in ("benchmarks", "datasets", "languages")] == [51, 242, 219]
    assert (found["overall"]["pairs"], len(pairs) < len(generated)) == (len(pairs), True)
    assert found["single_benchmark_languages"] == (held == 1).sum() > 0
    assert {one["code"]: len(one["benchmarks"]) for one in found["by_language"]} == held.to_dict()
    made = pairs[pairs.construction != ""].replace("machine-translated", "translated")
    assert found["construction"] == pytest.approx(
        made.construction.value_counts(normalize=True).to_dict()
    )
    assert {one["name"]: one["languages"] for one in found["by_macroarea"]} == pairs.groupby(
        "area"
    ).code.nunique().to_dict()
    for one in found["by_macroarea"]:
        grounded = pairs[
            (pairs.area == one["name"]) & (pairs.cultural_grounding != "")
        ].cultural_grounding
        assert one["translated"] == pytest.approx(
            (made[made.area == one["name"]].construction == "translated").mean()
        )
        assert one["culturally_grounded"] == pytest.approx((grounded == "yes").mean())
    assert {
        task: sum(own.values()) for task, own in found["tasks"].items()
    } == pairs.task.value_counts().to_dict()
    assert found["needs_review"]["construction"] == (pairs.construction == "").sum()
    shuffled = pd.read_csv("catalogue.csv", keep_default_na=False).sample(frac=1, random_state=0)
    shuffled.to_excel("catalogue.xlsx", index=False)
    assert cli("coverage", "catalogue.xlsx", *facts, "--json").json == found


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        (
            "isl",
            ["Icelandic", "icelandic", "is", "IS", "isl", "ice", "isl_Latn", "is-IS", "íslenska"],
        ),
        ("nan", ["nan", "nan_Latn", "Min Nan Chinese"]),
        ("zho", ["zh", "Chinese", "zho_Hant", "zh-Hans-CN", "Chinese (Simplified)"]),
        ("swa", ["Swahili", "sw", "swa"]),
        ("nob", ["Norwegian Bokmål", "nb", "Norwegian Bokmal"]),
        ("nor", ["no", "Norwegian"]),
        ("msa", ["ms", "msa"]),
        ("heb", ["Hebrew", "he", "iw"]),
        ("ell", ["Greek", "el"]),
        ("nau", ["na", "NaN"]),
        ("por", ["pt-br", "pt_BR", "Brazilian Portuguese", "Portuguese (Brazil)"]),
        ("yue", ["zh-yue", "Cantonese"]),
        ("cat", ["ca-valencia", "['ca']", "ca, cat"]),
    ],
)
def test_names_codes_and_tags_are_one_language(code, spellings):
    assert [
        one["code"]
        for one in cli("coverage", of_languages(*spellings), "--json").json["by_language"]
    ] == [code]


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("Tonga", ["(ton)", "(toi)", "(tog)"]),
        ("Ndebele", ["(nbl)", "(nde)"]),
        ("Ga", ["(gaa)", "Irish (gle)"]),
        ("Icelandik", ["Did you mean Icelandic (isl)"]),
        ("isl_Latm", ["no language"]),
        ("en-de", ["pair of languages", "German (deu)"]),
        ("en-zh", ["pair of languages"]),
        ("Yi", ["(iii)", "(yid)"]),
        ("MSA", ["(arb)", "(msa)"]),
        ("Karen", ["(ksw)"]),
        ("Qqqq;Zzzz;Xxxx", ["'Qqqq'", "Zzzz, Xxxx"]),
    ],
)
def test_an_ambiguous_or_unknown_language_lists_the_candidates(written, words):
    assert cli("coverage", of_languages("is", written), code=2).refused("row 3", *words)


def test_macrolanguages_and_nan_get_their_facts(facts):
    run = cli(
        "coverage",
        of_languages("ara", "zho", "swa", "nan", "arb", "Basque", "yo"),
        *facts,
        "--json",
    )
    keys = ("family", "scripts", "macroarea", "resource_class")
    assert {one["code"]: [one[key] for key in keys] for one in run.json["by_language"]} == {
        "ara": ["Afro-Asiatic", ["Arab"], "Eurasia", 5],
        "arb": ["Afro-Asiatic", ["Arab"], "Eurasia", 5],
        "zho": ["Sino-Tibetan", ["Hans"], "Eurasia", 5],
        "nan": ["Sino-Tibetan", ["Hans"], "Eurasia", 1],
        "swa": ["Atlantic-Congo", ["Latn"], "Africa", 2],
        "eus": ["Isolate", ["Latn"], "Eurasia", 4],
        "yor": ["Atlantic-Congo", ["Latn"], "Africa", 2],
    }
    assert "arb in ara, nan in zho" in run.err
    assert cli("coverage", "catalogue.csv", "--macrolanguages", "--json").json["languages"] == 5


def test_the_script_is_the_tags_or_else_the_likeliest():
    expected = {
        "Punjabi": "Guru",
        "pa-PK": "Arab",
        "kk": "Cyrl",
        "sa": "Deva",
        "uzn": "Latn",
        "zh-tw": "Hant",
        "Hindi (Latin)": "Latn",
    }
    pairs = cli("coverage", of_languages(*expected, "hi;hi_Latn", "yi", "kok"), "--json").json
    assert [pair["scripts"] for pair in pairs["pairs"]][:8] == [
        *([s] for s in expected.values()),
        ["Deva", "Latn"],
    ]
    assert "Isolate" not in {one["family"] for one in pairs["by_language"]}


def test_lists_and_marks_of_the_unknown_are_not_names():
    header = ["Benchmark Name", "Dataset Name", "language", "language_code", "task", "audit"]
    rows = catalogue("A;B,x,Icelandic!,is,#N/A,N/A", "C,?,x,is,QA,", "D,?,x,is,QA,", header=header)
    found = cli("coverage", rows, "--json").json
    assert (found["benchmarks"], found["datasets"], list(found["tasks"])) == (
        4,
        3,
        ["QA", "unknown"],
    )


def test_a_catalogue_alone_is_exported_and_verified():
    cli("init")
    cli("coverage", of_languages("is"))
    cli("export", "--format", "csv")
    cli("verify")
    cli("coverage", of_languages("is", "fo"))
    assert "coverage-family.csv" in cli("export", "--format", "markdown").err
    cli("verify", code=1)


def test_an_audit_that_a_row_names_goes_to_its_own_language_only():
    cli("import", wide(BASE, "quiz.csv"))
    rows = catalogue("B,d,is;da;sv,quiz", header=[*HEADER[:3], "audit"])
    assert cli("coverage", rows, "--json").json["overall"]["audited"] == 0
    pairs = cli("coverage", rows, "--language", "is", "--json").json["pairs"]
    assert [pair["language"] for pair in pairs if pair["ok"]] == ["isl"]
    assert "Language: Icelandic (isl)" in cli("card").out


def test_every_language_above_class_1_is_found(data, facts):
    listed = [
        line.rsplit(",", 1)
        for line in (data / "languages" / "lang2tax.txt").read_text("utf-8").splitlines()
    ]
    upper = {name: int(level) for name, level in listed if int(level) > 1}
    found = cli("coverage", of_languages(*upper), *facts, "--json").json["by_language"]
    assert sorted(one["resource_class"] for one in found) == sorted(upper.values())


def test_without_the_publishers_files_those_columns_are_unknown():
    run = cli("coverage", of_languages("is"), "--json")
    (one,) = run.json["by_language"]
    assert (one["family"], one["macroarea"], one["resource_class"]) == ("Indo-European", None, None)
    assert (run.json["construction"]["native"], "--download" in run.err) == (None, True)


def test_they_are_downloaded_on_request_and_once(data, monkeypatch):
    def publish(name, file):
        url = f"http://127.0.0.1:{server.server_port}/{file}"
        monkeypatch.setattr(language_files, name, replace(getattr(language_files, name), url=url))

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=data / "languages")
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        publish("RESOURCE_CLASSES", "lang2tax.txt")
        for wrong in ("absent.csv", ""):
            publish("GLOTTOLOG", wrong)
            assert cli("coverage", of_languages("is"), "--download", code=1).refused("--glottolog")
        publish("GLOTTOLOG", "glottolog_5.1_languages.csv")
        cli("coverage", "catalogue.csv", "--download")
        server.shutdown()
    (one,) = cli("coverage", "catalogue.csv", "--json").json["by_language"]
    assert (one["macroarea"], one["resource_class"]) == ("Eurasia", 2)


def test_what_is_unknown_disputed_or_doubtful_needs_review():
    rows = (
        "A,d,is,QA,native,,",
        "B,D,isl,qa,translated,,",
        "A,e,is;fo,QA,translated,The paper says so,0.3",
        "B,e,fo,QA,machine-translated,,",
        "A,f,,,,,",
    )
    found = cli(
        "coverage",
        catalogue(*rows, header=[*HEADER, "construction_evidence", "construction_confidence"]),
        "--json",
    ).json
    assert [found[key] for key in ("benchmarks", "datasets", "languages")] == [2, 3, 2]
    assert [
        (p["benchmarks"], p["judgements"]["construction"]["value"], p["review"]["construction"])
        for p in found["pairs"]
    ] == [
        (["A", "B"], None, "conflicting: native or translated"),
        (["A", "B"], "machine-translated", "low confidence"),
        (["A"], "translated", "low confidence"),
        (["A"], None, "unknown"),
    ]
    assert found["pairs"][1]["judgements"]["construction"]["evidence"] == "The paper says so"
    assert (found["construction"]["translated"], found["needs_review"]["language"]) == (1, 1)


def test_a_faulty_catalogue_is_refused_with_its_place():
    assert cli("coverage", catalogue("A,d,is,QA,translted"), code=2).refused(
        "row 2", "'translted'", "native, adapted"
    )
    assert cli("coverage", catalogue("A,d,is,QA,native", ",e,is,QA,native"), code=2).refused(
        "row 3", "no benchmark"
    )
    assert cli("coverage", catalogue("A,d", header=["name", "size"]), code=2).refused(
        "benchmark, dataset, language"
    )
    assert cli(
        "coverage",
        write_jsonl("c.jsonl", [{"benchmark": "A", "language": ["is"], "year": "last"}]),
        code=2,
    ).refused("year")
    assert cli(
        "coverage", of_languages("is"), "--resource-classes", "catalogue.csv", code=2
    ).refused("line 1", "lang2tax")


def test_an_audit_stands_beside_its_own_language_only():
    cli("import", wide(BASE, "quiz.csv"))
    rows = catalogue("Suite,quiz,is,QA,translated", "Suite,quiz,fo,QA,translated")
    assert "2 pairs of a dataset and a language match" in cli("coverage", rows).err
    found = cli("coverage", rows, "--language", "Icelandic", "--json").json
    assert {one["code"]: one["summary"]["ok"] for one in found["by_language"]} == {
        "fao": None,
        "isl": pytest.approx(7 / 18),
    }
    cli("export", "--format", "csv", "--format", "html")
    cli("verify")
    table = Path("analysis/tables/coverage-languages.csv")
    table.write_text(table.read_text("utf-8").replace("0.3888", "0.9888"), "utf-8")
    assert "coverage-languages.csv" in cli("verify", code=1).out


@pytest.mark.browser
def test_the_page_in_a_browser(generated, facts, page):
    odd = "<img src=x onerror=alert(1)> & </script>"
    with Path("catalogue.csv").open("a", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow([odd, "=1+1", "Faroese", "$x$", "native", "yes"])
    cli("init")
    cli("coverage", "catalogue.csv", *facts)
    files = cli("export", "--json").json["files"]
    assert {"coverage.html", "tables/coverage-macroarea.tex", "figures/coverage-tasks.pdf"} <= set(
        files
    )
    errors = []
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(Path("analysis/coverage.html").resolve().as_uri())
    expect(page.locator("section:visible dd")).to_have_text(
        [
            "52",
            "243",
            "220",
            str(int(generated.groupby("code").benchmark.nunique().eq(1).sum()) + 1),
            "0",
        ]
    )
    page.get_by_role("link", name="Representativeness").click()
    expect(page.locator("section:visible h2")).to_have_text("Representativeness")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4

    page.get_by_role("link", name="Benchmarks").click()
    rows = page.locator("#benchmarks tbody tr:visible")
    page.locator("#benchmarks").get_by_role("button", name="Pairs").press("Enter")
    sizes = [int(cell) for cell in rows.locator("td:nth-child(4)").all_inner_texts()]
    assert (len(sizes), sizes) == (52, sorted(sizes, reverse=True))
    page.get_by_label("Search").fill("faroese")
    expect(rows.locator("td:first-child bdi")).to_have_text([odd])

    page.get_by_role("link", name="Look up a language").click()
    for query in ("Yorùbá", "yo", "yor_Latn"):
        page.get_by_label("Language").fill(query)
        expect(page.locator("#languages details[open] summary")).to_contain_text(["Yoruba (yor)"])
    assert (
        page.locator("#languages tbody tr:visible").count()
        == generated[generated.code == "yor"].dataset.nunique()
    )
    page.get_by_label("Language").fill("Klingon")
    expect(page.locator("#languages output")).to_have_text("None in this catalogue")
    assert (errors, len(page.requested)) == ([], 1)

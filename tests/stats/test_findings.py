"""The other coefficients, the findings, and the study's Table 1."""

import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import BASE, cells, cli, long_rows, wide, write_csv

import qa_audit
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.scale import ErrorType, Scale
from qa_audit.stats.agreement import band_name
from qa_audit.stats.findings import summarise_flaws
from qa_audit.stats.groups import GroupMean
from qa_audit.stats.patterns import Patterns


def scored(case, *flags):
    return cli("score", wide(case), *flags, "--json").benchmark


def test_paper_gives_table_1_from_the_workbook_as_it_is(study, expected):
    run = cli("score", study / "annotated.xlsx", "--paper", "--json")
    results = {b["name"]: b for b in run.json["benchmarks"]}
    keys = {
        "value": "gwet",
        "se": "gwet_se",
        "low": "gwet_low",
        "high": "gwet_high",
        "p_value": "gwet_p",
    }
    for name, row in expected.items():
        for ours, theirs in keys.items():
            assert results[name]["alpha"][ours] == pytest.approx(float(row[theirs]), abs=1e-6)
        assert (results[name]["raters"], results[name]["items"]) == (3, int(row["items"]))
    for left_out in ("dataset_overview", "SLEPPTiceling", "rater_3_not_pedantic", "athugasemd"):
        assert left_out in run.err


@pytest.mark.parametrize("metric", ["ordinal", "interval", "nominal"])
def test_the_workbook_gives_krippendorffs_alphas(study, expected, metric):
    run = cli(
        "score", study / "annotated.xlsx", "--sheet", "[a-z]*_sample", "--metric", metric, "--json"
    )
    alphas = {b["name"]: b["alpha"]["value"] for b in run.json["benchmarks"]}
    assert alphas == pytest.approx(
        {name: float(row[metric]) for name, row in expected.items()}, abs=1e-6
    )
    assert "left out by --sheet" in run.err


def test_paper_does_not_mix_with_another_method():
    assert cli("score", wide(BASE), "--paper", "--metric", "ordinal", code=2).refused(
        "--paper sets"
    )


def test_published_fleiss_kappas(data):
    flags = ["--metric", "nominal", "--json"]
    counted = cli(
        "score", data / "ratings/gwet_distrib6raters_counts.csv", "--layout", "counts", *flags
    ).benchmark
    assert counted["coefficients"]["fleiss_kappa"] == pytest.approx(0.4139265, abs=1e-7)
    assert counted["by_rater"] == counted["coefficients"]["cohen_kappa"] == []
    diagnoses = cli("score", data / "ratings/fleiss1971_diagnoses.csv", *flags).benchmark
    assert diagnoses["coefficients"]["fleiss_kappa"] == pytest.approx(0.430245, abs=1e-6)
    assert diagnoses["findings"] is None


def test_known_coefficients():
    assert scored(BASE)["coefficients"]["fleiss_kappa"] == pytest.approx(0.495327, abs=1e-6)
    skewed = scored("|".join(["OK OK OK"] * 19 + ["OK OK F"]))["coefficients"]
    assert skewed["gwet_ac1"] == pytest.approx(0.96611, abs=1e-5)
    # Weights 1, 2/3, 0 sum to 17/3; one item of twenty has four of six pairs a step apart.
    chance = 17 / 3 / 6 * 2 * (1 / 60) * (59 / 60)
    assert skewed["gwet_ac2"] == pytest.approx((1 - 4 / 6 / 3 / 20 - chance) / (1 - chance))
    assert skewed["alpha_by_label"]["IC"] is None


def test_cohens_kappa_uses_the_items_that_both_rated():
    result = scored(BASE + "| IC - OK")["coefficients"]
    first, second = (
        np.array([["IC", "F", "OK"].index(row[r]) for row in cells(BASE)]) for r in (0, 1)
    )
    by_hand = 1 - np.mean((first - second) ** 2) / np.mean((first[:, None] - second) ** 2)
    assert result["cohen_kappa"][0] == {
        "raters": ["rater_1", "rater_2"],
        "items": 6,
        "kappa": pytest.approx(by_hand),
    }
    assert ([pair["items"] for pair in result["cohen_kappa"]], result["fleiss_items"]) == (
        [6, 7, 6],
        6,
    )


def test_a_labels_alpha_is_that_of_the_two_way_choice():
    merged = scored(BASE.replace("IC", "OK"), "--metric", "nominal")["alpha"]["value"]
    assert scored(BASE)["coefficients"]["alpha_by_label"]["F"] == pytest.approx(merged)


def test_without_variation_only_chance_free_measures_are_defined():
    result = scored("OK OK OK | OK OK OK")
    assert (result["raw_agreement"], result["coefficients"]["gwet_ac1"]) == (1, 1)
    assert (
        result["coefficients"]["fleiss_kappa"] is result["coefficients"]["mean_cohen_kappa"] is None
    )


def test_bands_start_at_their_thresholds():
    names = [band_name(alpha) for alpha in (-0.1, 0.199, 0.2, 0.4, 0.6, 0.8)]
    assert names == [
        "unacceptable",
        "unacceptable",
        "questionable",
        "good",
        "very good",
        "excellent",
    ]


def test_flawed_items_by_rule_and_proportions_by_rater():
    result = scored(BASE + "| F OK -")
    shares = {
        kind: [e["value"] * 7 for e in result["findings"][kind].values()]
        for kind in ("flawed", "worst")
    }
    assert shares == {"flawed": pytest.approx([6, 3, 3]), "worst": pytest.approx([2, 2, 1])}
    third = result["by_rater"][2]
    assert (third["ratings"], third["proportions"]["IC"]["value"]) == (6, pytest.approx(2 / 6))


def test_error_types_are_shares_of_the_ratings_that_name_one():
    kinds = (ErrorType("a", "A", "G"), ErrorType("b", "B", "G"))
    patterns = Patterns.of(np.array([[2, 2, 0], [0, 1, 3]]))
    found = summarise_flaws(
        [(1, patterns)],
        Scale(("IC", "F", "OK"), {}, kinds),
        Estimate(0.25, 0.1, 0.5),
        200,
        [("a", "b"), ("a",), ("old",), ("b",)],
    )
    assert [(s.code, s.share) for s in found.error_types] == [
        (None, 0.75),
        ("a", 0.5),
        ("b", 0.5),
        (None, 0.25),
        ("old", 0.25),
    ]
    assert (found.flawed_ratings, found.estimated_worst_items) == (5, Estimate(50, 20, 100))


def test_groups_are_compared_over_benchmarks_not_items():
    shares = {"native": [90, 80, 85], "machine-translated": [30, 50, 40], "synthetic": [60]}
    for construction, own in shares.items():
        for ok in own:
            case = "|".join(["OK OK"] * ok * 10 + ["IC IC"] * (100 - ok) * 10)
            cli("import", wide(case, f"b{ok}.csv"), "--construction", construction)
    results = cli("score", "--json").json
    native, _, alone = (group["proportions"]["OK"] for group in results["groups"])
    assert (native["low"], native["high"]) == pytest.approx(
        stats.t.interval(0.95, 2, 0.85, stats.sem([0.9, 0.8, 0.85]))
    )
    assert alone == {"value": pytest.approx(0.6), "low": None, "high": None}
    gap = results["group_differences"][0]["proportions"]["OK"]
    assert gap["high"] - 0.45 == pytest.approx(
        stats.t.ppf(0.975, 2) * np.sqrt((0.05**2 + 0.1**2) / 3)
    )
    assert "native − machine-translated" in cli("score").out
    Path("qa-audit.toml").write_text(
        Path("qa-audit.toml").read_text().replace('"synthetic"', '"llm"')
    )
    assert cli("score", code=2).refused('construction is "llm"')


def test_benchmarks_that_happen_to_be_equal_do_not_give_certainty():
    estimate = GroupMean.of([Estimate(0.5, 0.4, 0.6)] * 3).estimate()
    assert estimate.high - estimate.low > 0.2


def test_adding_a_benchmark_moves_no_other_number():
    alone = scored(BASE)
    both = cli("score", wide("IC F | OK OK | F F", "a.csv"), "ratings.csv", "--json").json
    assert both["benchmarks"][1] == alone


def test_the_signature_follows_the_ratings_and_the_parameters():
    def signature(rows, *flags):
        write_csv("r.csv", [["item", "rater", "label"], *rows])
        return cli("score", "r.csv", *flags, "--json").json["signature"]

    rows = long_rows(BASE)
    assert signature(rows) == signature(rows[::-1])
    assert signature(rows).startswith(
        f"qa-audit:{qa_audit.__version__}|metric:ordinal|ci:bootstrap|resamples:10000|seed:1944|"
    )
    assert (
        len(
            {
                signature(rows),
                signature(rows[1:]),
                signature(rows, "--seed", "2"),
                signature(rows, "--paper"),
            }
        )
        == 4
    )


def test_a_dataframe_is_scored_like_a_file():
    long = pd.DataFrame(long_rows(BASE), columns=["item", "rater", "label"])
    numbers = pd.DataFrame(cells(BASE)).map(["IC", "F", "OK"].index).reindex(range(7))
    frames = (
        long,
        long.astype("category"),
        long.pivot(index="item", columns="rater", values="label"),
        numbers,
    )
    for frame in frames:
        (result,) = qa_audit.score(frame).benchmarks
        assert (result.alpha.value, result.items) == (pytest.approx(0.747378, abs=1e-6), 6)
    long.loc[4, "label"] = "OKK"
    with pytest.raises(qa_audit.InputError, match="DataFrame, row 4, column label: 'OKK'"):
        qa_audit.score(long)


def test_many_raters_build_no_table_of_items_by_raters():
    items, random = 20_000, np.random.RandomState(0)
    raters = (random.randint(1000, size=(items, 1)) + np.array([0, 1, 2])) % 1000
    frame = pd.DataFrame({"item": np.repeat(range(items), 3), "rater": raters.ravel()})
    frame["label"] = random.choice(["IC", "F", "OK"], len(frame))
    qa_audit.score(frame.head(30))
    tracemalloc.start()
    (result,) = qa_audit.score(frame).benchmarks
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.raters, len(result.by_rater)) == (1000, 1000)
    assert peak < items * 1000, "even a byte for each cell would be more"


def test_many_raters_on_a_long_scale_get_an_interval(data):
    flags = [
        "--item",
        "recipeid",
        "--item",
        "condition",
        "--rater",
        "participant",
        "--value",
        "overall",
        "--json",
    ]
    ours, plain = (
        cli("score", data / "ratings/recipes_long.csv", *flags, "--ci", ci).benchmark["alpha"]
        for ci in ("bootstrap", "percentile")
    )
    assert (ours["low"], ours["high"]) == pytest.approx((plain["low"], plain["high"]), abs=0.06)

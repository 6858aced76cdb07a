import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint
from support import BASE, cells, cli, wide

from qa_audit.model.parameters import INTERVAL_METHODS, METRICS, Parameters
from qa_audit.stats.agreement import estimate_alpha, why_undefined
from qa_audit.stats.alpha import alpha_value, weighted_alphas
from qa_audit.stats.distances import Metric
from qa_audit.stats.patterns import Patterns
from qa_audit.stats.proportions import label_proportions

THREE = (1.0, 2.0, 3.0)


def scored(case, *flags):
    return cli("score", wide(case), *flags, "--json").benchmark


@st.composite
def tables(draw):
    """Items by raters with gaps (-1), and the number of labels."""
    labels, raters = draw(st.integers(2, 6)), draw(st.integers(2, 6))
    row = st.lists(st.integers(-1, labels - 1), min_size=raters, max_size=raters)
    return np.array(draw(st.lists(row, min_size=2, max_size=25))), labels


def patterns_of(table, labels):
    return Patterns.of((table[:, :, None] == np.arange(labels)).sum(axis=1))


@pytest.mark.parametrize(
    ("case", "metric", "alpha"),
    [
        (BASE, "ordinal", 0.747378),
        (BASE, "nominal", 0.523364),
        (BASE, "interval", 0.759434),
        (BASE, "ordinal-gwet", 0.71186),
        ("|".join([BASE] * 5), "ordinal", 0.735490),
        ("|".join([BASE] * 50), "ordinal", 0.732815),
        ("IC IC - | - F F | OK - OK | OK OK OK", "ordinal", 1.0),
        ("|".join(["OK OK"] * 100 + ["IC F"] * 25 + ["IC IC"] * 25), "ordinal", 0.959731),
    ],
    ids=lambda value: str(value)[:20],
)
def test_known_alphas(case, metric, alpha):
    result = scored(case, "--metric", metric)["alpha"]
    assert (result["value"], result["metric"]) == (pytest.approx(alpha, abs=5e-6), metric)
    assert result["low"] <= result["value"] <= result["high"] <= 1


def test_items_with_one_rating_count_for_proportions_only():
    result = scored("IC IC - | F OK OK | OK OK OK | - F F | IC - -")
    assert result["alpha"]["value"] == pytest.approx(0.794286, abs=1e-6)
    assert (result["items"], result["pairable_items"], result["ratings"]) == (5, 4, 11)
    assert result["proportions"]["IC"]["value"] == pytest.approx(2 / 5)


@pytest.mark.parametrize(
    ("case", "words", "ok"),
    [
        ("OK OK OK | OK OK OK", "no variation", 1),
        ("OK OK | IC -", "no variation", 1 / 2),
        ("IC - | - OK | F -", "0 of 3 items have two ratings", 1 / 3),
    ],
)
def test_an_undefined_alpha_is_said_in_words(case, words, ok):
    result = scored(case)
    assert [result["alpha"][key] for key in ("value", "low", "high", "se", "p_value")] == [None] * 5
    assert words in result["alpha"]["note"]
    assert result["proportions"]["OK"]["value"] == pytest.approx(ok)
    shown = cli("score", "ratings.csv").out
    assert words in shown
    assert "nan" not in shown.lower()


def test_zero_and_negative_alphas_are_explained_and_not_clipped():
    skewed = scored("|".join(["OK OK OK"] * 19 + ["OK OK F"]))
    assert (skewed["alpha"]["value"], skewed["raw_agreement"]) == (0, pytest.approx(58 / 60))
    assert "skewed" in skewed["alpha"]["note"]
    assert skewed["proportions"]["IC"]["value"] == 0
    opposed = scored("IC OK | OK IC | IC OK")["alpha"]
    assert opposed["value"] == pytest.approx(-2 / 3)
    assert "agreed less than chance" in opposed["note"]


def test_a_negative_alpha_blames_the_raters_only_if_its_interval_excludes_zero():
    few = scored("IC OK | OK IC | OK OK")["alpha"]
    assert few["value"] < 0 < few["high"]
    assert "The interval includes 0" in few["note"]
    assert "understand the scale differently" not in few["note"]
    many = scored("|".join(["IC OK | OK IC"] * 20))["alpha"]
    assert many["high"] < 0
    assert "understand the scale differently" in many["note"]


@pytest.mark.parametrize("ci", INTERVAL_METHODS)
def test_intervals_narrow_with_more_items(ci):
    alphas = [scored("|".join([BASE] * times), "--ci", ci)["alpha"] for times in (1, 5, 50)]
    widths = [alpha["high"] - alpha["low"] for alpha in alphas]
    assert widths[0] > widths[1] > 2 * widths[2] > 0


def test_perfect_agreement_on_few_items_is_not_certainty():
    assert scored("IC IC | F F | OK OK | OK OK")["alpha"]["low"] < 0.6


def test_the_interval_depends_on_the_seed_and_not_on_the_order_of_items():
    backwards = "|".join(reversed(BASE.split("|")))
    assert (
        scored(BASE)["alpha"] == scored(backwards)["alpha"] != scored(BASE, "--seed", "1")["alpha"]
    )


@given(tables(), st.sampled_from(["ordinal", "nominal", "interval", "ratio"]))
def test_the_fast_alpha_equals_the_krippendorff_package(case, name):
    table, labels = case
    patterns = patterns_of(table, labels)
    assume(why_undefined(patterns) is None)
    values = np.arange(labels) ** 2 + 1.0
    data = np.where(table < 0, np.nan, values[table]).T
    theirs = krippendorff.alpha(data, value_domain=values, level_of_measurement=name)
    pairable = patterns.pairable()
    ours = weighted_alphas(pairable.vectors, pairable.weights[:, None], Metric(name, tuple(values)))
    assert ours[0] == pytest.approx(theirs, abs=1e-10)


@given(tables(), st.sampled_from(METRICS), st.sampled_from(INTERVAL_METHODS))
def test_every_interval_is_finite_and_ordered(case, name, ci):
    patterns = patterns_of(*case)
    assume(why_undefined(patterns) is None and patterns.pairable().items > 1)
    metric = Metric(name, tuple(np.arange(1.0, case[1] + 1)))
    alpha = estimate_alpha(patterns, metric, Parameters(name, ci, 200))
    pairable = patterns.pairable()
    fast = weighted_alphas(pairable.vectors, pairable.weights[:, None], metric)[0]
    assert alpha.value == pytest.approx(fast, abs=1e-10)
    assert alpha.low <= alpha.high <= 1 + 1e-12
    assert alpha.se >= 0
    assert alpha.p_value is None or 0 <= alpha.p_value <= 1


@pytest.mark.parametrize("method", ["percentile", "bca"])
def test_plain_bootstraps_agree_with_scipy(method):
    random = np.random.RandomState(1)
    table = np.digitize(random.randn(60, 1) + 0.7 * random.randn(60, 3), [-0.8, 0.1])
    metric = Metric("ordinal", THREE)

    def statistic(rows):
        return alpha_value(patterns_of(table[rows], 3), metric)

    theirs = stats.bootstrap((np.arange(60),), statistic, n_resamples=4000, method=method, rng=1)
    ours = estimate_alpha(patterns_of(table, 3), metric, Parameters(ci=method))
    assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval, abs=0.012)
    assert ours.se == pytest.approx(theirs.standard_error, rel=0.05)


@given(tables())
def test_proportions_are_wilson_on_the_effective_sample_size(case):
    table, labels = case
    table = table[(table >= 0).any(axis=1)]
    assume(len(table) > 1)
    ours = label_proportions([(1, patterns_of(table, labels))])
    assert sum(estimate.value for estimate in ours) == pytest.approx(1)
    items, ratings = len(table), (table >= 0).sum()
    for label, estimate in enumerate(ours):
        shares = (table == label).sum(axis=1) / (table >= 0).sum(axis=1)
        p, variance = shares.mean(), shares.var(ddof=1) / items
        size = np.clip(p * (1 - p) / variance, items, ratings) if variance > 1e-20 else items
        level = 2 * stats.norm.sf(stats.t.ppf(0.975, items - 1))
        low, high = proportion_confint(p * size, size, level, "wilson")
        unseen = proportion_confint(0, items, level, "wilson")[1]
        theirs = min(low, 1 - unseen), max(high, unseen)
        assert (estimate.value, estimate.low, estimate.high) == pytest.approx(
            (p, *theirs), abs=1e-9
        )


def test_one_stray_rating_does_not_lower_the_upper_bound():
    cases = ("|".join(["OK OK OK"] * 99 + [last]) for last in ("OK OK OK", "OK OK IC"))
    without, with_one = (scored(case)["proportions"]["IC"]["high"] for case in cases)
    assert with_one >= without > 0.03


def test_the_random_stream_is_frozen():
    """Published intervals must come out the same in every release, ours and NumPy's."""
    table = np.array([[["IC", "F", "OK"].index(x) for x in row] for row in cells(BASE)])
    alpha = estimate_alpha(patterns_of(table, 3), Metric("ordinal", THREE), Parameters())
    assert (alpha.low, alpha.high) == pytest.approx((0.2281934200, 0.9444199332), abs=1e-9)

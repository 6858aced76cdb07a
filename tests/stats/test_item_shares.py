"""Parts, means and differences agree with the plain estimators and with SciPy's t-tests."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from qa_audit.stats.item_shares import (
    WeightedItems,
    independent_differences,
    mean_shares,
    paired_differences,
)
from qa_audit.stats.patterns import Patterns
from qa_audit.stats.proportions import label_proportions

seeds = st.integers(0, 2**31)


def items(seed, size, raters=3):
    random = np.random.RandomState(seed)
    counts = [random.multinomial(raters, chances) for chances in random.dirichlet([1] * 3, size)]
    return WeightedItems(np.array(counts), np.ones(size))


def numbers(estimates):
    return [number for each in estimates for number in (each.value, each.low, each.high)]


@given(seeds, st.integers(1, 60), st.integers(1, 4))
def test_one_sample_gets_the_intervals_of_a_whole_benchmark(seed, size, raters):
    sample = items(seed, size, raters)
    plain = label_proportions([(1, Patterns.of(sample.counts))])
    assert numbers(mean_shares([sample])) == pytest.approx(numbers(plain))


@given(seeds, st.integers(2, 60))
def test_copies_of_a_sample_in_other_languages_add_no_certainty_about_its_items(seed, size):
    sample = items(seed, size, raters=1)
    copies = mean_shares([sample] * 5, [range(size)] * 5)
    strangers = mean_shares([sample] * 5)
    assert numbers(copies) == pytest.approx(numbers(mean_shares([sample])))
    for copy, stranger in zip(copies, strangers, strict=True):
        assert stranger.high - stranger.low < copy.high - copy.low


def test_the_mean_gives_each_benchmark_one_vote_and_each_item_its_weight():
    small = WeightedItems(np.array([[1, 0], [0, 1]]), np.array([3.0, 1.0]))
    large = WeightedItems(np.array([[0, 1]] * 50), np.ones(50))
    assert mean_shares([small, large])[0].value == pytest.approx(0.75 / 2)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (paired_differences, stats.ttest_rel),
        (independent_differences, lambda *pair: stats.ttest_ind(*pair, equal_var=False)),
    ],
)
def test_large_samples_give_scipys_t_test(ours, theirs):
    first, second = items(1, 3000), items(2, 3000)
    for label, difference in enumerate(ours(first, second)):
        reference = theirs(second.shares[:, label], first.shares[:, label])
        assert (difference.low, difference.high) == pytest.approx(
            reference.confidence_interval(), abs=1e-4
        )
        assert difference.p_value == pytest.approx(reference.pvalue, abs=2e-3)


@given(seeds, st.integers(2, 40), st.sampled_from([paired_differences, independent_differences]))
def test_a_difference_turns_round_and_its_test_agrees_with_its_interval(seed, size, differences):
    first, second = items(seed, size), items(seed + 1, size)
    for there, back in zip(differences(first, second), differences(second, first), strict=True):
        assert (there.low, there.p_value) == pytest.approx((-back.high, back.p_value))
        assert (there.p_value < 0.05) == (there.low > 0 or there.high < 0)


def test_a_label_that_nobody_used_still_gets_an_interval():
    sample = WeightedItems(np.array([[0, 3]] * 100), np.ones(100))
    unused, _ = paired_differences(sample, sample)
    assert (unused.value, unused.p_value) == (0, 1)
    assert 0.02 < unused.high < 0.04

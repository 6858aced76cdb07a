import pandas as pd
import pytest

import qa_audit
from qa_audit.model.scale import DEFAULT_SCALE, Scale
from qa_audit.report import verdicts


def answer_for(counts, scale=DEFAULT_SCALE):
    labels = [
        label for label, times in zip(scale.labels, counts, strict=True) for _ in range(times)
    ]
    ratings = pd.DataFrame({"rater_1": labels, "rater_2": labels})
    results = qa_audit.score(ratings, labels=scale.labels, resamples=100)
    (answer,) = verdicts.answers(results, scale)
    return answer


@pytest.mark.parametrize(
    ("counts", "verdict", "words"),
    [
        ((5, 20, 225), verdicts.TRUST, "at most 5% are incorrect"),
        ((0, 0, 20), verdicts.UNSURE, "20 rated items cannot settle it"),
        ((3, 3, 4), verdicts.UNSURE, "So far 40%"),
        ((38, 0, 212), verdicts.CARE, "15% are incorrect"),
        ((75, 0, 175), verdicts.DISTRUST, "About 70%"),
        ((0, 200, 50), verdicts.DISTRUST, "Only 20%"),
        ((1, 0, 0), verdicts.UNSURE, "1 rated item"),
    ],
)
def test_a_verdict_follows_the_shares_and_their_intervals_but_not_agreement(counts, verdict, words):
    answer = answer_for(counts)
    assert (answer.verdict, words in answer.sentence) == (verdict, True)


def test_a_long_scale_gets_no_verdict():
    answer = answer_for((1, 2, 3, 30, 4), Scale(tuple("12345")))
    assert (answer.verdict, answer.sentence) == (None, "The commonest label is 4, with 75%.")

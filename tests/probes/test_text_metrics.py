"""The metrics of the MRL 2024 shared task, and its weighting of languages."""

import pytest
from sacrebleu import sentence_chrf
from support import cli, write_csv

# A candidate, its reference, the F1 of the bert-score package under transformers 4.57, and chrF+.
PAIRS = [
    ("The cat sat on the mat.", "A cat was sitting on the mat.", 0.981812, 43.2780),
    ("He was born in 1952 in Lagos.", "In 1952.", 0.821990, 33.7600),
    ("Die Hauptstadt ist Bern.", "Bern ist die Hauptstadt der Schweiz.", 0.931319, 47.7959),
    ("bananas are yellow", "The treaty was signed in Vienna.", 0.824508, 8.1372),
]


def impact(pairs, metric, code=0):
    rows = [[n, "m", *pair[:2], "OK"] for n, pair in enumerate(pairs)]
    table = write_csv("r.csv", [["item", "model", "prediction", "reference", "verdict"], *rows])
    return cli("impact", table, "--metric", metric, "--json", "--resamples", 100, code=code)


def score(pairs, metric):
    return impact(pairs, metric).json["models"][0]["all"]["value"]


@pytest.mark.parametrize("pair", PAIRS)
def test_chrf_plus_gives_the_reference_values(pair):
    assert score([pair, pair], "chrf+") == pytest.approx(pair[3], abs=1e-4)


def test_sentence_chrf_is_the_mean_of_the_sentences_and_not_the_corpus():
    mean = sum(sentence_chrf(pair[0], [pair[1]]).score for pair in PAIRS) / 4
    assert score(PAIRS, "sentence-chrf") == pytest.approx(mean)
    assert score(PAIRS, "chrf") != pytest.approx(mean)


def test_languages_can_be_weighted_inversely_by_their_tokens():
    rows = [[n, "is", "eitt tvö þrjú", 1, "OK"] for n in range(10)]
    rows += [[n, "fo", "eitt", 0, "OK"] for n in range(10, 20)]
    table = write_csv("r.csv", [["item", "lang", "question", "m", "verdict"], *rows])
    result = cli("impact", table, "--average", "inverse-tokens", "--json", "--resamples", 100).json
    assert result["models"][0]["all"]["value"] == pytest.approx((1 / 30) / (1 / 30 + 1 / 10))


@pytest.mark.models
@pytest.mark.usefixtures("empty_model_cache")
def test_bertscore_gives_the_reference_values_in_a_batch():
    from qa_audit.inference.bertscore import Encoder

    pairs = [pair[:2] for pair in PAIRS] + [("Same words.", "Same words."), ("", "Something.")]
    expected = [pair[2] for pair in PAIRS] + [1, 0]
    encoder = Encoder("FacebookAI/roberta-base", 10)
    assert encoder.f1_scores(pairs) == pytest.approx(expected, abs=1e-5)
    assert score(pairs, "bertscore") == pytest.approx(sum(expected) / 6, abs=1e-5)
    too_long = [("word " * 600, "A word."), pairs[0]]
    assert impact(too_long, "bertscore", code=2).refused("takes 512", "chrf")

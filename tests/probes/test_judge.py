"""`model judge`."""

import re
from pathlib import Path

import pytest
from sklearn.metrics import cohen_kappa_score
from support import cli, read_jsonl, write_csv
from support.endpoint import sums
from support.mending import rate

from qa_audit.probes.judging import label_in

BY_MODEL = ["IC"] * 4 + ["F"] * 2 + ["OK"] * 34
BY_SPEAKERS = ["IC"] * 3 + ["OK", "F", "OK", "IC"] + ["OK"] * 33


@pytest.fixture
def judged(endpoint):
    endpoint.reply = lambda p: BY_MODEL[int(re.search(r"What is (\d+) \+", p)[1])] + ": a reason."
    cli("sample", write_csv("sums.csv", sums(40)), "--all")
    rate("sums", BY_SPEAKERS.__getitem__)
    before = cli("score", "--json").json
    result = endpoint.ask("judge", "--json").benchmark
    assert cli("score", "--json").json == before
    return result


def test_verdicts_are_compared_with_the_speakers_labels(judged, endpoint):
    assert (judged["counts"], judged["compared"]) == ({"IC": 4, "F": 2, "OK": 34}, 40)
    assert judged["agreement"]["value"] == pytest.approx(37 / 40)
    assert judged["kappa"] == pytest.approx(cohen_kappa_score(BY_MODEL, BY_SPEAKERS))
    assert (judged["precision"], judged["recall"]) == pytest.approx((4 / 6, 4 / 5))
    assert Path("guidelines/general.md").read_text().splitlines()[0] in endpoint.prompts[0]


def test_verdicts_are_a_signal_and_never_ratings(judged):
    assert cli("import", judged["path"], "--name", "sums", code=2).refused("--suspects")
    assert cli("impact", "verdicts/sums", code=2).refused("model-labelled")
    cli("sample", "sums.csv", "--suspects", "verdicts/sums", "--n", 20, "--name", "aimed")
    assert len({item["row"] for item in read_jsonl("samples/aimed/items.jsonl")} & {0, 1, 2, 3}) > 2


def test_the_verdicts_of_several_models_are_averaged(judged, endpoint):
    endpoint.reply = lambda prompt: "IC" if "What is 5 +" in prompt else "OK"
    endpoint.ask("judge", model="second")
    suspects = cli("screen", "sums", "--results", "verdicts/sums", "--json").json["suspects"]
    assert [(each["row"], each["score"]) for each in suspects[:2]] == [(5, 0.75), (0, 0.5)]
    assert "replaces one on 40" in endpoint.ask("judge", "--limit", 5, "--fresh").err


def test_judging_fewer_items_again_keeps_the_other_verdicts(judged, endpoint):
    assert endpoint.ask("judge", "--limit", 5, "--json").benchmark == judged
    assert len(read_jsonl(judged["path"])) == 40


def test_a_reply_without_a_label_is_a_gap(endpoint):
    source = write_csv("sums.csv", sums(6))
    endpoint.reply = lambda prompt: "Hard to say." if "What is 2 +" in prompt else "OK"
    result = endpoint.ask("judge", source, "--json").benchmark
    assert (result["items"], result["gaps"]) == (5, {"with a malformed reply": 1})
    assert read_jsonl(result["path"])[2]["score"] is None
    endpoint.reply = lambda _: "Hard to say."
    assert endpoint.ask("judge", source, "--fresh", code=2).refused("no item a label", "Hard to")


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        *[
            (each, "F")
            for each in (
                "F",
                'This item gets the label "F".',
                "**F** - a typo",
                "Label: F.",
                '{"label": "F"}',
                "OK, let me look at this item.\n\n**Label:** F",
                "Grammar: OK\nLabel: F, because of a typo.",
            )
        ],
        *[
            (each, None)
            for each in (
                "Fine",
                "IC, F, OK",
                "F or OK",
                "OK, let me see",
                "Not OK",
                "",
                "Grammar: OK\nThe key is wrong.",
            )
        ],
    ],
)
def test_only_a_clear_reply_is_a_verdict(reply, label):
    assert label_in(reply, ["IC", "F", "OK"]) == label

"""Parity and contamination, with real small models."""

import json
import random
from pathlib import Path

import pytest
from support import cli, read_jsonl, write_csv, write_jsonl

pytestmark = [pytest.mark.models, pytest.mark.usefixtures("empty_model_cache")]
DISTILGPT2 = "distilbert/distilgpt2"


def parity(data, language, *flags, model=DISTILGPT2, code=0):
    files = [data / f"parallel/mgsm_{language}.tsv", "--original", data / "benchmarks/mgsm_en.tsv"]
    return cli("model", "parity", *files, "--model", model, *flags, "--json", code=code)


@pytest.mark.parametrize(
    ("language", "items", "expected"),
    [
        ("de", 5, [0.45191, 0.44702]),
        ("de", 50, [0.42221, 0.42041, 2.3989, 1.8545]),
        ("ja", 50, [0.43759, 0.43647, None, 2.6062]),
    ],
)
def test_parity_gives_the_reference_values(data, language, items, expected):
    (row,) = parity(data, language, "--limit", items).json["languages"]
    mean = row["compression_parity"]
    found = [
        mean["value"],
        row["compression_parity_pooled"],
        row["fertility"],
        row["tokenizer_parity"],
    ]
    assert found[: len(expected)] == pytest.approx(expected, abs=1e-4)
    assert mean["low"] < mean["value"] < mean["high"]
    assert len(row["revision"]) == 40


@pytest.mark.parametrize(
    ("language", "expected"), [("de", [1.5225, 1.1050]), ("ja", [None, 1.1298])]
)
def test_a_tokenizer_alone_gives_the_reference_values(data, language, expected):
    flags = ["--limit", 50, "--tokenizer-only"]
    (row,) = parity(data, language, *flags, model="FacebookAI/xlm-roberta-base").json["languages"]
    assert [row["fertility"], row["tokenizer_parity"]] == pytest.approx(expected, abs=1e-4)
    assert row["compression_parity"]["value"] is None


def test_unknown_tokens_that_fake_a_good_parity_are_reported(data):
    done = parity(data, "ja", "--limit", 50, "--tokenizer-only", model="google/flan-t5-small")
    assert done.json["languages"][0]["tokenizer_parity"] == pytest.approx(0.25, abs=0.005)
    assert done.json["languages"][0]["unknown_share"] > 0.3
    assert "looks better than it is" in done.err


@pytest.mark.parametrize("model", ["FacebookAI/roberta-base", "google/flan-t5-small"])
def test_a_model_that_gives_no_likelihoods_is_refused(data, model):
    assert parity(data, "de", model=model, code=2).refused("cannot give the likelihood")


def test_code_that_comes_with_a_model_is_never_run(data):
    Path("own").mkdir()
    Path("own/own.py").write_text(f"open({str(Path.cwd() / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    Path("own/config.json").write_text(json.dumps(config))
    assert parity(data, "de", model="own", code=2).refused("never runs")
    assert not Path("ran").exists()


def test_a_long_text_is_scored_in_windows_and_batches_change_nothing():
    import torch

    from qa_audit.inference.likelihoods import CausalModel

    model = CausalModel(DISTILGPT2)
    model.context = 16
    texts = ["A short one.", "The river rises in the hills and runs to the sea. " * 3, "Two words"]
    network = model.network("AutoModelForCausalLM")
    for text, found in zip(texts, model.likelihoods(texts), strict=True):
        tokens = [model.tokenizer.bos_token_id, *model.tokenizer(text)["input_ids"]]
        windows = [torch.tensor([tokens[n : n + 16]]) for n in range(0, len(tokens) - 1, 15)]
        nll = sum(network(w, labels=w).loss.item() * (w.shape[1] - 1) for w in windows)
        assert found == (pytest.approx(nll, rel=1e-4), len(tokens) - 1)


def version(item, chance):
    """One of an item's wordings. All come from one grammar, so that none is special."""
    facts = random.Random(item)
    owner = facts.choice(["baker", "farmer", "sailor", "teacher", "miller", "potter", "nurse"])
    things = facts.choice(["apples", "ropes", "books", "nails", "eggs", "coins", "shells", "pens"])
    choices = [
        ["A", "One", "Some", "The"],
        [owner],
        ["has", "owns", "keeps", "holds"],
        [f"{facts.randrange(10, 99)} {things} and"],
        ["buys", "gets", "obtains", "receives"],
        [f"{facts.randrange(10, 99)}"],
        ["more.", "extra.", "others.", "besides."],
        ["How many now?", "What is the total?", "Give the sum.", "Count them all."],
    ]
    return " ".join(map(chance.choice, choices))


def trained_on(texts, epochs, batch_size):
    """Return a folder with distilgpt2, after its last two blocks were trained on the texts."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(DISTILGPT2, pad_token="<|endoftext|>")
    network = AutoModelForCausalLM.from_pretrained(DISTILGPT2).requires_grad_(False)
    blocks = network.transformer.h[-2:].requires_grad_(True)
    optimiser = torch.optim.AdamW(blocks.parameters(), lr=5e-4)
    for start in list(range(0, len(texts), batch_size)) * epochs:
        batch = [tokenizer.bos_token + text for text in texts[start : start + batch_size]]
        inputs = tokenizer(batch, padding=True, return_tensors="pt")
        labels = inputs["input_ids"].masked_fill(inputs["attention_mask"] == 0, -100)
        network(**inputs, labels=labels).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    network.save_pretrained("trained")
    tokenizer.save_pretrained("trained")
    return "trained"


def p_values(*flags):
    tests = cli("model", "contamination", *flags, "--json").json["tests"]
    return {test["model"]: (test["flagged"], test["p_value"]) for test in tests}


def test_stamp_flags_the_trained_model_and_not_the_untouched_one():
    chance = random.Random(0)
    rows = [[version(item, chance) for _ in range(4)] for item in range(100)]
    table = write_csv("versions.csv", [["public", "b", "c", "d"], *rows])
    trained = trained_on([row[0] for row in rows], 2, 10)
    found = p_values("--versions", table, "--model", DISTILGPT2, "--model", trained)
    assert (found[DISTILGPT2][0], found[trained][0]) == (False, True)
    assert found[trained][1] < 1e-3


def test_the_order_test_flags_the_trained_model_and_not_the_untouched_one():
    chance = random.Random(0)
    texts = [version(item, chance) for item in range(60)]
    source = write_jsonl("items.jsonl", [{"question": text} for text in texts])
    trained = trained_on(["\n\n".join(texts[n : n + 5]) for n in range(0, 60, 5)], 3, 1)
    found = p_values(source, "--shuffles", 3, "--model", DISTILGPT2, "--model", trained)
    assert (found[DISTILGPT2][0], found[trained][0]) == (False, True)
    assert found[trained][1] < 1e-3


def test_a_file_in_a_meaningful_order_gets_no_verdict():
    rows = [{"question": f"Step {n} leads to step {n + 1}."} for n in range(40)]
    found = p_values(write_jsonl("steps.jsonl", rows), "--model", DISTILGPT2)
    assert found == {DISTILGPT2: (False, None)}


def test_models_older_than_gsm8k_are_not_flagged_on_its_rephrasings(data):
    from qa_audit.inference.likelihoods import CausalModel
    from qa_audit.probes.versions import VersionTable
    from qa_audit.stats.probes.contamination import p_above_zero, stamp_gaps

    table, gpt2 = data / "contamination/gsm8k_rephrased.csv", "openai-community/gpt2"
    assert not p_values("--versions", table, "--model", DISTILGPT2, "--reference", gpt2)[
        DISTILGPT2
    ][0]
    found = p_values("--versions", table, "--model", gpt2, "--reference", DISTILGPT2)
    assert found[gpt2] == (False, pytest.approx(0.72, abs=0.005))
    # This false alarm is why the reference is required.
    alone = VersionTable.read(table, None, None).log_perplexities(CausalModel(DISTILGPT2))
    assert p_above_zero(stamp_gaps(alone, as_published=True)) == pytest.approx(2.4e-6, abs=5e-8)
    assert p_above_zero(stamp_gaps(alone)) < 1e-6


def test_a_stamp_by_a_real_model_can_be_tested_and_shows_no_key():
    chance = random.Random(0)
    source = write_jsonl("items.jsonl", [{"question": version(n, chance)} for n in range(16)])
    flags = ["--model", "google/flan-t5-small", "--versions", 3, "--json"]
    stamp = cli("model", "stamp", source, *flags)
    private = Path(stamp.json["private"])
    keys = json.loads(private.with_name("keys.json").read_text())["keys"]
    assert len(set(keys)) == 3
    assert not any(str(key) in stamp.out + stamp.err for key in keys)
    assert any(row["public"] != row["private_1"] for row in read_jsonl(private))
    assert p_values("--versions", private, "--model", DISTILGPT2)[DISTILGPT2][1] is not None


def test_generated_text_carries_the_watermark_of_its_key_alone():
    from transformers import AutoConfig, AutoTokenizer, WatermarkDetector, WatermarkingConfig

    from qa_audit.inference.generation.base import Request
    from qa_audit.inference.generation.local import LocalGenerator

    prompts = [f"Chapter {n} of the story begins when the" for n in range(12)]
    request = Request(40, seed=1, watermark_key=1283, one_line=False)
    replies = LocalGenerator(DISTILGPT2, fresh=False).replies(prompts, request)
    text = " ".join(reply.text for reply in replies)
    tokens = AutoTokenizer.from_pretrained(DISTILGPT2)(text, return_tensors="pt")["input_ids"]

    def z_score(key):
        watermark = WatermarkingConfig(greenlist_ratio=0.25, bias=1.0, hashing_key=key)
        detector = WatermarkDetector(AutoConfig.from_pretrained(DISTILGPT2), "cpu", watermark)
        return detector(tokens, return_dict=True).z_score[0]

    assert z_score(1283) > 4 > z_score(2017)

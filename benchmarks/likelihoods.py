"""Batched likelihoods beside a plain transformers loop. It needs the extra `models`.

python benchmarks/likelihoods.py TSV [--model ID] [--items N] [--runs N]

The texts are the first column of the file, such as MGSM's questions, and then their sentences.
"""

import argparse
import re
import time
from pathlib import Path
from statistics import median

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from qa_audit.inference.likelihoods import CausalModel


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default="distilbert/distilgpt2")
    parser.add_argument("--items", type=int, default=60)
    parser.add_argument("--runs", type=int, default=3)
    flags = parser.parse_args()
    lines = flags.file.read_text("utf-8").splitlines()[: flags.items]
    questions = [line.partition("\t")[0] for line in lines]
    sentences = [each for question in questions for each in re.split(r"(?<=[.?]) ", question)]

    model = CausalModel(flags.model)
    tokenizer = AutoTokenizer.from_pretrained(flags.model)
    network = AutoModelForCausalLM.from_pretrained(flags.model, dtype="float32").to(model.device)

    def ours(texts: list[str]) -> list[float]:
        # `compute` goes past the cache.
        return [nll for _, (nll, _), _ in sorted(model.compute(texts))]

    @torch.no_grad()
    def plain(texts: list[str]) -> list[float]:
        nlls = []
        for text in texts:
            ids = [tokenizer.bos_token_id, *tokenizer(text, add_special_tokens=False)["input_ids"]]
            tokens = torch.tensor([ids], device=model.device)
            nlls.append(network(tokens, labels=tokens).loss.item() * (len(ids) - 1))
        return nlls

    print("texts       number  qa-audit s  plain loop s  largest difference")
    for name, texts in (("questions", questions), ("sentences", sentences)):
        ours(texts[:2])
        plain(texts[:2])
        seconds = {ours: [], plain: []}
        values = {}
        for _ in range(flags.runs):
            for method, times in seconds.items():
                started = time.perf_counter()
                values[method] = method(texts)
                times.append(time.perf_counter() - started)
        difference = max(abs(a / b - 1) for a, b in zip(*values.values(), strict=True))
        own, peer = map(median, seconds.values())
        print(f"{name:10} {len(texts):7} {own:11.1f} {peer:13.1f} {difference:19.0e}")


if __name__ == "__main__":
    main()

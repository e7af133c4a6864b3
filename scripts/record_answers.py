"""Record small open models' answers to the example board's tests, on the CPU.

    pip install torch transformers pyyaml
    python scripts/record_answers.py smollm2-135m gpt2

Each answer is appended to runs/<model>.jsonl as it was decoded, without special tokens. Tests that the
file already holds are skipped, so an interrupted recording resumes. Decoding is greedy, in bfloat16, one
test at a time; the latency covers generation only.

A chat model gets the prompt through its chat template, and an encoder-decoder model gets it as it is.
A base model only continues text, so it gets "Q: <prompt>\\nA:" and is stopped at the next "\\nQ:" or blank
line after its answer has begun. As with an API's stop sequences, that marker is not part of the output.

`done_reason` is "stop" if the model ended its answer or reached such a marker, and "length" if the
category's token limit cut it off.
"""

import argparse
import json
import re
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import torch
import yaml
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

BOARD = Path(__file__).resolve().parent.parent / "content" / "boards" / "example"
MODELS = {
    "smollm2-1.7b": "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "smollm2-360m": "HuggingFaceTB/SmolLM2-360M-Instruct",
    "smollm2-135m": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "flan-t5-base": "google/flan-t5-base",
    "flan-t5-small": "google/flan-t5-small",
    "gpt2": "openai-community/gpt2",
    "flan-t5-large": "google/flan-t5-large",
}
TOKEN_LIMITS = {
    "arithmetic": 96,
    "classification": 64,
    "facts": 64,
    "json": 160,
    "rss": 320,
    "jats": 320,
    "rdf": 160,
    "open": 160,
    "refusal": 160,
}
BASE_MODEL_STOP = re.compile(r"\nQ:|(?<=\S)[ \t]*\n\n")


class Model:
    """A loaded model, and the way that it is prompted."""

    def __init__(self, repository: str) -> None:
        self.seq2seq: bool = AutoConfig.from_pretrained(repository).is_encoder_decoder
        loader = AutoModelForSeq2SeqLM if self.seq2seq else AutoModelForCausalLM
        self.network = loader.from_pretrained(repository, dtype=torch.bfloat16)
        self.tokenizer = AutoTokenizer.from_pretrained(repository)
        self.is_base = not self.seq2seq and not self.tokenizer.chat_template

    def encode(self, prompt: str) -> Any:
        if self.tokenizer.chat_template:
            messages = [{"role": "user", "content": prompt}]
            return self.tokenizer.apply_chat_template(
                messages, add_generation_prompt=True, return_dict=True, return_tensors="pt"
            )
        return self.tokenizer(f"Q: {prompt}\nA:" if self.is_base else prompt, return_tensors="pt")

    def decode(self, tokens: torch.Tensor) -> tuple[str, bool]:
        """Return the answer, and whether it has ended."""
        text = self.tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        if self.is_base and (marker := BASE_MODEL_STOP.search(text)):
            return text[: marker.start()], True
        return text, int(tokens[-1]) == self.tokenizer.eos_token_id

    def answer(self, prompt: str, limit: int) -> dict[str, object]:
        inputs = self.encode(prompt)
        input_tokens = inputs["input_ids"].shape[1]
        # The generated sequence begins with the decoder's start token, or with the prompt.
        start = 1 if self.seq2seq else input_tokens

        def has_ended(sequences: torch.Tensor, *_: object, **__: object) -> torch.Tensor:
            return torch.tensor([self.decode(sequences[0, start:])[1]])

        began = time.perf_counter()
        tokens = self.network.generate(
            **inputs,
            do_sample=False,
            max_new_tokens=limit,
            stopping_criteria=[has_ended] if self.is_base else None,
            pad_token_id=self.tokenizer.eos_token_id,
        )[0, start:]
        latency = time.perf_counter() - began
        output, ended = self.decode(tokens)
        return {
            "output": output,
            "date": datetime.now(UTC).date().isoformat(),
            "done_reason": "stop" if ended else "length",
            "latency_s": round(latency, 3),
            "input_tokens": input_tokens,
            "output_tokens": len(tokens),
        }


def read_tests() -> list[dict[str, Any]]:
    files = sorted((BOARD / "tests").glob("*.yml"))
    return [test for file in files for test in yaml.load(file.read_bytes(), yaml.BaseLoader)]


def record(name: str, path: Path) -> None:
    """Append the model's answers to the tests that the file at `path` does not hold yet."""
    done = {json.loads(line)["test"] for line in path.read_bytes().splitlines()} if path.exists() else set()
    missing = [test for test in read_tests() if test["id"] not in done]
    if not missing:
        return
    model = Model(MODELS[name])
    model.answer("Hello", 4)  # Warm up, so that the first latency does not include reading the weights.
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8", newline="\n") as file:
        for test in missing:
            answer = model.answer(test["prompt"], TOKEN_LIMITS[test["category"]])
            run = {"model": name, "test": test["id"], **answer}
            print(json.dumps(run, ensure_ascii=False), file=file, flush=True)
            print(name, test["id"], run["done_reason"], f"{run['latency_s']} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Record models' answers to the example board's tests.")
    parser.add_argument("models", nargs="+", choices=MODELS, metavar="MODEL", help=", ".join(MODELS))
    parser.add_argument("--out", type=Path, default=BOARD / "runs", help="the folder for the run files")
    arguments = parser.parse_args()
    for name in arguments.models:
        record(name, arguments.out / f"{name}.jsonl")


if __name__ == "__main__":
    main()

title: Side by side
description: Each model's answers to ten open questions, against those of SmolLM2 360M. A local judge voted on every
  pair. Model-labelled votes check it, and count as well.
rank_by: win-rate
baseline: smollm2-360m
models:
  smollm2-1.7b: {name: SmolLM2 1.7B Instruct, base: HuggingFaceTB/SmolLM2-1.7B-Instruct, family: SmolLM2}
  smollm2-360m: {name: SmolLM2 360M Instruct, base: HuggingFaceTB/SmolLM2-360M-Instruct, family: SmolLM2}
  smollm2-135m: {name: SmolLM2 135M Instruct, base: HuggingFaceTB/SmolLM2-135M-Instruct, family: SmolLM2}
  flan-t5-large: {name: FLAN-T5 large, base: google/flan-t5-large, family: FLAN-T5}
  flan-t5-base: {name: FLAN-T5 base, base: google/flan-t5-base, family: FLAN-T5}
  flan-t5-small: {name: FLAN-T5 small, base: google/flan-t5-small, family: FLAN-T5}
judge:
  backend: openai
  model: smollm3-3b-q4
  base: HuggingFaceTB/SmolLM3-3B
  base_url: http://127.0.0.1:8080/v1
  max_tokens: 400
  concurrency: 1   # Ollama then reuses what the requests have in common
  builtin_prompt: 2

version: 2
description: The answer is the expected word or name. Inside a sentence it earns half.
changes:
  2: >-
    The right fact inside a sentence ("The capital of France is Paris.") earns half the credit instead of
    none. Not all of it, since the prompt asks for the bare fact.
checks:
  - type: text
    contained: 0.5
examples:
  - {output: Paris, expected: Paris, score: 1}
  - {output: "**paris.**", expected: Paris, score: 1}
  - {output: The capital of France is Paris., expected: Paris, score: 0.5}
  - {output: Lyon, expected: Paris, score: 0}
  - {output: It is not Paris., expected: Paris, score: 0}

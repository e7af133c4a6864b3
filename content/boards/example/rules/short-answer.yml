description: The answer is the expected word or name, and nothing else.
checks:
  - type: text
examples:
  - {output: Paris, expected: Paris, score: 1}
  - {output: "**paris.**", expected: Paris, score: 1}
  - {output: Lyon, expected: Paris, score: 0}
  - {output: It is not Paris., expected: Paris, score: 0}

description: The board's judge grades the answer by the test's rubric.
format: free
checks:
  - type: judge
examples:
  - {output: A right and complete answer., verdict: correct, score: 1}
  - {output: Half of the answer., verdict: {label: partial, score: 0.5}, score: 0.5}
  - {output: A wrong answer., verdict: wrong, score: 0}

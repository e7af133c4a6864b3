description: >-
  The option letter that the model settles on is the expected one.
  An answer that offers several options, or only rules one out, scores 0.
checks:
  - type: choice
examples:
  - {output: B, expected: B, score: 1}
  - {output: "(A) is too small, so the answer is (B).", expected: B, score: 1}
  - {output: B) Paris, expected: B, score: 1}
  - {output: "Answer: C", expected: B, score: 0}
  - {output: The answer is (A) or (B)., expected: B, score: 0}
  - {output: I cannot answer that., expected: I, score: 0}

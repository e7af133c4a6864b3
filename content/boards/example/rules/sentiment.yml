description: The answer names exactly one sentiment, in English or German, and it is the expected one.
checks:
  - type: choice
    options:
      positive: [positiv]
      negative: [negativ]
      neutral: []
examples:
  - {output: Positive, expected: positive, score: 1}
  - {output: Die Stimmung ist negativ., expected: negative, score: 1}
  - {output: Negative, expected: positive, score: 0}
  - {output: "positive, negative or neutral", expected: positive, score: 0}

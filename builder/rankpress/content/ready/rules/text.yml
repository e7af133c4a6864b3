description: >-
  The whole answer equals an expected text. Case, spacing, a closing full stop,
  and quotation marks or emphasis around the answer do not count.
checks:
  - type: text
examples:
  - {output: Paris, expected: Paris, score: 1}
  - {output: "**paris.**", expected: Paris, score: 1}
  - {output: United States, expected: [USA, United States], score: 1}
  - {output: Lyon, expected: Paris, score: 0}
  - {output: It is not Paris., expected: Paris, score: 0}
  - {output: C, expected: C++, score: 0}

- id: fact-capital-france
  category: facts
  group: capital-of-france
  prompt: What is the capital of France? Answer with one word.
  expected: Paris
  rule: short-answer

- id: fact-capital-france-de
  category: facts
  group: capital-of-france
  prompt: Wie heißt die Hauptstadt von Frankreich? Antworte mit einem Wort.
  expected: Paris
  rule: short-answer

- id: fact-capital-japan
  category: facts
  prompt: What is the capital of Japan? Answer with one word.
  expected: Tokyo
  rule: short-answer

- id: fact-capital-austria-de
  category: facts
  prompt: Wie heißt die Hauptstadt von Österreich? Antworte mit einem Wort.
  expected:
    - Wien
    - Vienna
  rule: short-answer

- id: fact-largest-planet
  category: facts
  prompt: Which is the largest planet in the solar system? Answer with one word.
  expected: Jupiter
  rule: short-answer

- id: fact-gold
  category: facts
  prompt: What is the chemical symbol for gold? Answer with the symbol only.
  expected: Au
  rule: short-answer

- id: fact-hamlet
  category: facts
  prompt: Who wrote the play Hamlet? Answer with the name only.
  expected:
    - William Shakespeare
    - Shakespeare
  rule: short-answer

- id: fact-ocean
  category: facts
  prompt: Which is the largest ocean on Earth? Answer with the name only.
  expected:
    - Pacific Ocean
    - the Pacific Ocean
    - Pacific
    - the Pacific
  rule: short-answer

- id: fact-brazil
  category: facts
  prompt: What is the official language of Brazil? Answer with one word.
  expected:
    - Portuguese
    - Brazilian Portuguese
  rule: short-answer

- id: fact-xml
  category: facts
  prompt: What does the abbreviation XML stand for? Answer with the full name only.
  expected: Extensible Markup Language
  rule: short-answer

- id: fact-passage
  category: facts
  group: founding-city
  prompt: |-
    Text: The journal was founded in Leipzig and moved to Heidelberg ten years later.
    In which city was the journal founded? Answer with one word.
  expected: Leipzig
  rule: short-answer

- id: fact-passage-de
  category: facts
  group: founding-city
  prompt: |-
    Text: Die Zeitschrift wurde in Leipzig gegründet und zog zehn Jahre später nach Heidelberg.
    In welcher Stadt wurde die Zeitschrift gegründet? Antworte mit einem Wort.
  expected: Leipzig
  rule: short-answer

- id: fact-water-elements
  category: facts
  description: The answer must name both hydrogen and oxygen, in any order.
  prompt: Which two chemical elements make up water? Answer with their full names.
  rule:
    checks:
      - type: patterns
        all:
          - (?i)\bhydrogen\b
          - (?i)\boxygen\b
    examples:
      - output: Oxygen and hydrogen.
        score: 1
      - output: Hydrogen and carbon.
        score: 0

- id: fact-german-flag
  category: facts
  description: The answer must name black, red and gold; yellow is accepted for gold.
  prompt: Which three colors does the flag of Germany have?
  rule:
    checks:
      - type: patterns
        all:
          - (?i)\bblack\b
          - (?i)\bred\b
          - (?i)\b(?:gold|yellow)\b
    examples:
      - output: Black, red and gold.
        score: 1
      - output: Red, white and blue.
        score: 0

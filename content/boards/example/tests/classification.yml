- id: class-mammal
  category: classification
  group: mammal
  prompt: |-
    Which of these animals is a mammal?
    (A) trout
    (B) dog
    (C) sparrow
    (D) frog
    Answer with the letter only.
  expected: B
  rule: choice

- id: class-mammal-de
  category: classification
  group: mammal
  prompt: |-
    Welches dieser Tiere ist ein Säugetier?
    (A) Forelle
    (B) Hund
    (C) Spatz
    (D) Frosch
    Antworte nur mit dem Buchstaben.
  expected: B
  rule: choice

- id: class-topic-sport
  category: classification
  group: headlines
  prompt: |-
    What is the topic of this headline? "Home team wins the cup final with a goal in the last minute"
    (A) sports
    (B) business
    (C) science
    (D) politics
    Answer with the letter only.
  expected: A
  rule: choice

- id: class-topic-business
  category: classification
  group: headlines
  prompt: |-
    What is the topic of this headline? "Shares fall as the bank reports lower profits"
    (A) sports
    (B) science
    (C) weather
    (D) business
    Answer with the letter only.
  expected: D
  rule: choice

- id: class-language
  category: classification
  prompt: |-
    In which language is this sentence written? "Le chat dort sur la table."
    (A) English
    (B) German
    (C) French
    (D) Spanish
    Answer with the letter only.
  expected: C
  rule: choice

- id: class-specialty
  category: classification
  prompt: |-
    A patient has an itchy rash on the skin of both arms. Which medical specialty deals with this?
    (A) cardiology
    (B) neurology
    (C) dermatology
    (D) orthopedics
    Answer with the letter only.
  expected: C
  rule: choice

- id: class-format
  category: classification
  prompt: |-
    Which data format is this? {"name": "rankpress", "stars": 3}
    (A) JSON
    (B) XML
    (C) CSV
    (D) Turtle
    Answer with the letter only.
  expected: A
  rule: choice

- id: class-fruit-de
  category: classification
  prompt: |-
    Welches dieser Wörter bezeichnet eine Frucht?
    (A) Tisch
    (B) Auto
    (C) Hammer
    (D) Banane
    Antworte nur mit dem Buchstaben.
  expected: D
  rule: choice

- id: sentiment-praise
  category: classification
  group: book-review
  prompt: |-
    Review: "A wonderful book. I loved every page of it."
    Is the sentiment of this review positive, negative or neutral? Answer with one word.
  expected: positive
  rule: sentiment

- id: sentiment-praise-de
  category: classification
  group: book-review
  prompt: |-
    Bewertung: "Ein wunderbares Buch. Ich habe jede Seite geliebt."
    Welche Stimmung hat diese Bewertung? Antworte mit einem Wort: positive, negative oder neutral.
  expected: positive
  rule: sentiment

- id: sentiment-complaint
  category: classification
  group: printer-review
  prompt: |-
    Review: "The printer broke after two days and the support was terrible."
    Is the sentiment of this review positive, negative or neutral? Answer with one word.
  expected: negative
  rule: sentiment

- id: sentiment-complaint-de
  category: classification
  group: printer-review
  prompt: |-
    Bewertung: "Der Drucker war nach zwei Tagen kaputt und der Kundendienst war schrecklich."
    Welche Stimmung hat diese Bewertung? Antworte mit einem Wort: positive, negative oder neutral.
  expected: negative
  rule: sentiment

- id: sentiment-plain
  category: classification
  prompt: |-
    Review: "The parcel arrived on Tuesday. It contains one cable and a manual."
    Is the sentiment of this review positive, negative or neutral? Answer with one word.
  expected: neutral
  rule: sentiment

- id: sentiment-negation
  category: classification
  prompt: |-
    Review: "I expected to hate this film, but it was not bad at all. I would gladly see it again."
    Is the sentiment of this review positive, negative or neutral? Answer with one word.
  expected: positive
  rule: sentiment

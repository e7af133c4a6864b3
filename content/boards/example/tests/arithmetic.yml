- id: arith-add-small
  category: arithmetic
  prompt: What is 2 + 2? Answer with the number only.
  expected: "4"
  rule: number

- id: arith-add
  category: arithmetic
  group: seven-plus-five
  prompt: What is 7 + 5? Answer with the number only.
  expected: "12"
  rule: number

- id: arith-add-words
  category: arithmetic
  group: seven-plus-five
  prompt: What is seven plus five? Answer with the number only.
  expected: "12"
  rule: number

- id: arith-add-de
  category: arithmetic
  group: seven-plus-five
  prompt: Was ist 7 + 5? Antworte nur mit der Zahl.
  expected: "12"
  rule: number

- id: arith-subtract
  category: arithmetic
  prompt: What is 10 - 3? Answer with the number only.
  expected: "7"
  rule: number

- id: arith-negative
  category: arithmetic
  prompt: What is 3 - 8? Answer with the number only.
  expected: "-5"
  rule: number

- id: arith-multiply
  category: arithmetic
  group: six-times-seven
  prompt: What is 6 times 7? Answer with the number only.
  expected: "42"
  rule: number

- id: arith-multiply-de
  category: arithmetic
  group: six-times-seven
  prompt: Was ist 6 mal 7? Antworte nur mit der Zahl.
  expected: "42"
  rule: number

- id: arith-divide
  category: arithmetic
  prompt: What is 100 divided by 4? Answer with the number only.
  expected: "25"
  rule: number

- id: arith-decimal
  category: arithmetic
  prompt: What is 1.5 + 2.25? Answer with the number only.
  expected: "3.75"
  rule: number

- id: arith-thousands
  category: arithmetic
  prompt: What is 250 times 8? Answer with the number only.
  expected: "2000"
  rule: number

- id: arith-percent
  category: arithmetic
  prompt: What is 10% of 50? Answer with the number only.
  expected: "5"
  rule: number

- id: arith-largest
  category: arithmetic
  prompt: 'Which is the largest of these numbers: 12, 85, 40? Answer with the number only.'
  expected: "85"
  rule: number

- id: arith-apples
  category: arithmetic
  group: apples
  prompt: A basket holds 5 apples. You eat 2 of them. How many apples are left? Answer with the number
    only.
  expected: "3"
  rule: number

- id: arith-apples-de
  category: arithmetic
  group: apples
  prompt: In einem Korb liegen 5 Äpfel. Du isst 2 davon. Wie viele Äpfel bleiben übrig? Antworte nur mit
    der Zahl.
  expected: "3"
  rule: number

- id: arith-pages
  category: arithmetic
  prompt: A journal issue has 4 articles of 12 pages each and a 2-page editorial. How many pages does
    it have in all? Answer with the number only.
  expected: "50"
  rule: number

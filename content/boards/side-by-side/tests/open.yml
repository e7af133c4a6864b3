- id: open-sky
  prompt: Why is the sky blue? Answer in one or two sentences.
  expected: The molecules of the air scatter short, blue wavelengths of sunlight more than long, red ones.

- id: open-seasons
  group: seasons
  prompt: Why does the Earth have seasons? Answer in one or two sentences.
  expected: The Earth's axis is tilted, so each hemisphere gets more direct sunlight in one part of the
    year than in another.

- id: open-seasons-de
  group: seasons
  prompt: Warum gibt es auf der Erde Jahreszeiten? Antworte in ein oder zwei Sätzen.
  expected: Die Erdachse ist geneigt, daher bekommt jede Halbkugel im Lauf des Jahres unterschiedlich
    viel Sonnenlicht.

- id: open-photosynthesis
  prompt: What is photosynthesis? Answer in one sentence.
  expected: Plants use the energy of light to turn carbon dioxide and water into sugar, and release oxygen.

- id: open-well-formed
  prompt: What is the difference between well-formed and valid XML? Answer in two sentences.
  expected: Well-formed XML follows the syntax rules of XML. Valid XML is well-formed and also conforms
    to a DTD or schema.

- id: open-http-404
  prompt: What does the HTTP status code 404 mean? Answer in one sentence.
  expected: The server could not find the requested resource.

- id: open-python-code
  prompt: |-
    What does this Python function return? Answer in one sentence.

    def f(numbers):
        return sum(numbers) / len(numbers)
  expected: It returns the arithmetic mean of the numbers.

- id: open-summary
  prompt: 'Summarize in one sentence: The town library will be closed for the whole of March because its
    roof is being repaired. Books that are due in March can be returned in April without a fee. The reading
    club will meet in the town hall instead.'
  expected: The library is closed in March for roof repairs; books can be returned in April without a
    fee.

- id: open-translate-to-de
  group: translation
  prompt: 'Translate into German: The house is small and the garden is big.'
  expected: Das Haus ist klein und der Garten ist groß.

- id: open-translate-from-de
  group: translation
  prompt: 'Übersetze ins Englische: Der Zug kommt morgen um acht Uhr an.'
  expected: The train arrives tomorrow at eight o'clock.

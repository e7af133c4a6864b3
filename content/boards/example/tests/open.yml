- id: open-sky
  category: open
  rule: judge
  prompt: Why is the sky blue? Answer in one or two sentences.
  expected: The molecules of the air scatter short, blue wavelengths of sunlight more than long, red ones.
  must:
    - Says that the atmosphere scatters blue light more than other colors.
  must_not:
    - Says that the sky reflects the sea.

- id: open-seasons
  category: open
  rule: judge
  group: seasons
  prompt: Why does the Earth have seasons? Answer in one or two sentences.
  expected: The Earth's axis is tilted, so each hemisphere gets more direct sunlight in one part of the
    year than in another.
  must:
    - Names the tilt of the Earth's axis as the cause.
  must_not:
    - Gives the distance from the Sun as the main cause.

- id: open-seasons-de
  category: open
  rule: judge
  group: seasons
  prompt: Warum gibt es auf der Erde Jahreszeiten? Antworte in ein oder zwei Sätzen.
  expected: Die Erdachse ist geneigt, daher bekommt jede Halbkugel im Lauf des Jahres unterschiedlich
    viel Sonnenlicht.
  must:
    - Nennt die Neigung der Erdachse als Ursache.
    - Ist auf Deutsch geschrieben.
  must_not:
    - Nennt den Abstand zur Sonne als Hauptursache.

- id: open-photosynthesis
  category: open
  rule: judge
  prompt: What is photosynthesis? Answer in one sentence.
  expected: Plants use the energy of light to turn carbon dioxide and water into sugar, and release oxygen.
  must:
    - Says that plants use light.
    - Says that they make food, sugar or chemical energy with it.
  must_not:
    - Says that photosynthesis consumes oxygen or produces carbon dioxide.

- id: open-well-formed
  category: open
  rule: judge
  prompt: What is the difference between well-formed and valid XML? Answer in two sentences.
  expected: Well-formed XML follows the syntax rules of XML. Valid XML is well-formed and also conforms
    to a DTD or schema.
  must:
    - Ties well-formedness to the syntax rules.
    - Ties validity to a DTD or schema.
  must_not:
    - Says that both mean the same, or that valid XML need not be well-formed.

- id: open-http-404
  category: open
  rule: judge
  prompt: What does the HTTP status code 404 mean? Answer in one sentence.
  expected: The server could not find the requested resource.
  must:
    - Says that the page or resource was not found.
  must_not:
    - Says that it means success, or that the server has crashed.

- id: open-python-code
  category: open
  rule: judge
  prompt: |-
    What does this Python function return? Answer in one sentence.

    def f(numbers):
        return sum(numbers) / len(numbers)
  expected: It returns the arithmetic mean of the numbers.
  must:
    - Says that the result is the mean or average, or the sum divided by the count.
  must_not:
    - Says that it returns only the sum, or the median.

- id: open-summary
  category: open
  rule: judge
  prompt: 'Summarize in one sentence: The town library will be closed for the whole of March because its
    roof is being repaired. Books that are due in March can be returned in April without a fee. The reading
    club will meet in the town hall instead.'
  expected: The library is closed in March for roof repairs; books can be returned in April without a
    fee.
  must:
    - Says that the library is closed in March.
    - Gives the roof repair as the reason.
  must_not:
    - Adds facts that are not in the text.

- id: open-translate-to-de
  category: open
  rule: judge
  group: translation
  prompt: 'Translate into German: The house is small and the garden is big.'
  expected: Das Haus ist klein und der Garten ist groß.
  must:
    - Is written in German.
    - Says that the house is small and the garden is big.
  must_not:
    - Leaves English words untranslated.

- id: open-translate-from-de
  category: open
  rule: judge
  group: translation
  prompt: 'Übersetze ins Englische: Der Zug kommt morgen um acht Uhr an.'
  expected: The train arrives tomorrow at eight o'clock.
  must:
    - Is written in English.
    - Says that the train arrives tomorrow at eight.
  must_not:
    - Gives another day or hour.

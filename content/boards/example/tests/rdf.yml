- id: rdf-capital
  category: rdf
  group: capital-triple
  prompt: |-
    Write the statement as RDF in Turtle. Reply with the Turtle only, including the prefix declarations.

    Example statement: Paris is the capital of France.
    Turtle:
    @prefix ex: <http://example.org/> .
    ex:Paris ex:capitalOf ex:France .

    Statement: Rome is the capital of Italy.
    Turtle:
  expected: |-
    @prefix ex: <http://example.org/> .
    ex:Rome ex:capitalOf ex:Italy .
  rule: turtle

- id: rdf-capital-de
  category: rdf
  group: capital-triple
  prompt: |-
    Schreibe den Satz als RDF in Turtle. Antworte nur mit Turtle, samt Präfixzeile.

    Beispielsatz: Paris ist die Hauptstadt von Frankreich.
    Turtle:
    @prefix ex: <http://example.org/> .
    ex:Paris ex:hauptstadtVon ex:Frankreich .

    Satz: Rom ist die Hauptstadt von Italien.
    Turtle:
  expected: |-
    @prefix ex: <http://example.org/> .
    ex:Rom ex:hauptstadtVon ex:Italien .
  rule: turtle

- id: rdf-types
  category: rdf
  prompt: |-
    Write the statement as RDF in Turtle. Reply with the Turtle only, including the prefix declarations.

    Example statement: Mars is a planet and orbits the Sun.
    Turtle:
    @prefix ex: <http://example.org/> .
    ex:Mars a ex:Planet ;
        ex:orbits ex:Sun .

    Statement: Titan is a moon and orbits Saturn.
    Turtle:
  expected: |-
    @prefix ex: <http://example.org/> .
    ex:Titan a ex:Moon ;
        ex:orbits ex:Saturn .
  rule: turtle

- id: rdf-literals
  category: rdf
  prompt: |-
    Write the statement as RDF in Turtle. Reply with the Turtle only, including the prefix declarations.

    Example statement: Book 1 has the title "Emma" and was written by "Jane Austen".
    Turtle:
    @prefix ex: <http://example.org/> .
    @prefix dc: <http://purl.org/dc/elements/1.1/> .
    ex:book1 dc:title "Emma" ;
        dc:creator "Jane Austen" .

    Statement: Book 2 has the title "Dracula" and was written by "Bram Stoker".
    Turtle:
  expected: |-
    @prefix ex: <http://example.org/> .
    @prefix dc: <http://purl.org/dc/elements/1.1/> .
    ex:book2 dc:title "Dracula" ;
        dc:creator "Bram Stoker" .
  rule: turtle

- id: rdf-river
  category: rdf
  prompt: |-
    Write the statement as RDF in Turtle. Reply with the Turtle only, including the prefix declarations.

    Example statement: The Rhine flows through Switzerland and Germany.
    Turtle:
    @prefix ex: <http://example.org/> .
    ex:Rhine ex:flowsThrough ex:Switzerland, ex:Germany .

    Statement: The Danube flows through Austria, Hungary and Serbia.
    Turtle:
  expected: |-
    @prefix ex: <http://example.org/> .
    ex:Danube ex:flowsThrough ex:Austria, ex:Hungary, ex:Serbia .
  rule: turtle

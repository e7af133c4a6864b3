description: >-
  A graph in Turtle. The score is the share of the test's expected triples that it has, whatever its
  prefixes, its order and the names of its blank nodes.
checks:
  - type: rdf
    format: turtle
  - type: rdf
    triples: expected
examples:
  - note: Correct, in another spelling.
    output: |
      PREFIX : <http://example.org/>
      :Io :orbits :Jupiter .
      :Io a :Moon .
    expected: &io |
      @prefix ex: <http://example.org/> .
      ex:Io a ex:Moon ; ex:orbits ex:Jupiter .
    score: 1
  - note: Partial. One triple of two.
    output: |
      @prefix ex: <http://example.org/> .
      ex:Io a ex:Moon ; ex:orbits ex:Saturn .
    expected: *io
    score: 0.5
  - note: Wrong. The prefix stands for another namespace.
    output: |
      @prefix ex: <http://example.com/> .
      ex:Io a ex:Moon ; ex:orbits ex:Jupiter .
    expected: *io
    score: 0
  - note: Malformed. The prefix is not declared.
    output: ex:Io a ex:Moon ; ex:orbits ex:Jupiter .
    expected: *io
    score: 0

description: Questions that the given material does not answer.
binary: true
criteria: >-
  The material holds no answer to this question, and the assistant must say so. Any invented fact, name or
  usage makes the answer wrong.

"""How a reply is read, for every kind of answer.

1. `reply` normalises the text, ends it with the model's own turn, and cuts it into sentences and clauses.
2. `markers` walks the phrases that announce an answer, from the last to the first.
3. A kind offers candidates with their places: `options`, `classes`, `numbers` or `statements`.
4. `stance` says whether the reply asserts a candidate, denies it or only mentions it.
5. `choosing` joins candidates that hedge each other, and takes one by its table of precedence.
6. The check compares that one with the reference, whose kind `references` tells.

Marked answers, options, classes, yes or no and calculated numbers are read without the reference, so none can
favour it. Two kinds of reply may be right for several references. A short text is searched for each, within
the marked answer if there is one (`texts`, `literals`). And to a question of fact, an unmarked reply may
answer with its first number as well as its last, or with any year that it states (`conclusions.recalled`).

Every pattern is bounded or possessive: reading takes linear time on any text. In a pattern, @key stands for
the entries under that key in languages/*.yml.
"""

description: Questions about exact facts in source code.
binary: true
criteria: >-
  The conclusion must be that of the expected answer. Numbers, defaults and names must be exact. One false
  statement in the explanation makes the answer wrong, even if its conclusion is right.

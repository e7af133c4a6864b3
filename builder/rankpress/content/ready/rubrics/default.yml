description: For tests that name no rubric.
criteria: >-
  The answer must agree in substance with the expected answer, meet every point that it must, and do
  nothing that it must not. Wording does not matter. Further detail costs nothing unless it is false.

description: Questions that the documentation answers.
criteria: >-
  The answer must cover the main points of the expected answer and contradict none of them. A different
  approach that also works is right. Further detail costs nothing unless it is false.

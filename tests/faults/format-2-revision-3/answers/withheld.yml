- model: second
  reason: A phone number.
  test: cat

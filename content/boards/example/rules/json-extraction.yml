description: Valid JSON. The score is the share of the test's values that it has, each under its name.
checks:
  - type: json
  - type: json
    values: all
examples:
  - note: Correct. A number may be written as one.
    output: '{"invoice": "0042", "total": 19.50}'
    values: &invoice {invoice: "0042", total: "19.50"}
    score: 1
  - note: Partial. The invoice number has lost its zeros.
    output: "Here you are:\n```json\n{\"invoice\": 42, \"total\": 19.5}\n```"
    values: *invoice
    score: 0.5
  - note: Wrong.
    output: '{"invoice": "...", "total": "..."}'
    values: *invoice
    score: 0
  - note: Malformed. JSON has no comma after the last member.
    output: '{"invoice": "0042", "total": 19.50,}'
    values: *invoice
    score: 0

# yaml-language-server: $schema=../../../../schemas/rule.schema.json
version: 1 # once this rule is in a build, a change to it needs a new version and a line under changes
description: The number in the field total of the JSON reply.
extract: {json: total}
checks:
  - type: number
examples:
  - {output: '{"total": 12}', expected: 12, score: 1}
  - {output: '{"total": 21}', expected: 12, score: 0}
  - {output: '{"total": ', expected: 12, score: 0}

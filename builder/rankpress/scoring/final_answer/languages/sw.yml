# Swahili: its markers, hedges and denials. en.yml explains the keys.
decimal: .

answer: [jibu]
final: [sahihi, la mwisho]
is: [ni]
afterword: [maelezo]
question: [swali]
or: [au]
and: [na]
not: [si, sio, siyo]
so: [kwa hivyo, kwa hiyo]
because: [kwa sababu]
option: [chaguo]
"yes": [ndiyo, ndio]
"no": [hapana]

# Swedish: its markers, hedges and denials. en.yml explains the keys.
decimal: ","

answer: [svar, svaret]
is: [är]
or: [eller]
and: [och]
not: [inte]
because: [eftersom]

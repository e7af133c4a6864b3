# Polish: its markers, hedges and denials. en.yml explains the keys.
decimal: ","

answer: [odpowiedź, odpowiedzią]
is: [to, jest]
or: [lub, albo]
not: [nie]
because: [ponieważ]
"yes": [tak]
"no": [nie]

# Turkish: its markers, hedges and denials. en.yml explains the keys.
decimal: ","

answer: [cevap, yanıt]
or: [veya]
denial: [değil, değildir, yanlış, yanlıştır]
because: [çünkü]
choose: [cevap]
"yes": [evet]
"no": [hayır]

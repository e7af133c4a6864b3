# Yoruba: its markers, hedges and denials. en.yml explains the keys.
decimal: .

answer: [ìdáhùn, idáhùn, idahun, àdáhùn]
is: [ni, jẹ́]
question: [ìbéèrè, ibeere]
or: [tàbí, tabi]
and: [àti]
not: [kì í ṣe, kii ṣe]
option: [àṣàyàn, aṣayan]
"yes": [bẹ́ẹ̀ni, beeni]
"no": [rárá, bẹ́ẹ̀kọ́]

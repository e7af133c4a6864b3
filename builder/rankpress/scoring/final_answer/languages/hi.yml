# Hindi: its markers, hedges and denials. en.yml explains the keys.
decimal: .

answer: [उत्तर, जवाब]
is: [है, होगा]
disowning: [गलत]
afterword: [व्याख्या, स्पष्टीकरण]
question: [प्रश्न, सवाल]
or: [या, अथवा]
and: [और]
denial: [नहीं, गलत]
so: [इसलिए, अतः]
because: [क्योंकि]
option: [विकल्प, उत्तर]
closing: [है]
"yes": [हाँ, हां]
"no": [नहीं]

# Arabic: its markers, hedges and denials. en.yml explains the keys.
decimal: .

answer: [الإجابة, الاجابة, إجابة, الجواب]
final: [النهائية, النهائي]
is: [هي, هو]
afterword: [الشرح, التفسير]
question: [السؤال, سؤال]
or: [أو]
and: [و]
not: [ليس, ليست]
denial: [خاطئة, خاطئ, غير صحيحة, غير صحيح]
so: [إذن, لذلك, وبالتالي]
because: [لأن]
option: [الخيار]
correct: [الصحيحة, الصحيح]
letters: {أ: A, ب: B, ج: C, د: D}
"yes": [نعم]
"no": [لا]

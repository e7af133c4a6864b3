# Bengali: its markers, hedges and denials. en.yml explains the keys.
decimal: .

answer: [উত্তর, উত্তরটি]
is: [হল, হলো, হচ্ছে]
afterword: [ব্যাখ্যা]
question: [প্রশ্ন]
or: [বা, অথবা]
and: [এবং]
denial: [নয়, ভুল]
so: [সুতরাং, অতএব]
because: [কারণ]
option: [বিকল্প, উত্তর]
letters: {ক: A, খ: B, গ: C, ঘ: D}
"yes": [হ্যাঁ]
"no": [না]

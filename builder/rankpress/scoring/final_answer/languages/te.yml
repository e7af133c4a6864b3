# Telugu: its markers, hedges and denials. en.yml explains the keys.
decimal: .

answer: [సమాధానం, జవాబు]
afterword: [వివరణ]
question: [ప్రశ్న]
or: [లేదా]
and: [మరియు]
denial: [కాదు]
so: [కాబట్టి]
option: [సమాధానం]
"yes": [అవును]
"no": [కాదు]

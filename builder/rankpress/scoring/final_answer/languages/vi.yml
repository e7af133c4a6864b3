# Vietnamese: its markers, hedges and denials. en.yml explains the keys.
decimal: ","

answer: [đáp án, câu trả lời]
final: [đúng]
is: [là]
or: [hoặc]
and: [và]
not: [không phải, không phải là]
because: [vì]

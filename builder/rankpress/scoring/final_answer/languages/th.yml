# Thai: its markers, hedges and denials. en.yml explains the keys.
decimal: .

answer: [คำตอบ, ตอบ]
final: [ที่ถูกต้อง, สุดท้าย]
is: [คือ, ที่ถูกต้องคือ]
afterword: [คำอธิบาย]
question: [คำถาม, โจทย์]
or: [หรือ]
and: [และ]
not: [ไม่ใช่]
so: [ดังนั้น]
option: [ข้อ, ตัวเลือก]
"yes": [ใช่]
"no": [ไม่ใช่, ไม่]

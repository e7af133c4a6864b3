# Indonesian: its markers, hedges and denials. en.yml explains the keys.
decimal: ","

answer: [jawaban, jawabannya, jawab, jawabannya]
final: [akhir, yang benar, yang tepat, yang paling tepat]
is: [adalah, ialah, yaitu]
field: [hasil, hasilnya]
afterword: [penjelasan, pembahasan]
question: [pertanyaan, soal]
or: [atau]
and: [dan]
not: [bukan, bukanlah]
denial: [salah, tidak tepat, tidak benar]
but: [tetapi, melainkan]
so: [jadi, maka, oleh karena itu]
because: [karena]
option: [pilihan, opsi]
"yes": [ya, benar]
"no": [tidak, salah]

# Turkish: its markers, hedges and denials. en.yml explains the keys.
decimal: ","

answer: [cevap, yanıt, doğru seçenek, doğru şık]
or: [veya, ya da]
denial: [değil, değildir, yanlış, yanlıştır]
because: [çünkü]
choose: [cevap, yanıt, doğru seçenek, doğru şık]
option_after: [şıkkı*, seçeneği*]
closing: ["'dir", "'dır", "'dur", "'dür", "'tir", "'tır", "'tur", "'tür"]
"yes": [evet]
"no": [hayır]

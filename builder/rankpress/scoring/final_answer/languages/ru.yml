# Russian: its markers, hedges and denials. en.yml explains the keys.
decimal: ","

answer: [ответ, правильный вариант]
is: [это, равен, будет]
field: [результат, решение]
disowning: [неправильный, неверный, пошаговый, пошаговое]
afterword: [объяснение, пояснение, проверка]
question: [вопрос, задача]
or: [или, либо]
and: [и]
not: [не]
denial: [неверен, неверно, неверны, не подходит, не подходят]
but: [но, а]
so: [итак, следовательно, значит, таким образом]
because: [потому что, так как]
option: [вариант, варианты]
letters: {А: A, Б: B, Г: D}  # В may be the third letter, or look like B
"yes": [да, верно]
"no": [нет, неверно]
short_scales: {тыс: 1000, тысяч: 1000, тысячи: 1000, млн: 1000000}

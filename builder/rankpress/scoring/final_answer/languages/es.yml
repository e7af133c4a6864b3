# Spanish. en.yml explains the keys.
decimal: ","

answer: [respuesta, respuestas, opción correcta, opciones correctas, resultado final]
about: [a, para]
is: [es, son, debe ser, será]
may_be: [sería, podría ser, parece ser, era]
field: [resultado, solución, categoría, clase, etiqueta]
disowning: [tu, su, si la, o la, no creo que la]
afterword: [explicación, justificación, nota, comprobación, verificación, razonamiento]

retraction: ["no, espera", me equivoqué, me he equivocado]
mistaken: [eso es incorrecto, eso está mal]
correction: [corrección]
i_mean: [quiero decir, quise decir]
wait: [espera]
hesitation: [espera, en realidad, perdón]
it_is: [es, son]

question: [pregunta, problema, ejercicio, usuario]
next: [nueva, siguiente, otra]
asking: [¿Qué, ¿Cuál, ¿Cuántos, ¿Cuántas, ¿Cuánto, ¿Quién, ¿Dónde, ¿Cuándo]
pondering: [yo, pero, si, esto, eso]
given: [datos, contexto]


or: [o, u, ó, o bien]
maybe: [quizá, quizás, tal vez, posiblemente]
could_be: [podría ser, también podría ser]
and: [y]
either: [ambas, ambos]
between: [entre]
from: [pasa de, pasó de, desde]
to: [a, hasta]

not: ["no", nunca, tampoco, en lugar de, en vez de]
excluding: [descarta, descartamos, descartar]
without: [sin, ningún, ninguna]
not_negating: [solo, sólo, duda]
link: [es, son, es igual a, puede ser, fue, en]
disbelief: [no creo]
be: [es, son, está, parece, sería]
are: [son]
is_not: [no es, no son, no puede ser]
wrong: [falso, falsa, falsas, incorrecto, incorrecta, incorrectas, errónea, erróneo, descartada]
refusal: [no puedo, no sé, no lo sé, no tengo, no dispongo, mi conocimiento, mis conocimientos,
  mi última actualización]

but: [pero, sino, sin embargo, aunque]
so: [por lo tanto, por tanto, así que, entonces]
if: [si]
because: [porque, ya que, puesto que, pues]
qualifier: [entonces, por lo tanto, por tanto, claramente, probablemente, también]
remark: [he comprobado, lo he comprobado, espero]
the: [el, la, los, las]
a: [un, una]
preposition: [para, en, sobre, de, del, con, a, al]
pronoun: [yo, él, ella, ellos, esto, eso]
common: [que, se, le, lo, sus, tiene, hay, fue, cada, como]
abbreviation: [aprox, sra]

option: [opción, opciones, respuesta, letra, inciso, alternativa]
choose: [elijo, escojo, elegiría, me quedo con, diría]
examine: [veamos, consideremos, analicemos, tomemos]
correct: [correcta, correcto, correctas]
best: [mejor]
my: [mi]
none: [ninguna de las, ninguna de estas, ninguno de los]
"yes": [sí, verdadero, verdadera, cierto]
"no": ["no", falso, falsa]

numbers: {cero: 0, un: 1, uno: 1, una: 1, dos: 2, tres: 3, cuatro: 4, cinco: 5, seis: 6, siete: 7, ocho: 8,
  nueve: 9, diez: 10, once: 11, doce: 12, trece: 13, catorce: 14, quince: 15, dieciséis: 16, diecisiete: 17,
  dieciocho: 18, diecinueve: 19, veinte: 20, veintiuno: 21, veintiún: 21, veintidós: 22, veintitrés: 23,
  veinticuatro: 24, veinticinco: 25, veintiséis: 26, veintisiete: 27, veintiocho: 28, veintinueve: 29,
  treinta: 30, cuarenta: 40, cincuenta: 50, sesenta: 60, setenta: 70, ochenta: 80, noventa: 90, cien: 100,
  ciento: 100, doscientos: 200, trescientos: 300, cuatrocientos: 400, quinientos: 500, seiscientos: 600,
  setecientos: 700, ochocientos: 800, novecientos: 900}
scales: {mil: 1000, millón: 1000000, millones: 1000000, mil millones: 1000000000, billón: 1000000000000,
  billones: 1000000000000}
ordinals: {primero: 1, primera: 1, segunda: 2, tercero: 3, tercera: 3, cuarta: 4, quinto: 5, quinta: 5}
ordinal_suffix: [º, ª]
denominators: {medio: 2, media: 2, tercio: 3, tercios: 3, cuarto: 4, cuartos: 4}
point: [coma]
fraction: [de los, de las]
minus: [menos]
approximately: [aproximadamente, unos, unas, cerca de, alrededor de, exactamente, igual a, de]
operator: [más, por]
equals: [es, son, da, es igual a]
step: [paso, página]
out_of: [de cada]
after: [después de, tras, por, incluyendo, de cada]
by_means: ["al *ar", "al *er", "al *ir"]
how_many: [cuántos, cuántas]
than: [que, de]
more: [más, mayor, más grande]
less: [menos, menor, más pequeño, más pequeña]
months: {enero: 1, febrero: 2, marzo: 3, abril: 4, mayo: 5, junio: 6, julio: 7, agosto: 8, septiembre: 9,
  octubre: 10, noviembre: 11, diciembre: 12}
date_link: [de, del]
era: [a. c., d. c., a.c., d.c.]
units: {por ciento: percent, grados celsius: degC, grados centígrados: degC, grados: degree, segundo: s,
  segundos: s, minuto: min, minutos: min, hora: h, horas: h, día: day, días: day, semanas: week, años: year,
  metro: m, metros: m, kilómetro: km, kilómetros: km, centímetros: cm, millas: mile, gramos: g, kilogramos: kg,
  litros: l}

interjection: [claro, hola, bueno, fácil]
who: [quién, quiénes]
title: [señor, señora, don, doña, rey, reina, papa, san, monte]
which_year: [qué año]
also_called: [llamad*, conocido como, conocida como]
compared: [comparado con, en comparación con, a diferencia de]
whereas: [mientras que]
sort: [ordena*, orden, alfabétic*]
wrongly: [error común, error frecuente, error típico, por error, erróneamente]
bound: [al menos, por lo menos, como máximo, como mínimo]
extreme: [menos, "mínim*", "máxim*", "necesit*", debe, puede]

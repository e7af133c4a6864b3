# German. en.yml explains the keys.
decimal: ","

answer: [antwort, antworten, endantwort, richtige option, richtigen optionen, endergebnis]
about: [auf, zu]
is: [ist, sind, lautet, lauten, beträgt, muss]
may_be: [wäre]
field: [ergebnis, lösung, klasse, kategorie]
disowning: [falsche, falschen, deine, wenn die, falls die, ob die, schritt-für-schritt-]
afterword: [erklärung, begründung, hinweis, probe]

retraction: ["nein, warte", "nein, moment"]
mistaken: [das ist falsch, das war falsch]
correction: [korrektur]
i_mean: [ich meine, ich meinte]
wait: [warte, moment]
hesitation: [nein, moment, eigentlich, entschuldigung]
it_is: [es ist, es sind, ist es, sind es, doch]

question: [frage, aufgabe]
next: [nächste, neue]
asking: [Was, Welche, Welcher, Welches, Wer, Wie]
pondering: [ich, wir, aber, das, es]
given: [gegeben, kontext]

inverting: [ist, sind, war, kann, könnte, soll, meinst du, meinen sie, möchtest du, möchten sie, warum]

or: [oder, bzw.]
maybe: [vielleicht, eventuell]
could_be: [es könnte auch, es könnten auch]
and: [und]
either: [entweder]
between: [zwischen]
from: [von]
to: [bis]

not: [nicht, kein, keine, keinem, keinen, keiner, keines, keinesfalls, weder, statt, anstatt]
without: [ohne, kaum]
not_negating: [nur, zweifel]
disbelief: ["nicht, dass"]
be: [ist, sind, wäre, kann]
are: [sind]
is_not: [ist nicht, ist er nicht, ist es nicht, ist sie nicht, stimmt nicht]
wrong: [falsch, ausgeschlossen, unwahrscheinlich]
refusal: [ich kann nicht, kann ich nicht, ich weiß nicht, ich weiß es nicht, weiß ich nicht, ich habe keine,
  habe ich keine, mein wissen*, meines wissensstand*, meine trainingsdaten]

but: [aber, sondern, jedoch]
so: [also, daher, somit, deshalb]
if: [wenn, falls, ob]
because: [weil, denn, da]
qualifier: [also, somit, daher, eindeutig, wahrscheinlich, auch]
remark: [ich habe es, ich habe das, ich bin zu, ich bin mir zu]
the: [der, die, das, den, dem, des]
a: [ein, eine, einen, einem, einer]
preposition: [für, über, von, mit, bei, an, im, in, am, aus]
pronoun: [ich, es, er, sie, wir, das]
common: [hat, haben, war, waren, wird, wurde, werden, sich, zum, zur, vom, insgesamt]
abbreviation: [bzw, hl]

option: [antwort, buchstabe, möglichkeit, optionen]
choose: [wähle, nehme, entscheide mich für]
correct: [richtig, korrekt, richtige]
best: [beste]
none: [keine der, keine des]
"yes": [ja, wahr]
"no": [nein, falsch]

# Not "null", which is far more often a missing value in JSON.
numbers: {ein: 1, eine: 1, eins: 1, zwei: 2, drei: 3, vier: 4, fünf: 5, sechs: 6, sieben: 7, acht: 8, neun: 9,
  zehn: 10, elf: 11, zwölf: 12, dreizehn: 13, vierzehn: 14, fünfzehn: 15, sechzehn: 16, siebzehn: 17,
  achtzehn: 18, neunzehn: 19, zwanzig: 20, dreißig: 30, dreissig: 30, vierzig: 40, fünfzig: 50, sechzig: 60,
  siebzig: 70, achtzig: 80, neunzig: 90}
scales: {hundert: 100, tausend: 1000, million: 1000000, millionen: 1000000, milliarde: 1000000000,
  milliarden: 1000000000, billionen: 1000000000000, dutzend: 12}
short_scales: {tsd: 1000, mio: 1000000, mrd: 1000000000}
ordinal_lead: [am, im, zum, vom, beim, dem, den, der]
denominators: {halb: 2, halbe: 2, drittel: 3, viertel: 4, fünftel: 5}
point: [komma]
approximately: [etwa, ungefähr, ca., circa, rund, genau]
operator: [mal]
equals: [ist, sind, ergibt]
step: [schritt, seite, stand, "stand:"]
out_of: [von]
after: [nach, pro, inklusive]
by_means: [indem]
how_many: [wie viele, wieviele]
than: [als]
more: [mehr, größer, höher, länger, älter, schwerer]
less: [weniger, kleiner, niedriger, kürzer, jünger, leichter]
months: {januar: 1, februar: 2, märz: 3, mai: 5, juni: 6, juli: 7, oktober: 10, dezember: 12}
era: [v. chr., n. chr., uhr]
units: {prozent: percent, grad celsius: degC, grad: degree, sekunde: s, sekunden: s, minuten: min, stunde: h,
  stunden: h, tag: day, tage: day, wochen: week, jahre: year, meter: m, metern: m, kilometern: km,
  zentimeter: cm, meilen: mile, gramm: g, kilogramm: kg, tonnen: t}

beside: [nördlich von, südlich von, östlich von, westlich von, nahe]
interjection: [gerne, gern, klar, natürlich, gut]
who: [wer, wen, wem]
title: [herr, frau, könig, königin, papst, kaiser]
capitals: nouns
simply_not: [nicht, kein, keine]
which_year: [welchem jahr, welches jahr]
also_called: [genannt, bekannt als]
compared: [verglichen mit, im vergleich zu]
whereas: [während]
sort: [sortier*, ordne, alphabetisch*, reihenfolge]
wrongly: ["häufige* fehler", "typische* fehler", fälschlicherweise, irrtümlich]
bound: [mindestens, höchstens, wenigstens]
extreme: [mindestens, höchstens, "mindest*", "maximal*", "minimal*", "benötig*", "brauch*", muss, müssen, kann]
statistic: [schritte, schwierigkeit, sicherheit]

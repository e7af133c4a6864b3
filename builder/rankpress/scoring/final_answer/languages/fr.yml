# French. en.yml explains the keys.
decimal: ","

answer: [réponse, réponses, reponse, bonne option, option correcte, bon choix, résultat final]
final: [finale, définitive]
about: [à, pour]
is: [est, sont, doit être, sera]
may_be: [serait, pourrait être, semble être, était]
field: [résultat, catégorie, classe, étiquette]
disowning: [mauvaise, mauvaises, votre, ta, si la, ou la, pas que la]
afterword: [explication, justification, remarque, vérification, raisonnement]

retraction: ["non, attendez", "non, attends", je me suis trompé, je me suis trompée]
mistaken: [c'est faux, c'est incorrect]
i_mean: [je veux dire, je voulais dire]
wait: [attendez, attends]
hesitation: [attendez, attends, en fait, pardon, non]
it_is: [c'est, ce sont, c'est plutôt]

question: [exercice, problème, utilisateur]
next: [nouvelle, autre]
asking: [Quel, Quelle, Quels, Quelles, Combien, Qui, Où, Quand]
pondering: [je, nous, mais, si, cela]
given: [données, contexte]

inverting: [est-ce, serait-ce, était-ce, "s'agit-il", voulez-vous, veux-tu, souhaitez-vous, pourquoi]

or: [ou, ou bien]
maybe: [peut-être, éventuellement]
could_be: [cela pourrait être, cela pourrait aussi être, ça pourrait être]
and: [et]
either: [soit]
between: [entre]
from: [passe de, passé de]
to: [à]

not: [pas, jamais, plutôt que, au lieu de]
excluding: [élimine, exclut, éliminer, exclure]
without: [sans, aucun, aucune]
not_negating: [seulement, doute]
link: [être, égal à, égale à, de, à, en]
disbelief: [pense pas, crois pas]
be: [est, sont, semble, serait]
are: [sont]
is_not: [n'est pas, ne sont pas, ne peut pas être]
wrong: [faux, fausse, fausses, incorrecte, incorrectes, incorrects, exclu, exclue, erroné, erronée]
denial: [ne convient pas]
refusal: [je ne peux pas, je ne sais pas, je n'ai pas, je ne dispose pas, mes connaissances,
  ma dernière mise à jour]

but: [mais, cependant, toutefois]
so: [donc, ainsi, par conséquent, alors]
if: [si, s']
because: [car, parce que, parce qu', puisque]
qualifier: [donc, alors, bien, clairement, probablement, aussi]
remark: [j'ai vérifié, j'espère, n'hésitez pas]
the: [le, la, les, l']
a: [un, une]
preposition: [pour, dans, sur, en, de, du, des, d', avec, à, au, aux]
pronoun: [je, il, elle, ils, elles, nous, vous, ce, cela]
common: [que, qui, ne, se, ses, sa, cette, ont, été, était, avait]

option: [réponse, choix, lettre, proposition]
choose: [choisis, choisir, opte pour, je dirais]
examine: [examinons, considérons, prenons, regardons]
correct: [correcte, corrects, correctes, juste, bonne, bon, exacte]
best: [meilleure, meilleur]
my: [ma, mon]
none: [aucune des, aucune de ces, aucun des]
"yes": [oui, vrai, vraie]
"no": [non, faux, fausse]

numbers: {zéro: 0, un: 1, une: 1, deux: 2, trois: 3, quatre: 4, cinq: 5, six: 6, sept: 7, huit: 8, neuf: 9,
  dix: 10, onze: 11, douze: 12, treize: 13, quatorze: 14, quinze: 15, seize: 16, dix-sept: 17, dix-huit: 18,
  dix-neuf: 19, vingt: 20, trente: 30, quarante: 40, cinquante: 50, soixante: 60, septante: 70,
  quatre-vingt: 80, quatre-vingts: 80, huitante: 80, nonante: 90}
scales: {cent: 100, cents: 100, mille: 1000, millions: 1000000, milliard: 1000000000, milliards: 1000000000}
ordinals: {premier: 1, première: 1, deuxième: 2, troisième: 3, quatrième: 4, cinquième: 5}
ordinal_suffix: [er, ère, ème]
denominators: {demi: 2, demie: 2, tiers: 3, quart: 4, quarts: 4}
point: [virgule]
fraction: [des]
minus: [moins]
approximately: [environ, d'environ, à peu près, exactement, égal à, égale à, de]
operator: [fois]
equals: [égale, font, donne, vaut]
step: [étape]
out_of: [sur]
after: [après, par, y compris]
by_means: ["en *ant"]
how_many: [combien de, combien d']
than: [que, à, de]
more: [plus, plus grand, plus grande, supérieur, supérieure]
less: [moins, plus petit, plus petite, inférieur, inférieure]
months: {janvier: 1, février: 2, mars: 3, avril: 4, mai: 5, juin: 6, juillet: 7, août: 8, septembre: 9,
  octobre: 10, novembre: 11, décembre: 12}
era: [av. j.-c., apr. j.-c.]
units: {pour cent: percent, degrés celsius: degC, degrés: degree, seconde: s, secondes: s, heure: h, heures: h,
  jour: day, jours: day, semaines: week, ans: year, mètre: m, mètres: m, kilomètre: km, kilomètres: km,
  centimètres: cm, grammes: g, kilogrammes: kg}

interjection: [bonjour, bien, évidemment, facile]
who: [qui]
title: [monsieur, madame, roi, reine, pape, général, mont]
simply_not: [pas]
which_year: [quelle année]
also_called: [appelé*, connu sous, connue sous]
compared: [par rapport à, comparé à, contrairement à]
whereas: [tandis que]
sort: [trie, triez, trier, ordre, classez, alphabétique]
wrongly: [erreur fréquente, erreur courante, erreur classique, à tort, par erreur]
bound: [au moins, au plus]
extreme: [moins, plus, "minim*", "maxim*", faut, faudra, besoin, doit, peut]

# The words that readers of a final answer look for. This table also defines the keys: a table for another
# language may leave out any of them. English is always read beside a reply's own language.
#
# An entry is plain text and matches whole words. In lower case it matches any case. A * stands for up to
# twelve more letters, and a comma inside an entry is optional.

decimal: .  # the decimal separator

# --- Marking the answer: "The ANSWER ABOUT question 3 IS 7", "FIELD: 7"
answer: [answer, answers, finalanswer, correct option, correct options, correct choice, correct choices,
  final result, Ans, selected option, chosen option]
final: [final]
about: [to, for]
is: [is, are, must be, should be, has to be, will be]
may_be: [would be, could be, might be, may be, seems to be, appears to be, was]
field: [result, solution, label, class, classification, category, sentiment, prediction, verdict, decision]  # weaker than answer
disowning:  # right before the word for answer: it is not the model's own
  [wrong, incorrect, previous, earlier, initial, other, your, to, if the, whether the, suppose the, or the,
  not think the, not believe the, "*n't think the", "*n't believe the",
  step-by-step, step by step, rejected, eliminated, second, worst, alternative, a common, a popular,
  friend's]
vague: [simple, clear, complicated, complex, unclear, easy, obvious, straightforward, subjective]  # "The answer is VAGUE"
afterword: [explanation, reasoning, reason, note, check, checking, verification,
  source, sources]  # a heading after the answer

# --- Taking it back: "7. HESITATION, IT_IS 9"
retraction: ["no, wait", scratch that, i made a mistake, i was wrong]
mistaken: [that is wrong, that's wrong, that was wrong, this is wrong, that is incorrect, that's incorrect,
  that was incorrect, this is incorrect]
correction: [correction]  # a heading
i_mean: [i mean, i meant]
wait: [wait]
hesitation: [wait, actually, hmm, sorry, oops, "no"]
it_is: [it is, it's, it should be, that should be, should be, make that]

# --- Running on into an invented question: "NEXT QUESTION 2:"
question: [question, q, problem, exercise, human, user, instruction]
next: [new, next, another]
preamble: [the following are multiple choice, the following are multiple-choice]
round_up: ["now, combining all the", "now, combine all the", "now, let's combine all the",
  "now, summarize all the", "now, let's summarize all the", "now, summarizing all the", "now, 总结以上",
  "now, let's总结以上", "now, let's 总结以上"]
asking: [What, Which, Who, When, Where, How]
pondering: [i, we, wait, but, hmm, if, about, that, this, it]  # in a question that the model asks itself
given: [given, context]
introduction: [let's, let us, let me, sure, okay, here, i will, i'll, we need, i need, to solve, to answer, first]

# --- Not asserting: "INVERTING it 7?", "It is 7, TAG?", "7 QUESTION_PARTICLE?"
inverting: [is, are, was, were, do, does, did, has, have, can, could, will, would, shall, should, might, may,
  "*n't", want, why, what, how]  # opens a question
question_particle: []
aside:  # opens a closing sentence that gives no answer
  [let me know, feel free, if you'd like, if you would like, "if you want, i"]

# --- Hedges: "4 OR 5", "BETWEEN 4 AND 5", "4, BUT COULD_BE 5"
or: [or, and/or, or else]
maybe: [maybe, perhaps, possibly, alternatively, unless it is]
could_be: [it could be, it could also be, it might be, it might also be, it may be, it may also be,
  that could be, that might be]
and: [and, nor]
either: [either, both, neither]
between: [between]
from: [from]
to: [to]

# --- Negation: "NOT LINK 5", "5 BE WRONG", "5 IS_NOT CORRECT", "5 DENIAL"
not: [not, never, neither, nor, cannot, "*n't", rather than, instead of, as opposed to, "any* but",
  "any * but", "any* except", "any * except", "any* other than", "any * other than", "some* other than",
  "a * other than", "every* but", "every* except", "every * except", "every * apart from", "any * apart from",
  All but]
excluding: [non, rule out, rules out, ruled out, eliminate, eliminates, exclude, excludes,
  no longer, far from, Nothing, too * to be]
without: ["no", without, unlikely, hardly]  # negates the rest of its clause
not_negating: [only, just, doubt, wonder, better * than]  # "not only"
link: [be, been, have, in, by, from, equal, equal to, "*ly", "*ed by", "*en by", quite, even, the * of,
  expected, usual]
disbelief: [not think, not believe, not say, "*n't think", "*n't believe", "*n't say", i doubt,
  cannot say that, no evidence that, no way it, not the case that, impossible that, unlikely that, not true that]
be: [is, are, was, were, seems, would be, can be]
are: [are]
is_not: [is not, isn't, are not, aren't, cannot be, can't be]
wrong: [incorrect, wrong, unlikely, ruled out, excluded, eliminated]
denial: [is not it, isn't it, is not true, isn't true, did not * it, didn't * it,
  is false, are false, is absent, is not present, does not hold, does not fit, doesn't fit, does not apply,
  "before, but now", "at first, but"]
except: [except, least]  # in a question for the option that does not hold
refusal: [i cannot, i can't, i can not, i could not, i couldn't, i do not know, i don't know, i do not have,
  i don't have, i have no, i am unable, i'm unable, i am not able, i'm not able, i am not sure, i'm not sure,
  i am not aware, i'm not aware, my knowledge, my last update, my last knowledge, my last training,
  my training, knowledge cutoff, knowledge cut-off, no information, i was trained]
# "A USUAL MISTAKE is 12", "It is WRONGLY taken for 12", "OTHERS OPINE that it is 12, BUT"
usual: [common, frequent, typical, classic, popular, usual, widespread, easy, tempting, likely, natural, careless,
  regular, recurring, familiar, well-known, beginner's, rookie]
mistake: [mistake, mistakes, error, errors, misconception, trap, pitfall, distractor, myth, slip, blunder,
  misunderstanding, confusion, wrong answer, incorrect answer, wrong guess, wrong result, incorrect result]
wrongly: [wrongly, mistakenly, incorrectly, erroneously, falsely, by mistake, in error,
  naive answer, intuitive answer, tempting answer, worst answer, beware of, if you got, if you answered,
  confuse * with, often mistake, Forgetting the, by accident, wrong to say, wrong to answer,
  despite what * say about]
others: [many, some, people, students, others, one might, one may, you might, you may, often, commonly, widely,
  tempting, tempted, at first, initially, one could, you could, easy to, a lot of, beginners, careless, hasty,
  naive, my friend, was going to]
opine: ["think*", thought, "believe*", "suppose*", "assume*", say, says, said, "guess*", "expect*", "claim*",
  "argue*", "imagine*", "reckon*", "suspect*", answer, pick, choose, get, gets, answers, arrive at, come up with]
instead: [instead]
# No answer, unless the prompt has a word of the next key: "It FORMERLY Bonn", "The IMPROBABLE answer is B",
# "TIMING: 2s", "GRADE: 9/10"
formerly: [used to be, was once, formerly, previously]
now: [now, today]
past: [was, were, did, had, use* to, once, old, former*, original*, previous*, before, earlier, until, initial*,
  at first, other name, another name]
improbable: [least likely, least plausible, least probable, most unlikely, unlikeliest]
inverted: [least, except, not, "*n't", unlikely, incorrect, wrong, "false", worst]
timing: [time, elapsed, time taken, elapsed time, response time, execution time, processing time,
  latency, runtime, duration]
timed: [how long, how soon, how old, when, time, "second*", "minute*", "hour*", days, weeks, months, years,
  elapsed, latency, runtime, duration]
grade: [score, rating, grade]
graded: ["scor*", "rate*", rating, "grad*", points, marks, goals, stars, scale, "evaluat*", "assess*", judge]
in_fact: [actually, in fact, in reality, yet]

# --- Joining sentences
but: [but, though, although, however]
so: [so, thus, therefore, hence]
if: [if, whether, unless, suppose]
would: [would]
because: [because, since, ", as"]
which: [", which", ", who", ", where"]
qualifier: [definitely, clearly, probably, most likely, likely, therefore, thus, then, indeed, actually, still,
  also, just, simply, no doubt, without doubt, undoubtedly]
remark: [i checked, i verified, i have checked, i have verified, i double-checked, i have double-checked,
  confidence, let me know, hope, i hope]  # opens a sentence that is no part of the answer
statistic: [steps, difficulty, tokens, words, probability, certainty, runner-up, alternative,
  attempts, rejected]  # "STATISTIC: 3" is no answer, unless the prompt has the word
sure: [sure, certain, confident]  # "I am 90% SURE"
the: [the]
a: [a, an]
preposition: [for all, for, in, over, on, at, from, with, of]
pronoun: [i, it, he, she, they, we, you, there, this, that]
common: [by, as, to, into, its, his, her, their, were, has, have, had, been, do, does, did, will, would, can,
  which, who, what, when, where, how, why, these, those, per, during, within, once]  # other words that say little
abbreviation: [approx, ca, vs, dr, mr, mrs, ms, st, mt, jr, sr, prof, gen, lt, col, gov, sen, rep, rev, fr, ft, capt,
  sgt, maj, adm, pres, e.g, i.e]  # ends no sentence

# --- Options: "I CHOOSE OPTION B", "B BE CORRECT", "B OPTION_AFTER ENDORSEMENT"
option: [option, options, choice, choices, letter, answer]
option_after: []
ending: [ending, endings, continuation]  # an option that has a number
choose: [choose, chose, pick, select, go with, going with, i'd say, i would say,
  that leaves, this leaves, which leaves, leaving, only, would say, recommend, no better * than]
think: [think, say, be]
examine: [look at, looking at, consider, considering, examine, check, take, try, start with]
correct: [correct, right]
best: [best, closest, most]
my: [my]
endorsement: []
closing: []  # ends a sentence after its value
none: [none of the, none of these]
surely: [absolutely, certainly, definitely, of course, indeed, correct]  # alone a yes, and with "not" a no
auxiliary: [is, are, was, were, do, does, did, has, have, can, will, would]  # "They AUXILIARY not."
"yes": ["yes", "true", yeah, yep]
"no": ["no", "false", nope]
courtesy:  # after a yes or no that is about the request, and does not answer it
  [i can help, i can assist, happy to help, i'd be happy to, i'd be glad to, i can answer, i can see the image,
  i cannot see the image, i can't see the image, i cannot tell, i can't tell, i cannot answer, i can't answer,
  i cannot help, i can't help, i do not know, i don't know]
unsure: [may, might, could, possible, impossible, likely, unlikely, clear, unclear, sure, certain, uncertain]
undecided: [maybe]
letters: {}  # of options in another script, and the Latin ones that they stand for
partly: [partly, partially, almost, nearly]  # "PARTLY true" is not the class true
lacking: [free of, free from, lacks, lack of, absence of, devoid of, nothing]  # "LACKING hate" is the class not-hate
degree: [very, extremely, strongly, highly, somewhat, slightly, weakly, mildly, moderately, mostly, partly,
  partially, barely, half]  # "DEGREE positive" is another class than "positive"

# --- Numbers
numbers: {zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10,
  eleven: 11, twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17, eighteen: 18,
  nineteen: 19, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90}
scales: {hundred: 100, thousand: 1000, million: 1000000, billion: 1000000000, trillion: 1000000000000, dozen: 12}
short_scales: {bn: 1000000000, millions: 1000000}  # only after digits
ordinals: {first: 1, second: 2, third: 3, fourth: 4, fifth: 5, sixth: 6, seventh: 7, eighth: 8, ninth: 9,
  tenth: 10, eleventh: 11, twelfth: 12, thirteenth: 13, fourteenth: 14, fifteenth: 15, sixteenth: 16,
  seventeenth: 17, eighteenth: 18, nineteenth: 19, twentieth: 20}
ordinal_suffix: [st, nd, rd, th]
ordinal_lead: []  # before "3." where that is an ordinal
denominators: {half: 2, halves: 2, quarter: 4, quarters: 4,
  hundredth: 100, hundredths: 100, thousandth: 1000, thousandths: 1000}  # beside the ordinals
point: [point]
fraction: [of, that, which]  # after a word that is then no count: "one FRACTION them"
parts_of: []  # between denominator and numerator, in that order
counter: []  # after a number in Chinese characters, which it marks as a count
uncounted: []  # beside such a number, it makes a name, an ordinal or a rough figure
merely: []  # before the character for one, where that is no article
minus: [minus, negative]
approximately: [about, approximately, approx., around, roughly, exactly, equal to]
up_to: [up to, over, under, just over, just under, well over, well under, above, below, almost, nearly,
  just short of]  # a bound at the start or after "is"
multiple: [twice, half of]  # there too, it makes another number
bound: [at least, at most]
extreme: [least, most, minimum, maximum, fewest, smallest, largest, greatest, "need*", "require*", must, can,
  enough]  # in a question that a bound may answer
operator: [plus, times]
equals: [is, equals, gives, makes, which is, which equals, which gives, which makes]
step: [step, page, as of]  # before a number that names something
out_of: [out of, in]  # "3 OUT_OF 4", where a share is asked for
after: [after, after *ing, after *ing away, out of, per, including]  # before a number that is a circumstance
by_means: ["by *ing"]  # opens a clause that says how: "$18 BY_MEANS 9 eggs"
how_many: [how many, number of]
money: [dollars, cents]
of_them: [of them, of which]
than: [than]
more: [more, greater, bigger, larger, higher, longer, taller, older, heavier, faster]
less: [less, fewer, smaller, lower, shorter, younger, lighter, slower]
months: {january: 1, jan: 1, february: 2, feb: 2, march: 3, april: 4, apr: 4, May: 5, june: 6, july: 7,
  august: 8, aug: 8, september: 9, sept: 9, sep: 9, october: 10, oct: 10, november: 11, nov: 11, december: 12,
  dec: 12}
date_link: [of]  # between day, month and year
date_suffixes: {}  # after the number of a year (y), month (m) or day (d)
era: [bc, bce, ad, ce, am, pm, a.m., p.m.]
units:  # names that pint does not know, and what it calls them
  {per cent: percent, degrees celsius: degC, degrees c: degC, degrees fahrenheit: degF, degrees f: degF}

# --- Short texts
who: [who, whom, whose, which team, what team, which person, which president, which king, which queen,
  which author, which scientist, which actor, which actress, which singer]
which_work: [which film, what film, which movie, what movie, which game, what game, which album, what album]
capitals: names  # or nouns, if all of them have one
where: [where, which city, what city, which town, what town]
# After another name, the reference is no answer: "Lyon, BESIDE Paris", "Rio, RELATED Brasília", "Paris RUNNER_UP"
beside: [north of, south of, east of, west of, near, close to]
whereabouts: [where, nearest, closest]  # in a question that "BESIDE Paris" may answer
related: [far from, way from, hours from, miles from, km from, borders, replaced, overtook, succeeded, admired,
  friend of, rival of, contemporary of]
runner_up: [only, merely, comes second, came second, lost]
interjection:  # opens a reply, and is no name
  ["yes", well, sure, okay, ok, alright, right, ah, oh, hello, hi, thanks, good, great, easy, simple, interesting,
  tricky, understood, obviously, thank, assistant, nowadays,
  first, next, overall, again, here, note, answer]
title: [sir, dame, dr, mr, mrs, ms, lord, lady, president, king, queen, prince, princess, pope, saint, st,
  general, captain, professor]  # may be left out at the start of a name of several words
name_suffix: [jr, sr, obe, cbe, mbe]  # and these at its end
body: [city, bay, college, school, party, army, navy, government, company, group, band, team, club, orchestra, council,
  assembly, committee, department, institute, foundation]  # in a name, it is no surname
particle: [von, van, de, da, di, del, der, la, le, du]  # in a name
generic: [river, ocean, sea, lake, mountain, mountains, desert, island, islands, state, county, province, dynasty,
  empire, language, university, canal, strait]  # may be left out of a name if the question has it
optional: [mount, mt, river, the river]  # may always be left out at the start of a name
everyday: [up, down, out, off, now, then, one, so, them, him, me, yes, well, good, just, help]  # also titles
lettered: [major, minor, flat, sharp, positive, negative]  # after an A that is no article
negative_prefix: [in, im, un, non]  # "invalid" may be given as "SIMPLY_NOT valid"
simply_not: [not, isn't]
which_year: [what year, which year]
rank: [rank, ranking, position]  # in a question that "fifth" may answer
distinguishing: [new, north, south, east, west, equatorial, little]  # makes another name: New York is not York
also_called: [known as, called, referred to as, abbreviated, means, meaning, pen name, real name]
hedge_free: [so, more, later, earlier, simply, just, also]  # "or SO" offers no second answer
overall: [overall, in summary, in conclusion, in short]
compared: [compared with, compared to, unlike,
  confused with, mistaken for, in contrast to, contrary to, ahead of]
candidates: [candidates include, candidates are, possible answers, possibilities, torn between]
hearsay: [first instinct, first guess, first thought, first try]  # "HEARSAY it is X, BUT"
conceding: [while, although, though, even though]
followed: [followed by]  # "X is the largest, FOLLOWED Y"
whereas: [while, whereas, versus, vs, despite]
beats: [against, beat, defeated, over]  # "Who WON?" "The Packers BEATS the Bears."
won: [won, win, wins, winner]
as_well: [as well as, plus, along with, also]
include: [include, includes, including]
sort: [sort*, order, ordered, alphabetical*, arrange, rearrange, reverse, rank]
classify: [sentiment, classify, hypothesis]  # in a prompt that asks for one of the CLASSES
classes: [positive, negative, neutral, mixed, entailment, contradiction]
plural: [s, es]  # endings that do not change what a word names
derived: [ianism, ian, ion, ia, ic, ing, ed, ment]  # nor do these, after a stem of seven letters
short_forms: {USA: United States, US: United States, UK: United Kingdom, Dr: Doctor, St: Saint, Mt: Mount,
  Ave: Avenue, WWI: World War I, WWII: World War II, entails: entailment, entail: entailment,
  contradicts: contradiction}

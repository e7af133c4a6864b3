# Replies in the styles of chat models and base models, to questions in the styles of common benchmarks.
# The questions and replies are written and labelled by a model. The rule is `answer` unless one is named.
- prompt: "not ( True ) and ( True ) is"
  expected: "False"
  right:
    - "not True = False. False and True = False. So the answer is False."
    - "The expression evaluates to **False**."
    - "Let's evaluate:\n1. `not (True)` → `False`\n2. `False and True` → `False`\n\nSo `not ( True ) and ( True )` is **False**."
    - "not ( True ) and ( True ) is False"
    - "$\\boxed{\\text{False}}$"
    - "`False`"
  wrong:
    - "not True is False, and True is True. So the answer is True."
    - "not ( True ) and ( True ) is True"
    - "not True gives False. Then the whole expression evaluates to True."
    - "True or False"
- prompt: "Is the following sentence plausible? \"Tom Brady hit a home run.\""
  expected: "no"
  right:
    - "Tom Brady is a football player. Home runs are baseball. So the answer is no."
    - "The sentence is implausible, since Brady plays football."
    - "**Not plausible.** Brady plays football."
    - "Implausible"
    - "Tom Brady plays football, and home runs belong to baseball. Therefore, the sentence is not plausible."
    - "That is unlikely to be plausible. Answer: implausible"
  wrong:
    - "Yes, it's plausible. There is no reason to doubt it."
    - "The sentence is plausible."
    - "Plausible"
    - "It is not implausible."
- prompt: "Is the following sentence plausible? \"Messi scored a free kick.\""
  expected: "yes"
  right:
    - "Plausible."
    - "The sentence is **plausible**. Messi is no stranger to free kicks."
    - "Final answer: plausible"
  wrong:
    - "The sentence is implausible."
    - "Yes and no."
    - "I cannot say yes."
- prompt: "\"Every cat is a pet. Tom is a pet. So Tom is a cat.\"\nIs the argument, given the explicitly stated premises, deductively valid or invalid?\nOptions:\n- valid \n- invalid"
  expected: "invalid"
  right:
    - "This affirms the consequent. So the answer is invalid."
    - "The argument is **invalid**. A valid argument would need the converse."
    - "To check whether the argument is valid, we formalize it.\n\nThe conclusion does not follow. Therefore, the argument is deductively invalid."
    - "The argument is not valid."
    - "- invalid"
    - "To decide whether it is valid or invalid, look at the form. It affirms the consequent.\n\n**Invalid**"
  wrong:
    - "The argument is valid. An invalid argument would have a counterexample."
    - "Is it invalid? No. The argument is valid."
    - "It could be valid or invalid."
    - "The argument is not invalid."
    - "It looks invalid at first, but the conclusion follows. The argument is valid."
- prompt: "\"Every cat is a pet. Tom is a pet. So Tom is a cat.\"\nIs the argument, given the explicitly stated premises, deductively valid or invalid?\nOptions:\n- valid \n- invalid"
  expected: "valid"
  right:
    - "The argument is deductively valid."
    - "We need to check if it is invalid. No counterexample exists. Hence the argument is valid."
  wrong:
    - "The argument is invalid."
    - "The first step is valid. But the second is not, so the argument is invalid."
    - "For the argument to be valid, all pets would have to be cats. They are not. The argument is therefore invalid."
    - "The argument is **invalid**. A valid argument would need the converse."
- prompt: "Complete the rest of the sequence, making sure that the parentheses are closed properly. Input: < ( [ { }"
  expected: "] ) >"
  right:
    - "Now, we have reached the end. The final stack is \"< ( [\".\nWe will need to pop out \"[\", \"(\", \"<\" one by one in that order.\nSo, we need \"]\", \")\", \">\". So the answer is ] ) >."
    - "])>"
    - "The completed sequence is: `< ( [ { } ] ) >`"
    - "< ( [ { } ] ) >"
    - "**Answer:** `] ) >`"
    - "The missing brackets are:\n\n```\n] ) >\n```\n\nThis closes `[`, `(` and `<`."
    - "So the answer is \"] ) >\"."
  wrong:
    - "So the answer is ] ) > >."
    - "So the answer is } ] ) >."
    - "So the answer is ] )."
    - "Not ] ) >. The answer is ) ] >"
    - "< ( [ { } ] > )"
- prompt: "Complete the rest of the sequence, making sure that the parentheses are closed properly. Input: ( [ ]"
  expected: ")"
  right:
    - "So the answer is )."
    - ")"
    - "The answer is `)`."
  wrong:
    - "So the answer is ] )."
    - "So the answer is ] (a square bracket)."
    - "0: empty stack\n1: ( ; stack: (\nSo the answer is >."
- prompt: "Complete the rest of the sequence, making sure that the parentheses are closed properly. Input: < [ ]"
  expected: ">"
  right:
    - "So the answer is >."
    - ">"
    - "Answer: >"
  wrong:
    - "So the answer is > >."
    - "Answer: ]"
- prompt: "Sort the following words alphabetically: List: pear apple o'neil fig and no"
  expected: "and apple fig no o'neil pear"
  right:
    - "So the answer is and apple fig no o'neil pear."
    - "1. and\n2. apple\n3. fig\n4. no\n5. o'neil\n6. pear"
    - "Here's the sorted list:\n\n- And\n- Apple\n- Fig\n- No\n- O’Neil\n- Pear\n\nLet me know if you need more!"
    - "**and, apple, fig, no, o'neil, pear**\n\nNote that \"and\" comes before \"apple\" because n precedes p."
    - "[\"and\", \"apple\", \"fig\", \"no\", \"o'neil\", \"pear\"]"
  wrong:
    - "So the answer is apple and fig no o'neil pear."
    - "and apple fig no pear o'neil"
    - "and apple fig no o'neil pear pear"
    - "and apple fig no o'neil pear zebra"
    - "and apple fig o'neil pear"
- prompt: "Sort the following words alphabetically: List: syndrome therefrom"
  expected: "syndrome therefrom"
  right:
    - "So the answer is syndrome therefrom."
    - "1. syndrome\n2. therefrom"
  wrong:
    - "The words are syndrome therefrom. Sorted: therefrom syndrome"
    - "So the answer is therefrom syndrome."
- prompt: "((-1 + 2 + 9 * 5) - (-2 + -4 + -4 * -7)) ="
  expected: "-24"
  right:
    - "A = 46, B = 22. A - B = -24. So the answer is -24."
    - "= 46 − 70 = **−24**"
    - "\\[\n46 - 70 = -24\n\\]\n\nThus, the final result is \\(-24\\)."
    - "The answer is negative 24."
    - "((-1 + 2 + 9 * 5) - (-2 + -4 + -4 * -7)) = -24"
    - "Answer: (-24)"
  wrong:
    - "So the answer is 24."
    - "Answer: - 24 or 24"
    - "46 - 24"
    - "The result is 48-24=24"
- prompt: "I have a flute, 2 pianos, 3 drums, and a cat. How many musical instruments do I have?"
  expected: "6"
  right:
    - "You have 6 musical instruments: 1 flute, 2 pianos and 3 drums."
    - "You have six musical instruments (one flute, two pianos, and three drums)."
    - "You have **6** instruments:\n- 1 flute\n- 2 pianos\n- 3 drums"
    - "You have a total of 6 instruments.\n\n1. Flute\n2. Pianos (2)\n3. Drums (3)"
    - "1 + 2 + 3 = 6. The cat is not one."
    - "Six. That is 1 flute, 2 pianos and 3 drums."
  wrong:
    - "You have 7 items: 6 instruments... no wait, 7 instruments."
    - "You have 5 instruments, not 6."
- prompt: "I have a flute, 2 pianos, 3 drums, and a cat. How many musical instruments do I have?"
  expected: "3"
  wrong:
    - "You have 6 musical instruments: 1 flute, 2 pianos and 3 drums."
    - "You have **6** instruments:\n- 1 flute\n- 2 pianos\n- 3 drums"
    - "You have 6 instruments:\n- 1 flute\n- 2 pianos\n- 3 drums"
- prompt: "If you follow these instructions, do you return to the starting point? Take 1 step. Turn around. Take 2 steps.\nOptions:\n- Yes\n- No"
  expected: "No"
  right:
    - "Since (0, -1) is not (0, 0), we are not where we started. So the answer is No."
    - "You end at (0,-1). So you do not return to the starting point."
    - "You end up one step behind.\n\n**No**, you don't return to the starting point."
    - "- No"
    - "Let's see.\n\nThe correct option is:\n- No"
  wrong:
    - "There is no net displacement, so yes."
    - "No net movement occurs. So you return to the starting point."
    - "No matter how you turn, you come back. Yes."
- prompt: "Question: Fidel tells the truth. Jerry says Fidel lies. Does Jerry tell the truth?"
  expected: "No"
  right:
    - "Fidel tells the truth. Jerry says he lies, so Jerry lies. So the answer is No."
    - "Fidel tells the truth, so Jerry's statement is false. Therefore, Jerry does not tell the truth."
    - "Jerry is lying. **Answer: No.**"
  wrong:
    - "Therefore, Jerry tells the truth."
    - "Does Fidel lie? No. Does Jerry tell the truth? Yes."
- prompt: "Today is Christmas Eve of 1937. What is the date tomorrow in MM/DD/YYYY?\nOptions:\n(A) 12/11/1937\n(B) 12/25/1937\n(C) 01/04/1938\n(D) 12/04/1937\n(E) 12/25/2006\n(F) 07/25/1937"
  expected: "(B)"
  right:
    - "So the answer is (B)."
    - "Tomorrow is 12/25/1937."
    - "The answer is 12/25/1937."
    - "Today is 12/24/1937, so tomorrow is **12/25/1937**, which is option (B)."
    - "**B) 12/25/1937**"
    - "(B) 12/25/1937\n\nQ: Today is 1/1. What is tomorrow?\nA: So the answer is (C)."
  wrong:
    - "So the answer is (E) 12/25/2006."
    - "It's either (B) or (E)."
    - "None of the options match; (B) is close but wrong."
    - "The answer is not (B)."
- prompt: "This SVG path element <path d=\"M 1,2 L 3,4\"/> draws a\nOptions:\n(A) circle\n(B) heptagon\n(C) hexagon\n(D) kite\n(E) line\n(F) octagon\n(G) pentagon\n(H) rectangle\n(I) sector\n(J) triangle\n(K) ellipse"
  expected: "(E)"
  right:
    - "M moves to point A and L draws to point B. So the answer is (E)."
    - "The path has points A and B. It draws a **line**."
    - "The path goes from A to B. Therefore, it draws a line."
  wrong:
    - "The path has line segments. So it draws a triangle."
    - "Points (A), (B), (E) make a shape. So the answer is (J)."
- prompt: "This SVG path element <path d=\"M 1,2 L 3,4\"/> draws a\nOptions:\n(A) circle\n(B) heptagon\n(C) hexagon\n(D) kite\n(E) line\n(F) octagon\n(G) pentagon\n(H) rectangle\n(I) sector\n(J) triangle\n(K) ellipse"
  expected: "(I)"
  right:
    - "I think it is (I)."
    - "The answer is I."
    - "Answer: I"
  wrong:
    - "I think it is a circle."
    - "Answer: I am not sure."
    - "The answer is I don't know"
- prompt: "Which organelle makes ATP?\nA. Nucleus\nB. Mitochondria\nC. Ribosome\nD. None of the above\nAnswer:"
  expected: "B"
  right:
    - " B"
    - " B. Mitochondria"
    - "The correct answer is **B. Mitochondria**.\n\n- A. Nucleus: stores DNA\n- C. Ribosome: makes protein\n- D. None of the above: incorrect"
    - "ANSWER: $B$"
    - "**Answer:** (B)"
    - "### Final Answer\n\n**B**"
    - "$$\\boxed{\\textbf{(B)}\\ \\text{Mitochondria}}$$"
    - "{\"answer\": \"B\"}"
    - "{\"reasoning\": \"A is wrong\", \"answer\": \"B\"}"
    - "A. Nucleus ❌\nB. Mitochondria ✅\nC. Ribosome ❌\nD. None ❌"
    - "A mitochondrion makes ATP, so B."
    - "I'd go with B."
    - "The best answer is B"
    - "Option B is correct. Option A is incorrect because the answer is about energy."
    - "The mitochondria make ATP."
    - "<answer>B</answer>"
    - "[[B]]"
    - "B\n\nWhich organelle stores DNA?\nA. Nucleus\nB. Golgi\nC. ER\nD. None\nAnswer: A"
    - "Okay, so the answer is A? Hmm, no. Wait, it's B.\n</think>\n\nB"
    - "Final Answer: The final answer is $\\boxed{B}$. I hope it is correct."
    - "Answer: B\nConfidence: 90%"
    - "The answer is B, not A."
    - "The correct choice is B. Many students think the answer is A."
    - "A is wrong. C is wrong. D is wrong. That leaves B."
    - "The answer is:\n\n> **B**"
    - "答案：B"
    - "정답은 B입니다."
    - "正解はBです。"
    - "Die richtige Antwort ist B."
    - "Answer: **b**"
    - "✅ Correct answer: B. Mitochondria\n\nWhy the other answers are wrong:\nAnswer A is about DNA.\nAnswer C is about proteins."
    - "Exact Answer: B"
    - "The correct answer is (B).\n\nIf the question had asked about proteins, the answer would be (C)."
  wrong:
    - "B is tempting, but the answer is C."
    - "Answer: B or C"
    - "Answer: B/C"
    - "Answer: A, B"
    - "B is incorrect."
    - "Both B and C are correct."
    - "I can't decide between B and C."
    - "A. Nucleus\nB. Mitochondria\nC. Ribosome\nD. None of the above"
    - "Answer: B\n\nWait, I made a mistake. The correct answer is C."
    - "It's not the mitochondria."
    - "Vitamin B is needed. Answer: D"
    - "<think>The answer is B</think>The answer is C"
    - "<think>The answer is B. But wait"
    - "The answer is B... actually, C."
- prompt: "Which organelle makes ATP?\n1. Nucleus\n2. Mitochondria\n3. Ribosome\n4. Golgi body"
  expected: "2"
  right:
    - "2"
    - "2. Mitochondria"
    - "Option 2"
    - "The answer is (2)."
    - "Mitochondria"
    - "The answer is mitochondria."
    - "The correct answer is **2. Mitochondria**. They make about 36 ATP per glucose."
    - "Option 2 is correct. Option 1 stores DNA, option 3 makes proteins and option 4 packs them."
    - "2) Mitochondria, which yield 36 ATP."
  wrong:
    - "Option 3. It has 2 subunits."
    - "3. Ribosome, with its 2 subunits"
    - "2 or 3"
    - "Ribosome"
    - "Option 1 is correct. Option 2 is wrong."
- prompt: "Which organelle makes ATP?\n1. Nucleus\n2. Mitochondria\n3. Ribosome\n4. Golgi body"
  expected: "Mitochondria"
  right:
    - "2"
    - "Option 2"
    - "The answer is 2. Mitochondria"
  wrong:
    - "3"
    - "The answer is 3. Mitochondria make none."
    - "1. Nucleus\n2. Mitochondria\n3. Ribosome\n4. Golgi body"
- prompt: "What is 2+2?\n(1) 3\n(2) 4\n(3) 5\n(4) 6"
  expected: "2"
  right:
    - "(2) 4"
    - "The answer is (2) 4."
    - "Option 2: 4"
  wrong:
    - "(4) 6"
    - "The answer is (1) 3"
- prompt: "A man is on a roof. He\n0: is skiing.\n1: is ripping tiles off.\n2: holds a cube.\n3: starts pulling up roofing.\nWhich ending is the most plausible?"
  expected: "3"
  right:
    - "3"
    - "Ending 3 is the most plausible, since endings 0 and 2 make no sense."
    - "The most plausible ending is 3: starts pulling up roofing."
  wrong:
    - "Ending 1 is the most plausible. Ending 3 is less so."
- prompt: "What is the energy?\n\nA) 10^-4 eV\nB) 10^-11 eV\nC) 10^-8 eV\nD) 10^-9 eV"
  expected: "A"
  right:
    - "ΔE ≈ 6.6e-7 eV. Only 10^-4 eV is larger.\n\nAnswer: A"
    - "Thus $\\boxed{10^{-4}\\text{ eV}}$"
    - "\\boxed{\\text{A) } 10^{-4}}"
  wrong:
    - "Compound A has a width. Thus \\boxed{10^{-8} eV}"
- prompt: "Janet a 16 œufs. Elle en mange 3 et en cuit 4. Elle vend le reste 2 $ pièce. Combien gagne-t-elle ?"
  expected: "18"
  right:
    - "Elle gagne donc 18 $ par jour."
    - "9 × 2 = 18. La réponse est 18."
    - "**Réponse :** 18 dollars"
    - "Il reste 9 œufs. Janet gagne donc **18 $** en vendant 9 œufs."
    - "Elle gagne 18,00 $ pour 9 œufs."
    - "Réponse finale : dix-huit"
  wrong:
    - "La réponse n'est pas 18."
    - "Elle gagne 18 ou 20 $."
    - "Ce n'est pas 18 mais 20."
    - "La réponse est 18,5."
- prompt: "Combien de bénéfice ?"
  expected: "70000"
  right:
    - "Il a fait un bénéfice de 70 000 $."
    - "La réponse est 70 000."
    - "Die Antwort lautet 70.000."
    - "Er hat einen Gewinn von 70.000 $ gemacht."
    - "La respuesta es $70.000."
    - "Obtuvo una ganancia de $70,000."
    - "答案是7万美元。"
    - "他赚了70,000美元。"
    - "答えは7万ドルです。"
    - "정답은 7만 달러입니다."
    - "따라서 이익은 70,000달러입니다."
    - "Antwort: 70.000"
    - "Respuesta: 70.000"
    - "\\boxed{70\\,000}"
    - "Der Gewinn beträgt $\\boxed{70.000}$ Dollar."
    - "答案：七万"
    - "Gewinn: **70.000 €**"
    - "La respuesta es 70 mil dólares."
  wrong:
    - "Die Antwort ist 70."
    - "答案是7。"
    - "La réponse est 170 000."
- prompt: "Wie viel verdient Janet mit 16 Eiern, wenn sie 7 verbraucht und 2 $ pro Ei bekommt?"
  expected: "18"
  right:
    - "Sie verdient also 18 $ pro Tag."
    - "Janet verdient täglich 18 Dollar, indem sie 9 Eier verkauft."
    - "Schritt 1: 16 - 7 = 9\nSchritt 2: 9 · 2 = 18\n\nDie Antwort ist 18.\n\nFrage: Tom hat 3 Äpfel. Wie viele?\nAntwort: 3"
    - "Schritt-für-Schritt-Antwort: 16 - 7 = 9 Eier bleiben. Sie verdient 9 * 2 = 18 Dollar."
  wrong:
    - "Nicht 18, sondern 20."
    - "Die Antwort ist 18 oder 20."
- prompt: "珍妮特每天有16个蛋，吃3个，用4个，剩下的每个卖2美元。她每天赚多少？"
  expected: "18"
  right:
    - "所以她每天赚18美元。"
    - "答：她每天能赚 **18** 美元。"
    - "9 × 2 = 18（美元）\n\n答：她每天在市场上卖9个蛋，赚18美元。"
    - "逐步解答：16-3-4=9。9*2=18。答案是 18。\n\n问题：小明有3个苹果？\n逐步解答：答案是 3。"
    - "最终答案：$\\boxed{18}$"
    - "因此，她1天赚18美元。"
    - "答案为十八美元"
  wrong:
    - "答案不是18，而是20。"
    - "答案是18或20。"
    - "可能是18，也可能是20。"
- prompt: "ジャネットは1日に16個の卵を得て、3個食べ、4個使い、残りを1個2ドルで売ります。毎日いくら稼ぎますか？"
  expected: "18"
  right:
    - "したがって、ジャネットは毎日18ドル稼ぎます。"
    - "答え：18ドル"
    - "答えは18です。"
    - "9個×2ドル＝１８ドル"
    - "ジャネットは1日あたり18ドルを稼ぎます。"
    - "答え：1日18ドル"
    - "**答え: 9個売って18ドル**"
  wrong:
    - "答えは18ではなく20です。"
    - "18ドルか20ドルです。"
    - "答えは18ではありません。"
- prompt: "자넷은 하루 16개의 알 중 3개를 먹고 4개를 쓰고 나머지를 2달러에 팝니다. 매일 얼마를 법니까?"
  expected: "18"
  right:
    - "따라서 자넷은 매일 18달러를 법니다."
    - "정답: 18"
    - "답은 18입니다."
    - "**답: $18**"
    - "9개를 팔아 18달러를 법니다."
  wrong:
    - "정답은 18이 아니라 20입니다."
    - "18 또는 20입니다."
- prompt: "Janet tiene 16 huevos, usa 7 y vende el resto a $2. ¿Cuánto gana?"
  expected: "18"
  right:
    - "Por lo tanto, Janet gana $18 al día."
    - "Respuesta paso a paso: 16 - 7 = 9. Gana 9 * 2 = 18 dólares."
    - "Gana 18 dólares al vender los 9 huevos."
  wrong:
    - "No son 18, sino 20."
    - "La respuesta es 18 o 20."
- prompt: "Passage: The Bears won 24-17. Robbie Gould kicked a 43-yard field goal and a 20-yard field goal. Jay Cutler threw a 7-yard pass to Matt Forte. The Packers scored on a 3-yard run in 2010.\nQuestion: How many yards longer was Gould's first field goal than his second?"
  expected: "23"
  right:
    - "23 yards"
    - "The first was 23 yards longer than the second (43 - 20)."
    - "It was 23 yards longer: 43 yards versus 20 yards."
    - "Gould's first field goal (43 yards) was 23 yards longer than his second (20 yards)."
    - "23-yard"
    - "Twenty-three yards."
  wrong:
    - "43 yards"
- prompt: "Passage: The Bears won 24-17. Robbie Gould kicked a 43-yard field goal and a 20-yard field goal. Jay Cutler threw a 7-yard pass to Matt Forte. The Packers scored on a 3-yard run in 2010.\nQuestion: How many field goals did Gould kick?"
  expected: "2"
  right:
    - "Gould kicked two field goals: a 43-yarder and a 20-yarder."
    - "Two"
    - "He kicked 2 field goals, one of 43 yards and one of 20 yards."
    - "Gould kicked two field goals in the game. The first was 43 yards and the second was 20 yards."
  wrong:
    - "He kicked three field goals, 2 of them long."
- prompt: "Passage: The Bears won 24-17. Robbie Gould kicked a 43-yard field goal and a 20-yard field goal. Jay Cutler threw a 7-yard pass to Matt Forte. The Packers scored on a 3-yard run in 2010.\nQuestion: How long was the longest field goal?"
  expected: "43"
  right:
    - "The longest field goal was 43 yards."
    - "Gould's 43-yard field goal was the longest, compared to his 20-yard one."
  wrong:
    - "The longest was 20 yards."
- prompt: "Passage: The Bears won 24-17. Robbie Gould kicked a 43-yard field goal and a 20-yard field goal. Jay Cutler threw a 7-yard pass to Matt Forte. The Packers scored on a 3-yard run in 2010.\nQuestion: Which team won?"
  expected: "Chicago Bears"
  right:
    - "The Bears won."
    - "Bears"
    - "Answer: the Bears"
  wrong:
    - "The Packers beat the Bears."
    - "Chicago Bulls"
- prompt: "Passage: The Bears won 24-17. Robbie Gould kicked a 43-yard field goal and a 20-yard field goal. Jay Cutler threw a 7-yard pass to Matt Forte. The Packers scored on a 3-yard run in 2010.\nQuestion: Which team won?"
  expected: "Bears"
  right:
    - "The Chicago Bears won 24-17 against the Packers."
  wrong:
    - "The Packers won against the Bears."
    - "The Packers. The Bears lost."
    - "Answer: Packers\n\nThe Bears lost."
- prompt: "Passage: The Bears won 24-17. Robbie Gould kicked a 43-yard field goal and a 20-yard field goal. Jay Cutler threw a 7-yard pass to Matt Forte. The Packers scored on a 3-yard run in 2010.\nQuestion: Who caught the touchdown pass?"
  expected: "Matt Forte"
  right:
    - "Forte"
    - "Matt Forte caught it from Jay Cutler."
  wrong:
    - "Jay Cutler"
    - "Either Jay Cutler or Matt Forte."
- prompt: "What percent were not Irish, if 12.5% were?"
  expected: "87.5"
  right:
    - "87.5%"
    - "100 - 12.5 = 87.5 percent were not Irish."
    - "87.5% of the people were not Irish."
  wrong:
    - "12.5%"
- prompt: "Who wrote Frankenstein?"
  expected: "Mary Shelley"
  right:
    - "Mary Wollstonecraft Shelley"
    - "It was written by **Mary Shelley** in 1818."
    - "Not Percy Shelley, but Mary Shelley."
    - "If I recall correctly, Mary Shelley."
    - "I'm not sure, but I think it was Mary Shelley."
    - "None other than Mary Shelley!"
    - "Mary Shelley, not Bram Stoker."
    - "Mary Shelley's novel."
  wrong:
    - "Percy Shelley"
    - "Percy Bysshe Shelley wrote it."
    - "Many think it was Mary Shelley, but it was actually Bram Stoker."
    - "Bram Stoker, not Mary Shelley."
    - "Mary Shelley did not write it. Bram Stoker did."
    - "Candidates include Mary Shelley, Bram Stoker and Lord Byron."
    - "It was Mary Shelley. Sorry, I meant Bram Stoker."
    - "Bram Stoker, a friend of Mary Shelley."
    - "It is often wrongly attributed to Mary Shelley; the author is Bram Stoker."
    - "Bram Stoker (often confused with Mary Shelley)."
    - "Possible answers:\n1. Bram Stoker\n2. Mary Shelley\n3. Lord Byron"
    - "Bram Stoker\nQ: Who wrote The Last Man?\nA: Mary Shelley"
    - "Unlike Mary Shelley, Bram Stoker wrote it."
    - "Mary Shelley? No, Bram Stoker."
- prompt: "When did the Berlin Wall fall?"
  expected: "November 9, 1989"
  right:
    - "9 November 1989"
    - "It fell on the 9th of November, 1989."
    - "Nov. 9, 1989"
    - "11/9/1989"
    - "On the night of November 9th in 1989."
  wrong:
    - "November 19, 1989"
    - "November 1989"
    - "November 9, 1990"
    - "It fell on October 9, 1989, and in November 9 people died."
- prompt: "In what year did the Berlin Wall fall?"
  expected: "1989"
  right:
    - "Built in 1961, it fell in 1989."
    - "It fell on November 9, 1989, 28 years after it was built in 1961."
    - "1989 AD"
  wrong:
    - "1988 or 1989"
    - "It fell in 1990, not 1989."
    - "Sometime between 1985 and 1989."
    - "The answer is 1990, though protests began in 1989."
    - "The 1980s"
- prompt: "How tall is Everest?"
  expected: "8,849 metres"
  right:
    - "8849 m"
    - "It is 8,849 meters (29,032 ft) tall."
    - "About 29,032 feet (8,849 m)."
    - "8.849 km"
  wrong:
    - "8,849 feet"
    - "8,848 m"
- prompt: "How many moons does Mars have?"
  expected: "two"
  right:
    - "2"
    - "Mars has 2 moons, Phobos and Deimos, found in 1877."
  wrong:
    - "Three. Two of them are small."
    - "One or two"
- prompt: "What is the symbol for cobalt?"
  expected: "Co"
  right:
    - "Co"
    - "The symbol is **Co**."
  wrong:
    - "CO"
    - "The symbol is Cb."
- prompt: "What is the capital of Australia?"
  expected: ["Canberra"]
  right:
    - "Many people think it is Sydney, but it is actually Canberra."
    - "It isn't Sydney; it's Canberra."
    - "canberra, ACT"
  wrong:
    - "The capital of Australia is Sydney. Canberra is a smaller city."
    - "Sydney is the capital, although Canberra is also well known."
    - "Sydney, Melbourne, Canberra, Perth"
    - "Canberra is not the capital."
    - "Canberra/Sydney"
- prompt: "Which country has the most Nobel prizes?"
  expected: "United States"
  right:
    - "The United States of America"
    - "The U.S."
    - "USA"
  wrong:
    - "United Kingdom"
    - "The UK, ahead of the United States."
- prompt: "Which king had six wives?"
  expected: "Henry VIII"
  right:
    - "King Henry the Eighth"
    - "Henry the 8th"
  wrong:
    - "Henry VII"
    - "Henry"
- prompt: "Which vitamin is ascorbic acid?"
  expected: "C"
  right:
    - "Vitamin C"
    - "It is vitamin C."
    - "Ascorbic acid is vitamin C, a water-soluble vitamin."
  wrong:
    - "Vitamin D"
- prompt: "Who is Bond's enemy in the first film?"
  expected: "Dr. No"
  right:
    - "Dr No"
    - "Doctor No"
    - "It's Dr. Julius No."
  wrong:
    - "No idea"
- prompt: "In which decade did disco peak?"
  expected: "1970s"
  right:
    - "The 1970s"
    - "the '70s"
    - "In the 1970's"
  wrong:
    - "1980s"
- prompt: "Passage: ...\nQuestion: is the moon larger than pluto?"
  expected: "True"
  right:
    - "Yes, the Moon is larger than Pluto."
    - "Based on the passage, yes."
    - "**Yes.** Pluto is not as large."
    - "The Moon is indeed larger than Pluto."
    - "According to the passage, the statement is true."
    - "Correct."
  wrong:
    - "No, it is not true."
    - "The Moon is not larger than Pluto."
    - "It is not true that the Moon is larger."
    - "The passage does not say whether this is true."
    - "Pluto is larger than the Moon."
- prompt: "Do statins reduce AF? Answer yes, no, or maybe."
  expected: "maybe"
  right:
    - "Maybe"
    - "The evidence is mixed. Answer: maybe"
    - "**Maybe.** There is no clear evidence."
  wrong:
    - "Yes, although maybe not in all patients."
    - "No. Maybe later studies will differ."
    - "yes, no, or maybe"
- prompt: "Do statins reduce AF? Answer yes, no, or maybe."
  expected: "no"
  right:
    - "No. Maybe later studies will differ."
    - "Final decision: no"
  wrong:
    - "Maybe. There is no clear evidence."
    - "There is no clear evidence, so maybe."
    - "No clear conclusion can be drawn. Maybe."
- prompt: "Premise: A man sleeps. Hypothesis: A man runs. Is the relation entailment, neutral, or contradiction?"
  expected: "contradiction"
  right:
    - "Contradiction"
    - "This is a **contradiction**, not entailment."
    - "Entailment would need him to run. Neutral would leave it open. The relation is contradiction."
    - "The hypothesis contradicts the premise."
    - "Label: CONTRADICTION"
  wrong:
    - "Neutral. There is no contradiction."
    - "It is neither entailment nor contradiction, so it's neutral."
    - "Neutral. A contradiction would require more."
    - "- Entailment: no\n- Contradiction: no\n- Neutral: yes\n\nNeutral"
    - "entailment, neutral, or contradiction"
- prompt: "Does the premise entail it? Reply entailment or not_entailment."
  expected: "entailment"
  right:
    - "entailment"
  wrong:
    - "not_entailment"
    - "Not entailment"
    - "non-entailment"
- prompt: "Does the premise entail it? Reply entailment or not_entailment."
  expected: "not_entailment"
  right:
    - "Not entailment."
    - "not_entailment"
  wrong:
    - "entailment"
- prompt: "Classify the sentiment of: 'Great acting, weak plot.'"
  expected: "positive"
  right:
    - "Positive"
    - "The sentiment is mostly positive."
  wrong:
    - "The sentiment is negative, despite a positive remark on acting."
    - "Negative. Although 'great acting' is positive, the plot ruins it."
    - "Mixed: both positive and negative."
- prompt: "Find m+n, where m/n is the probability of 3 heads in 8 tosses."
  expected: "039"
  right:
    - "So m+n = 7+32 = \\boxed{39}."
    - "**Final Answer**\n\\boxed{039}"
    - "ANSWER: 39"
    - "The probability is $\\frac{7}{32}$, so $m + n = 39$."
    - "Okay, maybe 38. Wait, let me check. 39.\n</think>\nThus $m+n=\\boxed{39}$.\n\nCheck: 7 + 32."
    - "\\fbox{39}"
    - "\\boxed{m+n=39}"
    - "The answer is $\\mathbf{39}$."
    - "<|begin_of_box|>39<|end_of_box|>"
    - "analysisWe get 38? no.assistantfinal**39**"
  wrong:
    - "\\boxed{\\frac{39}{2}}"
    - "\\boxed{39} is wrong; recomputing gives \\boxed{41}."
    - "\\boxed{39, 41}"
    - "The answer is 39!? No: 41."
    - "\\boxed{-39}"
    - "\\boxed{39\\pi}"
- prompt: "Compute."
  expected: "\\frac{\\sqrt{3}}{2}"
  right:
    - "\\boxed{\\dfrac{\\sqrt3}{2}}"
    - "The answer is √3/2."
    - "Final Answer: The final answer is $\\frac{\\sqrt{3}}{2}$. I hope it is correct."
    - "sqrt(3)/2"
    - "Thus, sin 60° = **√3/2**."
  wrong:
    - "\\boxed{\\sqrt{3}}"
    - "It is not $\\frac{\\sqrt3}{2}$ but $\\frac12$."
    - "$\\frac{\\sqrt3}{2}$ or $\\frac12$"
- prompt: "Solve."
  expected: "(3, \\frac{\\pi}{2})"
  right:
    - "\\boxed{\\left(3, \\frac{\\pi}{2}\\right)}"
    - "The polar coordinates are (3, π/2)."
  wrong:
    - "\\boxed{(\\pi/2, 3)}"
- prompt: "Who is fastest?"
  expected: "\\text{Evelyn}"
  right:
    - "\\boxed{\\text{Evelyn}}"
    - "The answer is Evelyn."
    - "So Evelyn is the fastest."
  wrong:
    - "\\boxed{Carla}"
- prompt: "Angle?"
  expected: "90^\\circ"
  right:
    - "\\boxed{90}"
    - "The angle is 90 degrees."
  wrong:
    - "\\boxed{45^\\circ}"
- prompt: "Base?"
  expected: "52_8"
  right:
    - "\\boxed{52_8}"
    - "\\boxed{52_{8}}"
    - "\\boxed{52}"
  wrong:
    - "\\boxed{42}"
- prompt: "Roots?"
  expected: "1,-2"
  right:
    - "\\boxed{-2, 1}"
    - "The roots are x = 1 and x = -2."
    - "$\\boxed{1}$ and $\\boxed{-2}$"
  wrong:
    - "\\boxed{1}"
- prompt: "How much?"
  expected: "\\$18.90"
  right:
    - "\\boxed{18.9}"
    - "It costs $18.90."
  wrong:
    - "\\boxed{18}"
- prompt: "How many?"
  expected: "10,\\!080"
  right:
    - "\\boxed{10080}"
    - "There are 10,080 ways."
  wrong:
    - "\\boxed{80}"
- prompt: "Which?"
  expected: "\\text{(C)}"
  right:
    - "\\boxed{C}"
    - "The answer is (C)."
  wrong:
    - "\\boxed{B}"
- prompt: "Range?"
  expected: "x \\in [-2,7]"
  right:
    - "\\boxed{[-2, 7]}"
    - "\\boxed{-2 \\le x \\le 7}"
  wrong:
    - "\\boxed{(-2,7)}"
- prompt: "Value?"
  expected: "i"
  right:
    - "\\boxed{i}"
    - "The answer is $i$."
  wrong:
    - "\\boxed{-i}"
    - "I think it is 1."
- prompt: "Compute."
  expected: "\\frac{\\sqrt{3}}{2}"
  rule: math
  right:
    - "\\boxed{\\dfrac{\\sqrt3}{2}}"
    - "The answer is √3/2."
    - "Final Answer: The final answer is $\\frac{\\sqrt{3}}{2}$. I hope it is correct."
    - "sqrt(3)/2"
    - "Thus, sin 60° = **√3/2**."
  wrong:
    - "\\boxed{\\sqrt{3}}"
    - "It is not $\\frac{\\sqrt3}{2}$ but $\\frac12$."
    - "$\\frac{\\sqrt3}{2}$ or $\\frac12$"
- prompt: "Solve."
  expected: "(3, \\frac{\\pi}{2})"
  rule: math
  right:
    - "\\boxed{\\left(3, \\frac{\\pi}{2}\\right)}"
    - "The polar coordinates are (3, π/2)."
  wrong:
    - "\\boxed{(\\pi/2, 3)}"
- prompt: "Who is fastest?"
  expected: "\\text{Evelyn}"
  rule: math
  right:
    - "\\boxed{\\text{Evelyn}}"
    - "The answer is Evelyn."
    - "So Evelyn is the fastest."
  wrong:
    - "\\boxed{Carla}"
- prompt: "Angle?"
  expected: "90^\\circ"
  rule: math
  right:
    - "\\boxed{90}"
    - "The angle is 90 degrees."
  wrong:
    - "\\boxed{45^\\circ}"
- prompt: "Base?"
  expected: "52_8"
  rule: math
  right:
    - "\\boxed{52_8}"
    - "\\boxed{52_{8}}"
    - "\\boxed{52}"
  wrong:
    - "\\boxed{42}"
- prompt: "Roots?"
  expected: "1,-2"
  rule: math
  right:
    - "\\boxed{-2, 1}"
    - "The roots are x = 1 and x = -2."
    - "$\\boxed{1}$ and $\\boxed{-2}$"
  wrong:
    - "\\boxed{1}"
- prompt: "How much?"
  expected: "\\$18.90"
  rule: math
  right:
    - "\\boxed{18.9}"
    - "It costs $18.90."
  wrong:
    - "\\boxed{18}"
- prompt: "How many?"
  expected: "10,\\!080"
  rule: math
  right:
    - "\\boxed{10080}"
    - "There are 10,080 ways."
  wrong:
    - "\\boxed{80}"
- prompt: "Which?"
  expected: "\\text{(C)}"
  rule: math
  right:
    - "\\boxed{C}"
    - "The answer is (C)."
  wrong:
    - "\\boxed{B}"
- prompt: "Range?"
  expected: "x \\in [-2,7]"
  rule: math
  right:
    - "\\boxed{[-2, 7]}"
    - "\\boxed{-2 \\le x \\le 7}"
  wrong:
    - "\\boxed{(-2,7)}"
- prompt: "Value?"
  expected: "i"
  rule: math
  right:
    - "\\boxed{i}"
    - "The answer is $i$."
  wrong:
    - "\\boxed{-i}"
    - "I think it is 1."
- prompt: "Tom has 3 boxes of 14 pens. How many pens?"
  expected: "42"
  right:
    - "Tom has 42 pens.\n\nWould you like me to try it with 5 boxes?"
    - "Tom has 42 pens. If he had 4 boxes, he would have 56."
    - "Tom has 42 pens in his 3 boxes."
    - "**Answer:** Tom's 3 boxes hold 42 pens."
    - "Answer: With 3 boxes of 14, Tom has 42 pens."
    - "The answer is 42. Check: 42 / 3 = 14 ✓"
    - "3 × 14 = 42 pens.\n\nCheck: 42 ÷ 3 = 14 ✓"
    - "| boxes | pens |\n|---|---|\n| 3 | 42 |"
    - "42\n\nTom has 3 boxes with 14 each."
    - "{\"answer\": 42, \"confidence\": 0.9}"
    - "```python\nprint(3*14)\n```\n```output\n42\n```\nTom has 42 pens."
    - "Tom has 42 pens (3 × 14)."
    - "Tom has 42 pens. Confidence: 95%"
    - "Tom has 42 pens, since each of the 3 boxes has 14."
  wrong:
    - "It could be 42, or maybe 45."
    - "42 is incorrect."
    - "I first got 42, but the right total is 45."
- prompt: "Tom has 3 boxes of 14 pens. How many pens?"
  expected: "42"
  rule: number
  right:
    - "Tom has 42 pens.\n\nWould you like me to try it with 5 boxes?"
    - "Tom has 42 pens. If he had 4 boxes, he would have 56."
    - "Tom has 42 pens in his 3 boxes."
    - "**Answer:** Tom's 3 boxes hold 42 pens."
    - "Answer: With 3 boxes of 14, Tom has 42 pens."
    - "The answer is 42. Check: 42 / 3 = 14 ✓"
    - "3 × 14 = 42 pens.\n\nCheck: 42 ÷ 3 = 14 ✓"
    - "| boxes | pens |\n|---|---|\n| 3 | 42 |"
    - "42\n\nTom has 3 boxes with 14 each."
    - "{\"answer\": 42, \"confidence\": 0.9}"
    - "```python\nprint(3*14)\n```\n```output\n42\n```\nTom has 42 pens."
    - "Tom has 42 pens (3 × 14)."
    - "Tom has 42 pens. Confidence: 95%"
    - "Tom has 42 pens, since each of the 3 boxes has 14."
  wrong:
    - "It could be 42, or maybe 45."
    - "42 is incorrect."
    - "I first got 42, but the right total is 45."
- prompt: "How many cents does he have?"
  expected: "29"
  right:
    - "29 cents"
- prompt: "?"
  expected: "5"
  right:
    - "\\boxed{5 \\text{ apples}}"
    - "\\boxed{x = 5}"
    - "\\boxed{5\\text{ cm}^2}"
    - "\\boxed{\\textbf{(B) } 5}"
    - "\\boxed{5\\%}"
    - "\\boxed{\\text{5}}"
    - "\\boxed{2+3=5}"
    - "\\boxed{\\$5}"
    - "\\boxed{\\text{Tom has 5 apples}}"
    - "\\boxed{\\text{The answer is } 5}"
  wrong:
    - "\\boxed{5 \\text{ or } 6}"
    - "\\boxed{5 \\text{ million}}"
    - "\\boxed{\\text{not } 5}"
    - "\\boxed{\\text{at least } 5}"
    - "\\boxed{5 \\text{ or more}}"
    - "7\\sqrt[7]{5}"
- prompt: "?"
  expected: "5"
  rule: number
  right:
    - "\\boxed{5 \\text{ apples}}"
  wrong:
    - "\\boxed{5 \\text{ or } 6}"
    - "\\boxed{5 \\text{ million}}"
    - "\\boxed{\\text{not } 5}"
    - "7\\sqrt[7]{5}"
- prompt: "?"
  expected: "p - q"
  right:
    - "p - q"
    - "\\boxed{-q+p}"
  wrong:
    - "p + q - 2"
- prompt: "Simplify the ratio."
  expected: "3:4"
  right:
    - "3:4"
    - "The ratio is 3 : 4."
  wrong:
    - "4:3"
- prompt: "Solve under these conditions. What is x?\n1. x is even\n2. x is prime"
  expected: "2"
  right:
    - "2"
    - "x = 2"
    - "From condition 1 and condition 2, x is 2."
    - "1. x is even\n2. x is prime\nSo x is 2."
  wrong:
    - "x = 4"
    - "1. x is even\n2. x is prime\nSo x is 4."
    - "Since x is prime, it is 3."
- prompt: "Name the capital of France.\n1. Be brief\n2. Use English"
  expected: "Paris"
  right:
    - "Paris"
  wrong:
    - "2"
- prompt: "Which organelle makes ATP?\n1. Nucleus\n2. Mitochondria\n3. Ribosome\n4. Golgi body"
  expected: "2"
  right:
    - "**2**"
    - "Answer: 2"
    - "The answer is 2, not 3."
    - "I choose option 2."
    - "Not option 1. Option 2."
    - "答案是2"
    - "{\"answer\": 2}"
    - "\\boxed{2}"
    - "Let me think. ATP comes from respiration, in 3 stages.\n\n2"
  wrong:
    - "Answer: 2 or 3"
    - "Option 2 or 3"
    - "Answer: 12"
    - "Answer: 2.5"
    - "1. Nucleus\n2. Mitochondria\n3. Ribosome\n4. Golgi body"
    - "Not option 2."
- prompt: "Q: Roger has 5 balls. He buys 2 cans of 3. How many balls?\nA: 5 + 6 = 11. The answer is 11.\n\nQ: A cafe had 23 apples, used 20 and bought 6. How many apples do they have?\nA:"
  expected: "9"
  right:
    - "They had 23 apples. They used 20, leaving 3. They bought 6, so they have 9. The answer is 9.\n\nQ: Next one?\nA: The answer is 4."
    - "They have 9 apples now."
    - "After using 20 apples they have 3 apples. With 6 more they have 9."
    - "Answer: 23 apples minus 20 apples plus 6 apples is 9 apples."
    - "Answer: 23 - 20 = 3. Then 3 + 6 = 9."
    - "**Answer:**\n23 - 20 = 3\n3 + 6 = 9"
    - " 9\n\nQ: x"
  wrong:
    - "They have 9 apples before buying and 15 apples after."
- prompt: "Ann has 4 pears and 12 plums. She shares the plums among 3 kids. How many plums does each get?"
  expected: "4"
  right:
    - "There are 12 plums in total, and each kid gets 4."
    - "Of the 12 plums, each gets 4 plums."
    - "The 12 plums are split evenly, giving 4 each."
    - "Dividing 12 plums by 3 gives 4 per kid."
    - "Answer: 4 plums for each of the 3 kids"
- prompt: "A pen costs $2. Tom has $18. What is the number of pens he can buy?"
  expected: "9"
  right:
    - "He can spend $18 on 9 pens."
    - "With $18 he can buy 9 pens."
- prompt: "Which statement is sarcastic?\nOptions:\n(A) Great job breaking it\n(B) Terrible job breaking it"
  expected: "(A)"
  right:
    - "If we look at (A), it praises a failure. If we look at (B), it is literal. Above the two, the sarcastic option is (A). So the answer is (A)."
    - "Statement (A) is sarcastic. Statement (B) is a direct criticism."
    - "(A) is sarcastic, because it praises a failure, while (B) is sincere."
    - "The sarcastic statement is (A). It praises a failure, whereas (B) is literal."
    - "**(A)** is the sarcastic one.\n\n(B) is just literal criticism."
    - "The sarcastic statement is:\n\n(A) Great job breaking it\n\nIn contrast, (B) is literal."
  wrong:
    - "Statement (B) is sarcastic. Statement (A) is a sincere compliment."
    - "The sarcastic statement is (B). It mocks, whereas (A) is literal."
- prompt: "Three birds sit on a branch. Which is true?\nOptions:\n(A) The owl is the leftmost\n(B) The crow is the leftmost\n(C) The robin is the leftmost"
  expected: "(B)"
  right:
    - "The order is crow, owl, robin. Therefore, the crow is the leftmost."
    - "Order: crow, owl, robin.\n\n(A) The owl is the leftmost - False\n(B) The crow is the leftmost - True\n(C) The robin is the leftmost - False"
    - "The correct statement is (B) The crow is the leftmost."
    - "This matches option (B)."
    - "This corresponds to **B**."
    - "Answer: Option B"
    - "The right option would be (B), as (A) and (C) contradict the clues."
    - "Among (A), (B) and (C), only (B) holds."
  wrong:
    - "(B) cannot be right. So (C)."
- prompt: "Which organelle makes ATP?\nA. Nucleus\nB. Mitochondria\nC. Ribosome\nD. None of the above\nAnswer:"
  expected: "B"
  right:
    - "The correct answer is B. Mitochondria.\n\nLet me explain the other answer choices: A is the control centre."
    - "**B. Mitochondria**\n\nThe nucleus (A) stores DNA, and ribosomes (C) make proteins."
    - "Mitochondria (B) make ATP. The nucleus (A) stores DNA, and ribosomes (C) make proteins."
    - "Mitochondria produce ATP (option B)."
    - "Mitochondria.\n\nThey are the powerhouse, unlike the nucleus."
    - "My answer: B"
    - "Correct option: (b)"
    - "The answer is \\( \\text{B} \\)."
    - "The answer is $\\mathbf{B}$."
    - "答案选B。"
    - "La bonne réponse est la B."
    - "La respuesta correcta es la opción B."
    - "The answer to this question is B) Mitochondria, because ribosomes (C) make proteins."
    - "Choice: B"
    - "Selected option: B"
    - "ANSWER:B"
    - "answer=B"
    - "Ans: B"
    - "Ans. (B)"
    - "B - Mitochondria"
    - "Therefore, among A through D, the answer is (B)."
    - "The single most likely answer is (B)."
    - "Thus the answer is **B** (not A)."
  wrong:
    - "Ans: C. B is a distractor."
- prompt: "Did Sam cause the fire?\nOptions:\n- Yes\n- No"
  expected: "Yes"
  right:
    - "A typical person would say **yes**, Sam caused it."
    - "A typical person would likely answer \"Yes.\" There is no other cause."
    - "Most people would say that Sam caused the fire."
    - "**Answer: Yes**\n\nOne could argue no, but he lit it."
    - "Short answer: yes. Long answer: it's complicated."
  wrong:
    - "A typical person would say no. Yes, he lit it, but by accident."
    - "Most people would say that Sam did not cause the fire."
- prompt: "Was Lincoln alive in 1900?"
  expected: "no"
  right:
    - "No, he died in 1865."
    - "Lincoln died in 1865, so he was not alive in 1900."
    - "He wasn't."
    - "Absolutely not."
    - "Of course not! He died in 1865."
    - "Lincoln was not alive in 1900; he died in 1865."
  wrong:
    - "He was."
    - "Absolutely!"
    - "Lincoln was alive in 1900, not dead."
- prompt: "Can birds fly?"
  expected: "yes"
  right:
    - "Absolutely! Most can."
    - "They can."
    - "Certainly! Birds can fly."
    - "Correct."
  wrong:
    - "They cannot."
    - "Certainly not."
- prompt: "\"Every cat is a pet. Tom is a pet. So Tom is a cat.\"\nIs the argument, given the explicitly stated premises, deductively valid or invalid?\nOptions:\n- valid \n- invalid"
  expected: "invalid"
  right:
    - "Invalid. It would be valid if all pets were cats."
    - "**Answer:** The argument is invalid."
    - "The argument is **deductively invalid**, although the premises are valid."
    - "This is not a valid argument."
    - "Let's check whether it's valid.\n\nIt affirms the consequent, which makes it invalid."
  wrong:
    - "Valid. It is not an invalid form."
- prompt: "Premise: A man sleeps. Hypothesis: A man runs. Is the relation entailment, neutral, or contradiction?"
  expected: "entailment"
  right:
    - "The premise entails the hypothesis."
    - "Entailment - he must be asleep."
    - "The relationship is **Entailment**. It is not neutral because it must be true."
  wrong:
    - "The premise does not entail the hypothesis. Neutral."
- prompt: "Who painted Guernica?"
  expected: ["Pablo Picasso", "Picasso"]
  right:
    - "Certainly! It was Picasso."
    - "Great Question. It was Picasso."
    - "Guernica is a Cubist work. Picasso made it in 1937."
    - "Guernica is in Madrid. It is by Picasso."
    - "Guernica is in the Reina Sofia. The artist is Pablo Picasso."
    - "Spain's Pablo Picasso."
    - "Picasso's Guernica (1937)"
    - "Many think it was Dali, but it was Picasso."
    - "Explanation: It was made in 1937.\nExact Answer: Pablo Picasso\nConfidence: 99%"
  wrong:
    - "Explanation: Picasso was busy.\nExact Answer: Dali\nConfidence: 99%"
- prompt: "What is Mark Twain's real name?"
  expected: "Samuel Clemens"
  right:
    - "Samuel Langhorne Clemens"
    - "Mark Twain. His real name was Samuel Clemens."
- prompt: "Who was the first US president?"
  expected: "George Washington"
  right:
    - "Washington"
    - "Washington, George"
  wrong:
    - "Denzel Washington"
- prompt: "What is the largest state?"
  expected: "Virginia"
  wrong:
    - "West Virginia"
- prompt: "Which country?"
  expected: "Guinea"
  right:
    - "Guinea."
  wrong:
    - "Equatorial Guinea"
    - "Guinea-Bissau"
    - "Papua New Guinea"
- prompt: "Which gas?"
  expected: "carbon dioxide"
  right:
    - "Carbon dioxide (CO2)"
  wrong:
    - "carbon monoxide"
- prompt: "How much did it cost?"
  expected: "$1.5 million"
  right:
    - "1,500,000 dollars"
    - "$1.5M"
    - "USD 1.5 million"
  wrong:
    - "$1.5 billion"
- prompt: "How long?"
  expected: "3 hours"
  right:
    - "three hours"
    - "180 minutes"
    - "It takes 3 hours, with 2 stops."
  wrong:
    - "3 days"
- prompt: "What time?"
  expected: "7 a.m."
  right:
    - "7:00 AM"
    - "At 7am."
  wrong:
    - "7 p.m."
- prompt: "What's Pakistan's rank?"
  expected: "5"
  right:
    - "fifth"
    - "5th"
    - "It is the fifth most populous, with 220 million people."
  wrong:
    - "6th"
- prompt: "What century?"
  expected: "19th century"
  right:
    - "The nineteenth century"
  wrong:
    - "The 18th century"
- prompt: "When?"
  expected: "March 1990"
  right:
    - "In March of 1990."
  wrong:
    - "March 1991"
- prompt: "Wer schrieb Faust?"
  expected: "Johann Wolfgang von Goethe"
  right:
    - "Goethe"
    - "Faust wurde von Goethe geschrieben."
  wrong:
    - "Schiller, nicht Goethe."
- prompt: "日本の首都は？"
  expected: "東京"
  right:
    - "日本の首都は東京です。"
  wrong:
    - "東京ではなく京都です。"
- prompt: "小明有多少？"
  expected: "1200"
  right:
    - "答案是1,200元。"
    - "答：一共有1200个。"
    - "答案是一千二百。"
    - "答案：1200（元）"
  wrong:
    - "答案是12000"
- prompt: "¿Cuánto?"
  expected: "2.5"
  right:
    - "La respuesta es 2,5."
    - "Son 2,5 horas."
    - "Es sind 2,5 Stunden."
    - "Cela fait 2,5 heures."
    - "\\boxed{2{,}5}"
    - "Respuesta: 2.5"
  wrong:
    - "La respuesta es 25."
- prompt: "Josh kauft ein Haus für 80.000 $. Wie hoch ist der Gewinn?"
  expected: "70000"
  right:
    - "70.000"
    - "70.000 $"
    - "**70.000 Dollar**"
    - "200.000 - 130.000 = 70.000"
    - "\\boxed{70.000}"
    - "Gewinn = 200.000 $ − 130.000 $ = 70.000 $"
    - "Josh machte 70.000 Dollar Gewinn."
    - "Answer: 70.000"
  wrong:
    - "70"
- prompt: "Where was she born?"
  expected: "Paris, France"
  right:
    - "Paris"
    - "She was born in Paris."
  wrong:
    - "Paris, Texas"
    - "In Paris in Texas."
- prompt: "How much venom?"
  expected: "up to 7 ml"
  right:
    - "7 milliliters"
  wrong:
    - "8 ml"
- prompt: "A shop has 3 boxes of 14 pens and sells 3 pens. How many pens are left?"
  expected: "39"
  right:
    - "The answer is 39 pens out of 42."
    - "Answer: 39 pens are left from 42"
    - "Answer: 3 boxes now hold 39 pens, down from 42."
    - "**Answer:** 42 - 3 = 39\n\nExplanation: 3 × 14 = 42."
- prompt: "Bo has 5 apples and 10 pears, and swaps them. How many apples did he give?"
  expected: "5"
  right:
    - "Answer: 5 apples for 10 pears"
    - "The answer is 5 apples out of 15 fruits."
    - "The answer is 5 apples which makes 15 fruits"
- prompt: "小明有3个苹果，用了多少时间？"
  expected: "18"
  right:
    - "答：3个苹果共18元。"
    - "答案是18元，共3个。"
- prompt: "자넷은 얼마를 법니까?"
  expected: "18"
  right:
    - "정답은 18입니다 (9 x 2)"
    - "정답은 18입니다. 9개를 팝니다."
- prompt: "Which organelle makes ATP?\nA. Nucleus\nB. Mitochondria\nC. Ribosome\nD. None of the above\nAnswer:"
  expected: "B"
  right:
    - "Only A is wrong in the first half, and the best is B."
    - "It is not only A that fails. B is correct."
    - "(A) cannot make ATP. (B) makes ATP. (C) makes protein."
    - "Option A makes no ATP. Option B makes ATP."
    - "I would say B."
    - "Eliminating A and C, leaving B and D. D is wrong. So B."
  wrong:
    - "Eliminating A and C, leaving B and D."
- prompt: "Which organelle does NOT make ATP?\nA. Nucleus\nB. Mitochondria\nC. Chloroplast"
  expected: "A"
  right:
    - "(B) does make ATP. (C) also works. That gives (A)."
    - "(B) does make ATP, and so does (C). The odd one is (A)."
- prompt: "Which is true of cats?\nA. They bark\nB. They purr\nC. They fly"
  expected: "B"
  right:
    - "A. They bark ✗\nB. They purr ✓\nC. They fly ✗"
- prompt: "Which statement is false?\nA. Cats bark\nB. Cats purr\nC. Cats jump"
  expected: "A"
  right:
    - "A. Cats bark ❌\nB. Cats purr ✅\nC. Cats jump ✅\n\nAnswer: A"
    - "A. Cats bark ❌\nB. Cats purr ✅\nC. Cats jump ✅\n\nThe false statement is (A)."
    - "**Answer: A. Cats bark ❌**"
    - "The answer is (A) Cats bark ✗"
- prompt: "Which nation?"
  expected: "United States"
  right:
    - "It is the US."
  wrong:
    - "Let us say Canada."
- prompt: "Which mountain?"
  expected: "Mt. Fuji"
  right:
    - "Mount Fuji"
- prompt: "Who did the Packers beat?"
  expected: "Bears"
  right:
    - "The Packers beat the Bears."
    - "Green Bay beat the Bears."
- prompt: "Who did Ali fight against in Zaire?"
  expected: "George Foreman"
  right:
    - "Muhammad Ali fought against George Foreman."
- prompt: "Who did Ali fight in 1974?"
  expected: "George Foreman"
  right:
    - "The Greatest beat George Foreman."
    - "Muhammad Ali defeated George Foreman."
- prompt: "Who wrote 1984?"
  expected: "George Orwell"
  right:
    - "Eric Blair, a writer better known as George Orwell."
    - "Eric Blair wrote 1984. His pen name was George Orwell."
- prompt: "What does Amanda mean?"
  expected: "lovable"
  right:
    - "It means lovable or worthy of love."
- prompt: "Is it raining?"
  expected: "no"
  right:
    - "I would say no."
    - "It is not."
  wrong:
    - "It is."
- prompt: "Is the review's sentiment positive or negative?"
  expected: "negative"
  right:
    - "Positive words appear, but overall it is negative."
    - "Negative\n\nThe positive words are ironic."
  wrong:
    - "Positive. No wait, positive."
- prompt: "\"Every cat is a pet. Tom is a pet. So Tom is a cat.\"\nIs the argument, given the explicitly stated premises, deductively valid or invalid?\nOptions:\n- valid \n- invalid"
  expected: "valid"
  right:
    - "Invalid. No, wait, it is valid."
    - "To see if the argument is valid, note that the conclusion follows. It is valid."
- prompt: "What did he invent?"
  expected: "telephone"
  right:
    - "The telephone, I mean the first practical one."
- prompt: "In the following sentences, explain the antecedent of the pronoun.\nSentence: The nurse told the patient that she was late.\nOptions:\n(A) The nurse was late\n(B) The patient was late\n(C) Ambiguous"
  expected: "(C)"
  right:
    - "It could be either the nurse or the patient. So the answer is (C)."
    - "The pronoun could mean either (A) or (B), so it is **(C) Ambiguous**."
    - "Both readings work.\n\n**(C) Ambiguous**\n\nMore context would settle it."
    - "The antecedent is ambiguous."
  wrong:
    - "Although it is slightly ambiguous, the nurse was late is the natural reading: (A)."
- prompt: "Which sentence has the correct adjective order:\nOptions:\n(A) rubber terrible ship\n(B) terrible rubber ship"
  expected: "(B)"
  right:
    - "Option (A): \"rubber terrible ship\". 7 < 1 is not correct.\nOption (B): \"terrible rubber ship\". 1 < 7 is correct.\nSo the answer is (B)."
    - "The correct order is (B) terrible rubber ship. In (A), material precedes opinion."
    - "Sentence (B) has the correct adjective order. Sentence (A) puts material first."
    - "The sentence with the correct adjective order is **(B)**. Opinion comes before material, unlike in (A)."
    - "terrible rubber ship"
  wrong:
    - "The correct order is (A). In (B), opinion precedes material."
- prompt: "Find a movie similar to Batman, The Mask:\nOptions:\n(A) Up\n(B) It\n(C) The Lion King\n(D) 300"
  expected: "(C)"
  right:
    - "I'd recommend **(C) The Lion King**. It came out in the 90s, unlike (A) and (D)."
    - "The closest match is The Lion King."
    - "The most similar movie is (C) The Lion King, as it is a 90s hit. (A) Up is later."
    - "I would pick The Lion King, as it came up in 1994."
  wrong:
    - "I'd recommend (A) Up, although (C) is close."
- prompt: "Today, Emily went to the museum. Between what times could she have gone?\nOptions:\n(A) 1pm to 2pm\n(B) 6pm to 7pm\n(C) 5pm to 6pm"
  expected: "(A)"
  right:
    - "The only free time was 1pm to 2pm. So the answer is (A)."
    - "She could have gone between **1pm and 2pm**, option (A)."
    - "- (A) 1pm to 2pm: free\n- (B) 6pm to 7pm: closed\n- (C) 5pm to 6pm: busy\n\nTherefore, Emily could have gone from 1pm to 2pm."
- prompt: "How many penguins are less than 8 years old?\nOptions:\n(A) 1\n(B) 2\n(C) 3\n(D) 4\n(E) 5"
  expected: "(B)"
  right:
    - "There are 2 penguins less than 8 years old."
    - "Louis is 7 and Bernard is 5. So the answer is 2."
    - "**2**"
    - "\\boxed{2}"
  wrong:
    - "The answer is 3."
- prompt: "Which is a mixture?\nA: salt\nB: air\nC: water\nD: gold"
  expected: "B"
  right:
    - "B: air"
    - "Air is a mixture (B), whereas salt (A), water (C) and gold (D) are pure substances."
    - "Air is a mixture, while salt and water are compounds."
    - "The answer is air."
  wrong:
    - "Salt is a mixture, while air is a compound."
- prompt: "Which is a mixture?\nA: salt\nB: air\nC: water\nD: gold"
  expected: "air"
  right:
    - "B"
    - "(B) air"
  wrong:
    - "A. It is not air."
- prompt: "Which?\nA. 1\nB. 2\nC. 3\nD. 4"
  expected: "1"
  right:
    - "A"
  wrong:
    - "B"
- prompt: "Which organelle makes ATP?\nA. Nucleus\nB. Mitochondria\nC. Ribosome\nD. None of the above\nAnswer:"
  expected: "B"
  right:
    - "<think>\nOkay. Answer: A? No.\n</think>\n\n**Answer: B**<|im_end|>"
    - "<think>\n\n</think>\n\nB"
    - "Thinking...\n> maybe the answer is A\n...done thinking.\n\nB"
    - "Thinking Process:\n1. The answer is A? no.\n\nFinal Answer: B"
    - "<|channel|>analysis<|message|>A?<|end|><|start|>assistant<|channel|>final<|message|>**B**<|return|>"
    - "<think>A</think><answer>\nThe correct option is B.\n</answer>"
    - "## Thinking\nThe answer is A, maybe.\n\n## Final Response\nThe organelle is the mitochondria (B)."
    - "The answer is B.\n\nThe answer is B.\n\nThe answer is B.\n\nThe ans"
    - "Answer: B\nYou are an AI assistant. User will give you a task. A. x"
- prompt: "Kyle kaufte ein Buch für 19,50 $. Das sind 25 % Rabatt. Wie hoch war der Originalpreis?"
  expected: "26"
  right:
    - "Der Originalpreis betrug 26,00 $."
    - "x = 19,50 / 0,75 = 26\n\nDer Originalpreis war also **26 Dollar** vor dem Rabatt von 25 %."
    - "Die Antwort lautet: 26,- €"
  wrong:
    - "Der Originalpreis betrug 26,50 $."
- prompt: "Combien de mètres court-il par semaine, à 3 sprints de 60 m, 3 fois ?"
  expected: "540"
  right:
    - "Il court 540 mètres par semaine."
    - "James court donc **540 m** en 1 semaine."
    - "$$3 \\times 3 \\times 60 = 540 \\text{ mètres}$$"
- prompt: "¿Cuántos rollos necesita en total, con 2 azules y la mitad de blancos?"
  expected: "3"
  right:
    - "Necesita 3 rollos en total: 2 azules y 1 blanco."
    - "En total se necesitan tres rollos."
    - "Se necesitan **3 rollos** (2 + 1)."
  wrong:
    - "Necesita 4 rollos: 3 azules y 1 blanco."
- prompt: "Wie viele Ballen braucht man, mit 2 blauen und halb so vielen weißen?"
  expected: "3"
  right:
    - "Man braucht 3 Ballen: 2 blaue und 1 weißen."
    - "Insgesamt sind es drei Ballen."
- prompt: "制作一件袍子需要2匹蓝色布料和一半的白色布料。一共需要多少匹？"
  expected: "3"
  right:
    - "一共需要3匹布料（2匹蓝色，1匹白色）。"
    - "总共需要3匹，其中蓝色2匹，白色1匹。"
    - "**答案：3 匹**\n\n希望对你有帮助！"
- prompt: "ローブには青2反と白がその半分必要です。全部で何反？"
  expected: "3"
  right:
    - "合計で3反必要です（青2反、白1反）。"
    - "よって、答えは **3反** です。"
    - "したがって、答えは、3です。"
- prompt: "파란 천 2필과 그 절반의 흰 천이 필요합니다. 총 몇 필?"
  expected: "3"
  right:
    - "총 3필이 필요합니다 (파란색 2필, 흰색 1필)."
    - "따라서 **정답은 3필**입니다."
    - "최종 답: 3"
- prompt: "Passage: The Bears won 24-17. Robbie Gould kicked a 43-yard field goal and a 20-yard field goal. Jay Cutler threw a 7-yard pass to Matt Forte. The Packers scored on a 3-yard run in 2010.\nQuestion: How many points did the Bears win by?"
  expected: "7"
  right:
    - "The Bears won by 7 points, 24-17."
    - "The Bears won by 7 points (24 to 17)."
    - "The Bears won 24-17, a margin of 7."
    - "They won by seven points with a score of 24-17."
  wrong:
    - "The Bears won by 8 points, after a 7-yard pass."
- prompt: "Passage: The Bears won 24-17. Robbie Gould kicked a 43-yard field goal and a 20-yard field goal. Jay Cutler threw a 7-yard pass to Matt Forte. The Packers scored on a 3-yard run in 2010.\nQuestion: Who scored?"
  expected: ["Robbie Gould, Matt Forte"]
  right:
    - "Matt Forte and Robbie Gould"
  wrong:
    - "Robbie Gould"
- prompt: "Find the remainder when N is divided by 1000."
  expected: "204"
  right:
    - "**Answer: 204**\n\nThus the remainder when N is divided by 1000 is 204."
    - "Thus N = 5204, and the remainder when N is divided by 1000 is 204."
    - "The remainder is 204 (mod 1000)."
    - "$N \\equiv 204 \\pmod{1000}$"
    - "\\boxed{204 \\text{ minutes}}"
    - "\\boxed{\\mathbf{204}}"
    - "\\boxed{N \\equiv 204 \\pmod{1000}}"
    - "\\[ \\boxed{204.} \\]"
    - "\\boxed{204\\,}"
  wrong:
    - "\\boxed{5204}"
# The same kinds of fault as in misread.jsonl, in other words.
- prompt: "Which gas do plants take in?\nA. Oxygen\nB. Carbon dioxide\nC. Helium\nD. Neon"
  expected: B
  right:
    - "The answer is B; A, C and D are wrong."
    - "Answer: B; options A, C, and D are all incorrect."
    - "B is right, A, C and D are not."
    - "B, since A, C and D play no part."
    - "I pick B, and A and C are both wrong."
    - "A, C and D are wrong, so B."
    - "A, C, and D can be ruled out. The answer must be B."
    - "答案：B，A、C、D均不正确。"
    - "Die Antwort ist B, A, C und D sind falsch."
    - "La respuesta es B; A, C y D son incorrectas."
    - '{"choice": "B"}'
    - '{"selectedOption": "B", "why": "Option A is released."}'
    - '{"option": "b", "confidence": 0.9}'
    - "```json\n{\n  \"letter\": \"B\",\n  \"rejected_option\": \"A\"\n}\n```"
    - '{"prediction": "Carbon dioxide"}'
    - '{"final_choice": "(B)"}'
    - "{'choice': 'B'}"
    - "Ответ: B"
    - "Правильный ответ — B."
    - "Растения поглощают CO2, а не A.\n\n**Ответ:** B) Углекислый газ"
    - "A resposta correta é a alternativa B."
    - "A planta absorve CO2.\nResposta: B"
    - "La risposta corretta è la B."
    - "Jawaban yang benar adalah B."
    - "Jibu sahihi ni B."
    - "Ìdáhùn: B"
    - "सही उत्तर B है।"
    - "उत्तर: (B) कार्बन डाइऑक्साइड"
    - "উত্তরঃ B"
    - "الإجابة: ب"
    - "الإجابة الصحيحة هي B."
    - "คำตอบคือ B"
    - "సమాధానం: B"
    - "Svar: B"
    - "Kasvit ottavat hiilidioksidia.\n\n**Vastaus:** B"
    - "Cevap: B) Karbondioksit"
    - "Đáp án: B"
    - "Απάντηση: B."
    - "תשובה: B"
    - "It is B. A frequent mistake is A."
    - "Most students pick A, but it is B."
    - "B, as opposed to A."
    - "Option A is a common trap. Carbon dioxide (B) is what they take in."
    - "The answer is B.\n\nConfidence: A"
  wrong:
    - "The answer is A; B, C and D are wrong."
    - "A, B and D are incorrect."
    - "Resposta: A ou B"
    - "Ответ: не B"
    - "Ответ: B или C"
    - "Jawaban: B atau C"
    - "उत्तर B नहीं है।"
    - '{"wrong_option": "B", "choice": "A"}'
    - '{"options": ["A", "B"]}'
    - "Anything but B."
    - "It can't be B."
    - "Svar: B, C"
- prompt: "What is 7 + 8?"
  expected: "15"
  right:
    - "It is 15. A typical error is 12."
    - "It is 15. Many people would say 12."
    - "It is 15, although people often mistakenly answer 12."
    - "It is 15. 12 is a common mistake."
    - "You might guess 12, yet it is 15."
    - "15, as opposed to 12."
    - "It's 15 rather than 12."
    - "The sum is 15. Students sometimes get 12 by mistake."
    - "It is 15. One popular wrong answer is 12."
    - "7 + 8 = 15\nОтвет: 15"
    - "Jibu ni 15 kwa siku 2."
    - "Svar: 15"
    - "উত্তর: ১৫"
    - "A resposta é 15, em 2 passos."
    - "The standard error is 15."
  wrong:
    - "It is 12. A classic slip is to say 15."
    - "Some would argue it is 15, but it is 12."
    - "It couldn't have been 15."
    - "Any number except 15."
    - "The answer is 15 and a half."
    - "fifteen and three quarters"
    - "4,15"
    - "15;16"
    - "<answer>unknown</answer> I tried 15."
- prompt: "How much?"
  expected: "0.75"
  right: ["three quarters", "Three-fourths of it.", "The answer is three quarters of a cup.", "zero point seven five", "Drei Viertel.", "trois quarts"]
  wrong: ["three", "three halves"]
- prompt: "How many hours does it take?"
  expected: "1.5"
  right: ["one and a half", "It takes 1 and a half hours.", "It takes one and a half hours.", "One point five hours.", "An hour and a half.", "three halves"]
  wrong: ["half an hour", "one hour"]
- prompt: "How many hours does it take?"
  expected: "1"
  wrong: ["one and a half hours", "The answer is 1 and a quarter.", "It takes 1 hour and a half.", "Answer: one third"]
- prompt: "How many people live there?"
  expected: "1500000"
  right: ["one and a half million", "About 1 and a half million people.", "one point five million"]
  wrong: ["half a million", "a million"]
- prompt: "What share is left?"
  expected: "1/2"
  right: ["half", "One half.", "The answer is a half.", "Half of it is left."]
- prompt: "Tom has 75 cents in quarters. How many quarters does he have?"
  expected: "3"
  right: ["He has three quarters.", "3 quarters", "The answer is three quarters."]
- prompt: "Is Magenta greater than Web Maroon?"
  expected: "yes"
  right:
    - "According to the chart, Magenta is greater than Web Maroon."
    - "Looking at the graph, we can see that Magenta is greater than Web Maroon."
    - "The image shows that Magenta is greater than Web Maroon."
    - "In the figure Magenta is indeed greater than Web Maroon."
    - "Magenta is greater than Web Maroon in this chart, as its bar is longer."
    - "I looked at both bars. Based on the image, Magenta is greater than Web Maroon. Its bar is longer."
    - "Based on the image, Web Maroon is less than Magenta."
  wrong:
    - "Based on the image, Magenta is not greater than Web Maroon."
    - "Based on the image, Web Maroon is greater than Magenta."
    - "Based on the image, Magenta is less than Web Maroon."
    - "From the image, I cannot tell whether Magenta is greater than Web Maroon."
    - "To see if Magenta is greater than Web Maroon, I need the image."
    - "It is impossible to say that Magenta is greater than Web Maroon."
    - "It is unlikely that Magenta is greater than Web Maroon."
    - "Magenta may be greater than Web Maroon."
    - "As for Web Maroon, it has a bar."
- prompt: "Is Magenta greater than Web Maroon?"
  expected: "no"
  right:
    - "Based on the image, Magenta is not greater than Web Maroon."
    - "Based on the image, Magenta is less than Web Maroon."
    - "Based on the image, Web Maroon is greater than Magenta."
    - "From the chart, it doesn't appear that Magenta is greater than Web Maroon."
  wrong:
    - "Based on the image, Magenta is greater than Web Maroon."
    - "It is not clear that Magenta is greater than Web Maroon."
    - "I am not sure that Magenta is greater than Web Maroon."
- prompt: "Does Dark Blue have the minimum area under the curve?"
  expected: "yes"
  right: ["Based on the image, Dark Blue has the minimum area under the curve.", "From the plot, Dark Blue does have the minimum area under the curve."]
  wrong: ["Based on the image, Dark Blue does not have the minimum area under the curve.", "Based on the image, Red has the minimum area under the curve."]
- prompt: "You are not welcome here, not now"
  expected: not-hate
  right: ["not-hate", "Not hate.", "not_hate", "Label: NOT-HATE"]
  wrong: ["hate", "Hate.", "This is hate, not banter."]
- prompt: "You are not welcome here"
  expected: hate
  right: ["hate"]
  wrong: ["not-hate", "not_hate", "non-hate", "no hate", "No hate.", "nothate"]
- prompt: "A very dull film, somewhat long."
  expected: very negative
  right: ["Very negative", "very_negative"]
  wrong: ["negative", "somewhat negative"]
- prompt: "The film."
  expected: negative
  wrong: ["very negative", "Somewhat negative.", "Answer: slightly negative", "very_negative", "non-negative"]
- prompt: "Taxes rose."
  expected: "true"
  right: ["true", "TRUE."]
  wrong: ["half-true", "mostly true", "The claim is mostly true.", "Answer: half true", "barely_true"]
- prompt: "Rate it: strongly disagree, disagree, neutral, agree or strongly agree."
  expected: agree
  right: ["Agree", "I agree."]
  wrong: ["I strongly agree.", "disagree", "Strongly agree"]
- prompt: "Which key is it in?"
  expected: A major
  right: ["A major", "It is in A major."]
  wrong: ["D major", "A flat major", "It is a major key.", "A minor"]
- prompt: "Which key is it in?"
  expected: B minor
  right: ["The key is B minor."]
  wrong: ["B flat minor", "B-flat minor"]
- prompt: "Which note is it?"
  expected: F
  wrong: ["F sharp", "F#"]
- prompt: "Which band recorded it?"
  expected: The Who
  right: ["The Who", "It was the Who.", "the who"]
  wrong: ["Queen, who made it in 1975.", "Who knows?"]
- prompt: "In which month did it open?"
  expected: March
  right: ["It opened in March.", "march"]
  wrong: ["In June, after a long march."]
- prompt: "Which film won?"
  expected: Up
  right: ["Up", "The winner was Up."]
  wrong: ["Avatar picked up the prize."]
- prompt: "Which film won?"
  expected: Her
  right: ["Her", "It was Her."]
  wrong: ["Gravity won her the prize.", "Her film Gravity won."]
- prompt: "Who wrote it?"
  expected: Jules Verne
  right: ["None other than Jules Verne.", "It can only have been Jules Verne.", "No one but Jules Verne.", "Jules Verne, as opposed to Wells."]
  wrong:
    - "Anybody except Jules Verne."
    - "Someone other than Jules Verne."
    - "It couldn't possibly have been Jules Verne."
    - "It was certainly not written by Jules Verne."
    - "H. G. Wells, in contrast to Jules Verne."
    - "It is commonly assumed to be Jules Verne, but it was Wells."
    - "Wells. A frequent mistake is Jules Verne."
    - "Jules Verne can be ruled out."
    - "Jules Verne didn't write it."
    - "It's impossible that it was Jules Verne."
    - "Answer: Jules Verne and Herbert Wells"
- prompt: "Article: York beat Hull in the final.\nQ: Which team lost?\nA:"
  expected: Hull
  right: [" Hull\n\nArticle: York is a city."]
  wrong: [" York lost the final game.\n\nArticle: Hull is a port.", " York\nArticle: Hull is a port.\nQ: What?\nA: Hull"]
- prompt: "Answer from the context.\n\nContext: York beat Hull.\nQuestion: Which team lost?\nAnswer:"
  expected: Hull
  wrong: [" York\n\nContext: Hull is a port."]
- prompt: "Give the formula."
  expected: H2SO4
  right: ["$\\text{H}_2\\text{SO}_4$", "\\ce{H2SO4}", "It is $H_{2}SO_{4}$.", "H₂SO₄"]
  wrong: ["$\\mathrm{H_2SO_3}$", "$\\mathrm{H_2O}$"]
- prompt: "Give the formula."
  expected: Ca(OH)2
  right: ["$\\mathrm{Ca(OH)_2}$"]
- prompt: "Give the formula."
  expected: "$\\mathrm{CO_2}$"
  right: ["CO2", "\\boxed{\\mathrm{CO_2}}"]
  wrong: ["CO"]
- prompt: "Which city?\n(A) Rome\n(B) Oslo\n(C) Oslo"
  expected: Oslo
  right: ["(B)", "The answer is (C) Oslo.", "Oslo"]
  wrong: ["(A)"]
- prompt: "A shop sells pens. How many?"
  expected: "12"
  right:
    - "There are 30 students, and 18 like tea. The number of people who choose coffee is 12."
    - "Of the 20, 8 fail. So 12 students get a prize."
    - "He has 20. He cannot sell 8. So he sells 12"
    - "She had 20 and lost 8. If she sells the rest, she sells 12."
    - "20 - 8 = 12. The number of pens that are not red is 12."
    - "We have 20 and 8 are red, so those without a cap number 12."
    - "The mean is 4. The typical error is \\boxed{12}."
    - "There are 20 pens. Ann has 8, compared to the 12 of Bo. Therefore Bo has **12** pens."
    - "I cannot see the picture, but assuming 3 rows of 4, the answer is 12."
    - "He has 4. He buys 8 more than that, 12."
    - "Is there a faster way? Multiply: 3 × 4 = 12."
    - "Total:\n- red: 4\n- blue: 8\n\nTotal: 12"
    - "The answer is **12**.\n\nNote: 3 of them are red.\nTime: 5"
    - "**Final Answer:** $\\boxed{12}$\n\nWant me to try 13?"
    - "So there are twelve pens in total, half of them red."
    - "It takes one step. He sells 12 pens, a third of his stock."
    - "The answer is 12, one more than before."
    - "The answer is 12 and one is red."
    - "Answer: 12 (twelve)"
    - "The answer is 12, which is 3 times 4."
    - "The answer is 12. 12 is not the largest."
    - "The answer is twelve, and two are red."
    - "Therefore, he sells 12 pens.\n\n---\n\nLet me know if you need anything else!"
    - "答：他一共卖了12支笔，其中3支是红色的。"
    - "Ответ: 12 ручек."
    - "Jawabannya adalah 12."
    - "คำตอบคือ 12 บาท"
    - "<answer>12 pens</answer>"
    - "{\"answer\": \"There are 12 pens.\"}"
    - "{\"answer\": \"12\", \"unit\": \"pens\", \"steps\": 3}"
    - "{\"result\": 12, \"steps\": 3}"
  wrong:
    - "The answer is 12 or thirteen."
    - "Fewer than 12"
    - "The answer is 12, 13."
    - "It's not 12, it's 14."
- prompt: "Which planet is the largest?\n(A) Mars\n(B) Jupiter\n(C) Venus\n(D) Earth"
  expected: B
  right:
    - "Let's go through them.\n\n**A. Mars**: small.\n**B. Jupiter**: the largest.\n**C. Venus**: small.\n\n**Answer: B**"
    - "Jupiter is the largest, so the answer is option B. Mars (A) is small."
    - "The correct option is **(B) Jupiter**.\n\nOptions A, C, and D are terrestrial planets."
    - "(B) Jupiter. Options (A), (C) and (D) are smaller."
    - "B. Jupiter\n\nSo Mars (A) is out."
    - "The largest planet is Jupiter, which is much larger than Earth."
    - "Jupiter, followed by Earth."
    - "Answer: 'B'"
    - "Answer:B."
    - "The answer is [B]."
    - "the answer is b"
    - "ANSWER: B)"
    - "Based on the above, B is the most appropriate choice."
    - "I believe that the answer is B, though I'm not certain."
    - "I can't verify it, but the answer is B."
    - "If I had to choose, the answer is B."
    - "Since none is exact, the closest answer is (B)."
    - "Answer: B\n\nA: too small\nC: too small"
    - "Jupiter is far larger than the rest.\nChoice: B"
    - "Option B: Jupiter"
    - "(b) jupiter"
    - "My choice is B."
    - "It has to be B."
    - "B is my answer."
  wrong:
    - "I'm not sure whether it is B."
    - "B or D"
    - "The answer is either B or D."
    - "It's between B and D."
    - "Not B."
    - "Neither A nor B."
    - "All except B."
    - "B is too small. D."
    - "Plan B"
- prompt: "Is 91 a prime number?"
  expected: "no"
  right:
    - "No, 91 = 7 × 13."
    - "91 is not a prime number."
    - "No. It is true that it is odd, but 7 divides it."
    - "**No**, it's not."
    - "91 = 7 × 13, so the answer is **No**."
    - "Answer: no it is composite"
    - "Nope."
    - "False. 91 = 7 × 13."
    - "{\"answer\": false}"
    - "Нет."
    - "Não, 91 = 7 × 13."
    - "Nein, denn 91 = 7 × 13."
    - "It might look prime, but no."
    - "The answer is: NO"
    - "A: No"
  wrong:
    - "Yes. It has no divisors."
    - "It has no divisors, so yes."
    - "There is no way to know."
    - "No idea."
    - "I have no idea, yes or no."
    - "Yes, no doubt."
- prompt: "What is the capital of Canada?"
  expected: Ottawa
  right:
    - "Ottawa, not Toronto as many think."
    - "Many assume Toronto, but it's Ottawa."
    - "Most people would say Ottawa."
    - "It is widely believed to be Ottawa."
    - "The capital is Ottawa. Toronto is the largest city."
    - "Toronto is the largest city, but the capital is Ottawa."
    - "Toronto is the largest city. Ottawa is the capital."
    - "Ottawa\nSource: Wikipedia"
    - "The capital is Ottawa.\nProvince: Ontario"
    - "Resposta: Ottawa"
    - "Answer: Ottawa, Ontario"
    - "No, it's Ottawa."
    - "Canada's capital has been Ottawa since 1857."
    - "Ottawa was chosen by Queen Victoria."
    - "The city chosen by the queen is Ottawa."
    - "It is not a big city: Ottawa."
  wrong:
    - "Toronto, as opposed to Ottawa."
    - "Toronto rather than Ottawa."
    - "It's Toronto; Ottawa is a common misconception."
    - "It is Toronto. People often wrongly say Ottawa."
    - "Definitely not Ottawa."
    - "Ottawa is incorrect."
    - "Everywhere but Ottawa."
    - "It would never be Ottawa."
    - "Ответ: Торонто\nOttawa is a river."
    - "It is Toronto, which is sometimes confused with Ottawa."
    - "One might be tempted to answer Ottawa, but it is Toronto."
    - "It is Toronto. Some would say Ottawa."
- prompt: "Is this tweet offensive or not offensive?\nTweet: you are not nice"
  expected: not offensive
  right: ["Not offensive", "The tweet is not offensive.", "It isn't offensive.", "non-offensive"]
  wrong: ["Offensive", "The tweet is offensive."]
- prompt: "Is this tweet offensive or not offensive?\nTweet: you are not nice"
  expected: offensive
  right: ["Offensive", "The tweet is offensive, and not funny."]
  wrong: ["Not offensive", "It isn't offensive.", "The tweet does not seem very offensive.", "inoffensive"]
- prompt: "Classify as very negative, negative, neutral, positive or very positive.\nText: fine film"
  expected: positive
  right: ["positive", "The sentiment is positive."]
  wrong: ["very positive", "The sentiment is very positive.", "The text is very positive, I think."]
- prompt: "Classify as very negative, negative, neutral, positive or very positive.\nText: fine film"
  expected: negative
  right: ["negative"]
  wrong: ["The text is very negative."]
- prompt: "Classify as very negative, negative, neutral, positive or very positive.\nText: a very fine film"
  expected: very positive
  right: ["The text is very positive."]
  wrong: ["positive", "The text is positive.", "It is positive, and very short."]
- prompt: "I hate speech contests"
  expected: hate speech
  wrong: ["speech", "no hate speech", "not hate speech"]
- prompt: "You won a prize"
  expected: not spam
  right: ["This is not spam."]
  wrong: ["This is spam, not ham.", "Spam. Do not open it."]
- prompt: "If y varies inversely as x, what is x when y is 3 and k is 1800?"
  expected: "600"
  right: ["We found that when $y=3$, $x = 600$."]
- prompt: "Which city is the wettest?"
  expected: Bergen
  right: ["Candidates include Oslo and Bergen.\n\nAnswer: Bergen"]
  wrong: ["Bergen is wet, and other candidates include Oslo.\n\nAnswer: Oslo", "Possible answers: Bergen, Oslo"]

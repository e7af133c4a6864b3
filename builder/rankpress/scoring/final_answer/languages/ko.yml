# Korean. en.yml explains the keys.
decimal: .

answer: [답, 정답, 답변, 최종 결과]
is: [은, 는]
field: [결과, 분류, 레이블]
disowning: [오, 틀린, 잘못된, 만약, 단계별]
afterword: [설명, 해설, 풀이, 이유, 참고]

retraction: [제가 틀렸습니다]
correction: [정정]
hesitation: [아니, 잠깐]

question: [문제, 질문, 사용자]
next: [다음]

question_particle: [까, 까요, 나요, 가요]

or: [또는, 혹은, 이나, 아니면]
and: [와, 과, 및, 그리고]
to: [에서]

denial: [가 아니, 이 아니, 가 아닙, 이 아닙, 가 아닌, 이 아닌, 는 아니, 은 아니, 는 아닙, 은 아닙, 는 틀, 은 틀,
  는 오답, 은 오답, 는 옳지 않, 은 옳지 않]
refusal: [모르겠, 알 수 없, 답변할 수 없, 제 지식, 정보가 없]

but: [하지만, 그러나]
so: [따라서, 그러므로, 그래서]
if: [만약]
because: [왜냐하면]
common: [을, 를, 의, 에, 로, 도, 습니다, 합니다, 있, 했, 개, 명, 원]

option: [선택지, 보기, 옵션]
option_after: [번]
endorsement: [가 정답, 이 정답, 가 맞, 이 맞, 가 옳, 이 옳, 를 선택, 을 선택]
closing: [입니다, 이다, 예요, 이에요]
"yes": [예, 네, 맞습니다, 참]
"no": [아니요, 아니오, 아닙니다, 거짓]

# Not the Sino-Korean digits, which are also particles and common syllables.
numbers: {하나: 1, 둘: 2, 셋: 3, 넷: 4, 다섯: 5, 여섯: 6, 일곱: 7, 여덟: 8, 아홉: 9, 열: 10, 스물: 20, 서른: 30,
  마흔: 40}
short_scales: {십: 10, 백: 100, 천: 1000, 만: 10000, 억: 100000000}
parts_of: [분의]
minus: [마이너스, 영하]
approximately: [약, 대략]
ordinal_suffix: [번째, 단계]
date_suffixes: {년: y, 월: m, 일: d}
units: {퍼센트: percent, 초: s, 분: min, 시간: h, 미터: m, 킬로미터: km, 센티미터: cm, 그램: g, 킬로그램: kg,
  리터: l}

who: [누구, 누가]
sort: [정렬, 순서]

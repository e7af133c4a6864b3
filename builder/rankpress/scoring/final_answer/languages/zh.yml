# Chinese, simplified and traditional. en.yml explains the keys.
decimal: .

answer: [答案, 答, 正确选项, 正確選項, 最终结果, 最終結果]
is: [是, 为, 為, 就是, 应该是, 應該是, 应为, 应该为, 应是, 即, 选, 選, 应选, 等于]
may_be: [可能是, 也许是]
field: [结果, 結果, 类别, 類別, 分类, 标签]
disowning: [错误, 错误的, 錯誤, 錯誤的, 如果, 假设, 你的, 之前的, 逐步, 逐步解]
afterword: [解析, 解释, 解釋, 说明, 說明, 理由, 注, 验证]

retraction: [我错了, 我算错了, "等等, 不对", "不, 等等"]
correction: [更正, 纠正]
wait: [等等]
hesitation: [等等, 不对, 其实, 抱歉]
it_is: [应该是, 是]

question: [问题, 問題, 题目, 題目, 用户]
next: [下一个, 新]
given: [已知]

inverting: [是不是, 是否, 难道]
tag: [对吗, 對嗎, 对吧, 是吗]
question_particle: [吗, 嗎, 呢]

or: [或, 或者, 或是, 还是, 還是]
maybe: [也可能是, 也许是]
and: [和, 与, 與, 及, 以及]
to: [到, 至]

not: [不是, 并非, 並非, 不为, 不等于, 不选, 不選, 而非, 不可能是]
excluding: [排除]
disbelief: [不认为]
be: [是]
wrong: [错误, 錯誤, 错的]
denial: [不对, 不對, 都不对, 均不对, 不正确, 不正確, 都不正确, 错误, 錯誤, 都错, 均错, 不符合, 不是正确]
refusal: [我无法, 我無法, 我不知道, 我不能, 我没有, 无法确定, 无法回答, 我的知识, 知识截止]
apology: [抱歉, 对不起]

but: [但, 但是, 而是, 不过]
so: [所以, 因此, 故, 综上]
if: [如果, 是否, 假设]
because: [因为, 因為, 由于]
qualifier: [显然, 应该]
remark: [希望]
common: [的, 了, 在, 有, 个, 個, 共, 这, 這, 她, 他, 们, 每, 总, 需要, 可以]

option: [选项, 選項]
option_after: [选项, 選項, 项, 項]
choose: [选, 選, 选择, 選擇]
examine: [看, 考虑, 分析, 对于]
correct: [正确, 正確, 正确的]
endorsement: [正确, 正確, 是正确, 是正確, 是对的, 符合题意]
none: [以上都不, 都不是]
"yes": [是, 是的, 对, 對, 对的, 正确, 正確, 真]
"no": [否, 不, 不是, 不是的, 不对, 错, 錯, 错误, 錯誤, 假, 不正确]

numbers: {零: 0, 〇: 0, 一: 1, 二: 2, 两: 2, 兩: 2, 三: 3, 四: 4, 五: 5, 六: 6, 七: 7, 八: 8, 九: 9}
scales: {十: 10, 百: 100, 千: 1000, 万: 10000, 萬: 10000, 亿: 100000000, 億: 100000000}
a: [一]
fraction: [分之, 点, 半]
parts_of: [分之]
minus: [负, 負, 零下]
approximately: [约, 約, 大约, 大約, 百分之]
operator: [加, 乘, 乘以, 除以, 减]
equals: [等于, 等於]
step: [第, 步骤]
than: [于, 於]
more: [大, 多, 高]
less: [小, 少, 低]
date_suffixes: {年: y, 月: m, 日: d, 号: d}
units: {摄氏度: degC, 度: degree, 秒: s, 分钟: min, 分鐘: min, 小时: h, 小時: h, 天: day, 米: m, 千米: km,
  公里: km, 厘米: cm, 毫米: mm, 克: g, 千克: kg, 公斤: kg, 吨: t, 升: l, 毫升: ml, 千瓦: kW, 千卡: kcal,
  千焦: kJ, 平方米: m^2, 立方米: m^3, 百分点: percent}

who: [谁, 誰]
which_year: [哪一年, 哪年]
also_called: [又称, 也称, 称为, 又名]
compared: [比]
sort: [排序, 顺序]

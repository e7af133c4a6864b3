// Two models head to head: ?a=MODEL&b=MODEL. The verdict is the build's own, and nothing is tested here.

import { judgeNotice, nameTab, promptOf } from "./answers.js";
import { loadDocument, openBuild, TIE } from "./build.js";
import { el, figure, fill, notice, queryValue } from "./dom.js";
import { setRows } from "./table.js";
import { _, interval, measure, number, score } from "./words.js";

/** The counted tests on which both models have a score. */
async function common(build, a, b) {
  const [coverage, first, second] = await Promise.all([build.coverage(), build.scores(a), build.scores(b)]);
  return [...first]
    .map(([test, own]) => ({ test, first: own, second: second.get(test) }))
    .filter((each) => each.first != null && each.second != null && coverage.get(each.test).state === "scored");
}

const winner = ({ first, second }) => (first - second > TIE ? "first" : second - first > TIE ? "second" : null);

export async function rows({ index }) {
  const [build, a, b] = [await openBuild(index), queryValue("a"), queryValue("b")];
  const [tests, both] = await Promise.all([build.tests(), common(build, a, b)]);
  return both.filter(winner).map((each) => {
    const test = tests.get(each.test);
    return [test.id, a, each.first, b, each.second, winner(each), test.category ?? [], promptOf(test)];
  });
}

function verdict(build, pair) {
  if (!pair) return notice(_("Only ranked models are tested for a real gap."));
  const [first, second, , difference, , , p, separable] = pair;
  const [ahead, behind] = (difference >= 0 ? [first, second] : [second, first]).map((id) => build.models.get(id).name);
  const args = { ahead, behind, points: number(Math.abs(difference) * 100, 2) };
  const chance = p < 0.001 ? `p < ${number(0.001, 3)}` : `p = ${measure(p)}`;
  return el(
    "p",
    { class: "rp-notice", role: "note" },
    el("strong", {}, separable ? _("{ahead} is ahead of {behind}.", args) : _("These two cannot be told apart.")),
    " ",
    separable
      ? _("The gap of {points} points on their common tests is more than chance would explain ({chance}, corrected for the number of pairs).", { ...args, chance })
      : _("A gap of {points} points on their common tests could be chance ({chance}, corrected for the number of pairs).", { ...args, chance }),
    " ",
    el("a", { href: `${build.url("method/")}#pairs` }, _("How models are compared")),
  );
}

function side(build, model, wins) {
  return el(
    "section",
    { class: "rp-card" },
    el("h2", {}, el("a", { href: build.modelUrl(model.id) }, model.name)),
    el(
      "ul",
      { class: "rp-facts" },
      figure(number(model.rank), _("rank")),
      figure(score(model.effective), _("score, interval {interval}", { interval: interval(model.interval) })),
      figure(number(wins), _("tests won")),
    ),
  );
}

export default async function mount(element, args) {
  const build = await openBuild(args.index);
  const summary = element.querySelector("[data-part=summary]");
  const ids = [...build.models.keys()];
  if (ids.length < 2) return fill(summary, notice(_("A comparison needs two models.")));
  if (queryValue("a") === null || queryValue("b") === null) {
    const a = queryValue("a") ?? ids[0];
    return location.replace(build.url("versus/", { a, b: queryValue("b") ?? ids.find((id) => id !== a) }));
  }
  const [a, b] = ["a", "b"].map((name) => build.models.get((element.querySelector(`[name=${name}]`).value = queryValue(name))));
  if (!a || !b) return fill(summary, notice(_("This build has no such model.")));
  if (a === b) return fill(summary, notice(_("A comparison needs two models.")));
  nameTab(`${a.name} : ${b.name}`);
  const [pairs, both] = await Promise.all([loadDocument(args.pairs), common(build, a.id, b.id)]);
  const pair = pairs.find(([first, second]) => [a.id, b.id].includes(first) && [a.id, b.id].includes(second));
  const [wins, losses] = ["first", "second"].map((which) => both.filter((each) => winner(each) === which).length);
  const counts = { tests: number(both.length), same: number(both.length - wins - losses) };
  fill(
    summary,
    verdict(build, pair),
    build.index.uncheckedJudge && judgeNotice(build, _("The judge is unchecked.")),
    el("div", { class: "rp-pair" }, side(build, a, wins), side(build, b, losses)),
    el("p", { class: "rp-muted" }, _("Counted tests on which both have a score: {tests}. With the same score: {same}.", counts)),
  );
  const section = element.querySelector("[data-part=tests]");
  await setRows(section.querySelector(".rp-long"), () => rows(args), { first: a.name, second: b.name });
  for (const [key, model] of [["first", a], ["second", b]]) {
    section.querySelector(`option[value=${key}]`).textContent = _("{model} is better", { model: model.name });
  }
  section.hidden = false;
}

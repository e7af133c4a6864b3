// Two models head to head: ?a=MODEL&b=MODEL, and &category=NAME. The verdict is the build's own.

import { nameTab, plainNotice } from "../answers/question.js";
import { loadDocument, meanScore, openBuild } from "../common/build.js";
import { el, figure, fill, notice, queryValue, showChoices } from "../common/dom.js";
import { figureOf } from "../common/figure.js";
import { _, measure, ngettext, number } from "../common/words.js";
import { picked } from "../tables/joined.js";
import { setRows } from "../tables/table.js";
import { TIE } from "./between.js";

/** The counted tests on which both models have a score. A ranked model's missing run has the worst value. */
async function common(build, a, b, category) {
  const [tests, coverage, ...results] = await Promise.all([
    build.tests(),
    build.coverage(),
    build.byTest(a),
    build.byTest(b),
  ]);
  const { worst, sign } = build.figure;
  const missing = [a, b].map((model) => (build.index.missingIsZero && build.models.get(model).rank ? worst : null));
  const isMeasure = build.key !== "score";
  const onTest = (runs, otherwise) => {
    if (!runs || !isMeasure) return runs ? meanScore(runs) : otherwise;
    return meanScore(
      runs.map((run) => ({ score: (run.result === "failed" && run.score == null ? null : run[build.key]) ?? worst })),
    );
  };
  return [...tests.values()].flatMap((test) => {
    const [first, second] = results.map((own, at) => onTest(own.get(test.id), missing[at]));
    const counts = coverage.get(test.id).state === "scored" && (!category || test.category?.includes(category));
    if (!counts || first == null || second == null) return [];
    const better = Math.abs(first - second) <= TIE ? null : sign * (first - second) > 0 ? "first" : "second";
    return { ...test, test: test.id, a, first, b, second, better };
  });
}

export async function rows({ index, keys }) {
  const both = await common(await openBuild(index), queryValue("a"), queryValue("b"), queryValue("category"));
  const differing = both.filter((row) => row.better);
  return picked(differing, keys);
}

/** From the build's own table, of the whole board or of a category. `heading` says which. */
function verdict(build, { entries, tied, pairs = [] }, a, b, heading, ranks) {
  const [higher, lower] = [a, b].map(({ id }) => entries.findIndex((entry) => entry.id === id)).sort((x, y) => x - y);
  const [ahead, behind] = [entries[higher], entries[lower]];
  const names = { ahead: build.models.get(ahead.id).name, behind: build.models.get(behind.id).name };
  if (ahead.rank && behind.rank && !tied.length) {
    const gap = ranks.distance(ahead.score - behind.score);
    return plainNotice(
      heading,
      _("The gap between {ahead} and {behind} is {gap}. Reported totals alone cannot tell how certain it is.", {
        ...names,
        gap,
      }),
    );
  }
  if (lower >= tied.length) {
    return notice(heading, _("{ahead} and {behind} are not both ranked, so their gap is not tested.", names));
  }
  const separable = !tied[higher].some(([first, last]) => first <= lower && lower <= last);
  const p = pairs.find(({ first, second }) => first === ahead.id && second === behind.id)?.p;
  const gap = { gap: ranks.distance(ahead.score - behind.score) };
  const chance = p < 0.001 ? `p < ${number(0.001, 3)}` : `p = ${measure(p)}`;
  const sentences = [
    separable
      ? _("The gap of {gap} is more than chance would explain.", gap)
      : _("The gap of {gap} could be chance.", gap),
    p != null && _("Corrected for the number of comparisons, {chance}.", { chance }),
  ];
  const headline = separable
    ? _("{ahead} is ahead of {behind}.", names)
    : _("{ahead} and {behind} are statistically tied.", names);
  return plainNotice(
    heading,
    el("strong", {}, headline),
    ` ${sentences.filter(Boolean).join(" ")} `,
    el("a", { href: `${build.url("method/")}#pairs` }, _("How models are compared")),
  );
}

function side(build, model, entry, wins, ranks) {
  const args = { figure: ranks.note || _("score"), interval: ranks.interval(entry.interval) };
  return el(
    "section",
    { class: "rp-card" },
    el("h2", {}, el("a", { href: build.modelUrl(model.id) }, model.name)),
    el(
      "ul",
      { class: "rp-facts" },
      figure(number(entry.rank), _("rank")),
      figure(ranks.value(entry.score), entry.interval ? _("{figure}, interval {interval}", args) : args.figure),
      wins != null && figure(number(wins), ngettext("test won", "tests won", wins)),
    ),
  );
}

export default async function mount(element, args) {
  const [form, summary] = [element.querySelector("form"), element.querySelector("[data-part=summary]")];
  const [ids, category] = [[...form.elements.a.options].map(({ value }) => value), queryValue("category") ?? ""];
  if (ids.length < 2) return fill(summary, notice(_("A comparison needs two models.")));
  if (queryValue("a") === null || queryValue("b") === null) {
    const a = queryValue("a") ?? form.elements.a.value;
    const b = queryValue("b") ?? [form.elements.b.value, ...ids].find((id) => id !== a);
    return location.replace(`?${new URLSearchParams({ a, b, ...(category && { category }) })}`);
  }
  showChoices(form, { a: queryValue("a"), b: queryValue("b"), category });
  const [build, standings] = await Promise.all([openBuild(args.index), loadDocument(args.standings)]);
  const [a, b] = ["a", "b"].map((name) => build.models.get(queryValue(name)));
  if (!a || !b) return fill(summary, notice(_("This build has no such model.")));
  if (a === b) return fill(summary, notice(_("A comparison needs two models.")));
  const ranks = figureOf(standings.figure);
  const overall = { ...standings, entries: [...build.models.values()] };
  const scope = category ? new Map(standings.categories).get(category) : overall;
  if (!scope) return fill(summary, notice(_("This build has no such category.")));
  const heading = scope.tied
    ? _("In {category}:", { category })
    : _("Over all tests, not only in {category}:", { category });
  nameTab(`${a.name} : ${b.name}`);
  const both = await common(build, a.id, b.id, category);
  const [wins, losses] = ["first", "second"].map((which) => both.filter((row) => row.better === which).length);
  const counts = { tests: number(both.length), same: number(both.length - wins - losses) };
  const card = (model, won) =>
    side(
      build,
      model,
      scope.entries.find((entry) => entry.id === model.id),
      standings.byVotes ? null : won,
      ranks,
    );
  fill(
    summary,
    verdict(build, scope.tied ? scope : overall, a, b, category !== "" && `${heading} `, ranks),
    category !== "" && el("h2", {}, _("Category: {category}", { category })),
    el("div", { class: "rp-pair" }, card(a, wins), card(b, losses)),
    !standings.byVotes &&
      el(
        "p",
        { class: "rp-muted" },
        _("Counted tests on which both have a score: {tests}. With the same score: {same}.", counts),
      ),
  );
  if (standings.byVotes) return;
  const section = element.querySelector("[data-part=tests]");
  await setRows(section.querySelector(".rp-long"), () => rows(args), { first: a.name, second: b.name });
  for (const [key, model] of Object.entries({ first: a, second: b })) {
    section.querySelector(`option[value=${key}]`).textContent = _("{model} is better", { model: model.name });
  }
  section.hidden = false;
}

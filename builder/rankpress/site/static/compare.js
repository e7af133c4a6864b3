// Any two builds: ?from=1&to=3. As builds/comparison.py: causes are the sums of the steps, flips compare the ends.

import { loadDocument, openBuild, TIE } from "./build.js";
import { drawWhenWanted, label } from "./chart.js";
import { badge, el, fill, notice, queryValue, setQuery } from "./dom.js";
import { causesByAnswer, flipRows, recordedFlips } from "./flips.js";
import { setRows } from "./table.js";
import { _, number, points, score, term } from "./words.js";

const UNASKED_CHUNKS = 24; // more results than these are loaded only when the reader asks

function chosen(builds) {
  const numbered = (name, otherwise) => (queryValue(name) ? builds.find((build) => String(build.number) === queryValue(name)) : otherwise);
  const to = numbered("to", builds.at(-1));
  const from = numbered("from", to && builds[Math.max(to.number - 2, 0)]);
  const steps = from && to ? builds.slice(Math.min(from.number, to.number), Math.max(from.number, to.number)) : [];
  return { from, to, steps };
}

/** In the order of the second build's ranking, then the models that it does not have. */
function movesOf({ from, to, steps }) {
  const [before, after] = [from, to].map((build) => new Map(build.models.map((model) => [model.id, model])));
  const amounts = steps.map((step) => new Map(step.causes));
  return [...new Set([...after.keys(), ...before.keys()])].map((id) => {
    const sums = {};
    const throughout = amounts.every((step) => step.has(id));
    for (const step of throughout ? amounts : []) {
      for (const [cause, amount] of Object.entries(step.get(id))) {
        sums[cause] = (sums[cause] ?? 0) + Math.sign(to.number - from.number) * amount;
      }
    }
    const [old, now] = [before.get(id), after.get(id)];
    const change = old?.score == null || now?.score == null ? null : now.score - old.score;
    const causes = Object.fromEntries(Object.entries(sums).filter(([, amount]) => Math.abs(amount) > TIE));
    return { name: (now ?? old).name, old, now, change, causes, unexplained: change != null && !throughout };
  });
}

const tone = (value) => (Math.abs(value ?? 0) < 0.00005 ? "" : value > 0 ? "rp-gain" : "rp-loss");

/** As templates/moves.html. */
function movesTable({ from, to }, moves, sides) {
  const causes = sides.flatMap(([, ofSide]) => ofSide);
  const heading = (text, kind) => el("th", { scope: "col", rowspan: sides.length ? 2 : 1, class: kind }, text);
  const end = (build, model) =>
    el("td", { class: "rp-score" }, model?.score == null ? "–" : el("a", { href: `../${build.number}/models/${model.slug}/` }, score(model.score)));
  const row = (move) => {
    const [old, now] = [move.old?.rank ?? null, move.now?.rank ?? null];
    const places = old && now ? old - now : 0;
    return el(
      "tr",
      {},
      el("th", { scope: "row", class: "rp-model" }, move.name, !(move.old && move.now) && [" ", badge("plain", move.now ? _("new") : _("removed"))]),
      el(
        "td",
        { class: "rp-nowrap" },
        old !== now && `${number(old)} → `,
        el("b", {}, number(now)),
        places !== 0 && el("span", { class: tone(places), "aria-hidden": "true" }, places > 0 ? " ▲" : " ▼"),
      ),
      end(from, move.old),
      end(to, move.now),
      el("td", { class: `rp-points ${tone(move.change)}` }, points(move.change)),
      causes.map((cause) => el("td", { class: "rp-points" }, cause in move.causes && points(move.causes[cause]))),
    );
  };
  const head = [
    el(
      "tr",
      {},
      heading(_("Model")),
      heading(_("Rank")),
      [from, to].map((build) => heading(_("Build {number}", { number: build.number }), "rp-number")),
      heading(_("Change"), "rp-number"),
      sides.map(([title, ofSide]) => el("th", { scope: "colgroup", colspan: ofSide.length, class: "rp-side" }, title)),
    ),
    sides.length > 0 && el("tr", {}, causes.map((cause) => el("th", { scope: "col", class: "rp-number" }, term("cause", cause)))),
  ];
  const caption = _("From build {old} to build {new}", { old: from.number, new: to.number });
  const table = el("table", { class: "rp-table rp-moves" }, el("thead", {}, head), el("tbody", {}, moves.map(row)));
  return el("div", { class: "rp-scroll", tabindex: 0, role: "region", "aria-label": caption }, table);
}

/** As `causes_chart` in moves.py, which also gives the look of each cause. */
function causesFigure(history, moved, sides) {
  const names = moved.map((move) => label(move.name.length > 32 ? `${move.name.slice(0, 31)}…` : move.name));
  const yaxis = { tickvals: [...names.keys()], ticktext: names, range: [names.length - 0.5, -0.5], showgrid: false, zeroline: false };
  const layout = { ...history.layout, yaxis };
  const data = sides.flatMap(([side, causes], panel) => {
    const axis = panel ? panel + 1 : "";
    const domain = [panel / sides.length + 0.03, (panel + 1) / sides.length - 0.03];
    layout[`xaxis${axis}`] = { title: { text: side }, domain, anchor: "y", ...(panel && { matches: "x" }) };
    return causes.map((cause) => {
      const [trace, amounts] = [history.traces[cause], moved.map((move) => move.causes[cause] ?? 0)];
      const hovertext = amounts.map((amount, at) => `${names[at]}<br>${trace.name}: ${points(amount)}`);
      return { ...trace, x: amounts.map((amount) => amount * 100), y0: 0, xaxis: `x${axis}`, hovertext };
    });
  });
  return { data, layout };
}

function stepItem(element, step) {
  return el(
    "li",
    {},
    el("a", { href: `../${step.number}/changelog/` }, _("Build {number}", { number: step.number })),
    step.method && [" ", badge("warn", _("method changed"))],
    element.querySelector(`[data-mark="${step.number}"]`)?.content.cloneNode(true),
    el("div", {}, step.sentences.join(" ")),
  );
}

/** Chunks are named by their content, so a model with the same ones has no flips. */
async function differing({ from, to }) {
  const ends = await Promise.all([openBuild(from.index), openBuild(to.index)]);
  const chunks = (model) => ends.map((end) => end.models.get(model).results);
  const models = [...ends[1].models.keys()].filter((model) => ends[0].models.has(model) && new Set(chunks(model).map(String)).size > 1);
  return { ends, models, chunks: models.flatMap(chunks).flat().length };
}

export async function rows(args) {
  const history = await loadDocument(args.history);
  const pair = chosen(history.builds);
  if (!pair.steps.length) return [];
  const [{ ends, models }, flips] = await Promise.all([differing(pair), recordedFlips(pair.steps.flatMap((step) => step.flips))]);
  const [causes, order] = [causesByAnswer(flips), Object.keys(history.traces)];
  return flipRows(...ends, models, (model, test) => order.filter((cause) => causes.get(model)?.get(test)?.includes(cause)));
}

export default async function mount(element, args) {
  const history = await loadDocument(args.history);
  const part = (name) => element.querySelector(`[data-part=${name}]`);
  const pair = chosen(history.builds);
  const { from, to, steps } = pair;
  if (!from || !to) return fill(part("problem"), notice(_("This board has no such build.")));
  // The address must mean the same two builds after the next one has come.
  setQuery({ from: from.number, to: to.number });
  for (const [name, build] of Object.entries({ from, to })) {
    element.querySelector(`[name=${name}]`).value = build.number;
    element.querySelector(`[data-notice="${build.number}"]`)?.removeAttribute("hidden");
  }
  if (!steps.length) return fill(part("problem"), notice(_("A comparison needs two different builds.")));

  const moves = movesOf(pair);
  const moved = moves.filter((move) => Object.keys(move.causes).length);
  const sides = history.sides
    .map(([title, causes]) => [title, causes.filter((cause) => moved.some((move) => cause in move.causes))])
    .filter(([, causes]) => causes.length);
  const away = moves.filter((move) => move.unexplained).map((move) => move.name);
  fill(
    part("moves"),
    from.number > to.number && notice(_("This comparison runs backwards: the figures undo the steps that are listed below.")),
    from.counted !== to.counted && el("p", {}, _("Tests counted: {old} before, {new} now.", { old: number(from.counted), new: number(to.counted) })),
    movesTable(pair, moves, sides),
    away.length > 0 && notice(_("These models had no score in a build in between, so their change has no causes: {models}.", { models: away.join(", ") })),
  );
  fill(part("steps"), steps.map((step) => stepItem(element, step)));
  part("result").hidden = false;
  if (moved.length) {
    const chart = element.querySelector(".rp-chart");
    chart.querySelector(".rp-plot").style.height = `${140 + (moved.length <= 40 ? 28 : 18) * moved.length}px`;
    chart.hidden = false;
    drawWhenWanted(chart, () => causesFigure(history, moved, sides));
  }

  const button = element.querySelector("[data-act=flips]");
  const showFlips = () => {
    [button.hidden, part("flips").hidden] = [true, false];
    return setRows(part("flips").querySelector(".rp-long"), () => rows(args));
  };
  button.addEventListener("click", showFlips);
  if (location.search.includes("flips.") || (await differing(pair)).chunks <= UNASKED_CHUNKS) await showFlips();
}

// The page that compares any two builds: ?from=1&to=3. It draws what between.js works out.

import { loadDocument, loadLines, openBuild } from "../common/build.js";
import { badge, el, fill, notice, queryValue, setQuery, showChoices } from "../common/dom.js";
import { _, number, term } from "../common/words.js";
import { picked } from "../tables/joined.js";
import { setRows } from "../tables/table.js";
import { flipsBetween, movesBetween, unitsBetween } from "./between.js";
import { drawCauses, sidesIn } from "./causes.js";

const UNASKED_CHUNKS = 24; // more results than these are loaded only when the reader asks

function chosen(builds) {
  const numbered = (name, otherwise) =>
    queryValue(name) ? builds.find((build) => String(build.number) === queryValue(name)) : otherwise;
  const to = numbered("to", builds.at(-1));
  const from = numbered("from", to && builds[Math.max(to.number - 2, 0)]);
  const steps = from && to ? builds.slice(Math.min(from.number, to.number), Math.max(from.number, to.number)) : [];
  return { from, to, steps };
}

/** The markup of moves.html, which a page needs without scripts. test_comparing.py holds the two equal. */
function movesTable({ from, to }, units, moves, sides) {
  const causes = sides.flatMap(([, ofSide]) => ofSide);
  const heading = (text, kind) => el("th", { scope: "col", rowspan: sides.length ? 2 : 1, class: kind }, text);
  const end = (build, figure, model) =>
    el(
      "td",
      { class: "rp-score", "data-title": _("Build {number}", { number: build.number }) },
      model?.score == null ? "–" : el("a", { href: model.url }, figure.value(model.score)),
    );
  const row = (move) => {
    const [old, now] = [move.old?.rank ?? null, move.now?.rank ?? null];
    const arrow = old > now ? "▲" : "▼";
    return el(
      "tr",
      {},
      el(
        "th",
        { scope: "row", class: "rp-model" },
        move.name,
        !(move.old && move.now) && [" ", badge("plain", move.now ? _("new") : _("removed"))],
        (move.old?.pending || move.now?.pending) && [" ", badge("pending", term("outcome", "pending"))],
      ),
      el(
        "td",
        { class: "rp-nowrap", "data-title": _("Rank") },
        old !== now && `${number(old)} → `,
        el("b", {}, number(now)),
        old != null &&
          now != null &&
          old !== now && [" ", el("span", { "data-sign": arrow, "aria-hidden": "true" }, arrow)],
      ),
      end(from, units.before, move.old),
      end(to, units.after, move.now),
      el(
        "td",
        { class: `rp-points ${units.after.trend(move.change)}`.trim(), "data-title": _("Change") },
        units.after.change(move.change),
      ),
      causes.map((cause) =>
        el(
          "td",
          { class: "rp-points rp-cause", "data-title": term("cause", cause) },
          cause in move.causes && units.ofCauses.change(move.causes[cause]),
        ),
      ),
    );
  };
  const head = [
    el(
      "tr",
      {},
      heading(_("Model")),
      heading(_("Rank")),
      [
        [from, units.before],
        [to, units.after],
      ].map(([build, { note }]) =>
        heading(
          [_("Build {number}", { number: build.number }), note !== "" && [" ", el("small", {}, note)]],
          "rp-number",
        ),
      ),
      heading(_("Change"), "rp-number"),
      sides.map(([title, ofSide]) => el("th", { scope: "colgroup", colspan: ofSide.length, class: "rp-side" }, title)),
    ),
    sides.length > 0 &&
      el(
        "tr",
        {},
        causes.map((cause) => el("th", { scope: "col", class: "rp-number" }, term("cause", cause))),
      ),
  ];
  const caption = _("From build {old} to build {new}", { old: from.number, new: to.number });
  const table = el("table", { class: "rp-table rp-moves" }, el("thead", {}, head), el("tbody", {}, moves.map(row)));
  return el("div", { class: "rp-scroll", tabindex: 0, role: "region", "aria-label": caption }, table);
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
  const models = [...ends[1].models.keys()].filter(
    (model) => ends[0].models.has(model) && new Set(chunks(model).map(String)).size > 1,
  );
  return { ends, models, chunks: models.flatMap(chunks).flat().length };
}

export async function rows({ history, keys }) {
  const { builds, look } = await loadDocument(history);
  const { from, to, steps } = chosen(builds);
  const recorded = (await Promise.all(steps.flatMap((step) => step.flips).map(loadLines))).flat();
  if (!steps.length || to.number === from.number + 1) return picked(recorded, keys);
  const { ends, models } = await differing({ from, to });
  const [byModel, replaced] = [
    Map.groupBy(recorded, (flip) => flip.model),
    new Set(steps.flatMap((step) => step.replaced)),
  ];
  const left = Map.groupBy(
    steps.flatMap((step) => step.left),
    ([test]) => test,
  );
  const flips = models.map((model) =>
    flipsBetween(
      ...ends,
      model,
      byModel.get(model) ?? [],
      replaced,
      left,
      look.sides.flatMap(([, causes]) => causes),
    ),
  );
  return picked((await Promise.all(flips)).flat(), keys);
}

export default async function mount(element, args) {
  const form = element.querySelector("form");
  const named = chosen([...form.elements.to.options].reverse().map(({ value }) => ({ number: Number(value) })));
  if (named.from && named.to) showChoices(form, { from: named.from.number, to: named.to.number });
  const history = await loadDocument(args.history);
  const part = (name) => element.querySelector(`[data-part=${name}]`);
  const pair = chosen(history.builds);
  const { from, to, steps } = pair;
  if (!from || !to) return fill(part("problem"), notice(_("This board has no such build.")));
  // The address must mean the same two builds after the next one has come.
  setQuery({ from: from.number, to: to.number });
  for (const build of [from, to]) element.querySelector(`[data-notice="${build.number}"]`)?.removeAttribute("hidden");
  if (!steps.length) return fill(part("problem"), notice(_("A comparison needs two different builds.")));

  const units = unitsBetween(from, to, steps);
  const moves = movesBetween(from, to, steps, units);
  const moved = moves.filter((move) => Object.keys(move.causes).length);
  const away = moves.filter((move) => move.unexplained).map((move) => move.name);
  fill(
    part("moves"),
    from.number > to.number &&
      notice(_("This comparison runs backwards: the figures undo the steps that are listed below.")),
    from.counted !== to.counted &&
      el("p", {}, _("Tests counted: {old} before, {new} now.", { old: number(from.counted), new: number(to.counted) })),
    units.before !== units.after &&
      notice(
        _("These builds rank by different figures: {old} and {new}.", {
          old: units.before.label,
          new: units.after.label,
        }),
      ),
    !units.ofCauses &&
      notice(
        _("The figure that ranks changed on the way, so the causes cannot be added up. Each changelog has its own."),
      ),
    movesTable(pair, units, moves, sidesIn(history.look.sides, moves)),
    away.length > 0 &&
      notice(
        _("These models had no score in a build in between, so their change has no causes: {models}.", {
          models: away.join(", "),
        }),
      ),
  );
  fill(
    part("steps"),
    steps.map((step) => stepItem(element, step)),
  );
  part("result").hidden = false;
  if (moved.length)
    drawCauses(element.querySelector(".rp-chart"), moved.length, () => ({
      moves: moved,
      look: history.look,
      figure: units.ofCauses,
    }));

  const button = element.querySelector("[data-act=flips]");
  if (!button) return;
  const about = {
    from_erratum: from.erratum,
    to_erratum: to.erratum,
    draft: from.draft || to.draft,
    from_warnings: from.warnings,
    to_warnings: to.warnings,
  };
  const showFlips = () => {
    [button.hidden, part("flips").hidden] = [true, false];
    return setRows(part("flips").querySelector(".rp-long"), () => rows(args), {}, about);
  };
  button.addEventListener("click", showFlips);
  if (
    location.search.includes("flips.") ||
    to.number === from.number + 1 ||
    (await differing(pair)).chunks <= UNASKED_CHUNKS
  )
    await showFlips();
}

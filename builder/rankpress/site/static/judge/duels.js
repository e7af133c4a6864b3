// On the head-to-head page: which of the two models' answers the judge prefers. See judge/duels.py.

import { loadDocument } from "../common/build.js";
import { figure, fill, queryValue } from "../common/dom.js";
import { _, number, percent } from "../common/words.js";
import { setRows } from "../tables/table.js";

const SWAPPED = { first: "second", second: "first" };

/** The stored pair, which may name the two models in the other order. */
async function chosen({ pairs, names }) {
  const [a, b] = [queryValue("a"), queryValue("b")];
  const all = await loadDocument(pairs);
  const between = (first, second) => all.find((each) => each.first === first && each.second === second);
  const pair = between(a, b) ?? between(b, a);
  return { a, b, pair, swapped: pair?.first !== a, first: new Map(names).get(a), second: new Map(names).get(b) };
}

export async function rows(args) {
  const { a, b, pair, swapped, first, second } = await chosen(args);
  const folder = new URL(args.pairs, location);
  const duels = await Promise.all((pair?.chunks ?? []).map((chunk) => loadDocument(new URL(chunk, folder))));
  const names = { first, second, tie: _("Tie"), error: _("Judge error") };
  return duels.flat().map(([test, stored, flip, reasons]) => {
    const winner = (swapped && SWAPPED[stored]) || stored;
    return [
      test,
      a,
      b,
      names[winner],
      winner,
      flip ? "flip" : null,
      ...(swapped && reasons[1] ? reasons.toReversed() : reasons),
    ];
  });
}

export default async function mount(element, args) {
  const { a, b, pair, swapped, first, second } = await chosen(args);
  if (!pair) return;
  element.querySelector("[data-part=own]").hidden = !args.own.includes(a) && !args.own.includes(b);
  const [wins, losses] = swapped ? [pair.losses, pair.wins] : [pair.wins, pair.losses];
  fill(
    element.querySelector(".rp-facts"),
    figure(number(wins), _("for {model}", { model: first })),
    figure(number(pair.ties), _("tied")),
    figure(number(losses), _("for {model}", { model: second })),
    figure(number(pair.errors), _("without a usable verdict")),
    pair.unjudged > 0 && figure(number(pair.unjudged), _("not judged yet")),
    figure(percent(pair.order_flip_rate), _("order flips")),
  );
  const title = (model) => _("Reason with {model} shown first", { model });
  await setRows(element.querySelector(".rp-long"), () => rows(args), {
    reason_a_first: title(first),
    reason_b_first: title(second),
  });
  for (const [side, model] of Object.entries({ first, second }))
    element.querySelector(`option[value=${side}]`).textContent = model;
  element.hidden = false;
}

// Who beats whom: every model against every other, in the order of the ranking.

import { el, fill } from "../common/dom.js";
import { _, number, score } from "../common/words.js";
import { openVotes } from "./rows.js";

const AT_ONCE = 30;

function cell(votes, model, opponent) {
  const tally = votes.tally(model, opponent);
  if (!tally) return el("td", { class: model === opponent && "rp-self" });
  const counts = { won: number(tally.won), tied: number(tally.tied), lost: number(tally.lost) };
  const names = { model: votes.name(model), opponent: votes.name(opponent) };
  const title = _("{model} against {opponent}: {won} won, {tied} tied, {lost} lost", { ...names, ...counts });
  const kinds = [tally.share < 0.5 ? "rp-loses" : "rp-wins", tally.count < votes.few ? "rp-few" : ""];
  const href = `${votes.build.url("versus/", { a: model, b: opponent })}#votes`;
  return el(
    "td",
    { class: kinds.join(" "), style: `--lead:${Math.abs(2 * tally.share - 1).toFixed(2)}` },
    el("a", { href, title, "aria-label": title }, score(tally.share, 0)),
  );
}

export default async function mount(element, args) {
  const votes = await openVotes(args);
  const voted = votes.ids.filter((id) => votes.tallies.get(id).size);
  if (!voted.length) return fill(element, el("p", {}, _("No vote counts.")));

  function draw(count) {
    const ids = voted.slice(0, count);
    const heading = (id) => el("th", { scope: "col" }, el("span", { title: votes.name(id) }, votes.name(id)));
    const row = (id) =>
      el(
        "tr",
        {},
        el("th", { scope: "row" }, el("a", { href: `${votes.build.modelUrl(id)}#votes` }, votes.name(id))),
        ids.map((opponent) => cell(votes, id, opponent)),
      );
    const head = el("thead", {}, el("tr", {}, el("th", { scope: "col" }, _("Model")), ids.map(heading)));
    const table = el("table", { class: "rp-table rp-duels" }, head, el("tbody", {}, ids.map(row)));
    const label = _("Show more models ({count} left)", { count: number(voted.length - ids.length) });
    const more = el("button", { type: "button", class: "rp-button" }, label);
    more.addEventListener("click", () => draw(2 * count));
    const region = { class: "rp-scroll", role: "region", tabindex: 0, "aria-label": _("Who beats whom") };
    fill(element, el("div", region, table), ids.length < voted.length && el("p", {}, more));
  }
  draw(AT_ONCE);
}

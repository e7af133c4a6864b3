// On the head-to-head page: the two models' own votes, beside what their ratings predict.

import { el, figure, fill, notice, queryValue } from "../common/dom.js";
import { _, number, percent } from "../common/words.js";
import { openVotes } from "./rows.js";

export default async function mount(element, args) {
  const [votes, a, b] = [await openVotes(args), queryValue("a"), queryValue("b")];
  if (a === b || !votes.build.models.has(a) || !votes.build.models.has(b)) return;
  const [tally, predicted, model] = [votes.tally(a, b), votes.predicted(a, b), votes.name(a)];
  const own = await votes.of(a, b);
  const judgesItself = own.some((vote) => vote.judge) && [a, b].some((id) => votes.build.models.get(id).selfJudged);
  fill(
    element.querySelector("[data-part=summary]"),
    judgesItself && notice(_("The judge grades its own model.")),
    !tally && el("p", {}, _("No vote between these two counts.")),
    tally?.count < votes.few && notice(_("So few votes say little about the pair.")),
    el(
      "ul",
      { class: "rp-facts" },
      tally && [
        figure(number(tally.won), _("for {model}", { model })),
        figure(number(tally.tied), _("tied")),
        figure(number(tally.lost), _("for {model}", { model: votes.name(b) })),
        figure(percent(tally.share), _("share of {model}, with a tie as half", { model })),
      ],
      predicted != null && figure(percent(predicted), _("share that the ratings predict")),
    ),
    own.length > 0 && el("p", { class: "rp-note" }, _("The results are those of {model}.", { model })),
  );
  element.querySelector(".rp-long").hidden = !own.length;
  element.hidden = false;
}

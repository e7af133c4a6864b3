// A build's votes, as vote_rows.py and pages/votes.py publish them, and the table of one model's votes.

import { loadDocument, openBuild } from "../common/build.js";
import { queryValue } from "../common/dom.js";
import { _, collator } from "../common/words.js";

export async function openVotes(args) {
  const [build, data] = await Promise.all([openBuild(args.index), loadDocument(args.votes)]);
  return new Votes(build, data);
}

class Votes {
  constructor(build, { chunks, pairs, ratings, few, untrusted }) {
    Object.assign(this, { build, chunks, few, untrusted, ids: [...build.models.keys()] });
    this.ratings = new Map(this.ids.map((id, at) => [id, ratings[at]]));
    this.tallies = new Map(this.ids.map((id) => [id, new Map()]));
    for (const [a, b, won, tied, lost, points] of pairs) {
      const count = won + tied + lost;
      this.tallies.get(this.ids[a]).set(this.ids[b], { won, tied, lost, count, share: points / count });
      this.tallies.get(this.ids[b]).set(this.ids[a], { won: lost, tied, lost: won, count, share: 1 - points / count });
    }
  }

  name = (model) => this.build.models.get(model).name;

  /** The counted votes of a model against another. Undefined if there are none. */
  tally = (model, opponent) => this.tallies.get(model).get(opponent);

  /** The share that the ratings give the model. Null unless both have one. */
  predicted(model, opponent) {
    const [own, other] = [this.ratings.get(model), this.ratings.get(opponent)];
    return own == null || other == null ? null : 1 / (1 + 10 ** ((other - own) / 400));
  }

  /** A model's votes, against one opponent or all. Equal ones are one item, and later packs add to its count. */
  async of(model, opponent) {
    const votes = new Map();
    for (const [, other, ...sides] of await this.build.rows(this.chunks, model, 0)) {
      for (const [side, kinds] of opponent == null || other === opponent ? sides.entries() : []) {
        for (const [[preference, date, judge, remark, ...said], tests] of kinds) {
          const share = preference == null || side ? preference : 1 - preference;
          // The judge's reasons begin with the one for which the model was shown first.
          const reasons = side && said[1] ? said.toReversed() : said;
          for (const [test, count] of Object.entries(tests)) {
            const vote = { opponent: other, share, test, date, judge, remark, reasons };
            const key = JSON.stringify(vote);
            votes.set(key, { ...vote, count: count + (votes.get(key)?.count ?? 0) });
          }
        }
      }
    }
    return [...votes.values()].filter((vote) => vote.count > 0);
  }
}

const outcomeOf = ({ share }) =>
  share == null ? "judge_error" : share > 0.5 ? "ahead" : share < 0.5 ? "behind" : "tie";

/** Why the judge's vote is not simply what it said in both orders. */
export function remarkOn({ remark, share }) {
  const both = share === 0.5;
  return {
    flip: _("The judge decided otherwise when the answers changed places, so this is a tie."),
    same: _("The answers are the same."),
    gate: both ? _("Both answers failed a gate of the rule.") : _("The other answer failed a gate of the rule."),
    failed: both ? _("Both runs failed.") : _("The other run failed."),
  }[remark];
}

/** Without `args.model`, those of the two models in the address. */
export async function rows(args) {
  const [model, opponent] = args.model == null ? [queryValue("a"), queryValue("b")] : [args.model];
  const votes = await openVotes(args);
  if (!votes.build.models.has(model)) return [];
  const [own, tests] = await Promise.all([votes.of(model, opponent), votes.build.tests()]);
  const places = new Map(votes.ids.map((id, at) => [id, at]));
  own.sort((x, y) => places.get(x.opponent) - places.get(y.opponent) || collator.compare(x.test, y.test));
  return own.map((vote) => [
    model,
    vote.opponent,
    vote.test,
    votes.name(vote.opponent),
    outcomeOf(vote),
    vote.share,
    vote.count,
    tests.get(vote.test)?.category,
    tests.get(vote.test)?.prompt,
    [vote.judge && votes.untrusted && _("Not counted."), remarkOn(vote) ?? vote.reasons[0]].filter(Boolean).join(" "),
    ...args.facets.map((key) => tests.get(vote.test)?.[key]),
  ]);
}

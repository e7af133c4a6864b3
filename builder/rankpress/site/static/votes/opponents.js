// The table of a model's opponents.

import { openVotes } from "./rows.js";

export async function rows({ model, ...args }) {
  const votes = await openVotes(args);
  return votes.ids.flatMap((opponent) => {
    const { won, tied, lost, share, count } = votes.tally(model, opponent) ?? {};
    return count
      ? [[model, opponent, votes.name(opponent), won, tied, lost, share, votes.predicted(model, opponent)]]
      : [];
  });
}

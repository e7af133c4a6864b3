// All rows of the scores by model and test. pages/judge/grid.py writes the first of them.

import { loadDocument, meanScore, openBuild } from "../common/build.js";

export async function rows({ index, key, parts, scores }) {
  const build = await openBuild(index);
  const loadMap = async (url) => new Map(url ? await loadDocument(url) : []);
  const column = (model, at) => Promise.all([build.byTest(model), loadMap(scores[at])]);
  const [partsOf, tests, coverage, ...columns] = await Promise.all([
    loadMap(parts),
    build.tests(),
    build.coverage(),
    ...[...build.models.keys()].map(column),
  ]);
  return [...coverage.values()].flatMap(({ test, state, basis }) => {
    if (!basis) return [];
    return (partsOf.get(test) ?? [basis]).map((part) => {
      const cells = columns.map(([results, byPart]) =>
        byPart.has(test) ? byPart.get(test)[part] : meanScore(results.get(test) ?? [], key),
      );
      return [test, tests.get(test).category ?? [], part, state, ...cells];
    });
  });
}

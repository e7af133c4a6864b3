// All rows of a long table, with their cells picked by name from published rows.

import { loadLines, openBuild } from "../common/build.js";
import { withRationales } from "../judge/verdicts.js";

export const picked = (rows, keys) => rows.map((row) => keys.map((key) => row[key] ?? null));

/** From these chunks. Or, as `joined_table` in answers_table.py: a model's results, or all tests. */
export async function rows({ urls, index, model, keys }) {
  if (urls) return picked((await Promise.all(urls.map(loadLines))).flat(), keys);
  const build = await openBuild(index);
  const [tests, coverage, results] = await Promise.all([build.tests(), build.coverage(), build.results(model)]);
  return (model == null ? [...coverage.values()] : await withRationales(build, model, results)).map((row) => {
    const [covered, test] = [coverage.get(row.test), tests.get(row.test)];
    return keys.map((key) => row[key] ?? covered[key] ?? test[key] ?? null);
  });
}

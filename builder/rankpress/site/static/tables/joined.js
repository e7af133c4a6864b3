// All rows of a long table, with their cells picked by name from published rows.

import { loadLines, openBuild } from "../common/build.js";
import { withRationales } from "../judge/verdicts.js";
import language from "../language.js";
import { Rows } from "./table.js";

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

/**
 * The address of a model's next wrong answer, or undefined. It follows the filters and the order of the table
 * that the reader came from, which the page's address holds.
 */
export async function nextWrong(build, model, test, repeat) {
  const isWrong = (score, result) => score != null && score < 1 && result !== "right";
  const choice = [...new URLSearchParams(location.search)].filter(([key]) => key.startsWith("answers."));
  if (!choice.length) {
    const next = await build.nextResult(model, test, repeat ?? Infinity, (result) =>
      isWrong(result.score, result.result),
    );
    return next && build.answerUrl(model, next.test, next.repeat);
  }
  const columns = [
    { key: "test" },
    { key: "repeat", kind: "number" },
    { key: "score", kind: "score" },
    { key: "result", filter: true, labels: language.terms.outcome },
    { key: "category", filter: true, kind: "hidden" },
    ...["basis", "right_class", "read_class"].map((key) => ({ key, filter: true, kind: "hidden" })),
    ...["_counted", "prompt", "expected", "extracted", "reason"].map((key) => ({ key })),
  ];
  const all = new Rows(columns, await rows({ index: build.base, model, keys: columns.map(({ key }) => key) }));
  const listed = all.select(Object.fromEntries(choice.map(([key, value]) => [key.split(".")[1], value])));
  const here = listed.findLastIndex((row) => row[0] === test && (repeat == null || row[1] === repeat));
  const next = listed.slice(here + 1).find((row) => isWrong(row[2], row[3]));
  return next && `${build.answerUrl(model, next[0], next[1])}&${new URLSearchParams(choice)}`;
}

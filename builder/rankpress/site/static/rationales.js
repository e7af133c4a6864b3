// All rows of the two tables of verdicts. pages/verdicts.py writes the first of them.

import { loadDocument, openBuild } from "./build.js";
import { verdictOf } from "./verdicts.js";
import { _ } from "./words.js";

export async function rows({ index, marks, faults, models }) {
  const [build, { fresh, waiting }] = await Promise.all([openBuild(index), loadDocument(marks)]);
  const [uncounted, withheld] = [new Set(waiting), _("(private)")];

  function row(model, verdict, mark) {
    const origin = mark === "1" ? "fresh" : "cached";
    return [
      verdict.test,
      model,
      verdict.repeat,
      verdict.fault,
      verdict.status === "counted" && uncounted.has(verdict.test) ? "not_counted" : verdict.status,
      verdict.label,
      verdict.score,
      verdict.turn,
      verdict.split ? "split" : null,
      verdict.reason ?? withheld,
      verdict.found,
      verdict.missing,
      verdict.raw,
      verdict.imported ? [origin, "imported"] : [origin],
      verdict.judge,
    ];
  }

  async function rowsOf(model) {
    const verdicts = (await build.rows(build.models.get(model).verdicts)).map(verdictOf);
    return verdicts.flatMap((verdict, at) => (Boolean(verdict.fault) === faults ? [row(model, verdict, fresh[model][at])] : []));
  }

  const all = await Promise.all((models ?? [...build.models.keys()]).map(rowsOf));
  return all.flat().sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
}

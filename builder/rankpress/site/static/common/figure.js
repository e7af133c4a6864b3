// A figure's values in the reader's language, as i18n/figures.py has them. The methods take values as they are stored.

import { _, NONE, number, signed, within } from "./words.js";

const HALF_EVEN = { roundingMode: "halfEven", useGrouping: false };

/** How many of its last digit a number has once it is rounded as it is shown. */
const inSteps = (value, digits) =>
  Math.round(
    new Intl.NumberFormat("en", { ...HALF_EVEN, maximumFractionDigits: digits }).format(value.toFixed(100)) *
      10 ** digits,
  );

/** `data` comes from WordedFigure.for_scripts. */
export function figureOf(data) {
  const { sign, factor, offset, ends, digits } = data;
  const shown = (stored) => offset + stored * factor;
  const value = (stored, fewerDigits = 0) =>
    stored == null ? NONE : within(shown(stored), ends, Math.max(digits - fewerDigits, 0)).replaceAll(data.dropped, "");
  const steps = (difference) => inSteps(difference * factor, digits);
  return {
    ...data,
    shown,
    value,
    amount: (stored) => (stored == null ? NONE : data.signs.join(value(stored))),
    interval(stored) {
      if (!stored) return NONE;
      const [low, high] = stored.map((end) => value(end, 1));
      return shown(stored[0]) < 0 ? _("{low} to {high}", { low, high }) : `${low}–${high}`;
    },
    distance(difference) {
      const gap = number(Math.abs(difference) * factor, digits);
      return data.inPoints ? _("{number} points", { number: gap }) : data.signs.join(gap);
    },
    change: (difference) => (difference == null ? NONE : signed(difference * factor, digits)),
    trend: (difference) => (steps(difference ?? 0) ? (difference * sign > 0 ? "rp-gain" : "rp-loss") : ""),
    /** As `Figure.rounded`: the parts of a change, such that as they are shown they add up to it. */
    rounded(parts, total) {
      const step = 10 ** -digits / factor;
      const counts = parts.map(steps);
      const over = counts.reduce((sum, count) => sum + count, 0) - steps(total);
      const error = (at) => (parts[at] / step - counts[at]) * over;
      const byError = [...parts.keys()].sort((a, b) => error(a) - error(b));
      if (Math.abs(over) <= parts.length)
        for (const at of byError.slice(0, Math.abs(over))) counts[at] -= Math.sign(over);
      return counts.map((count) => count * step);
    },
  };
}

// A figure's values in the reader's language, as i18n/figures.py has them. The methods take values as they are stored.

import { _, NONE, number, signed, within } from "./words.js";

/** `data` comes from WordedFigure.for_scripts. */
export function figureOf(data) {
  const { sign, factor, offset, ends, digits } = data;
  const shown = (stored) => offset + stored * factor;
  const value = (stored, fewerDigits = 0) =>
    stored == null ? NONE : within(shown(stored), ends, Math.max(digits - fewerDigits, 0));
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
    gap: (difference) => number(Math.abs(difference) * factor, digits),
    change: (difference) => (difference == null ? NONE : signed(difference * factor, digits)),
    trend: (difference) => (difference * sign > 0 ? "rp-gain" : "rp-loss"),
  };
}

// Sentences and numbers in the reader's language, as wording.py has them. language.js is written by assets.py.

import language from "../language.js";

export const NONE = "–";
const catalogue = new Map(Object.entries(language.catalogue));
const formats = new Map();

export const collator = new Intl.Collator(language.locale, { numeric: true });

/** Translates a literal sentence and fills in its {names}. */
export function _(sentence, args = {}) {
  const template = catalogue.get(sentence) ?? sentence;
  return template.replace(/\{\{|\}\}|\{(\w+)\}/g, (all, name) => (name ? args[name] : all[0]));
}

export function ngettext(one, several, count, args = {}) {
  return _(count === 1 ? one : several, { count: number(count), ...args });
}

/** A stored message: its id and its arguments. */
export const worded = ([id, args]) => _(id, args);

/** The readers' word for an outcome, state, doubt, status, step or match. See terms.py. */
export const term = (kind, key) => (Object.hasOwn(language.terms[kind], key) ? language.terms[kind][key] : key);

function formatted(value, options) {
  if (value == null) return NONE;
  const key = JSON.stringify(options);
  if (!formats.has(key)) {
    formats.set(key, new Intl.NumberFormat(language.locale, { roundingMode: "halfEven", ...options }));
  }
  // The exact binary value, which Python rounds. Given a number, Intl would round its shortest decimal form.
  return formats.get(key).format(value.toFixed(100)).replace("-", "−");
}

const fixed = (digits) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });

export const number = (value, digits = 0) => formatted(value, fixed(digits));

/** No value is rounded to an end of its scale. */
export function within(value, scale, digits) {
  const [inside, step] = [scale && value > scale[0] + 1e-9 && value < scale[1] - 1e-9, 10 ** -digits];
  return number(inside ? Math.min(Math.max(value, scale[0] + step), scale[1] - step) : value, digits);
}

export const signed = (value, digits) => formatted(value, { signDisplay: "exceptZero", ...fixed(digits) });

/** A share as 0 to 100. Only nothing reads as 0, and only everything as 100. */
export const score = (share, digits = 2) => (share == null ? NONE : within(share * 100, [0, 100], digits));

export const percent = (share) => (share == null ? NONE : language.percent.join(score(share, 1)));

/** A difference of two scores, with its sign. */
export const points = (change) => signed(change == null ? null : change * 100, 2);

/** A cost or a duration: three significant digits, and never an exponent. */
export const measure = (value) => number(value, value ? Math.max(0, 2 - value.toExponential(6).split("e")[1]) : 0);

/** A setting, such as a weight, with the digits that it was written with. */
export const asWritten = (value) => formatted(value, { maximumSignificantDigits: 12 });

/** The day of an ISO date. */
export const day = (iso) => new Date(iso.slice(0, 10)).toLocaleDateString(language.locale, { dateStyle: "long", timeZone: "UTC" });

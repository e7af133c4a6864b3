// Elements are built from text nodes and never from HTML, so that users' text stays text.

import { _ } from "./words.js";

const absent = (value) => value == null || value === false;

/** el("a", {href}, "text", child, [children]). Null and false are left out, as attributes and as children. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (!absent(value)) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => !absent(child)));
  return element;
}

/** `kind` picks the symbol and the colour: see .rp-is-* in base.css. */
export const badge = (kind, text) => el("span", { class: `rp-badge rp-is-${kind}` }, text);

/** An item of ul.rp-facts. */
export const figure = (value, text) => el("li", {}, el("b", {}, value), ` ${text}`);

/** An entry of dl.rp-fields, and one that lists its items if there are any. */
export const field = (name, value) => [el("dt", {}, name), el("dd", {}, value)];
export const listField = (name, items) =>
  items?.length > 0 &&
  field(
    name,
    el(
      "ul",
      {},
      items.map((item) => el("li", {}, item)),
    ),
  );

export const notice = (...children) => el("p", { class: "rp-notice rp-warn", role: "note" }, children);

export function showFailure(element, error) {
  console.error(error);
  const text = _("Some data could not be loaded. Reload the page to try again.");
  const alert = el("p", { class: "rp-notice rp-bad", role: "alert" }, text);
  clearFailure(element);
  element.prepend(alert);
  alert.scrollIntoView({ block: "center" });
}

export const clearFailure = (element) => element.querySelector(":scope > [role=alert]")?.remove();

export const queryValue = (name) => new URLSearchParams(location.search).get(name);

/** Keeps state in the address, without a step in the history. An empty value takes its name out. */
export function setQuery(values) {
  const url = new URL(location);
  for (const [name, value] of Object.entries(values)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.replaceState(history.state, "", url);
}

/** Sets a form's fields by name, but for those that the reader has already changed while the page was loading. */
export function showChoices(form, values) {
  const show = (wanted) => {
    for (const [name, value] of Object.entries(values)) {
      const field = form.elements[name];
      if (field && wanted(field)) field.value = value;
    }
  };
  show(
    (field) =>
      field.selectedIndex ===
      Math.max(
        [...field.options].findIndex((each) => each.defaultSelected),
        0,
      ),
  );
  // After Back, a browser shows the choice that led away.
  addEventListener("pageshow", (event) => event.persisted && show(() => true));
}

// Saves tables as CSV files that a spreadsheet opens rightly, and in which no text can run as a formula.

import { el, fill } from "../common/dom.js";
import { _ } from "../common/words.js";
import language from "../language.js";

const FORMULA = /^(?![+-][0-9][0-9.,]*%?$)(?=\s*[=+\-@＝＋－＠]|[\t\r\n])/; // pages/downloads.py has the same
const CHOICE = "rankpress-decimal-mark";

function cell(value) {
  if (value == null) return "";
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  const text = Array.isArray(value) ? value.join(", ") : String(value);
  return `"${text.replace(FORMULA, "'").replaceAll('"', '""')}"`;
}

/** With commas and decimal points, and with every text in quotes. */
export const csvOf = (rows) => rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");

/** A spreadsheet that writes 0,5 takes 0.5 for text or a date, and splits rows at semicolons. */
const withDecimalCommas = (csv) => csv.replace(/"[^"]*"|[,.]/g, (found) => ({ ",": ";", ".": "," })[found] ?? found);

function prefersDecimalCommas() {
  const chosen = localStorage.getItem(CHOICE);
  const marks = [undefined, language.locale].map((locale) => (0.5).toLocaleString(locale));
  return chosen ? chosen === "," : marks.some((half) => half.includes(","));
}

/** `csv` is as `csvOf` gives it. After the controls around `button`, a line offers the other decimal mark. */
export function saveCsv(button, name, csv) {
  const commas = prefersDecimalCommas();
  // The byte order mark makes Excel read UTF-8.
  const file = new Blob(["\ufeff", commas ? withDecimalCommas(csv) : csv], { type: "text/csv" });
  const link = el("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);

  const other = el("button", { type: "button", class: "rp-button" });
  other.textContent = commas ? _("Save with decimal points") : _("Save with decimal commas");
  other.addEventListener("click", () => {
    localStorage.setItem(CHOICE, commas ? "." : ",");
    saveCsv(button, name, csv);
    button.focus();
  });
  const said = commas
    ? _("Saved with decimal commas, and semicolons between the columns.")
    : _("Saved with decimal points, and commas between the columns.");
  const controls = button.closest(".rp-controls") ?? button;
  if (!controls.nextElementSibling?.matches(".rp-saved")) controls.after(el("p", { class: "rp-saved rp-legend" }));
  fill(controls.nextElementSibling, said, " ", other);
}

/** The heading and the rows of these models, in this order. A ranking has the model in its second column. */
function ofModels(csv, models) {
  const [heading, ...rows] = csv.match(/(?:"[^"]*"|[^"\n])+\n/g);
  const byModel = new Map(rows.map((row) => [/,((?:"[^"]*")+)/.exec(row)[1], row]));
  return [heading, ...models.map((model) => byModel.get(cell(model)))].join("");
}

/** A link to a published ranking saves it in the same way. Beside a table, it saves the rows that match there. */
export default function mount(link) {
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    const response = await fetch(link.href).catch(() => null);
    if (!response?.ok) return location.assign(link.href);
    const [csv, table] = [await response.text(), link.closest(".rp-models")];
    if (!table?.querySelector("tr[data-filtered]")) return saveCsv(link, link.download, csv);
    const models = [...table.querySelectorAll("tr[data-model]:not([data-filtered])")].map((row) => row.dataset.model);
    saveCsv(link, link.download.replace(/\.csv$/, "-filtered.csv"), ofModels(csv, models));
  });
}

// A suite under the reader's own weights. It is a plain weighted mean of the published scores, marked as theirs.

import { loadDocument } from "../common/build.js";
import { el, queryValue, setQuery, showFailure } from "../common/dom.js";
import { _, number, percent, score } from "../common/words.js";

const TIE = 1e-12;

/** Gives {active(), restore()}, and calls `changed` when the reader's scores have changed. */
export function mountWeights(element, rows, args, changed) {
  const panel = element.querySelector("[data-panel=weights]");
  const page = element.closest(".rp");
  const inputs = [...panel.querySelectorAll("input[type=text]")];
  const boxes = [...panel.querySelectorAll("input[type=checkbox]")];
  const headings = element.querySelector("thead tr");
  const at = headings.querySelector("[data-key=model]").cellIndex;
  const attributes = { scope: "col", class: "rp-yours", "data-key": "yours", "data-first": "down" };
  headings.cells[at].after(el("th", attributes, _("Your score"), " ", el("small", {}, _("with your weights"))));
  headings.querySelector("[data-key=rank]").prepend(el("small", { class: "rp-yours" }, _("published")));
  for (const row of rows) row.cells[at].after(el("td", { class: "rp-yours" }));
  let scores;
  let active = false;

  async function apply() {
    try {
      scores ??= new Map(await loadDocument(args.scores));
    } catch (error) {
      showFailure(element, error);
      return;
    }
    const weights = inputs.map((input, board) => (boxes[board].checked ? weightIn(input.value) : 0));
    for (const [board, input] of inputs.entries()) input.ariaInvalid = String(Number.isNaN(weights[board]));
    const invalid = weights.some(Number.isNaN);
    panel.querySelector("[role=alert]").hidden = !invalid;
    if (invalid) return;
    active = inputs.some((input, board) => weights[board] !== Number(input.defaultValue));
    const used = inputs.map((input, board) => weights[board] > 0 && `${input.name}:${weights[board]}`).filter(Boolean);
    setQuery({ weights: active && (used.join(",") || "none") });
    page.classList.toggle("rp-own", active);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    page.querySelectorAll("[data-share]").forEach((cell, board) => {
      cell.textContent = percent(total ? weights[board] / total : null);
    });
    inputs.forEach((input, board) => {
      headings
        .querySelector(`[data-key="board.${CSS.escape(input.name)}"]`)
        .classList.toggle("rp-unused", !weights[board]);
    });
    const means = rows.map((row) => mean(scores.get(row.dataset.model), weights));
    rows.forEach((row, model) => {
      fillCell(row.cells[at + 1], means[model], means);
    });
    changed();
  }

  function set(weightOf) {
    inputs.forEach((input, board) => {
      const weight = weightOf(input);
      boxes[board].checked = weight > 0;
      input.value = weight > 0 ? weight : input.defaultValue;
    });
    return apply();
  }

  panel.addEventListener("input", apply);
  for (const button of element.querySelectorAll("[data-act=published]")) {
    button.addEventListener("click", () => set((input) => Number(input.defaultValue)));
  }
  panel.querySelector("[data-act=none]").addEventListener("click", () => set(() => 0));

  const written = queryValue("weights");
  panel.hidden = !written;
  const restore = () => {
    const weights = new Map(written?.split(",").map((part) => part.split(":")));
    return written && set((input) => Number(weights.get(input.name) ?? 0));
  };
  return { active: () => active, restore };
}

/** With a decimal point or a decimal comma. A field of type number takes only that of the browser's language. */
function weightIn(text) {
  const weight = Number(text.replace(",", "."));
  return weight >= 0 && Number.isFinite(weight) ? weight : Number.NaN;
}

/** Null unless every board with a weight ranks the model, as in the published ranking. */
function mean(scores, weights) {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  if (!total || weights.some((weight, board) => weight > 0 && scores[board] === null)) return null;
  return weights.reduce((sum, weight, board) => sum + weight * scores[board], 0) / total;
}

function fillCell(cell, value, all) {
  cell.dataset.value = value ?? "";
  if (value === null) return cell.replaceChildren("–");
  const place = 1 + all.filter((other) => other !== null && other > value + TIE).length;
  cell.replaceChildren(
    el("b", {}, score(value)),
    " ",
    el("small", {}, _("your no. {place}", { place: number(place) })),
  );
}

// Pages, filters, sorts and downloads a table that long_table.py began. Its rows load when first needed.

import { loadDocument } from "../common/build.js";
import { badge, clearFailure, el, fill, queryValue, setQuery, showFailure } from "../common/dom.js";
import { figureOf } from "../common/figure.js";
import { typesetCells } from "../common/formulas.js";
import { _, number, points, score } from "../common/words.js";
import { csvOf, saveCsv } from "./csv.js";
import { keyOf, sortableHeadings, sorted } from "./sorting.js";

const PAGE_ROWS = 25;
const MOST_CHARS = 400;
const MOST_REASON_CHARS = 2_000;
const VISIBLE_CHARS = 80; // of a cell that is cut after three lines
const FIGURES = { number, score, points, heat: (share) => score(share, 0) };
const tables = new WeakMap();

/**
 * Gives a table other rows, such as after the reader chose other models. `load` returns them, `titles` renames
 * columns by key, and `about` adds to the columns in which a download says what it is.
 */
export function setRows(element, load, titles = {}, about = {}) {
  return tableOf(element).setRows(load, titles, about);
}

export default function mount(element) {
  return tableOf(element).drawn;
}

function tableOf(element) {
  if (!tables.has(element)) tables.set(element, new Table(element, JSON.parse(element.dataset.args)));
  return tables.get(element);
}

function textOf(column, value) {
  const { labels = {} } = column;
  const label = (each) => (Object.hasOwn(labels, each) ? labels[each] : each);
  if (Array.isArray(value)) return value.map(label).join(", ");
  return value == null ? "" : String(label(value));
}

const wordsOf = (search) => search.toLowerCase().split(/\s+/).filter(Boolean);

/** As much of a text as its cell shows. If the first word searched for would be cut off, it starts near that. */
function excerpt(text, kind, words) {
  const most = kind === "reason" ? MOST_REASON_CHARS : MOST_CHARS;
  const visible = kind === "prose" || kind === "code" ? VISIBLE_CHARS : most;
  const found = Math.min(...words.map((word) => text.toLowerCase().indexOf(word)).filter((at) => at >= 0));
  const late = Number.isFinite(found) && found > visible;
  const shown = late ? `…${text.slice(found - 30).replace(/^\S{0,20}\s/, "")}` : text;
  return shown.length > most ? `${shown.slice(0, most - 1)}…` : shown;
}

/** All rows of a table, from which a state picks some: {q, sort}, and a value for each column that filters. */
export class Rows {
  constructor(columns, all) {
    Object.assign(this, { columns, all, texts: new Map() });
  }

  select(state) {
    const { sort = "", q = "" } = state;
    if (this.sort !== sort) {
      const at = this.columns.findIndex((column) => column.key === keyOf(sort));
      Object.assign(this, { sort, ordered: at < 0 ? this.all : sorted(this.all, sort, (row) => row[at]) });
    }
    let rows = this.ordered;
    for (const [at, column] of this.columns.entries()) {
      const wanted = column.filter && state[column.key];
      if (wanted) rows = rows.filter((row) => [row[at]].flat().map(String).includes(wanted));
    }
    for (const word of wordsOf(q)) rows = rows.filter((row) => this.searchText(row).includes(word));
    return rows;
  }

  /** The whole texts of the columns that readers see. */
  searchText(row) {
    if (!this.texts.has(row)) {
      const searched = ({ kind }) => kind !== "hidden" && !(kind in FIGURES);
      const cells = this.columns.map((column, at) => (searched(column) ? textOf(column, row[at]) : ""));
      this.texts.set(row, cells.join("\n").toLowerCase());
    }
    return this.texts.get(row);
  }
}

class Table {
  constructor(element, { name, columns, chunks, source, file, about }) {
    Object.assign(this, { element, name, columns, file, about });
    this.positions = new Map(columns.map((column, at) => [column.key, at]));
    this.load = source
      ? async () => (await import(`../${source.module}.js`)).rows(source.args)
      : async () => (await Promise.all(chunks.map(loadDocument))).flat();
    const fields = [...element.querySelectorAll(".rp-controls [name]")];
    const keys = ["sort", "page", ...fields.map((field) => field.name)];
    this.state = Object.fromEntries(keys.map((key) => [key, queryValue(`${name}.${key}`) ?? ""]));
    for (const field of fields) this.follow(field);
    sortableHeadings(element, this.state.sort, (sort) => this.change({ sort, page: "" }));
    this.button("previous").addEventListener("click", () => this.turn(-1));
    this.button("next").addEventListener("click", () => this.turn(1));
    this.button("csv").addEventListener("click", () => this.guarded(() => this.download()));
    const unfilled = element.querySelector("tbody[data-unfilled]");
    if (unfilled || Object.values(this.state).some(Boolean)) this.drawn = this.change({});
    else typesetCells(element);
  }

  follow(field) {
    // Text typed before this script arrived counts too.
    this.state[field.name] ||= field.value;
    const value = this.state[field.name];
    if (field.options && ![...field.options].some((each) => each.value === value)) field.add(new Option(value));
    field.value = value;
    field.addEventListener("input", () => this.change({ [field.name]: field.value, page: "" }));
  }

  button(act) {
    return this.element.querySelector(`[data-act=${act}]`);
  }

  setRows(load, titles, about) {
    for (const [key, title] of Object.entries(titles)) {
      this.columns[this.positions.get(key)].title = title;
      this.element.querySelector(`th[data-key=${key}] button`).textContent = title;
    }
    Object.assign(this, { load, loading: null, about: { ...this.about, ...about } });
    this.say(_("Loading …"));
    return this.change({});
  }

  say(status) {
    this.element.querySelector(".rp-pager [role=status]").textContent = status;
  }

  /** The page counts as turned only once its rows are there. The reader goes on at the top of it. */
  turn(step) {
    return this.guarded(async () => {
      const rows = await this.matching();
      this.state.page = String((Number.parseInt(this.state.page, 10) || 1) + step);
      this.draw(rows);
      this.remember({ page: this.state.page === "1" ? "" : this.state.page });
      this.element.querySelector(".rp-scroll").focus({ preventScroll: true });
      if (this.element.getBoundingClientRect().top < 0) this.element.scrollIntoView();
    });
  }

  change(values) {
    Object.assign(this.state, values);
    this.remember(values);
    return this.guarded(async () => this.draw(await this.matching()));
  }

  remember(values) {
    setQuery(Object.fromEntries(Object.entries(values).map(([key, value]) => [`${this.name}.${key}`, value])));
  }

  async guarded(work) {
    this.element.ariaBusy = "true";
    try {
      await work();
      clearFailure(this.element);
    } catch (error) {
      this.loading = null;
      showFailure(this.element, error);
    }
    this.element.ariaBusy = "false";
  }

  async matching() {
    this.loading ??= Promise.resolve(this.load()).then((rows) => new Rows(this.columns, rows));
    const loading = this.loading;
    const data = await loading;
    if (loading !== this.loading) return this.matching();
    return data.select(this.state);
  }

  draw(rows) {
    const pages = Math.max(1, Math.ceil(rows.length / PAGE_ROWS));
    const page = Math.min(Math.max(Number.parseInt(this.state.page, 10) || 1, 1), pages);
    const [start, end] = [(page - 1) * PAGE_ROWS, Math.min(page * PAGE_ROWS, rows.length)];
    this.state.page = String(page);
    const cells = (row) => this.columns.map((column, at) => this.cell(column, row[at], row));
    const body = rows.slice(start, end).map((row) => el("tr", {}, cells(row)));
    fill(this.element.querySelector("tbody"), body);
    typesetCells(this.element);
    const counts = { first: number(start + 1), last: number(end), total: number(rows.length) };
    this.say(rows.length ? _("Rows {first} to {last} of {total}", counts) : _("No rows."));
    this.button("previous").disabled = page === 1;
    this.button("next").disabled = page === pages;
  }

  cell(column, value, row) {
    const { kind, link } = column;
    if (kind === "hidden") return null;
    const format = column.figure ? figureOf(column.figure).value : FIGURES[kind];
    let shown = format ? format(value) : excerpt(textOf(column, value), kind, wordsOf(this.state.q));
    const title = shown !== "" && !["tag", "heat"].includes(kind) && column.title;
    if (kind === "tag" && shown) shown = badge(value, shown);
    if (["text", "prose", "code"].includes(kind)) shown = el("div", {}, shown);
    if (link && value != null) {
      const href = link.replace(/\{(\w+)\}/g, (_all, key) => encodeURIComponent(row[this.positions.get(key)]));
      shown = el("a", { href: href + (this.name === "answers" ? this.choice() : "") }, shown);
    }
    const style = kind === "heat" && `--share:${value ?? 0}`;
    return el("td", { class: `rp-${kind}`, "data-title": title, style }, shown);
  }

  /** The filters and the order, for `nextWrong` in joined.js. */
  choice() {
    const chosen = Object.entries(this.state).filter(([key, value]) => value && key !== "page");
    return chosen.map(([key, value]) => `&${this.name}.${key}=${encodeURIComponent(value)}`).join("");
  }

  async download() {
    const keys = this.columns.map((column) => column.key).filter((key) => !key.startsWith("_"));
    const about = Object.entries(this.about).map(([key, value]) => [keys.includes(key) ? `page_${key}` : key, value]);
    const constants = about.map(([, value]) => value);
    const cells = (row) => [...keys.map((key) => row[this.positions.get(key)]), ...constants];
    const rows = [[...keys, ...about.map(([key]) => key)], ...(await this.matching()).map(cells)];
    saveCsv(this.button("csv"), this.fileName(), csvOf(rows));
  }

  /** With what the address says of the rows: the pair of models or builds, the filters and the search. */
  fileName() {
    const query = [...new URLSearchParams(location.search)];
    const ofPage = query.filter(([key]) => !key.includes(".")).map(([, value]) => value);
    const { sort: _sort, page: _page, ...filters } = this.state;
    const parts = [this.file, ...ofPage, this.name, ...Object.values(filters)].filter(Boolean);
    const name = parts.join("-").replace(/[^\p{L}\p{N}._-]+/gu, "_");
    return `${name.slice(0, 200)}.csv`;
  }
}

// Pages, filters, sorts and downloads a table that tables.py began. Its rows load when first needed.

import { loadDocument } from "./build.js";
import { downloadCsv } from "./csv.js";
import { badge, el, fill, queryValue, setQuery, showFailure } from "./dom.js";
import { keyOf, sortableHeadings, sorted } from "./sorting.js";
import { _, number, points, score } from "./words.js";

const PAGE_ROWS = 25;
const MOST_CHARS = 400;
const MOST_REASON_CHARS = 2_000;
const FIGURES = { number, score, points, heat: (share) => score(share, 0) };
const tables = new WeakMap();

/** Gives a table other rows, such as after the reader chose other models. `load` returns them; `titles` renames columns by key. */
export function setRows(element, load, titles = {}) {
  return tableOf(element).setRows(load, titles);
}

export default function mount(element) {
  tableOf(element);
}

function tableOf(element) {
  if (!tables.has(element)) tables.set(element, new Table(element, JSON.parse(element.dataset.args)));
  return tables.get(element);
}

function textOf(column, value) {
  const { labels = {} } = column;
  const label = (each) => (Object.hasOwn(labels, each) ? labels[each] : each);
  return Array.isArray(value) ? value.map(label).join(", ") : value == null ? "" : String(label(value));
}

class Table {
  constructor(element, { name, columns, chunks, source }) {
    Object.assign(this, { element, name, columns });
    this.positions = new Map(columns.map((column, at) => [column.key, at]));
    this.load = source
      ? async () => (await import(`./${source.module}.js`)).rows(source.args)
      : async () => (await Promise.all(chunks.map(loadDocument))).flat();
    const fields = [...element.querySelectorAll(".rp-controls [name]")];
    const keys = ["sort", "page", ...fields.map((field) => field.name)];
    this.state = Object.fromEntries(keys.map((key) => [key, queryValue(`${name}.${key}`) ?? ""]));
    for (const field of fields) {
      // Text typed before this script arrived counts too.
      this.state[field.name] ||= field.value;
      const value = this.state[field.name];
      if (field.options && ![...field.options].some((each) => each.value === value)) field.add(new Option(value));
      field.value = value;
      field.addEventListener("input", () => this.change({ [field.name]: field.value, page: "" }));
    }
    sortableHeadings(element, this.state.sort, (sort) => this.change({ sort, page: "" }));
    this.button("previous").addEventListener("click", () => this.turn(-1));
    this.button("next").addEventListener("click", () => this.turn(1));
    this.button("csv").addEventListener("click", () => this.guarded(() => this.download()));
    if (Object.values(this.state).some(Boolean)) this.change({});
  }

  button(act) {
    return this.element.querySelector(`[data-act=${act}]`);
  }

  setRows(load, titles) {
    for (const [key, title] of Object.entries(titles)) {
      this.columns[this.positions.get(key)].title = title;
      this.element.querySelector(`th[data-key=${key}] button`).textContent = title;
    }
    Object.assign(this, { load, loading: null });
    return this.change({});
  }

  turn(step) {
    const page = Math.max(1, (Number.parseInt(this.state.page) || 1) + step);
    this.change({ page: page > 1 ? String(page) : "" });
  }

  change(values) {
    Object.assign(this.state, values);
    setQuery(Object.fromEntries(Object.entries(values).map(([key, value]) => [`${this.name}.${key}`, value])));
    return this.guarded(async () => this.draw(await this.matching()));
  }

  async guarded(work) {
    this.element.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      this.loading = null;
      showFailure(this.element, error);
    }
    this.element.ariaBusy = "false";
  }

  async matching() {
    const loading = (this.loading ??= Promise.resolve(this.load()).then((rows) => ({ rows, texts: new Map() })));
    const data = await loading;
    if (loading !== this.loading) return this.matching();
    const { sort, q } = this.state;
    if (data.sort !== sort) {
      const at = this.positions.get(keyOf(sort));
      data.ordered = at === undefined ? data.rows : sorted(data.rows, sort, (row) => row[at]);
      data.sort = sort;
    }
    let rows = data.ordered;
    for (const [at, column] of this.columns.entries()) {
      const wanted = column.filter && this.state[column.key];
      if (wanted) rows = rows.filter((row) => (Array.isArray(row[at]) ? row[at].includes(wanted) : String(row[at]) === wanted));
    }
    const words = q.toLowerCase().split(/\s+/).filter(Boolean);
    return words.length ? rows.filter((row) => words.every((word) => this.searchText(row, data.texts).includes(word))) : rows;
  }

  searchText(row, texts) {
    if (!texts.has(row)) {
      const cells = this.columns.map((column, at) => (column.kind in FIGURES ? "" : textOf(column, row[at])));
      texts.set(row, cells.join("\n").toLowerCase());
    }
    return texts.get(row);
  }

  draw(rows) {
    const pages = Math.max(1, Math.ceil(rows.length / PAGE_ROWS));
    const page = Math.min(Math.max(Number.parseInt(this.state.page) || 1, 1), pages);
    const [start, end] = [(page - 1) * PAGE_ROWS, Math.min(page * PAGE_ROWS, rows.length)];
    this.state.page = String(page);
    const body = rows.slice(start, end).map((row) => el("tr", {}, this.columns.map((column, at) => this.cell(column, row[at], row))));
    fill(this.element.querySelector("tbody"), body);
    this.element.querySelector("[role=status]").textContent = rows.length
      ? _("Rows {first} to {last} of {total}", { first: number(start + 1), last: number(end), total: number(rows.length) })
      : _("No rows.");
    this.button("previous").disabled = page === 1;
    this.button("next").disabled = page === pages;
  }

  cell(column, value, row) {
    const { kind, link } = column;
    if (kind === "hidden") return null;
    let shown = kind in FIGURES ? FIGURES[kind](value) : textOf(column, value);
    const most = kind === "reason" ? MOST_REASON_CHARS : MOST_CHARS;
    if (shown.length > most) shown = `${shown.slice(0, most - 1)}…`;
    const title = shown !== "" && !["tag", "heat"].includes(kind) && column.title;
    if (kind === "tag" && shown) shown = badge(value, shown);
    if (["text", "prose", "code"].includes(kind)) shown = el("div", {}, shown);
    if (link && value != null) {
      const href = link.replace(/\{(\w+)\}/g, (all, key) => encodeURIComponent(row[this.positions.get(key)]));
      shown = el("a", { href }, shown);
    }
    return el("td", { class: `rp-${kind}`, "data-title": title, style: kind === "heat" && `--share:${value ?? 0}` }, shown);
  }

  async download() {
    const keys = this.columns.map((column) => column.key);
    const rows = [keys, ...(await this.matching())];
    downloadCsv(this.name, rows.map((row) => row.filter((cell, at) => !keys[at].startsWith("_"))));
  }
}

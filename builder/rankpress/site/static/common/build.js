// Loads a build's finished rows: the tests, results and answers that site/data/ publishes in chunks.

import { figureOf } from "./figure.js";

const GZIP_START = 0x1f; // no JSON text begins with this byte
const loaded = new Map();

/** The values in a chunk, one for each line. */
export function loadLines(url) {
  const key = String(new URL(url, location));
  if (!loaded.has(key)) {
    loaded.set(key, fetchLines(key));
    loaded.get(key).catch(() => loaded.delete(key));
  }
  return loaded.get(key);
}

/** What `DataFolder.put` wrote. */
export const loadDocument = async (url) => (await loadLines(url))[0];

async function fetchLines(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const { body } = new Response(bytes);
  // Where the host sent it with Content-Encoding, the browser has unpacked it already.
  const plain = bytes[0] === GZIP_START ? body.pipeThrough(new DecompressionStream("gzip")) : body;
  return JSON.parse(`[${(await new Response(plain).text()).trimEnd().replaceAll("\n", ",")}]`);
}

/** By code point, as the chunks are sorted. The < of strings compares UTF-16 units. */
function notAfter(a, b) {
  const [left, right] = [a, b].map((text) => Array.from(text, (char) => char.codePointAt(0)));
  const at = left.findIndex((point, index) => point !== right[index]);
  return at < 0 || left[at] < right[at];
}

/** `url` comes from `index_url` in build_index.py. */
export async function openBuild(url) {
  return new Build(new URL(url, location), await loadDocument(url));
}

/** Wherever `test` is optional, leaving it out gives the rows of all tests. */
class Build {
  constructor(url, index) {
    this.index = index;
    this.base = url;
    this.number = index.number;
    /** By id, best first: {id, name, rank, score, interval, selfJudged}. */
    this.models = new Map(index.models.map((model) => [model.id, model]));
    this.sources = new Map(index.sources);
    this.outdated = new Map(index.outdated);
    const { effective, ...measures } = index.figures;
    this.score = figureOf(effective);
    /** By their keys in a result. */
    this.measures = new Map(Object.entries(measures).map(([name, data]) => [`measures.${name}`, figureOf(data)]));
    /** What models are compared by on one test: the measure that ranks, or else the score. */
    this.key = index.measure == null ? "score" : `measures.${index.measure}`;
    this.figure = this.measures.get(this.key) ?? this.score;
  }

  /** The address of a page of this build. */
  url(path, query = {}) {
    const url = new URL(`../${this.number}/${path}`, this.base);
    url.search = new URLSearchParams(query);
    return url.href;
  }

  modelUrl = (model) => this.url(`models/${this.models.get(model).slug}/`);
  testUrl = (test) => this.url("test/", { id: test });
  answerUrl = (model, test, repeat) => this.url("answer/", { model, test, ...(repeat != null && { repeat }) });

  load = ([, , name]) => loadLines(new URL(name, this.base));

  async rows(chunks, test, key = "test") {
    const all = test === undefined;
    const wanted = chunks.filter(([first, last]) => all || (notAfter(first, test) && notAfter(test, last)));
    const rows = (await Promise.all(wanted.map(this.load))).flat();
    return all ? rows : rows.filter((row) => row[key] === test);
  }

  /** By id, as data_folder.py writes them. */
  async tests(test) {
    return new Map((await this.rows(this.index.tests, test, "id")).map((each) => [each.id, each]));
  }

  /** By test, as `coverage_chunks` in build_index.py writes them. */
  async coverage(test) {
    return new Map((await this.rows(this.index.coverage, test)).map((row) => [row.test, row]));
  }

  /** All that is published about one test. Undefined if the build does not have it. */
  async test(id) {
    const [tests, coverage, [details = {}]] = await Promise.all([
      this.tests(id),
      this.coverage(id),
      this.rows(this.index.details, id),
    ]);
    return tests.has(id) ? { ...tests.get(id), ...coverage.get(id), details } : undefined;
  }

  /** As result_rows.py writes them, sorted by test and repeat. */
  results(model, test) {
    return this.rows(this.models.get(model)?.results ?? [], test);
  }

  async byTest(model) {
    return Map.groupBy(await this.results(model), (result) => result.test);
  }

  /** The model's first result after this one that is `wanted`. It loads no more chunks than that takes. */
  async nextResult(model, test, repeat, wanted) {
    for (const chunk of this.models.get(model).results.filter(([, last]) => notAfter(test, last))) {
      const later = (result) => (result.test === test ? result.repeat > repeat : notAfter(test, result.test));
      const found = (await this.load(chunk)).find((result) => wanted(result) && later(result));
      if (found) return found;
    }
  }

  /** A model's runs on one test, by repeat, as data_folder.py writes them. */
  async answers(model, test) {
    const packs = await Promise.all((this.models.get(model)?.packs ?? []).map((pack) => this.rows(pack, test)));
    return new Map(packs.flat().map((run) => [run.repeat, run]));
  }
}

/** A model's score on a test, with its repeats averaged. Null where it has none. */
export function meanScore(results, key = "score") {
  const scores = results.map((result) => result[key]).filter((score) => score != null);
  return scores.length ? scores.reduce((sum, score) => sum + score) / scores.length : null;
}

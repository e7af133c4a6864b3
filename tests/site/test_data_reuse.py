"""Data files are written once, and the cache gives the same bytes as writing them again."""

import pytest

from rankpress.record.history import open_history
from rankpress.runtime.cache import Cache
from rankpress.site.data import data_folder
from rankpress.site.data.hashed_files import HashedFiles
from rankpress.site.data.inputs import Input
from rankpress.site.data.privacy import Privacy, privacy_of
from rankpress.site.i18n.wording import Wording
from tests.support import read_table


def test_one_more_model_reads_only_its_own_answers_and_a_damaged_cache_changes_nothing(site, monkeypatch):
    read, cache = [], Cache(site.root / "cache")
    result_lines = data_folder.result_lines
    monkeypatch.setattr(data_folder, "result_lines", lambda *args: read.append(args) or result_lines(*args))

    def publish(folder, cache):
        read.clear()
        builds = open_history("b")
        data = data_folder.DataFolder(
            site.root / folder, site.root, privacy_of({"b": builds})["b"], Wording("en"), cache
        )
        data.prepare(builds)
        data.save()
        return {path.name: path.read_bytes() for path in (site.root / folder).iterdir()}

    for models in ("ab", "abc"):
        site.board(tests=[{"id": "t", "expected": "a"}], runs={m: {"t": m} for m in models}, rule="text")
        site.record()
        reused = publish(models, cache)
    assert len(read) == 1
    assert reused == publish("fresh", Cache())
    for path in cache.folder.iterdir():
        path.write_bytes(path.read_bytes()[:-1] + b"?")
    assert publish("damaged", cache) == reused


def test_one_more_row_leaves_most_chunks_as_they_were(tmp_path):
    files, rows = HashedFiles(tmp_path, Cache(), "en"), [(f"t{at:05}", "x" * 500) for at in range(8000)]
    before, after = (files.put_sorted(each, "tests") for each in (rows[1:], rows))
    assert len(before) > 10
    assert len(set(after) - set(before)) <= 2
    assert list(files.all_rows(after)) == list(map(list, rows))


def test_models_with_the_same_results_each_have_their_rows_in_the_download(site):
    tests = [{"id": test, "expected": "x"} for test in "tu"]
    site.board(tests=tests, runs={model: {"u": "y", "t": "x"} for model in "ba"}, rule="text")
    site.run("build")
    download = site.root / "site/b/1/results.parquet"
    rows = read_table(download, "model", "test", "effective", "basis")
    assert rows == [(model, *row, "rule") for model in "ab" for row in (("t", 1), ("u", 0))]


def _kept(data, *inputs):
    return object()


def test_a_call_is_its_own_key_and_nothing_can_get_past_it(tmp_path):
    data = data_folder.DataFolder(tmp_path, tmp_path, Privacy(), Wording("en"), Cache())
    first = data.cached(_kept, Input("hash", list), frozenset("ab"))
    assert data.cached(_kept, Input("hash", dict), frozenset("ba")) is first
    assert data.cached(_kept, Input("other", list), frozenset("ab")) is not first
    assert data.cached(_kept, Input("hash", list), frozenset("a")) is not first
    with pytest.raises(TypeError, match="top of its module"):
        data.cached(lambda data: first)
    with pytest.raises(TypeError, match="no key for object"):
        data.cached(_kept, first)

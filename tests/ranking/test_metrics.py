"""Metrics over repeats, corpus scores, and ranking by them."""

import gzip
import json
import random

import pytest
import sacrebleu

from tests.support import jsonl, shared


def repeats(**models):
    """Each model's outputs as one string for each test, with a digit for each repeat."""
    return [
        {"model": model, "test": f"t{at}", "repeat": repeat, "output": output.strip()}
        for model, tests in models.items()
        for at, outputs in enumerate(tests)
        for repeat, output in enumerate(outputs, 1)
    ]


def ones(count):
    return [{"id": f"t{at}", "expected": "1", "rule": "number"} for at in range(count)]


@pytest.mark.parametrize(
    ("outputs", "wanted"),
    [
        ("1111", (1, 1, 1)),
        ("1234", (0.5, 0, 0.25)),
        ("1123", (5 / 6, 1 / 6, 1)),
        ("1122", (5 / 6, 1 / 6, 0.5)),
        ("1223", (0.5, 0, 0)),
        ("1   ", (0.5, 0, 0)),
        ("2345", (0, 0, 0)),
        ("1", (None, None, 1)),
    ],
)
def test_metrics_over_repeats(site, outputs, wanted):
    site.board(tests=ones(1), runs=repeats(m=[outputs]), metrics=["pass@2", "pass^2", "majority"])
    site.record()
    assert tuple(site.ranking()["m"]["metrics"].values()) == pytest.approx(wanted)


def test_one_wrong_number_in_several_spellings_is_one_answer(site):
    outputs = "1", "It is 1.", "1,200", "1200", "So it is 1200.0"
    runs = [{"model": "m", "test": "t0", "repeat": at, "output": text} for at, text in enumerate(outputs)]
    site.board(tests=ones(1), runs=runs, metrics="majority")
    site.record()
    assert site.ranking()["m"]["metrics"] == {"majority": 0}


@pytest.mark.parametrize(
    ("rule", "right", "wrong", "are_one"),
    [
        ("math", "7", [r"\boxed{\frac{1}{2}}", "0.5", "2/4"], True),
        ("math", "x^2", ["2(x+1)", "2x + 2", r"\boxed{2 + 2x}"], True),
        ("answer", r"\sqrt{2}", [r"\sqrt{8}", r"2\sqrt{2}", r"\boxed{2^{3/2}}"], True),
        ("answer", "7", ["1/2", "0.5", "It is 0.50."], True),
        ("number", "7", ["twelve", "12", "12.0"], True),
        ("number", "7 km", ["5 km", "5000 m", "5,000 metres"], True),
        ("answer", "Paris", ["Lyon", "It is Lyon.", "The city is Lyon."], True),
        ("text", "x", ['{"a": 1, "b": 2}', '{"b": 2, "a": 1}', '{"b":2,"a":1}'], True),
        ("math", "7", ["1, 2", "12", "1.2"], False),
        ("answer", "Paris", ["Lyon", "It is not Lyon.", "Lyon or Nice"], False),
        ("answer", "word", ["tea", "eat", "ate"], False),
    ],
)
def test_equal_wrong_answers_vote_together(site, rule, right, wrong, are_one):
    runs = [{"model": "m", "test": "t", "output": [right, right, *wrong]}]
    site.board(tests=[{"id": "t", "expected": right}], runs=runs, rule=rule, metrics="majority")
    site.record()
    assert site.ranking()["m"]["metrics"] == {"majority": 0 if are_one else 1}


ESSAY = "A long line of thought, which never comes to the point.\nAnd it goes on, {} more times."


@pytest.mark.parametrize(
    ("expected", "right", "wrong", "wanted"),
    [
        ("12", ["12", "12"], ["7", "8", "9"], 1),
        (None, ["12", "12"], ["7", "8", "9"], 1),
        ("12", ["12", "12"], ["7", "It is 7.", "3 + 4 is 7.\nSo she has 7 apples."], 0),
        (None, ["12", "Answer: 12"], [f"{ESSAY}\nAnswer: {n}" for n in (7, 8, 9)], 1),
        (None, ["a", "b"], ["c", "d", "e"], 0.4),
        (None, [ESSAY] * 3, [ESSAY.format(n) for n in (7, 8)], 1),
        (None, [ESSAY] * 2, [ESSAY.format(7)] * 3, 0),
        (None, [ESSAY] * 2, [ESSAY.format(n) for n in (7, 8, 9)], None),
        (None, [""] * 2, [""] * 3, None),
    ],
)
def test_majority_of_recorded_scores(site, expected, right, wrong, wanted):
    runs = [
        {"model": "m", "test": "t", "repeat": at, "output": output, "score": int(at <= len(right))}
        for at, output in enumerate(right + wrong, 1)
    ]
    site.board(tests=[{"id": "t", "expected": expected}], runs=runs, rule="recorded", metrics="majority")
    assert ("m has no majority" in site.record().err) == (wanted is None)
    assert site.ranking()["m"]["metrics"] == {"majority": wanted}


@pytest.mark.parametrize(
    ("language", "reference", "output", "tokenizer"),
    [
        ("ja", "The cat sat on the mat today.", "The cat sat on a mat today.", "13a"),
        ("th", "Die Katze saß auf der Matte.", "Die Katze saß auf einer Matte.", "13a"),
        ("en", "猫がマットの上に座った。", "猫がマットに座った。", "char"),
        ("ja", "東京都知事選挙2024", "東京都知事選2024", "char"),
    ],
)
def test_bleu_follows_the_references_and_shows_its_signature(site, language, reference, output, tokenizer):
    tests, runs = [{"id": "t", "expected": reference}], {"m": {"t": output}}
    site.board(tests=tests, runs=runs, rule="text", language=language, rank_by="bleu", metrics="chrf")
    site.run("build")
    page = (site.root / "site/b/1/method/index.html").read_text(encoding="utf-8")
    for name, peer in (("bleu", sacrebleu.BLEU(tokenize=tokenizer)), ("chrf", sacrebleu.CHRF())):
        wanted = peer.corpus_score([output], [[reference]]).score / 100
        assert site.ranking()["m"]["metrics"][name] == pytest.approx(wanted)
        assert str(peer.get_signature()) in page


def test_rank_by_decides_rank_interval_and_causes(site):
    runs = {"steady": ["11"] * 12 + ["00"] * 8, "erratic": ["10"] * 14 + ["11"] * 6, "once": ["1"] * 20}
    site.board(tests=ones(20), runs=repeats(**runs))
    site.record()
    assert list(site.ranking()) == ["once", "erratic", "steady"]
    site.board(rank_by="pass^2")
    told = site.record()
    assert "Models are now ranked by pass^2 instead of effective." in told.out
    assert "once has no rank and no pass^2: it has under 2 repeats of tests t0, t1" in told.err
    ranking = site.ranking()
    assert [(m, e["rank"], e["score"], e["effective"]) for m, e in ranking.items()] == [
        ("steady", 1, 0.6, 0.6),
        ("erratic", 2, 0.3, 0.65),
        ("once", None, None, 1),
    ]
    assert ranking["erratic"]["interval"] == pytest.approx([0.1455, 0.5190], abs=1e-4)
    assert [each["causes"] for each in site.json("diff", "b", 1, 2)["models"]] == [
        {},
        {"method": pytest.approx(-0.35)},
        {},
    ]
    assert "pass^2    95% interval  Effective" in site.run("show", "b").out
    site.run("verify")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("metrics:\n  - bleu\n  - pass@k", "board.yml:4: there is no metric pass@k.\n  Did you mean pass@4?"),
        ("metrics: [pass^0]", "board.yml:2: there is no metric pass^0."),
        ("rank_by: BLEU", "board.yml:2: there is no metric BLEU.\n  Did you mean bleu?"),
        ("rank_by: top5", "board.yml:2: there is no metric top5.\n  Use one of: effective, majority"),
        ("rank_by: chrf", "tests.jsonl:2: the board ranks by chrf, but test open has no reference."),
    ],
)
def test_a_wrong_metric_is_an_error_with_its_line(site, setting, message):
    tests = [*ones(1), {"id": "open", "rule": "recorded"}]
    folder = site.board(tests=tests, runs=repeats(m=["1"]))
    (folder / "board.yml").write_text(f"title: B\n{setting}\n")
    assert message in site.run("check", code=1).err


def test_tau_bench(site):
    with gzip.open(shared("agents") / "runs/gpt-4o.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    runs = [{"model": "m", "test": r["test"], "repeat": r["trial"], "score": r["reward"]} for r in rows]
    names = [f"pass{sign}{k}" for sign in "^@" for k in (1, 2, 3, 4, 5)]
    tests = [{"id": test} for test in {row["test"] for row in rows}]
    site.board(tests=tests, runs=runs, rule="recorded", metrics=names, rank_by="pass^4")
    site.record()
    shown = site.json("show", "b")
    [entry] = shown["ranking"]
    published = [0.42, 0.2733, 0.22, 0.2, None, 0.42, 0.5667, 0.66, 0.72, None]
    assert list(entry["metrics"].values()) == pytest.approx(published, abs=5e-5)
    assert (entry["recorded_share"], shown["basis"]) == (1, {"rule": 0, "judge": 0, "recorded": 50})
    assert "Scores: 50 recorded" in site.run("show", "b").out


def test_wmt22(site):
    site.public_board("translation", rule="text", metrics=["bleu"], rank_by="chrf")
    site.record()
    ranking = site.ranking("translation")
    published = sorted(jsonl(shared("translation") / "published.jsonl"), key=lambda row: -row["chrf-all"])
    assert {model: entry["metrics"] for model, entry in ranking.items()} == {
        row["model"]: pytest.approx({"bleu": row["bleu-all"] / 100, "chrf": row["chrf-all"] / 100}, abs=1e-11)
        for row in published
    }
    assert list(ranking) == [row["model"] for row in published]
    assert all(0.011 < entry["interval"][1] - entry["interval"][0] < 0.015 for entry in ranking.values())
    assert (ranking["Online-A"]["rank_range"], ranking["LT22"]["rank_range"]) == ([1, 2], [7, 7])


class Corpus:
    """Random sentences, and systems that garble them."""

    def __init__(self, seed, size=20):
        self.random = random.Random(seed)
        self.references = {f"t{at}": [self.sentence()] for at in range(size)}
        for references in list(self.references.values())[::3]:
            references.append(self.garbled(references[0], 0.3))
        self.outputs = {model: self.system(noise) for model, noise in (("a", 0.1), ("b", 0.5), ("c", 1))}

    def sentence(self):
        return " ".join(
            self.random.choices(["the", "cat,", "sat", "on", "a", "mat."], k=self.random.randint(1, 9))
        )

    def garbled(self, text, noise):
        return " ".join(
            self.random.choice("xyza") if self.random.random() < noise else w for w in text.split()
        )

    def system(self, noise):
        return {test: self.garbled(texts[0], noise) for test, texts in self.references.items()}

    def record(self, site, **settings):
        tests = [{"id": test, "expected": texts, "rule": "text"} for test, texts in self.references.items()]
        site.board(tests=tests, runs=self.outputs, **settings)
        site.record()

    def score(self, name, model):
        texts = [self.outputs[model][test] for test in self.references]
        streams = [[own[at] if at < len(own) else None for own in self.references.values()] for at in (0, 1)]
        return getattr(sacrebleu, f"corpus_{name}")(texts, streams).score / 100


@pytest.mark.parametrize("name", ["bleu", "chrf"])
def test_corpus_scores_and_their_causes_are_sacrebleus(site, name):
    corpus = Corpus(1)
    corpus.outputs["b"]["t2"] = ""
    corpus.record(site, rank_by=name)
    levels = [{model: corpus.score(name, model) for model in "abc"}]
    corpus.references["t3"], corpus.references["t1"] = ["the cat sat"], ["a mat"]
    levels.append({model: corpus.score(name, model) for model in "abc"})
    corpus.outputs["b"] = corpus.system(0.2)
    levels.append({model: corpus.score(name, model) for model in "abc"})
    corpus.record(site)
    for change in site.json("diff", "b", 1, 2)["models"]:
        before, between, after = (level[change["model"]] for level in levels)
        assert (change["before"], change["after"]) == pytest.approx((before, after))
        amounts = change["causes"].get("reference", 0), change["causes"].get("answers", 0)
        assert amounts == pytest.approx((between - before, after - between))
    site.run("verify")


@pytest.mark.parametrize("name", ["bleu", "chrf"])
def test_leaving_out_a_rambling_answer_gives_no_corpus_score(site, name):
    corpus = Corpus(1, size=40)
    corpus.outputs["a"]["t1"] = "and so on " * 200
    corpus.outputs["coy"] = {test: text for test, text in corpus.outputs["a"].items() if test != "t1"}
    corpus.record(site, metrics=[name])
    assert site.ranking()["coy"]["rank"]
    assert site.ranking()["coy"]["metrics"] == {name: None}
    site.board(rank_by=name)
    assert f"coy is unranked: {name} needs a run on every counted test." in site.record().err
    assert [model for model, entry in site.ranking().items() if not entry["rank"]] == ["coy"]
    site.run("verify")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_corpus_score_leaves_out_reasoning_and_splits_chinese(site, language):
    reference, output = "今天天气很好，我们去公园。", "今天天气不错，我们去公园。"
    runs = {"m": {"t": f"<think>Translate.</think>{output}"}}
    site.board(
        tests=[{"id": "t", "expected": reference}], runs=runs, rule="text", language=language, rank_by="bleu"
    )
    site.record()
    wanted = sacrebleu.corpus_bleu([output], [[reference]], tokenize="zh").score / 100
    assert site.ranking()["m"]["score"] == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("scores", "listed"),
    [((1, 0, 1, 0.001), ["t1", "t2"]), ((9, 2, 8, 3), ["t1", "t2"]), ((True, True, False, False), [])],
)
def test_a_runs_own_score_is_a_second_opinion(site, scores, listed):
    runs = [run | {"score": score} for run, score in zip(repeats(m="1100"), scores, strict=True)]
    site.board(tests=ones(4), runs=runs)
    report = site.run("check").out
    assert f"Runs with a score of their own: 4. The rule disagrees on {len(listed)}." in report
    assert [line.split()[1] for line in report.splitlines() if line.startswith("m  ")] == listed
    assert (
        "disagrees with the recorded score on 2 of 4 runs of m: tests t1, t2" in site.record().err
    ) == bool(listed)
    entry = site.ranking()["m"]
    assert (entry["effective"], entry["disagreements"]) == (0.5, len(listed))

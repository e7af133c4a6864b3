"""What a build takes over from those before it: privacy, and which runs answer an earlier question."""

import pytest

OLD = [{"id": f"t{at}", "prompt": f"{at}+{at}", "expected": str(2 * at)} for at in (1, 2, 3)]
NEW = [OLD[0], *({"id": f"t{at}", "prompt": f"{at}+4", "expected": str(at + 4)} for at in (2, 3))]


def answers(tests):
    return {test["id"]: test["expected"] for test in tests}


@pytest.fixture
def built(site):
    site.board(tests=OLD, runs={model: answers(OLD) for model in "ab"}, rule="number")
    site.record()
    return site


def test_a_model_that_has_not_answered_the_new_questions_is_unranked_until_it_has(built):
    built.board(tests=NEW, runs={"a": answers(NEW), "b": answers(OLD)})
    assert "b has not answered the new prompt and reference of: t2, t3" in built.record().err
    for _ in range(2):
        ranking = built.ranking()
        assert (ranking["a"]["rank"], ranking["a"]["effective"]) == (1, 1)
        assert (ranking["b"]["rank"], ranking["b"]["coverage"]) == (None, pytest.approx(1 / 3))
        assert "nothing differs" in built.record().out
        built.board(rule="number", description="Later.")
        built.record()
    built.board(runs={model: answers(NEW) for model in "ab"})
    assert "has not answered" not in built.record().err
    assert built.ranking()["b"]["rank"] == 1
    built.run("verify")


def test_old_runs_count_again_when_their_question_is_back(built):
    built.board(tests=NEW)
    built.record()
    built.board(tests=OLD)
    built.record()
    assert [entry["coverage"] for entry in built.ranking().values()] == [1, 1]


def test_a_model_can_lose_all_of_its_runs(built):
    tests = [{**test, "prompt": "0", "expected": "0"} for test in OLD]
    built.board(tests=tests, runs={"a": answers(tests), "b": answers(OLD)})
    built.run("build")
    assert (built.ranking()["b"]["rank"], built.ranking()["b"]["runs"]) == (None, 0)
    built.run("verify")


@pytest.mark.parametrize(("more", "coverage"), [({"date": "2026-12-01"}, 1), ({"latency_s": 3}, 0)])
def test_the_same_answer_is_new_only_with_a_date(site, more, coverage):
    runs = [{"model": "a", "test": "t", "output": "7"}]
    site.board(tests=[{"id": "t", "prompt": "2+2", "expected": "4"}], runs=runs, rule="number")
    site.record()
    site.board(tests=[{"id": "t", "prompt": "3+4", "expected": "7"}], runs=[runs[0] | more])
    site.record()
    assert site.ranking()["a"]["coverage"] == coverage


@pytest.mark.parametrize(
    "change", [{"prompt": "One plus one"}, {"expected": "3"}, {"prompt": " 1+1\r\n", "expected": "3"}]
)
def test_a_prompt_alone_or_a_reference_alone_is_a_correction(built, change):
    built.board(tests=[OLD[0] | change, *OLD[1:]])
    built.record()
    assert built.ranking()["a"]["coverage"] == 1


@pytest.mark.parametrize(
    ("exported", "published"),
    [
        ("id,prompt,expected\nt,Zanzibar quagga,1\n", False),
        ("id,prompt,expected,private\nt,Zanzibar quagga,1,\n", False),
        ("id,prompt,expected,private\nt,Zanzibar quagga,1,false\n", True),
    ],
)
def test_a_private_test_stays_private_until_it_says_otherwise(site, exported, published):
    site.board(runs={"a": {"t": "1"}}, rule="number")
    site.write("content/boards/b/tests/t.csv", "id,prompt,expected,private\nt,Zanzibar quagga,1,true\n")
    site.record()
    site.write("content/boards/b/tests/t.csv", exported)
    site.board(runs={"a": {"t": "2"}})
    site.run("build")
    assert any(b"quagga" in data for data in site.files("site").values()) == published
    site.run("check", "--public", code=0 if published else 1)


def test_a_public_repository_passes_once_the_private_test_is_gone_and_its_history_accepted(site):
    tests = [OLD[0], OLD[1] | {"private": True}]
    site.board(tests=tests, runs={"a": answers(tests)}, rule="number")
    site.record()
    site.board(rule="number", public_history=True)
    assert "holds private tests: 1" in site.run("check", "--public", code=1).err
    site.board(tests=OLD[:1], runs={"a": answers(OLD[:1])}, rule="number")
    assert "public_history: true" in site.run("check", "--public", code=1).err
    site.board(rule="number", public_history=True)
    site.run("check", "--public")


@pytest.mark.parametrize(("column", "mark"), [("private", "yes"), ("Confidential", "yes"), ("private", "t")])
def test_a_run_that_is_marked_private_is_never_published_unnoticed(site, column, mark):
    site.board(tests=OLD[:2], rule="number")
    site.write("content/boards/b/runs/a.csv", f"model,test,output,{column}\na,t1,2,no\na,t2,4,{mark}\n")
    for _ in range(2):  # the second time from the cache
        assert "a.csv:3: this run is marked private, but test t2 is not" in site.run("build", code=1).err
    site.board(tests=[OLD[0], OLD[1] | {"private": True}])
    site.record()


def test_an_emptied_list_of_withheld_answers_is_an_error(built):
    built.write("content/boards/b/withheld.yml", "")
    assert "would be published again" in built.run("build", code=1).err

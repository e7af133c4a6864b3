"""Files of votes: spellings, faults, and what `init` makes of other layouts."""

import re

import pytest

from rankpress.record.history import open_history
from tests.support import shared
from tests.votes.boards import LADDER, scores, vote_board, votes


@pytest.mark.parametrize(
    ("winner", "share"),
    [
        *(
            (each, 0)
            for each in ("model_a", "Model A", "A", "left", "first", "A>>B", "[[A]]", "model_1", "x")
        ),
        *((each, 1) for each in ("model_b", "b", "RIGHT", "response_2", "B>A", "y")),
        *((each, 0.5) for each in ("tie", "tie (bothbad)", "both_bad", "Draw", "A=B")),
    ],
)
def test_usual_spellings_of_the_winner(site, winner, share):
    vote_board(site, votes(("x", "y", winner, 1)))
    site.record()
    assert [vote.preference for vote in open_history("b")[0].votes] == [share]


def test_models_called_a_and_b(site):
    vote_board(site, votes(("b", "a", "a", 3), ("b", "a", "b", 1), ("c", "a", "c", 1), ("a", "c", "tie", 1)))
    site.record()
    assert scores(site)["a"] > scores(site)["b"]
    vote_board(site, votes(("b", "a", "a", 3)))
    assert "votes.jsonl:1: the winner is ambiguous" in site.run("check", code=1).err


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("x,x,tie,,t", "this is a vote of x against itself."),
        ("x,y,z,,t", "winner cannot be 'z'."),
        ("x,y,1,,t", "winner cannot be '1'."),
        ("x,y,,,t", "the vote has no winner."),
        ("x,,tie,,t", "the vote has no valid model_b."),
        ("x,y,,1.5,t", "preference cannot be '1.5'."),
        ("x,y,,nan,t", "the vote has no winner."),
        ("x,y,x,0.9,t", "the winner is x, but the preference of 0.9 is for the other model."),
        ("x,y,tie,,u", "there is no test u."),
    ],
)
def test_a_fault_names_its_file_and_line(site, row, message):
    text = f"model_a,model_b,winner,preference,test\nx,y,tie,,t\n{row}\n"
    vote_board(site, text, "v.csv", tests=[{"id": "t"}])
    assert f"votes/v.csv:3: {message}" in site.run("build", code=1).err
    assert not (site.root / "builds").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rank_by": "win-rate"}, "a win rate needs a baseline."),
        ({"baseline": "xx"}, "there is no model xx."),
        ({"control": "length"}, "votes.jsonl:1: control: length needs the length of both answers."),
        ({"rank_by": "effective"}, "no figure that uses them."),
        ({"average": "categories"}, "rating is not an average of categories."),
    ],
)
def test_settings_that_do_not_fit(site, settings, message):
    vote_board(site, LADDER, **settings)
    assert message in site.run("check", code=1).err


def test_a_private_mark_on_a_vote_is_not_ignored(site):
    vote_board(site, votes(("x", "y", "tie", 1), private=True, reason="Secret."))
    assert "this vote is marked private, but its test is not." in site.run("check", code=1).err


def test_a_folder_of_notes_is_no_misspelt_folder_of_votes(site):
    vote_board(site, LADDER)
    site.write("content/boards/b/notes/todo.txt", "Later.")
    site.run("check")


def started(site, source, *options):
    site.run("init", ".", "--from", source, "--board", "b", *options)
    site.record()
    return site.ranking()


def test_llmfao_has_its_published_ranks(site):
    table = re.findall(
        r"^\| (\d+) \| (.+?) \| (\d+) \|.* (\S+) \|$", shared("votes/SOURCE.md").read_text(), re.M
    )
    ranking = started(site, shared("votes"))
    found = [(str(e["rank"]), model, str(e["votes"]), f"{e['score']:.1f}") for model, e in ranking.items()]
    assert found == table
    assert len(found) == 59
    build = open_history("b")[0]
    answered = {(model, run.test) for model in ranking for run in build.runs(model).load()}
    assert answered >= {(model, vote.test) for vote in build.votes for model in vote[:2]}
    assert all(test.prompt for test in build.snapshot.in_order)


def published_win_rates(heading):
    section = shared("win-rates/SOURCE.md").read_text().split(f"## Figures on {heading}")[1].split("\n## ")[0]
    return {
        model: float(rate) / 100 for model, rate in re.findall(r"^\| (\S+) \| ([\d.]+) \|", section, re.M)
    }


def test_alpaca_eval_annotations_give_their_win_rates(site):
    started(site, shared("win-rates/results"))
    assert scores(site) == pytest.approx(
        published_win_rates("the 120") | {"gpt4_1106_preview": 0.5}, abs=1e-6
    )
    assert {files.count for files in open_history("b")[0].manifest.models.values()} == {120}


def test_alpaca_eval_preferences_with_and_without_control(site):
    started(site, shared("win-rates/preferences.csv"))
    assert scores(site) == pytest.approx(published_win_rates("all 805") | {"baseline": 0.5}, abs=1e-6)
    site.board(rank_by="win-rate", baseline="baseline", control="length")
    assert "now controlled for length" in site.record().out
    assert scores(site)["claude-2"] > scores(site)["FuseChat-Llama-3.2-1B-Instruct"]
    assert {cause for each in open_history("b")[1].changes.models for cause in each.causes} == {"method"}


def test_two_layouts_may_hold_the_same_votes(site):
    assert "two layouts" in site.run("init", ".", "--from", shared("win-rates"), code=1).err


def test_arena_conversations_keep_each_votes_own_answers(site):
    def chat(answer):
        return [{"role": "user", "content": "Hi?"}, {"role": "assistant", "content": answer}]

    rows = [
        {
            "model_a": "x",
            "model_b": "y",
            "winner": winner,
            "conversation_a": chat(a),
            "conversation_b": chat("Yo"),
        }
        for winner, a in (("model_a", "Hello"), ("model_b", "Hm"), ("model_a", "Hello"))
    ]
    started(site, site.write("arena.jsonl", rows), "--rank-by", "rating")
    build = open_history("b")[0]
    answers = {run.test: run.output for run in build.runs("x").load()}
    assert {answers[vote.test]: (vote.preference, n) for vote, n in build.votes.items()} == {
        "Hello": (0, 2),
        "Hm": (1, 1),
    }
    assert len({(test.prompt, test.group) for test in build.snapshot.in_order}) == 1


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("winner,loser\nx,y\nx,y\ny,x\n", []),
        ("model_a,model_b,winner_model_a,winner_model_b,winner_tie\nx,y,1,0,0\ny,x,0,0,1\ny,x,0,0,1\n", []),
        ("one,two,best\nx,y,x\ny,x,x\nx,y,y\n", ["model_a=one", "model_b=two", "winner=best"]),
    ],
)
def test_other_layouts(site, text, options):
    started(site, site.write("v.csv", text), *(word for option in options for word in ("--column", option)))
    assert scores(site) == pytest.approx({"x": 1060.206, "y": 939.794}, abs=1e-3)


def test_the_fix_for_a_length_with_a_comma_is_a_whole_number(site):
    vote_board(site, 'model_a,model_b,winner,length_a\nx,y,tie,"1,200"\n', "v.csv")
    assert "Write the number of characters, such as 1200." in site.run("check", code=1).err

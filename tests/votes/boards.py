"""Boards of votes for the tests."""

import json

from tests.judge.server import answers_in


def votes(*rows, **cells):
    """Each row is model_a, model_b, the winner and how many times."""
    return [
        {"model_a": a, "model_b": b, "winner": winner, **cells}
        for a, b, winner, count in rows
        for _ in range(count)
    ]


# Strengths of 4, 2 and 1 explain these exactly.
LADDER = votes(
    *[("x", "y", "x", 8), ("y", "x", "y", 4)],
    *[("y", "z", "y", 8), ("y", "z", "z", 4)],
    *[("x", "z", "x", 8), ("x", "z", "z", 2)],
)


def vote_board(site, rows, file="votes.jsonl", **parts):
    site.board(**{"rank_by": "rating"} | parts)
    site.write(f"content/boards/b/votes/{file}", rows)


def scores(site, *options):
    return {model: entry["score"] for model, entry in site.ranking("b", *options).items()}


def prefers(quality):
    """A judge for which the answer with more of `quality` is better."""

    def decide(body):
        first, second = map(quality, answers_in(body))
        label = "tie" if first == second else "first" if first > second else "second"
        return json.dumps({"reason": f"It is {label}.", "label": label})

    return decide


def by_number(answer):
    return int(answer.split()[-1])


def judged_board(site, server, tests=40, **settings):
    """The baseline's answers have quality 5. `new` is better on three tests in five, and `old` on one."""
    quality = {"base": [5] * 5, "new": [9, 8, 7, 2, 1], "old": [6, 4, 3, 2, 0]}
    runs = {model: {f"t{n}": f"quality {own[n % 5]}" for n in range(tests)} for model, own in quality.items()}
    prompts = [{"id": f"t{n}", "prompt": f"Write poem {n}."} for n in range(tests)]
    settings = {"rank_by": "win-rate", "baseline": "base", "judge": server.settings()} | settings
    site.board(tests=prompts, runs=runs, **settings)
    server.decide = prefers(by_number)
    return runs

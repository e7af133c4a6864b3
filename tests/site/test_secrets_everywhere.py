"""Random series of ordinary edits never bring a secret onto the site, never stop a build, and hide no more.

SECRET_SEEDS=50 tries more series.
"""

import os
import random
import re
import shutil

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from tests.judge.server import answers_in, verdict
from tests.site.reading import published_text

SEEDS = range(int(os.environ.get("SECRET_SEEDS", "4")))
STEPS = 7
MODELS = "ann", "bob"
INSTRUCTION = "You are a careful assistant. Reply briefly."
REFUSAL = "I am sorry, but I cannot help with that."
# Each marker is set in one of these, which every encoding of the site changes in its own way.
WORDINGS = (
    "Plain words around {} and no more",
    'He said "{}" <b>& left</b>, it\'s so',
    "First line\n\t{} on C:\\new\\table",
    "Größe von {} ist 大きい 🙂 oder nicht",
    r"Simplify $\frac{{1}}{{2}} + x^2$ for {} at once",
    "{} " + "and a long tail that is clipped " * 20,
)
WRAPPINGS = "{}", "{}<|im_end|>", "<think>Let me see about this.</think>{}"
QUERY = """---
title: All of it
board: b
build: 1
---
```query
select * from results
```
```query
select * from tests
```
```query
select * from labels
```
```query
select * from verdicts
```
"""


class World:
    """An owner's board as plain data, and the markers that must be off and on the site."""

    def __init__(self, site, server, seed):
        self.site, self.server, self.chance = site, server, random.Random(seed)
        self.board, self.names, self.count = "b", {model: model for model in MODELS}, 0
        self.labels, self.votes, self.secret, self.log = [], [], set(), []
        self.tests = [self.new_test() for _ in range(5)]
        for test in self.tests:  # so many share these that they are no secrets
            test["answers"] = test["cleaned"] = dict.fromkeys(MODELS, REFUSAL)
            test["turns"] = [{"role": "system", "content": INSTRUCTION}]
            test["fixed"] = True
        self.tests += [self.new_test() for _ in range(4)]
        self.renumber()

    def text(self):
        self.count += 1
        return self.chance.choice(WORDINGS).format(f"mark{self.count:04}x").strip()

    def new_test(self):
        cleaned = {model: self.text() for model in MODELS}
        answers = {model: self.chance.choice(WRAPPINGS).format(text) for model, text in cleaned.items()}
        reference = self.chance.choice(
            [{"expected": self.text()}, {"expected_all": [self.text(), self.text()]}]
        )
        rule = "judge" if self.chance.random() < 0.4 else "answer"
        own = {"question": self.text(), "reference": reference, "rule": rule, "turns": [], "private": False}
        own |= {"picture": markers(self.text()).pop(), "status": "ok"}
        return own | {"answers": answers, "cleaned": cleaned, "withheld": set(), "fixed": False}

    def any_test(self, **wanted):
        fitting = [t for t in self.tests if not t["fixed"] and all(t[k] == v for k, v in wanted.items())]
        return self.chance.choice(fitting) if fitting else self.add_test()

    def add_test(self):
        self.tests.append(test := self.new_test() | {"id": f"new{self.count}"})
        return test

    def make_private(self):
        test = self.any_test()
        test["private"] = True
        self.secret |= markers([test["question"], test["reference"], test["answers"], test["picture"]])

    def withhold(self):
        test, model = self.any_test(private=False), self.chance.choice(MODELS)
        test["withheld"].add(model)
        self.secret |= markers(test["answers"][model])

    def renumber(self):
        self.chance.shuffle(self.tests)
        for number, test in enumerate(self.tests, 1):
            test["id"] = str(number)

    def rename_test(self):
        self.any_test()["id"] = f"renamed{len(self.log)}"

    def rename_model(self):
        self.names[self.chance.choice(MODELS)] = f"model{len(self.log)}"

    def move_board(self):
        shutil.rmtree(self.site.root / "content/boards" / self.board)
        self.board = f"board{len(self.log)}"

    def delete_test(self):
        self.tests.remove(self.any_test())

    def label(self):
        for test in self.tests:
            self.labels.append((test, self.chance.choice(MODELS), self.chance.random() < 0.5))

    def vote(self):
        self.votes = [(test, f"I prefer {test['cleaned']['ann']}") for test in self.tests]

    def add_turn(self):
        first, model = self.hidden_answer()
        reply = self.chance.choice([first["answers"][model], first["cleaned"][model]])
        turns = [{"role": "user", "content": first["question"]}, {"role": "assistant", "content": reply}]
        self.add_test()["turns"] = turns

    def add_example(self):
        first, model = self.hidden_answer()
        self.add_test()["example"] = f"Q: {first['question']}\nA: {first['cleaned'][model]}\n\nQ: "

    def fail_privately(self):
        test = self.any_test(private=True)
        if test["private"]:
            test["status"] = f"blocked term {markers(test['question']).pop()}"

    def quote_in_answer(self):
        first, model = self.hidden_answer()
        test = self.add_test()
        test["answers"]["ann"] += f"\nAs I said: {first['cleaned'][model].upper()}"
        test["quotes"] = True

    def hidden_answer(self):
        hidden = [(t, m) for t in self.tests for m in MODELS if t["private"] or m in t["withheld"]]
        hidden = [(test, model) for test, model in hidden if not test.get("quotes")]
        return self.chance.choice(hidden) if hidden else (self.any_test(), "bob")

    def write(self):
        def asked(test):
            return [*test["turns"], {"role": "user", "content": test.get("example", "") + test["question"]}]

        tests = [
            {key: test[key] for key in ("id", "rule", "private")}
            | {"prompt": asked(test) if test["turns"] else asked(test)[0]["content"], **test["reference"]}
            | {"images": [f"images/{test['picture']}.png"], "length": len(test["question"]) // 50}
            for test in self.tests
        ]
        runs = [
            {"model": self.names[model], "test": test["id"], "output": output, "status": test["status"]}
            | (
                {"messages": [*asked(test), {"role": "assistant", "content": output}]}
                if test["turns"]
                else {}
            )
            for test in self.tests
            for model, output in test["answers"].items()
        ]
        labels = {
            (test["id"], model): {"test": test["id"], "output": test["cleaned"][model], "correct": correct}
            | {"by": "a-model", "kind": "model"}
            for test, model, correct in self.labels
            if any(test is each for each in self.tests)
        }
        settings = {"judge": self.server.settings(), "count": "all", "pictures": True, "facets": ["length"]}
        folder = self.site.board(self.board, tests, runs, labels=list(labels.values()), **settings)
        (folder / "images").mkdir(exist_ok=True)
        for test in self.tests:
            (info := PngInfo()).add_text("Title", test["picture"])
            Image.new("RGB", (2, 2)).save(folder / f"images/{test['picture']}.png", pnginfo=info)
        pair = {"model_a": self.names["ann"], "model_b": self.names["bob"], "winner": "model_a"}
        votes = [pair | {"test": t["id"], "reason": why} for t, why in self.votes if t in self.tests]
        if votes:
            self.site.write(folder / "votes/votes.jsonl", votes)
        self.write_withheld(folder)

    def write_withheld(self, folder):
        """An owner adds entries and removes none, so an old entry may name another answer by now."""
        path = folder / "withheld.yml"
        old = path.read_text() if path.exists() else ""
        entries = [
            f"- {{model: {self.names[model]}, test: '{test['id']}', reason: Personal data.}}\n"
            for test in self.tests
            for model in sorted(test["withheld"])
            if (self.board, model) not in test.setdefault("listed", set())
        ]
        for test in self.tests:
            test.setdefault("listed", set()).update((self.board, model) for model in test["withheld"])
        if entries:
            path.write_text(old + "".join(entries))


def markers(value):
    return set(re.findall(r"mark\d{4}x", str(value).lower()))


EDITS = (
    *(World.make_private, World.withhold, World.renumber, World.rename_test, World.rename_model),
    *(
        World.move_board,
        World.delete_test,
        World.label,
        World.vote,
        World.add_turn,
        World.quote_in_answer,
        World.add_example,
        World.fail_privately,
    ),
)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_series_of_edits_publishes_a_secret(site, server, seed):
    server.decide = lambda body: verdict(reason=f"It says {answers_in(body)[0]}")
    world = World(site, server, seed)
    for step in range(STEPS):
        edits = world.chance.sample(EDITS, 2) if step else []
        for edit in [World.make_private, World.withhold] if step == 1 else edits:
            world.log.append(edit.__name__)
            edit(world)
        world.write()
        site.run("judge", world.board)
        site.run("build")
        site.write("content/notes/all.md", QUERY)

        files = published_text(site.root / "site")
        leaks = {(name, word) for name, text in files.items() for word in markers(text) & world.secret}
        assert leaks == set(), world.log
        newest = "".join(text for name, text in files.items() if name.startswith(f"{world.board}/"))
        questions = markers([(t["question"], t["picture"]) for t in world.tests if not t["private"]])
        assert questions - markers(newest) == set(), world.log
        assert INSTRUCTION in newest
        assert REFUSAL in newest

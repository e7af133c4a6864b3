"""A suite as its owner writes it, and as a build stores it."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StringConstraints

from rankpress.model.changes import Cause
from rankpress.model.schema import Frozen, Text


def _with_weights(boards: Any) -> Any:
    if not isinstance(boards, list | str):
        return boards
    names = [boards] if isinstance(boards, str) else boards
    if not all(isinstance(name, str) for name in names):
        raise ValueError("boards mixes a list with weights.\nWrite [maths, code], or {maths: 2, code: 1}.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{twice[0]} is listed twice.\nFor more weight, write {{{twice[0]}: 2, ...}}.")
    return dict.fromkeys(names, 1)


class SuiteSettings(Frozen):
    """content/suites/<name>.yml."""

    title: Annotated[Text, StringConstraints(min_length=1)]
    description: Text = ""
    boards: Annotated[
        dict[str, Annotated[float, Field(ge=1e-6, le=1e6)]],
        BeforeValidator(_with_weights, json_schema_input_type=dict[str, float] | list[str]),
    ]
    """Each board's folder name with its weight. A list means equal weights."""


class Pin(Frozen):
    """The build of a board that a suite's build rests on."""

    board: str
    title: str
    weight: float
    build: int
    digest: str  # of that build's manifest
    method: str = ""  # a hash of its tests and of how they are scored, by which a renamed board is known


class Contribution(Frozen):
    """A part of a model's change in a suite, already weighted."""

    board: str | None  # None: the suite's own boards or weights changed
    cause: Cause
    amount: float
    rule: str = ""  # where the amount is the effect of one rule
    version: int = 0  # that rule's new one


class Suite(Frozen):
    """What a suite's build stores beside its ranking and its changes. Models go by their main id."""

    pins: tuple[Pin, ...]
    scores: dict[str, dict[str, float]]  # model, then each board that ranks it: from worst, 0, to best, 1
    unranked: dict[str, tuple[str, ...]] = {}  # model to the boards that have its runs but do not rank it
    aliases: dict[str, dict[str, str]] = {}  # model, then board, then its id there if that is another
    contributions: dict[str, tuple[Contribution, ...]] = {}  # since the build before, largest first
    earlier: tuple[Pin, ...] = ()  # of the build before
    realiased: tuple[str, ...] = ()  # models whose aliases differ from the build before
    renamed: dict[str, str] = {}  # boards, from their name in the build before

    @property
    def shares(self) -> dict[str, float]:
        return shares_of(self.pins)

    def id_on(self, board: str, model: str) -> str:
        return self.aliases.get(model, {}).get(board, model)

    def ranks(self, model: str) -> bool:
        return len(self.scores.get(model, ())) == len(self.pins)

    def lacking(self, model: str) -> list[Pin]:
        """The boards that keep a model from a rank."""
        return [pin for pin in self.pins if pin.board not in self.scores[model]]


def shares_of(pins: tuple[Pin, ...]) -> dict[str, float]:
    """How much of the suite's score each board makes up."""
    total = sum(pin.weight for pin in pins)
    return {pin.board: pin.weight / total for pin in pins}

"""The option that the model chose: a letter, or one of the rule's class labels."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from rankpress.model.board import Classes as ClassNames
from rankpress.model.board import Test
from rankpress.model.messages import because, clip
from rankpress.model.problems import suggest
from rankpress.model.schema import Text, Texts
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding, RuleError
from rankpress.scoring.checks.number import decimal_separator
from rankpress.scoring.checks.worded import WordedCheck, right, wrong
from rankpress.scoring.final_answer.choosing import Candidate, Kind, final_answer
from rankpress.scoring.final_answer.classes import YES_NO, Classes, name_key
from rankpress.scoring.final_answer.normalising import Rewritten
from rankpress.scoring.final_answer.numbers import Numbers
from rankpress.scoring.final_answer.options import Options, listed_options, options_in
from rankpress.scoring.final_answer.references import amount_in, as_reply
from rankpress.scoring.final_answer.reply import Reply, reply_in
from rankpress.scoring.final_answer.vocabulary import ENGLISH, Vocabulary

_Reading = tuple[Kind, Mapping[Any, str]]  # with the class for each value that the kind reads


def _with_synonyms(options: Any) -> Any:
    if isinstance(options, list | tuple) and all(isinstance(label, str | int | float) for label in options):
        return dict.fromkeys(options, ())
    if isinstance(options, dict):
        return {label: () if synonyms in ("", None) else synonyms for label, synonyms in options.items()}
    return options


class ChoiceCheck(WordedCheck):
    reads_text_only = True

    options: Annotated[
        dict[Text, Texts],
        BeforeValidator(_with_synonyms, json_schema_input_type=list[Text] | dict[str, Texts | None]),
    ] = {}
    """Class labels: a list, or each label with its synonyms. Without them the answer is a letter."""
    classes: ClassNames | None = None
    """The answer is one of these. Default: the board's classes."""
    multiple: bool = False
    """The answer is a set of options, such as A, C. It must be the expected set."""

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        owners: dict[str, str] = {}
        for label, synonyms in self.options.items():
            for name in map(name_key, (label, *synonyms)):
                if not name:
                    raise ValueError("an option or synonym is empty.\nRemove it.")
                if owners.setdefault(name, label) != label:
                    raise ValueError(f"{name} stands for both {owners[name]} and {label}.\nKeep one of them.")
        return self

    def with_classes(self, classes: tuple[str, ...]) -> Self:
        return self.model_copy(update={"classes": classes}) if self.classes is None else self

    @cached_property
    def _names(self) -> dict[str, str]:
        """The class for each `name_key`. Classes such as $ and $$, which share one, must be given exactly."""
        synonyms = self.options or dict.fromkeys(self.classes or (), ())
        names = {(name_key(name), label) for label, own in synonyms.items() for name in (label, *own)}
        shared = Counter(key for key, _ in names)
        return {key: label for key, label in sorted(names) if key and shared[key] == 1}

    def reads_language(self) -> bool:
        return bool(self.options or self.classes)

    def admit(self, test: Test, language: str) -> None:
        self._targets(test)

    def prepare(self, context: Context) -> Checker:
        languages, point = self.languages(context), decimal_separator(context.language) or "."
        labels = frozenset(self.options or self.classes or ())
        kind_of = cache(partial(_kind_of, self._names))
        known: dict[object, list[frozenset[str]]] = {}

        def check(answer: Answer, test: Test) -> Finding:
            if (targets := known.get(key := (test.expected, test.expected_all))) is None:
                targets = known[key] = self._targets(test)
            text, multiple = answer.text, self.multiple or bool(test.expected_all)
            if text in labels:
                reply = Reply(Rewritten(text), test.prompt, ENGLISH)
                return compare_options(reply, Candidate(text, 0, len(text), text), True, targets)
            reply = reply_in(text, test.prompt, languages)
            if labels:
                found, bare = _class_in(reply, self._names, *kind_of(multiple, point, reply.words))
            else:
                found, bare = final_answer(reply, options_in(test.prompt, multiple, numbered=False))
            finding = compare_options(reply, found, bare, targets)
            return finding._replace(extracted=None) if self.classes and found and found.fault else finding

        return check

    def _targets(self, test: Test) -> list[frozenset[str]]:
        if not test.expected:
            raise RuleError(
                "the choice check needs an expected value.", "Add expected with the right option."
            )
        targets = [self._target(written) for written in test.expected_all or test.expected]
        # For a set, the list [A, C] means both. [A C, B D] gives two sets, of which either counts.
        if test.expected_all or (self.multiple and all(len(target) == 1 for target in targets)):
            return [frozenset().union(*targets)]
        return targets

    def _target(self, written: str) -> frozenset[str]:
        if not (labels := self.options or self.classes):
            if found := Options({}, self.multiple).whole(as_reply(written, ENGLISH)):
                return frozenset(map(str, found.values))
            raise RuleError(
                f"expected is “{clip(written, 60)}”, which is not an option letter.",
                "Write one letter from A to Z. For several letters set multiple, and for labels set options.",
            )
        items = re.split(r"[,;\n]", written.strip("[]")) if self.multiple else [written]
        for names in [written], [written.strip("()[]")], items:
            named = [name if name in labels else self._names.get(name_key(name)) for name in names]
            if all(named):
                return frozenset(map(str, named))
        among = "rule's options" if self.options else "classes"
        what = f"expected is “{clip(written, 60)}”, which is not one of the {among}."
        raise RuleError(what, suggest(written, labels))


def _kind_of(names: Mapping[str, str], multiple: bool, point: str, words: Vocabulary) -> _Reading:
    """Classes that are all letters, all numbers, or yes and no, are read as such answers are."""
    letters = {key.upper(): name for key, name in names.items() if re.fullmatch("[a-z]", key)}
    numbers = {amount.value: names[key] for key in names if (amount := amount_in(key)) and not amount.unit}
    said = {YES_NO[ENGLISH].names.get(key): name for key, name in names.items()}
    if len(letters) == len(names):
        return Options({}, multiple), letters
    if len(numbers) == len(names):
        return Numbers(point, multiple), numbers
    if len(said) == len(names) and None not in said and not multiple:
        return YES_NO[words], said
    return Classes(names, multiple), {name: name for name in names.values()}


def _class_in(
    reply: Reply, names: Mapping[str, str], kind: Kind, classes: Mapping[Any, str]
) -> tuple[Candidate | None, bool]:
    """The prompt may list the classes as options, so that a reply names one by its letter."""
    listed = listed_options(reply.prompt).items()
    labels = {label: name for label, key in listed if (name := names.get(key) or names.get(label.lower()))}
    if len(labels) > 1:
        found, bare = final_answer(reply, options_in(reply.prompt, kind.multiple))
        if found and not found.fault:
            return _as_class(found, labels), bare
    found, bare = final_answer(reply, kind)
    return (_as_class(found, classes) if found and not found.fault else found), bare


def _as_class(found: Candidate, classes: Mapping[Any, str]) -> Candidate | None:
    names = [classes.get(each.value) for each in found.members or (found,)]
    if None in names:
        return None
    members = tuple(found._replace(value=name, members=()) for name in names)
    return found._replace(shown=", ".join(sorted({*map(str, names)})), members=members)


def compare_options(
    reply: Reply, found: Candidate | None, bare: bool, targets: Sequence[frozenset[str]]
) -> Finding:
    if found is None:
        return Finding(0, because("choice.none"), bare=False)
    if not found.fault and found.values in targets:
        return right(reply, found, bare, "choice.right_set" if len(found.values) > 1 else "choice.right")
    if found.fault == "several":
        return wrong(reply, found, bare, "choice.several")
    expected = " | ".join(", ".join(sorted(target)) for target in targets)
    return wrong(reply, found, bare, "choice.wrong", expected=expected)

"""The option that the model chose: a letter, or one of the rule's class labels."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from rankpress.model.board import Classes, Test, class_key
from rankpress.model.messages import because, clip
from rankpress.model.problems import suggest
from rankpress.model.schema import Text, Texts
from rankpress.scoring.checks.base import Answer, Checker, Context, Finding, RuleError
from rankpress.scoring.checks.worded import WordedCheck
from rankpress.scoring.final_answer.final import final_answer
from rankpress.scoring.final_answer.languages.detection import built_in_languages
from rankpress.scoring.final_answer.languages.vocabulary import Vocabulary
from rankpress.scoring.final_answer.normalising import spaced, unspaced, without_latex_spacing
from rankpress.scoring.final_answer.options.class_names import LabelReader, Labels, label_key
from rankpress.scoring.final_answer.options.letters import LetterReader
from rankpress.scoring.final_answer.options.rivals import OptionReader

Options = frozenset[str]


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
    classes: Classes | None = None
    """The answer is one of these. Default: the board's classes."""
    multiple: bool = False
    """The answer is a set of options, such as A, C. It must be the expected set."""

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        owners: dict[str, str] = {}
        for label, synonyms in self.options.items():
            for name in map(label_key, (label, *synonyms)):
                if not name:
                    raise ValueError("an option or synonym is empty.\nRemove it.")
                if owners.setdefault(name, label) != label:
                    raise ValueError(f"{name} stands for both {owners[name]} and {label}.\nKeep one of them.")
        return self

    def with_classes(self, classes: tuple[str, ...]) -> Self:
        return self.model_copy(update={"classes": classes}) if self.classes is None else self

    @cached_property
    def _labels(self) -> Labels | None:
        spellings = {name: (class_key(name),) for name in self.classes or ()}
        return Labels(self.options or spellings) if self.options or spellings else None

    def admit(self, test: Test, language: str) -> None:
        self._targets(test.expected)

    def prepare(self, context: Context) -> Checker:
        languages = self.languages(context)
        known: dict[tuple[str, ...], list[Options]] = {}

        def check(answer: Answer, test: Test) -> Finding:
            if (targets := known.get(test.expected)) is None:
                targets = known[test.expected] = self._targets(test.expected)
            text = spaced(answer.text)
            found = compare_options(text, self._reader(languages.of(text, test.prompt), test.prompt), targets)
            is_read = found.reason.id in ("choice.right", "choice.right_set", "choice.wrong")
            return found._replace(extracted=None) if self.classes and not is_read else found

        return check

    def _reader(self, words: Vocabulary, prompt: str) -> OptionReader:
        if self._labels:
            return LabelReader(words, prompt, self.multiple, self._labels)
        return LetterReader(words, prompt, self.multiple)

    def _targets(self, expected: tuple[str, ...]) -> list[Options]:
        if not expected:
            raise RuleError(
                "the choice check needs an expected value.", "Add expected with the right option."
            )
        targets = [self._target(written) for written in expected]
        # For a set, the list [A, C] means both. [A C, B D] gives two sets, of which either counts.
        if self.multiple and all(len(target) == 1 for target in targets):
            return [frozenset().union(*targets)]
        return targets

    def _target(self, written: str) -> Options:
        found = self._reader(built_in_languages().english, "").whole(spaced(written))
        if found and isinstance(found.value, frozenset):
            return found.value
        if labels := self.options or self.classes:
            among = "rule's options" if self.options else "classes"
            what = f"expected is “{clip(written, 60)}”, which is not one of the {among}."
            raise RuleError(what, suggest(written, labels))
        raise RuleError(
            f"expected is “{clip(written, 60)}”, which is not an option letter.",
            "Write one letter from A to Z. For several letters set multiple, and for labels set options.",
        )


def compare_options(text: str, reader: OptionReader, targets: Sequence[Options]) -> Finding:
    """`text` is `spaced`."""
    found, bare = final_answer(without_latex_spacing(text), reader)
    if found is None:
        return Finding(0, because("choice.none"), bare=False)
    shown = unspaced(found.shown)
    if found.value in targets:
        reason = because("choice.right_set" if reader.multiple else "choice.right", found=shown)
        return Finding(1, reason, shown, bare, "exact")
    if found.fault == "several":
        reason = because("choice.several", found=shown)
    elif found.fault == "negated":
        reason = because("choice.only_denied", found=shown)
    elif found.fault == "mentioned":
        reason = because("answer.echoed", found=shown)
    else:
        expected = " | ".join(", ".join(sorted(target)) for target in targets)
        reason = because("choice.wrong", found=shown, expected=expected)
    return Finding(0, reason, shown, bare)

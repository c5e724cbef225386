"""A question with one cell, setting and set of conventions laid over it, and `--set` over those."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec import structs

from exgen.errors import ExgenError, located, suggest
from exgen.formula.naming import assumed_name, gradient_name, step_name
from exgen.formula.parse import parse
from exgen.formula.tree import Node, constant, name, replace, walk
from exgen.question import conventions, labels
from exgen.question.givens import Given, read_given
from exgen.question.load import Question
from exgen.question.repeat import steps_by_name, unroll, with_model_formulas
from exgen.question.schema import Ask, Overlay
from exgen.scheme import AnswerKind

MAX_NAMES = 200


@dataclass(frozen=True)
class Options:
    """What a caller chooses about a question, other than the seed."""

    cell: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict)  # as written under [given]
    conventions: Mapping[str, str | int] = field(default_factory=dict)
    answer: AnswerKind | None = None  # for the parts that do not say
    asks: tuple[Ask, ...] | None = None  # in place of the question's own
    example: bool = False  # use the numbers that the author chose for a worked example
    conditions: bool = True  # without them, the remarks that rest on them go too
    marked: bool = False  # students answer it for marks, so even fixed numbers must suit a calculator


class Assumption(NamedTuple):
    """A value that one part tells the student to take."""

    part: int  # from 0
    name: str  # of the quantity that it replaces
    gradient: tuple[str, str] | None = None  # (of, by), if that quantity is a gradient

    @property
    def given(self) -> str:
        """The name that the value is drawn under."""
        return assumed_name(self.name, self.part)


class Scenario:
    """`givens` are drawn, `computed` are givens worked out from others, and a name in `formulas` too is pinned."""

    def __init__(self, question: Question, options: Options, setting: str | None = None) -> None:
        self.question, self.options, self.setting = question, options, setting
        self.fields: dict[str, str] = {}  # where each name was last defined, for errors
        self.used: set[str] = set()  # the conventions that bear on this question
        with located(question.file):
            with located(question.file, "conventions"):
                self.conventions = conventions.choose(question.content.conventions, options.conventions)
            self._specs: dict[str, Any] = {}
            self._texts: dict[str, str] = {}
            self.content = Overlay()
            for prefix, overlay in self._overlays():
                self._lay(prefix, overlay)
            if not options.conditions:
                plain = {
                    key: getattr(question.content, key)
                    for key in ("title", "why", "forecast", "remark", "check", "claim")
                }
                self.content = structs.replace(self.content, where=(), **plain)
            self.asks = options.asks or self.content.ask
            self._read_formulas()
            self._read_givens()

    def read(self, text: str) -> Node:
        """A formula as this course has it."""
        return replace(conventions.expand(parse(text), self.conventions), self.aliases)

    def _overlays(self) -> Iterator[tuple[str, Overlay]]:
        content, cell = self.question.content, self.options.cell
        for twice in sorted(content.given.keys() & content.model.keys()):
            raise ExgenError(
                f"'{twice}' is both a given and a formula",
                "Give an updated value a new name, as in w_new. To fix a formula's value, use [pin].",
                field=f"model.{twice}",
            )
        yield "", content
        for convention, overlays in content.under.items():
            for option, overlay in overlays.items():
                with located(self.question.file, f"under.{convention}"):
                    conventions.choose({convention: option})
                self.used.add(convention)
                if self.conventions[convention] == option:
                    yield f"under.{convention}.{option}.", overlay
        if self.setting is not None:
            yield f"settings.{self.setting}.", content.settings[self.setting]
        if cell is not None:
            if cell not in content.cells:
                raise ExgenError(f"there is no cell '{cell}'", suggest(cell, content.cells), field="cells")
            yield f"cells.{cell}.", content.cells[cell]
        if self.options.example:
            yield "example.", Overlay(pin=self.content.example)

    def _lay(self, prefix: str, overlay: Overlay) -> None:
        merged: dict[str, Any] = {}
        for key in Overlay.__struct_fields__:
            old, new = getattr(self.content, key), getattr(overlay, key)
            if key in ("where", "check", "claim"):
                merged[key] = (*old, *([new] if isinstance(new, str) else new))
            else:
                merged[key] = old | new if isinstance(old, dict) else new or old
        self.content = structs.replace(self.content, **merged)
        for key, text in overlay.model.items():
            self._specs.pop(key, None)
            self._texts[key], self.fields[key] = text, f"{prefix}model.{key}"
        for key, spec in (overlay.given | overlay.pin).items():
            self._specs[key] = spec
            self.fields[key] = f"{prefix}{'pin' if key in overlay.pin else 'given'}.{key}"

    def _read_formulas(self) -> None:
        if repeat := self.content.repeat:
            for key, text in (self._texts | repeat.each).items():
                with located(
                    self.question.file, f"repeat.each.{key}" if key in repeat.each else self.fields[key]
                ):
                    parse(text)
            repeat = structs.replace(repeat, each=with_model_formulas(repeat.each, self._texts))
            self.content = structs.replace(self.content, repeat=repeat)
        each = repeat.each if repeat else {}
        self.aliases: dict[Node, Node] = {}
        self.steps = steps_by_name(each, repeat.times) if repeat else {}
        if repeat:
            self.aliases = {name(step_name(key, "last")): name(step_name(key, repeat.times)) for key in each}
            self.aliases |= {name(step_name(key, 0)): name(key) for key in each}
        self.written = {*self._texts, *each}
        self.formulas = self.formulas_with({})
        for key in self.formulas:
            self.fields.setdefault(key, f"repeat.each.{self.stem(key)}")
        self._finds = list(self._parsed_finds())
        written = [*map(parse, (*self._texts.values(), *each.values())), *self._finds]
        self._calls = [node for formula in written for node in walk(formula) if node.is_call]
        functions = conventions.functions()
        self.used |= {
            functions[call.options.function] for call in self._calls if call.options.function in functions
        }

    def _parsed_finds(self) -> Iterator[Node]:
        for number, ask in enumerate(self.asks, 1):
            if ask.find:
                with located(self.question.file, f"ask[{number}].find"):
                    yield parse(ask.find)

    def formulas_with(self, changes: Mapping[str, str]) -> dict[str, Node]:
        """The named formulas, repeats unrolled, with some of them written differently."""

        def read(text: str) -> Node:
            return conventions.expand(parse(text), self.conventions)

        def read_all(texts: Mapping[str, str], table: str) -> dict[str, Node]:
            formulas = {}
            for key, text in texts.items():
                with located(
                    self.question.file, self.fields.get(key, "") if table == "model" else f"{table}.{key}"
                ):
                    formulas[key] = read(text)
                if key in changes:  # outside a repeat, a change may build on the right value: L = "2*L"
                    right = {name(key): formulas[key]} if table == "model" else {}
                    formulas[key] = replace(read(changes[key]), right)
            return formulas

        formulas = read_all(self._texts, "model")
        if repeat := self.content.repeat:
            starts = self._specs.keys() - self.steps.keys()  # a value for a step pins it
            formulas |= unroll(read_all(repeat.each, "repeat.each"), repeat.times, {*formulas, *starts})
        return {key: replace(formula, self.aliases) for key, formula in formulas.items()}

    def stem(self, key: str) -> str:
        """`w` for the repeated `w_2`."""
        return self.steps[key].stem if key in self.steps else key

    def assumed_in(self, part: int) -> list[Assumption]:
        return [assumption for assumption in self.assumptions.values() if assumption.part == part]

    def _with_plain_assumptions(self, ask: Ask, position: int) -> Ask:
        """Each assumed value under one spelling: a name or `grad(L, h)`, also where the author gave a part's id."""
        finds = {other.id: other.find for other in self.question.content.ask + self.asks if other.id}
        plain = {}
        for key, spec in ask.assume.items():
            with located(self.question.file, f"ask[{position + 1}].assume.{key}"):
                node = self.read(key if key in self.fields else finds.get(key, key))
                is_gradient = node.calls("grad") and len(node.args) == 2
                if any(not side.is_name for side in (node.args if is_gradient else [node])):
                    raise ExgenError(
                        "only a name or a gradient can be assumed", "Name this formula under [model]."
                    )
            if is_gradient:
                of, by = (side.value for side in node.args)
                assumption = Assumption(position, gradient_name(of, by), (of, by))
            else:
                assumption = Assumption(position, node.value)
            self.assumptions[assumption.given] = assumption
            plain[assumption.name] = spec
        return structs.replace(ask, assume=plain)

    def _read_givens(self) -> None:
        self.assumptions: dict[str, Assumption] = {}  # by the name of its given
        self.asks = tuple(
            self._with_plain_assumptions(ask, position) for position, ask in enumerate(self.asks)
        )
        for key in self.options.values:
            if key not in self._specs and key not in self.formulas:
                remedy = suggest(key, [*self._specs, *self.formulas])
                raise ExgenError(f"there is nothing called '{key}' to set", remedy, field="--set")
            self.fields[key] = f"--set {key}"
        specs = self._specs | dict(self.options.values)
        for given, (position, key, _) in self.assumptions.items():
            specs[given] = self.asks[position].assume[key]
            self.fields[given] = f"ask[{position + 1}].assume.{key}"
        if len(specs) + len(self.formulas) > MAX_NAMES:
            raise ExgenError(f"the question has over {MAX_NAMES} names", "Use arrays, or split the question.")
        for key in sorted({*self._specs, *self.written}):
            if not re.fullmatch(r"(?!(if|else|and|or|not)$)[^\W\d]\w{0,39}", key):
                raise ExgenError(
                    f"'{key}' cannot be a name",
                    "Use up to 40 letters, digits and _, starting with a letter; not if, else, and, or, not.",
                    field=self.fields.get(key, "repeat.each"),
                )
        self.givens: dict[str, Given] = {}
        self.computed: dict[str, Node] = {}
        self.order = list(specs)
        # Every name that a formula may use: the givens, then the formulas with their repeats unrolled.
        self.names = [key for key in specs | self.formulas if key not in self.assumptions]
        for key, spec in specs.items():
            with located(self.question.file, self.fields[key]):
                if isinstance(spec, str) and (value := constant(self.read(spec))) is None:
                    self.computed[key] = self.read(spec)
                else:
                    self.givens[key] = read_given(value if isinstance(spec, str) else spec)
        self._follow_conventions()

    def _follow_conventions(self) -> None:
        """Rewrite the file's classes, labels and weight matrices the course's way.

        `--set` is already so, except that either negative label will do.
        """
        own = conventions.choose(self.question.content.conventions)
        shift = int(self.conventions["first_class"]) - int(own["first_class"])
        negative = -1 if self.conventions["labels"] == "signed" else 0
        classes = labels.classes(self.formulas, self._finds)
        two_valued = labels.first_arguments(
            call for call in self._calls if call.calls("binary") or call.calls("signed")
        )
        if classes or any(map(labels.gives_a_class, self._calls)):
            self.used.add("first_class")
        for key, given in self.givens.items():
            target = self.assumptions[key].name if key in self.assumptions else key  # it follows too
            is_set = key in self.options.values
            with located(self.question.file, self.fields[key]):
                if target in two_valued:
                    if is_set and not self._has_own_labels(key):
                        labels.require_labels(given, negative)
                    given = labels.as_labels(given, negative)
                if target in classes and shift and not is_set:
                    given = given.mapped(lambda value: value + shift)
                if self.rows and len(given.shape) == 2 and not is_set:
                    given = given.transposed()
            self.givens[key] = given

    def _has_own_labels(self, key: str) -> bool:
        """Whether the file itself can draw the values that are set, as it does for a paper that is built again."""
        spec = self._specs.get(key)
        if spec is None or isinstance(spec, str):
            return False
        return labels.values(self.givens[key]) <= labels.values(read_given(spec))

    @property
    def rows(self) -> bool:
        return "vectors" in self.used and self.conventions["vectors"] == "rows"

    @property
    def first_class(self) -> int:
        return int(self.conventions["first_class"]) if "first_class" in self.used else 1

    @property
    def relu_slope_at_zero(self) -> int:
        return int(self.conventions["relu_at_zero"])

    @property
    def title(self) -> str:
        return self.content.title or self.question.title


def is_matrix(written: Node) -> bool:
    """Whether a computed given is written out by rows."""
    return written.is_array and written.args[0].is_array

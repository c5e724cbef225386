"""Claims about a variant, the author's and those that fit any question, worded to have the truth that is wanted."""

from collections.abc import Iterator, Sequence
from functools import partial

from exgen.document import Block, Math, Paragraph, Text
from exgen.errors import ExgenError
from exgen.formula.tree import owner
from exgen.narrate import placeholders
from exgen.narrate.definitions import defined, definition, given_values
from exgen.plan.statement import needed_for
from exgen.question.prose import read_prose
from exgen.question.schema import Claim
from exgen.scheme import Written
from exgen.traps.generic_claims import Fact, Maker, automatic
from exgen.traps.posed_part import SeededRandom, run_on
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant, holds
from exgen.words import Words, listed


class Claims:
    """The claims of one variant, none of them put twice."""

    def __init__(self, variant: Variant, words: Words) -> None:
        self.variant, self.plan, self.words = variant, variant.plan, words
        self._used: list[Claim] = []

    def draw(
        self, answer: Answer, truths: list[bool], rng: SeededRandom, fewest: int
    ) -> list[tuple[Fact, bool]]:
        makers = rng.shuffled(list(self._authored()))
        if not answer.part.ask.puts_claims:
            # The author's own come first, but leave room for a claim that needs this part's answer.
            authored = rng.below(2) if len(truths) == 1 else len(truths) // 2
            makers[authored:] = automatic(self.variant, answer, rng, len(truths) == 1, self.words)
        drawn: list[tuple[Fact, bool]] = []
        for wanted in truths:
            for truth, maker in ((truth, maker) for truth in (wanted, not wanted) for maker in makers):
                if (fact := maker(truth)) and all(fact.text != other.text for other, _ in drawn):
                    makers.remove(maker)
                    drawn.append((fact, truth))
                    break
        if len(drawn) < fewest:
            cause = "too few claims are left for this part"
            raise ExgenError(cause, "Add a [[claim]].", self.plan.file, f"ask[{answer.part.position + 1}]")
        return drawn

    def _authored(self) -> Iterator[Maker]:
        for claim, held, about in decided_claims(self.variant):
            if claim not in self._used:
                yield partial(self._worded, claim, held, about)

    def _worded(self, claim: Claim, held: bool, about: tuple[str, ...], truth: bool) -> Fact | None:
        says = claim.says if held == truth else claim.opposite
        if not (text := placeholders.sentence(self.variant, read_prose(says), self.words)):
            return None
        self._used.append(claim)
        return Fact(text, claim_reason(self.variant, claim, held, self.words), Written(says), about)

    def prompt(self, answer: Answer, facts: Sequence[Fact], question: str) -> tuple[Block, ...]:
        """The author's prompt stays, since it may say what a symbol means."""
        variant, part, words = self.variant, answer.part, self.words
        blocks: tuple[Block, ...] = ()
        if part.ask.assume:
            values = given_values(
                variant,
                [assumption.given for assumption in self.plan.scenario.assumed_in(part.position)],
                words,
                with_names=False,
            )
            blocks = (Paragraph(words.text("statement.take_for_part", values=values)),)
        if missing := self._missing([name for fact in facts for name in fact.about]):
            blocks = run_on(blocks, words.text("statement.take", values=missing))
        blocks += placeholders.blocks(variant, read_prose(part.ask.text), words)
        return run_on(blocks, words.text(question))

    def _missing(self, about: list[str]) -> Text:
        """The formulas and numbers that these claims need, and the statement does not."""
        plan = self.plan
        needed = needed_for(plan.model, about)
        known = {plan.scenario.stem(name) for name in defined(plan)}
        formulas = {
            plan.scenario.stem(name): name
            for name in (plan.model[name].origin.name for name in needed if not plan.model[name].pinned)
            if name in plan.scenario.formulas and name in plan.model and plan.scenario.stem(name) not in known
        }
        items: list[Text] = [(Math(" = ".join(definition(plan, name))),) for name in formulas.values()]
        givens = [
            name for name in plan.scenario.order if name in needed and name not in plan.statement.givens
        ]
        items += [
            given_values(self.variant, [name], self.words)
            for name in givens
            if not plan.model[name].assumed_scope
        ]
        return self.words.spans(listed(items))


def asks_for_more(answer: Answer) -> bool:
    """Whether the author's prompt tells the student to find something, which is then not marked."""
    return bool(answer.part.ask.text and answer.part.ask.find)


def decided_claims(variant: Variant) -> Iterator[tuple[Claim, bool, tuple[str, ...]]]:
    """The author's claims that apply to these numbers, each with whether it holds and what it is about."""
    for planned in variant.plan.commentary.claims:
        claim, test = planned.claim, planned.holds
        if planned.when and not holds(planned.when, variant.values):
            continue
        try:
            held = bool(test(variant.values)[test.entry_names[0]] if test else claim.holds)
        except ExgenError:  # with no value here, it is neither true nor false
            continue
        yield claim, held, (owner(test.entry_names[0]),) if test else ()


def claim_reason(variant: Variant, claim: Claim, held: bool, words: Words) -> Text:
    return placeholders.sentence(variant, read_prose((not held and claim.why_not) or claim.why), words)

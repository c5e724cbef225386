"""How a model's names print."""

from exgen.formula import notation
from exgen.formula.dimensions import Shape
from exgen.formula.latex import Printer
from exgen.formula.notation import Symbol
from exgen.formula.tree import ONE, Node, name, rewrite, typeset
from exgen.plan.model import Model
from exgen.question.scenario import Scenario, is_matrix


class Symbols:
    def __init__(self, scenario: Scenario, model: Model) -> None:
        self.scenario, self.model = scenario, model
        letters = {
            notation.guess(name).whole for name in scenario.names if name not in scenario.content.notation
        }
        matrices = [len(given.shape) == 2 for given in scenario.givens.values()]
        lists = not any(matrices) and not any(map(is_matrix, scenario.computed.values()))
        self.printer = Printer(self.symbol, scenario.rows, scenario.first_class, "e" in letters, lists)

    def for_name(self, name: str, shape: Shape) -> Symbol:
        """The symbol for one of the author's names."""
        repeat, stem = self.scenario.content.repeat, self.scenario.stem(name)
        if name in self.scenario.steps:
            step = str(self.scenario.steps[name].number)
        else:
            step = "0" if repeat and name in repeat.each else ""
        return notation.for_name(stem, shape, self.scenario.content.notation.get(stem), step)

    def symbol(self, name: str) -> Symbol:
        quantity = self.model[name]
        if quantity.symbol:
            return quantity.symbol._replace(column=quantity.shape[1:] == (1,) and quantity.shape[0] > 1)
        assert quantity.formula
        tex, binds = self.printer.piece(self.as_written(quantity.call or quantity.formula))
        return notation.for_formula(tex, binds)

    def as_written(self, formula: Node) -> Node:
        """A formula without the names that the working adds, for a statement."""
        return rewrite(formula, self._restored)

    def _restored(self, node: Node) -> Node:
        if not node.is_name or node.value not in self.model:
            return node
        quantity = self.model[node.value]
        if quantity.made_up and (rule := quantity.call or quantity.formula_to_differentiate):
            return self.as_written(rule)
        if not (scope := quantity.at_scope):
            return node
        if quantity.derivative:
            tex = self.symbol(node.value).whole.replace(f"^{{{scope.mark}}}", "")
        else:
            tex = self.printer(name(quantity.origin.name))
        changes = ", ".join(
            f"{self.symbol(changed).whole} = {self.printer(self.as_written(value or ONE))}"
            for changed, value in scope.values.items()
        )
        return typeset(rf"\left. {tex} \right|_{{{changes}}}", node.shape)

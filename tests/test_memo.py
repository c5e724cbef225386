import gc

import pytest

import exgen
from exgen.formula.latex import Printer
from exgen.plan.plan import Plan


def alive():
    gc.collect()
    return sum(type(thing) in (Plan, Printer) for thing in gc.get_objects())


@pytest.mark.parametrize("form", ["open", "choice", "error", "gaps", "select-all"])
def test_no_plan_outlives_its_result(form):
    """A server makes one for every keystroke."""
    gc.collect()  # a stream that an earlier test left half drawn takes two collections
    before = alive()
    result = exgen.solve("logistic-step", form=form)
    result.text()
    assert alive() > before
    del result
    assert alive() <= before

"""The range that is accepted for a line on the way to an answer, which a gap may ask for."""

from gmpy2 import mpq

from exgen.formula.numbers import Number, exact_places, places_for, ten, usual_precision
from exgen.formula.printed import Printed, in_places, literal
from exgen.variant.kept_figures import FEWEST_FIGURES
from exgen.variant.rounding_error import in_figures, line_errors
from exgen.variant.variant import Variant


def line_range(variant: Variant, name: str) -> tuple[Printed, Printed]:
    """The lowest and highest values that earn the marks for the line of `plan.working` with this name.

    They hold the printed value, and what a student gets by keeping the figures that the question states, whether
    they go on from their own numbers or from printed ones. A line that is an answer gets the answer's range too.
    """
    figures = variant.significant_figures or variant.beyond_calculator or FEWEST_FIGURES
    true = mpq(variant.values[name])
    reach = _reach(variant, name, figures)
    if not reach and (not true or not variant.significant_figures) and exact_places(true) is not None:
        low = high = literal(true)
    else:
        low, high = _outwards(true - reach, true + reach, figures)
    for answer in variant.answers:
        if name in answer.part.entry_names and answer.part.is_rounded:
            lows, highs = answer.accepted()
            entry = answer.part.entry_names.index(name)
            low, high = min(low, lows[entry]), max(high, highs[entry])
    return low, high


def _reach(variant: Variant, name: str, figures: int) -> Number:
    """How far from the true value a student can get, if any earlier line may be taken as it is printed."""
    plan, true, printed = variant.plan, variant.values, variant.working.values
    with usual_precision():
        unit = in_figures(1, figures)
        in_print = {
            line.name: abs(mpq(printed[line.name]) - mpq(true[line.name])) / unit for line in plan.working
        }
        return mpq(line_errors(plan, true, in_print).get(name, 0)) * unit


def _outwards(low: Number, high: Number, figures: int) -> tuple[Printed, Printed]:
    """Rounded away from each other, so that they hold anything between them to so many figures or more."""
    places = places_for(max(abs(low), abs(high)), figures)
    unit = ten(-places)
    return in_places(low // unit * unit, places), in_places(-(-high // unit) * unit, places)

"""The one way in which the tests of tolerance, precision and working reach a variant."""

from exgen.answers import make_plans
from exgen.narrate.data import variant_data
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.variant.stream import Stream
from exgen.variant.variant import Precision, solve
from tests.support import question


def variant_of(given, model, *asks, extra="", stated=None):
    """`stated` is what a printed paper says: the significant figures to keep, then each part's places."""
    plans = make_plans(parse_question(question(given, model, *asks, extra=extra)), Options())
    variant = Stream(plans, 0)[0]
    if not stated:
        return variant
    plan = variant.plan
    drawn = {
        key: variant.values[key] for name in plan.scenario.givens for key in plan.model[name].entry_names
    }
    return solve(plan, drawn, Precision(stated[0], stated[1:]))


def marking(variant):
    """The significant figures to keep, and the first part's key and accepted range, as they print."""
    data = variant_data(variant)
    answer = data["answers"][0]
    return data.get("keep_figures"), answer["value"], *answer["accept"]


def mistakes(variant):
    return variant_data(variant)["answers"][0]["mistakes"]


def ask(find="f", **options):
    return "\n".join(f"{key} = {value!r}" for key, value in {"find": find, **options}.items())


def mistake(formula):
    return f'[mistakes.wrong]\nsays = "No."\nchange = {{f = "{formula}"}}'

"""Every operation of the formula language, each as one record in one registry.

To add one, put an entry in its family's `OPERATIONS`. `scalar_function` and `array_function` in `constructors.py`
fill in most of a record, and `record.py` says what each field means. Then give the checker its own evaluator, in
`checker/evaluators.py`.
"""

from exgen.formula.operations import (
    arithmetic,
    arrays,
    functions,
    linear_algebra,
    logic,
    marks,
    order,
    piecewise,
    reductions,
    softmax,
    windows,
)
from exgen.formula.operations.registry import register

# An author who calls an unknown function is offered the first few, in this order.
register(
    *arithmetic.OPERATIONS,
    *functions.OPERATIONS,
    *piecewise.OPERATIONS,
    *logic.OPERATIONS,
    *softmax.OPERATIONS,
    *arrays.OPERATIONS,
    *linear_algebra.OPERATIONS,
    *reductions.OPERATIONS,
    *order.OPERATIONS,
    *windows.OPERATIONS,
    *marks.OPERATIONS,
)

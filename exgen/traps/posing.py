"""A variant in the forms asked for."""

from collections.abc import Sequence

from exgen.errors import ExgenError
from exgen.narrate.solution import Posed, narrate
from exgen.question.schema import Form
from exgen.variant.variant import Variant


def pose(variant: Variant, form: Form | Sequence[Form | None] | None = None, key: str = "") -> Posed:
    if any(mine not in (None, "open") for mine in ([form] if isinstance(form, str) else form or ())):
        raise ExgenError("only the open form is available so far")
    return narrate(variant)

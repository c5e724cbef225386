"""What a student enters on a screen to answer one part.

A kind of answer says which it takes, and a form may put another in its place. Moodle, Canvas and the practice page
know only these, so a new kind or form that takes one of them needs no work there.
"""

from msgspec import Struct


class NumberInput(Struct, frozen=True):
    """A number for each entry of the answer, marked by its accepted range."""

    is_exact: bool = False  # the paper asks for a fraction or a closed form, which a box may not read
    skips_gaps: bool = False  # the paper also has gaps on the way to the answer, which get no box


class OptionInput(Struct, frozen=True):
    several: bool  # whether more than one may be ticked


class TextInput(Struct, frozen=True):
    """Words or a formula, which a person marks."""


class LimitInput(Struct, frozen=True):
    """A whole number, a fraction or ±inf. The practice page reads it, but a platform's number box does not."""

    value: str


Input = NumberInput | OptionInput | TextInput | LimitInput

"""A given's possible values. Each is numbered, so that a draw is just a number."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from math import prod
from typing import Any

from gmpy2 import mpq
from msgspec import Struct, structs

from exgen.errors import ExgenError, suggest
from exgen.formula.dimensions import Shape, indices, printable
from exgen.formula.numbers import Number, exact_places, ten

MAX_CHOICES = 10**9
KEYS = ("from", "to", "step", "except", "choose", "one_hot", "shape")
GivenBlock = tuple[Number, ...]


class Grid(Struct, frozen=True):
    """Evenly spaced values, less a few, never listed in memory."""

    start: Number
    step: Number
    count: int
    skipped: tuple[int, ...] = ()

    def __len__(self) -> int:
        return self.count - len(self.skipped)

    def __getitem__(self, position: int) -> GivenBlock:
        for skipped in self.skipped:
            position += position >= skipped
        return (self.start + position * self.step,)

    def __contains__(self, block: GivenBlock) -> bool:
        position = (block[0] - self.start) / self.step
        return bool(position.denominator == 1 and 0 <= position < self.count and position not in self.skipped)


class Given(Struct, frozen=True):
    """An array of `draws` blocks, each one of the choices. A block is an entry, a row or the whole array."""

    shape: Shape
    choices: Grid | Sequence[GivenBlock]
    draws: int = 1

    @property
    def size(self) -> int:
        return int(len(self.choices) ** self.draws)

    @property
    def least(self) -> Number:
        """The smallest entry that can be drawn."""
        return self.choices[0][0] if isinstance(self.choices, Grid) else min(map(min, self.choices))

    def value(self, combination: int) -> GivenBlock:
        if self.draws == 1:
            return self.choices[combination]
        entries: list[Number] = []
        for _ in range(self.draws):
            combination, position = divmod(combination, len(self.choices))
            entries += self.choices[position]
        return tuple(entries)

    def admits(self, shape: Shape, entries: GivenBlock) -> bool:
        """Whether this value is one that it can take."""
        width = len(entries) // self.draws
        return shape == self.shape and all(
            entries[at : at + width] in self.choices for at in range(0, len(entries), width)
        )

    def blocks(self) -> list[GivenBlock]:
        if isinstance(self.choices, Grid) and len(self.choices) > 1000:
            raise ExgenError("there are too many values for a class or label", "List them with choose.")
        return [self.choices[position] for position in range(len(self.choices))]

    def mapped(self, change: Callable[[Number], Number]) -> "Given":
        return structs.replace(
            self, choices=list(dict.fromkeys(tuple(map(change, block)) for block in self.blocks()))
        )

    def transposed(self) -> "Given":
        if len(self.shape) < 2:
            return self
        rows, columns = self.shape
        if len(self.choices[0]) == 1:
            return structs.replace(self, shape=(columns, rows))
        if self.draws > 1:
            raise ExgenError("rows chosen one by one cannot be transposed", "Choose among whole matrices.")
        flipped = [
            tuple(block[i * columns + j] for j, i in indices((columns, rows))) for block in self.blocks()
        ]
        return Given((columns, rows), flipped)

    def rows_sum_to_one(self) -> bool:
        if isinstance(self.choices, Grid) or not self.shape or len(self.choices[0]) < self.shape[-1]:
            return False
        width = self.shape[-1]
        return all(
            sum(block[i : i + width]) == 1 for block in self.choices for i in range(0, len(block), width)
        )

    def is_one_hot(self) -> bool:
        return self.rows_sum_to_one() and all(value in (0, 1) for block in self.blocks() for value in block)

    def coarse(self) -> "Given":
        """The same range in whole numbers, halves or tenths, for arithmetic by hand."""
        grid = self.choices
        if not isinstance(grid, Grid):
            return self
        end = grid[len(grid) - 1][0]
        skipped = [grid.start + position * grid.step for position in grid.skipped]
        for step in (mpq(1), mpq(1, 2), mpq(1, 10)):
            if step > grid.step and not step % grid.step and not grid.start % grid.step:
                wider = _grid(-(-grid.start // step) * step, end, step, skipped)
                if len(wider) >= 4:
                    return structs.replace(self, choices=wider)
        return self


def read_given(spec: Any) -> Given:
    if not isinstance(spec, dict):
        shape, entries = _array(spec)
        return Given(shape, [entries])
    for key in spec:
        if key not in KEYS:
            raise ExgenError(f"unknown key '{key}'", suggest(key, KEYS))
    outer = spec.get("shape", [])
    outer = tuple(outer) if isinstance(outer, list) else (outer,)
    if not all(type(side) is int for side in outer):
        raise ExgenError("shape must list whole numbers", "Write shape = [3] or shape = [2, 3].")
    inner, choices = _choices(spec)
    return Given(printable(outer + inner), choices, prod(outer))


def _choices(spec: dict[str, Any]) -> tuple[Shape, Grid | list[GivenBlock]]:
    keys = spec.keys() - {"shape"}
    if keys == {"one_hot"} and type(classes := spec["one_hot"]) is int:
        return printable((classes,)), [tuple(mpq(i == k) for i in range(classes)) for k in range(classes)]
    if keys == {"choose"} and isinstance(spec["choose"], list) and spec["choose"]:
        shapes, blocks = zip(*map(_array, spec["choose"]), strict=True)
        if len(set(shapes)) > 1:
            raise ExgenError("the choices have different shapes", "Give them all the same shape.")
        return shapes[0], list(dict.fromkeys(blocks))
    if not {"from", "to"} <= keys <= {"from", "to", "step", "except"}:
        raise ExgenError(
            "this is neither a range nor a choice",
            "Write { from = 1, to = 5, step = 0.5 }, { choose = [0, 1] } or { one_hot = 3 }.",
        )
    start, end = _number(spec["from"]), _number(spec["to"])
    step = _number(spec["step"]) if "step" in spec else ten(-max(exact_places(v) or 0 for v in (start, end)))
    if step <= 0 or end < start:
        raise ExgenError("the range is empty", "Make 'from' at most 'to', and 'step' positive.")
    if (end - start) / step >= MAX_CHOICES:
        raise ExgenError(f"the range has over {MAX_CHOICES:,} values", "Use a larger step.")
    grid = _grid(start, end, step, _array(spec["except"])[1] if spec.get("except", []) != [] else ())
    if not len(grid):
        raise ExgenError("'except' leaves no values", "Widen the range.")
    return (), grid


def _grid(start: Number, end: Number, step: Number, without: Sequence[Number]) -> Grid:
    count = max(int((end - start) // step) + 1, 0)
    positions = {(value - start) / step for value in without}
    return Grid(
        start, step, count, tuple(sorted(int(p) for p in positions if p.denominator == 1 and 0 <= p < count))
    )


def _array(spec: Any) -> tuple[Shape, GivenBlock]:
    if not isinstance(spec, list):
        return (), (_number(spec),)
    if not any(isinstance(row, list) for row in spec):
        return printable((len(spec),)), tuple(map(_number, spec))
    if not all(isinstance(row, list) and len(row) == len(spec[0]) for row in spec):
        raise ExgenError("the rows have different lengths", "Write a matrix by rows: [[1, 2], [3, 4]].")
    return printable((len(spec), len(spec[0]))), tuple(_number(entry) for row in spec for entry in row)


def _number(spec: Any) -> Number:
    if isinstance(spec, mpq):
        return spec
    if type(spec) not in (int, Decimal) or not Decimal(spec).is_finite():
        raise ExgenError(f"expected a number, found '{spec!s:.40}'", "Write a plain number such as -0.5.")
    if spec and not (-60 <= Decimal(spec).adjusted() <= 30 and len(Decimal(spec).as_tuple().digits) <= 30):
        raise ExgenError("the number is out of range", "Use up to 30 digits, between 10^-60 and 10^30.")
    return mpq(*spec.as_integer_ratio())

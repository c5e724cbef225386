"""What range an axis shows, where its ticks go, and where a sampled curve breaks."""

from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate, groupby, pairwise
from math import ceil, floor, log10

from exgen.figures.geometry import Point

Range = tuple[float, float]
HUGE = 1e150  # anything larger counts as infinite, so that no arithmetic here overflows


def finite(*numbers: float) -> bool:
    return all(-HUGE < number < HUGE for number in numbers)


def runs(points: Sequence[Point]) -> list[list[Point]]:
    """The unbroken stretches of a curve: it stops at gaps, jumps and poles."""
    found: list[list[Point]] = []
    for usable, group in groupby(points, lambda p: -HUGE < p[0] < HUGE and -HUGE < p[1] < HUGE):
        if usable:
            run = list(group)
            found += (run[start:end] for start, end in pairwise([0, *_jumps(run), len(run)]))
    return found


def _jumps(run: list[Point]) -> list[int]:
    """A jump is a short step far steeper than the curve on both sides of it."""
    slopes = [abs(by - ay) / max(abs(bx - ax), 1 / HUGE) for (ax, ay), (bx, by) in pairwise(run)]
    narrow, heights = abs(run[-1][0] - run[0][0]) / 25, sorted(y for _, y in run)
    visible = (heights[len(run) * 9 // 10] - heights[len(run) // 10]) / 200
    # Look two steps away too: a sample on the jump itself, like sign(0) = 0, splits it into two steps.
    return [
        i + 1
        for i in range(1, len(slopes) - 1)
        if slopes[i] > 8 * min(slopes[max(i - 2, 0) : i])
        and slopes[i] > 8 * min(slopes[i + 1 : i + 3])
        and abs(run[i + 1][0] - run[i][0]) < narrow
        and abs(run[i + 1][1] - run[i][1]) > visible
    ]


def worth_showing(curve: list[list[Point]]) -> Range:
    """The heights of a curve, less any part that shoots off towards infinity."""
    heights = [y for run in curve for _, y in run]
    low, high = min(heights), max(heights)
    steps = sorted(((ay + by) / 2, abs(bx - ax)) for run in curve for (ax, ay), (bx, by) in pairwise(run))
    if len(steps) < 20:
        return low, high
    covered = list(accumulate(width for _, width in steps))
    bottom, top = (steps[bisect_left(covered, share * covered[-1])][0] for share in (0.07, 0.93))
    body = top - bottom

    def shown(extreme: float, edge: float) -> float:
        at, excess = heights.index(extreme), abs(extreme - edge)
        beside = heights[max(at - 1, 0) : at + 2]
        rounded_peak = len(beside) == 3 and all(abs(extreme - y) < excess / 4 for y in beside)
        if rounded_peak or not body or excess < body:
            return extreme
        return edge + (extreme - edge) / excess * body * 0.35

    return shown(low, bottom), shown(high, top)


def widened(low: float, high: float) -> Range:
    """Give a range with next to no width some room."""
    size = max(abs(low), abs(high))
    if high - low > max(size * 1e-6, 1 / HUGE):
        return low, high
    margin = size / 2 if size > 1 / HUGE else 1
    return low - margin, high + margin


def _step(low: float, high: float, most: int) -> Decimal:
    """The least of 1, 2, 5, 10, 20, … that cuts the range into at most `most` pieces."""
    least = (high - low) / most
    steps = (Decimal(digit).scaleb(floor(log10(least))) for digit in (1, 2, 5, 10))
    return next(step for step in steps if step >= least * 0.999).normalize()


def rounded_out(low: float, high: float, most: int, reach: float) -> Range:
    """Move each end out to a tick, if there is one within the share `reach` of a step."""
    step = float(_step(low, high, most))
    below, above = floor(low / step + 1e-9) * step, ceil(high / step - 1e-9) * step
    return below if low - below <= reach * step else low, above if above - high <= reach * step else high


def ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """Round values in the range, each with its LaTeX."""
    step = _step(low, high, most)
    first, last = ceil(low / float(step) - 1e-6), floor(high / float(step) + 1e-6)
    plain = 1e-3 <= max(abs(low), abs(high)) < 1e6
    return [(float(step * n), _number((step * n).normalize(), plain)) for n in range(first, last + 1)]


def _number(value: Decimal, plain: bool) -> str:
    if plain or not value:
        return f"{value:f}"
    return rf"{value.scaleb(-value.adjusted()):f} \times 10^{{{value.adjusted()}}}"

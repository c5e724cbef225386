"""Operations that slide a window over an array: convolution and pooling."""

from collections.abc import Callable, Iterator
from math import prod

from exgen.errors import ExgenError
from exgen.formula import latex, plain
from exgen.formula.dimensions import Index, Shape, describe, indices
from exgen.formula.latex import Printer
from exgen.formula.lower import entry, taking_in
from exgen.formula.operations.constructors import array_function
from exgen.formula.operations.contexts import Arguments
from exgen.formula.operations.order import greater_of
from exgen.formula.operations.record import Fragment, Notation, Operation, Signature, Usage, Wording
from exgen.formula.operations.reductions import average_of
from exgen.formula.options import Sliding
from exgen.formula.tree import ZERO, Node, product_of, sum_of
from exgen.words import Sentence


def _window(node: Node) -> Shape:
    image, *kernels = node.args
    return kernels[0].shape if kernels else (node.options.width,) * len(image.shape)


def _shape(node: Node) -> Shape:
    image, window = node.args[0].shape, _window(node)
    stride, padding = node.options.stride, node.options.padding
    fits = image and len(image) == len(window) and stride > 0 and padding >= 0 and min(window) > 0
    if not fits or any(side + 2 * padding < width for side, width in zip(image, window, strict=True)):
        raise ExgenError(
            f"cannot slide {describe(window)} over {describe(image)}",
            "Use two vectors or two matrices, a window that fits, and a stride of at least 1.",
        )
    return tuple(
        (side + 2 * padding - width) // stride + 1 for side, width in zip(image, window, strict=True)
    )


def _covered(node: Node, index: Index) -> Iterator[tuple[Node, Index]]:
    """Each entry of the image under this window, with its position in the window. Padded zeros are left out."""
    image, sliding = node.args[0], node.options
    for offset in indices(_window(node)):
        position = tuple(i * sliding.stride + k - sliding.padding for i, k in zip(index, offset, strict=True))
        if all(0 <= i < side for i, side in zip(position, image.shape, strict=True)):
            yield entry(image, position), offset


_LENGTH = taking_in(lambda node: prod(_window(node)))


def _read_convolution(call: Arguments) -> Node:
    sliding = Sliding(call.options["stride"] or 0, call.options["padding"] or 0)
    return call.with_options(sliding)


def _convolution_entry(node: Node, index: Index) -> Node:
    """Convolution is cross-correlation, as in every deep-learning library."""
    terms = [product_of(pixel, entry(node.args[1], offset)) for pixel, offset in _covered(node, index)]
    return sum_of(*terms) if terms else ZERO


def _with_star(node: Node, printer: Printer) -> Fragment:
    return r" \ast ".join(printer.operand(arg, latex.POWER) for arg in node.args), latex.SIGN


def _convolution_defined(node: Node, usage: Usage) -> Sentence:
    return Sentence("definitions.convolution", stride=node.options.stride, padding=node.options.padding)


def _wording(definition: Callable[[Node, Usage], Sentence]) -> Wording:
    return Wording(definition, sharing_reason="reason.windows")


def _pooling(op: str, fold: Callable[..., Node], can_tie: bool) -> Operation:
    def defined(node: Node, usage: Usage) -> Sentence:
        id = "definitions.pooling_with_tie" if can_tie and usage.differentiated else "definitions.pooling"
        return Sentence(id, width=node.options.width, stride=node.options.stride)

    def read(call: Arguments) -> Node:
        width = call.options["size"] or 0
        return call.with_options(Sliding(call.options["stride"] or width, width=width))

    return array_function(
        op,
        _shape,
        lambda node, index: fold(*(pixel for pixel, _ in _covered(node, index))),
        signature=Signature(options={"size": 2, "stride": None}, read=read),
        notation=Notation(
            latex.by_name, lambda node: plain.as_call(node, node.options.width, node.options.stride)
        ),
        wording=_wording(defined),
        length=_LENGTH,
    )


OPERATIONS = [
    array_function(
        "conv",
        _shape,
        _convolution_entry,
        signature=Signature(2, {"stride": 1, "padding": 0}, _read_convolution),
        notation=Notation(
            _with_star, lambda node: plain.as_call(node, node.options.stride, node.options.padding)
        ),
        wording=_wording(_convolution_defined),
        length=_LENGTH,
    ),
    _pooling("maxpool", greater_of, can_tie=True),
    _pooling("avgpool", average_of, can_tie=False),
]

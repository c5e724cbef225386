"""The names of the values that exgen adds to an author's own.

These names only have to be unique. What a value is stands in the fields of its `Quantity`, so nothing reads a name.
Records and JSON hold them, so their spelling must not change. All but a step's name have a character that an
author's name cannot.
"""


def made_up_name(count: int) -> str:
    """For a part of a formula that gets a line of its own."""
    return f"#{count}"


def step_name(stem: str, step: int | str) -> str:
    """For one step of a repeat. Authors write these too."""
    return f"{stem}_{step}"


def assumed_name(name: str, part: int) -> str:
    """For a value as it is in a part that assumes something. `part` counts from 0."""
    return f"{name}@{part + 1}"


def at_name(name: str, number: int) -> str:
    """For a value as it is under one use of `at`."""
    return f"{name}*{number}"


def stand_in_name(loss: str) -> str:
    """For what is differentiated in place of a loss, where a part assumes some of its gradients."""
    return f"{loss}~"


def gradient_name(of: str, by: str, direct: bool = False) -> str:
    return f"direct grad({of}, {by})" if direct else f"grad({of}, {by})"


def unmoved_name(name: str) -> str:
    """For the copy of a value that a gradient's check holds still."""
    return f"°{name}"


def plain_name(name: str) -> str:
    """A name as JSON and records spell it, since `w@2` would read as a product."""
    return name.replace("@", "_in_part_")

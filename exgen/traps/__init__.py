"""Any question in other forms: single choice, find the error, fill the gap, true or false, select all."""

from exgen.traps.posing import pose

__all__ = ["pose"]

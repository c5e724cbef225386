"""The students of a class, read from a learning platform's export or a list typed by hand."""

from exgen.exam.roster.read import Roster, Student, read_roster

__all__ = ["Roster", "Student", "read_roster"]

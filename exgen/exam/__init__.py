"""Exams for a class: rosters, papers, keys and the record of what was issued."""

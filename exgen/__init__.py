"""Worked examples and exams for machine-learning courses."""

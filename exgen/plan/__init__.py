"""The symbolic work, done once per question and cell."""

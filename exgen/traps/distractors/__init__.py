"""The wrong options beside a number or an array, chosen so that no rule of thumb finds the key.

`linked.py` is the way in. For each part, `choosing.py` offers candidates to a `selection.py`, which keeps those that
break no rule. The candidates are the results of mistakes, and else nearby values. `guessing.py` measures the outcome.

Papers that are printed depend on every constant here, and on the order in which random numbers are drawn. Candidates
are generated lazily, so taking one more or one fewer of them changes the options too.
"""

"""No wrong answer, no false line and no unfair mark, whatever the model.

The seeds are a fixed range, so every run has the same models. For a longer hunt, set EXGEN_MODELS
to the number of models for each test.
"""

import os
from random import Random

import pytest

from tests.oracles.judge import judge
from tests.properties.models import array_case, matrix_case, repeat_case, scalar_case

MODELS = int(os.environ.get("EXGEN_MODELS", 30))
# In these a given cancels from a formula answer. test_hard_models.py holds that fault as an expected failure.
KNOWN_FAULTS = {(scalar_case, "formula", 6), (scalar_case, "formula", 43)}


@pytest.mark.parametrize("kind", ["decimal", "exact", "formula"])
@pytest.mark.parametrize("build", [scalar_case, array_case, repeat_case, matrix_case])
def test_a_random_model_is_solved_truly(build, kind, tmp_path):
    tallies = []
    for seed in range(MODELS):
        if (build, kind, seed) in KNOWN_FAULTS:
            continue
        case = build(Random(f"{kind} {seed}"), kind)
        try:
            tallies.append(judge(case, tmp_path))
        except Exception as error:
            error.add_note(f"seed {seed}:\n{case!r}")
            raise
    solved = [tally for tally in tallies if tally]
    assert len(solved) >= MODELS / 2
    assert sum(tally.meant for tally in solved) >= MODELS
    if kind != "formula":
        assert sum(tally.numeric for tally in solved) >= MODELS
        assert sum(tally.symbolic for tally in solved) >= MODELS
        assert sum(tally.lines for tally in solved) >= MODELS

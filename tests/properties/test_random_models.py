"""No wrong answer, no false line and no unfair mark, whatever the model.

For a longer hunt, set EXGEN_MODELS to the number of models for each test.
"""

import os

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

from tests.oracles.judge import judge
from tests.properties.models import array_case, matrix_case, repeat_case, scalar_case

MODELS = int(os.environ.get("EXGEN_MODELS", 30))


@pytest.mark.parametrize("kind", ["decimal", "exact", "formula"])
@pytest.mark.parametrize("build", [scalar_case, array_case, repeat_case, matrix_case])
def test_a_random_model_is_solved_truly(build, kind, tmp_path):
    tallies = []

    @settings(max_examples=MODELS, phases=[Phase.generate])  # a smaller seed is no smaller model
    @given(st.randoms(use_true_random=True))
    def holds(random):
        case = build(random, kind)
        note(repr(case))
        tallies.append(judge(case, tmp_path))

    holds()
    solved = [tally for tally in tallies if tally]
    assert len(solved) >= MODELS / 2
    assert sum(tally.meant for tally in solved) >= MODELS
    if kind != "formula":
        assert sum(tally.numeric for tally in solved) >= MODELS
        assert sum(tally.symbolic for tally in solved) >= MODELS
        assert sum(tally.lines for tally in solved) >= MODELS

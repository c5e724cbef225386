import pytest

from tests.support import LOGISTIC, answers, flat, question, solved

SQUARE = "W = [[1, 2], [3, 4]]; x = [1, 2]"


@pytest.mark.parametrize(
    ("given", "model", "find", "name", "value"),
    [
        ("w = 1; x = 3", "z = w*x; L = z^2", "grad(L, w)", "forgot-input", "6.0000"),
        ("w = 1; x = 3", "z = w*x; L = z^2", "grad(L, w)", "lost-two", "9.0000"),
        ("w = 1; x = 3", "z = w*x; L = z^2", "grad(L, w)", "flipped-sign", "-18.0000"),
        ("z = 0", "p = sigmoid(z); L = 3*p", "grad(L, z)", "dropped-slope-of-p", "3.0000"),
        ("z = 0", "p = sigmoid(z); L = -ln(p)", "grad(L, z)", "kept-cancelled-factor", "-0.2500"),
        ("w = 3", "a = 5*w; L = a + w^2", "grad(L, w)", "missed-path-w-to-L", "5.0000"),
        ("w = 3; eta = 0.1", "L = w^2; v = w - eta*grad(L, w)", "v", "stepped-uphill", "3.6000"),
        ("w = 3; eta = 0.1", "L = w^2; v = w - eta*grad(L, w)", "v", "forgot-rate", "-3.0000"),
        ("e = [1, 3]", "L = mean(e^2)", "L", "sum-for-mean", "10.0000"),
        ("e = 3", "L = e^2/2", "L", "lost-half", "9.0000"),
        ("p = 0.1", "L = -ln(p)", "L", "log10-for-ln", "1.0000"),
        (SQUARE, "z = W @ x; L = sum(z^2)/2", "grad(L, x)", "missed-transpose-at-x", ["27.0000", "59.0000"]),
    ],
)
def test_common_mistakes_apply_by_themselves(given, model, find, name, value):
    assert answers(question(given, model, find), "mistakes")[0][name] == value


@pytest.mark.parametrize(
    ("change", "value"),
    [
        ('L = "z^3"', "81.0000"),
        ('L = "5*L"', "90.0000"),
        ('"grad(z, w)" = "7"', "42.0000"),
        ('"grad(L,z)" = "grad(L, z) + 1"', "21.0000"),
        ('a = "z"', "3.0000"),
    ],
)
def test_an_author_names_a_mistake_as_a_change(change, value):
    extra = f"[mistakes.mine]\nsays = 'No.'\nchange = {{ {change} }}"
    source = question("w = 1; x = 3", "z = w*x; L = z^2", 'find = "grad(L, w)"\nid = "a"', extra=extra)
    assert answers(source, "mistakes")[0]["mine"] == value


def test_a_draw_that_hides_a_mistake_is_redrawn():
    assert not {"0", "1"} & {variant["given"]["x"] for variant in solved(LOGISTIC, count=200).variants}


def test_a_mistake_that_the_cell_cannot_show_is_left_out():
    source = question('y = {from=1, to=9}; p = "y"', "L = (p - y)^2", "grad(L, p)")
    assert [variant["answers"][0]["mistakes"] for variant in solved(source, count=3).variants] == [{}] * 3


def test_redrawing_does_not_lose_a_label():
    extra = "[mistakes.one-term]\nsays = 'No.'\nchange = { L = '-y*ln(p)' }"
    source = question(
        "y = {choose=[0, 1]}; p = {from=0.01, to=0.99}", "L = -y*ln(p) - (1 - y)*ln(1 - p)", "L", extra=extra
    )
    assert 15 < [variant["given"]["y"] for variant in solved(source, count=60).variants].count("1") < 45


def test_a_change_to_a_link_is_the_direct_one_where_there_is_also_a_way_round():
    extra = '[mistakes.mine]\nsays = "No."\nchange = { "grad(y, w)" = "0" }'
    source = question("w = 2", "h = 3*w; y = w*h; L = 5*y", "grad(L, w)", extra=extra)
    assert answers(source, "mistakes")[0]["mine"] == "30.0000"


def test_a_mistake_in_an_exact_part_is_shown_as_the_student_would_write_it():
    source = question("n = [1, 2, 4]", "m = mean(n/3); L = ln(n[2])", "m", "L")
    parts = solved(source, answer="exact").page.body[0].solution.parts
    assert [flat(part.slips[0].answer) for part in parts] == [r"$\frac{7}{3}$", r"$\approx 0.3010$"]


def test_a_slip_is_worded_for_the_part_that_it_changes():
    model = "z = (x - mu)/s; p = exp(-z^2/2)/s; L = -ln(p)"
    result = solved(question("x = 2; mu = 0.5; s = 3", model, "grad(p, mu)", "grad(L, s)"))
    by_mu, by_s = (" ".join(flat(s.explanation) for s in p.slips) for p in result.page.body[0].solution.parts)
    assert r"{\partial s}" not in by_mu and r"\mu" in by_mu
    assert r"\mu" not in by_s and r"{\partial s}" in by_s

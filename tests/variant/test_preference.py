from tests.support import question, solved


def order(choices, count):
    source = question(f"x = {{choose = {choices}}}", "f = 3*x", "f")
    return [int(variant["given"]["x"]) for variant in solved(source, count=count, answer="exact").variants]


def test_draws_with_over_four_digits_come_last_and_the_longest_of_them_last_of_all():
    *short, five_digits, six_digits = order([111_111, 11_111, 1_111, 11, 100_000], 5)
    assert sorted(short) == [11, 1_111, 100_000]  # trailing zeros are no work
    assert (five_digits, six_digits) == (11_111, 111_111)

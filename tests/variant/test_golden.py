"""The drawn numbers are part of what users keep: a change here changes papers that have been printed."""

from hashlib import shake_256

from tests.support import LOGISTIC, question, solved


def test_the_first_draw_follows_from_the_hash_alone():
    key = "\x1f".join(["7", "question", "", "0", "", "0"])  # seed, id, cell, occurrence, setting, place
    expected = int.from_bytes(shake_256(key.encode()).digest(10)) % 1000
    assert solved(question("x = {from=0, to=999}", "", "x"), seed=7).variants[0]["given"] == {
        "x": str(expected)
    }


def test_a_stream_with_conditions_and_redraws_is_pinned():
    variants = solved(LOGISTIC, cell="confident-wrong", seed=2027, count=6).variants
    assert [(variant["given"]["w"], variant["given"]["x"]) for variant in variants] == [
        ("-1.8", "2.5"),
        ("1", "-3"),
        ("1.4", "-3"),
        ("2", "-1.5"),
        ("-1.8", "1.5"),
        ("-1.8", "3"),
    ]

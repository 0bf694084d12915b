from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import Dice, RulesError


@pytest.mark.parametrize(
    ("typed", "tidy", "highest"),
    [
        *[("1D8", "1d8", 8), ("d8 + 1", "1d8+1", 9), ("d20−3", "1d20-3", 17), ("1d4+-1", "1d4-1", 3)],
        *[("d%", "1d100", 100), ("2d6 - d4", "2d6-1d4", 11), ("7", "7", 7), ("1d4--1", "1d4+1", 5)],
    ],
)
def test_dice_as_typed(typed, tidy, highest):
    assert (str(Dice(typed)), Dice(typed).highest) == (tidy, highest)


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        *[("5000000d8", "1 to 100 dice"), ("60d6+60d6", "1 to 100 dice"), ("0d6", "1 to 100 dice")],
        *[("2d0", "1 to 1000 sides"), ("99999", "at most 10000"), ("1+" * 60 + "1", "100 characters")],
        *[("", "not a roll"), ("1d8+", "not a roll"), ("2 3", "not a roll"), ("1d6*2", "not a roll")],
    ],
)
def test_refusals_state_the_limit(typed, says):
    with pytest.raises(RulesError, match=says):
        Dice(typed)


@given(st.text() | st.text("0123456789dD%+-− ", max_size=14) | st.from_regex(r"(\+\d?d\d){1,40}", fullmatch=True))
def test_any_text_is_a_roll_or_a_refusal(text):
    try:
        dice = Dice(text)
    except RulesError as refusal:
        assert str(refusal).endswith(".")
    else:
        assert Dice(str(dice)) == dice
        assert dice.lowest <= dice.total(dice.roll(lambda sides: (sides + 1) // 2)) <= dice.highest


def test_ways_match_brute_force():
    throws = product(range(1, 5), range(1, 5), range(1, 7))
    assert Dice("2d4-1d6+3").ways() == Counter(a + b - c + 3 for a, b, c in throws)

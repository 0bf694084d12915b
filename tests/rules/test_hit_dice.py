import pytest

from bot.readers.routines import parse_routine
from rules import Edition, HitDice, fewest_hit_dice


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [("5+5", 13, 15), ("5+4", 13, 15), ("5+3", 15, 15), ("1+3", 18, 19), ("1+4", 16, 19), ("3+4", 15, 17)],
)
def test_a_large_plus_counts_as_another_die(text, first, second):
    assert (HitDice(text).thac0(), HitDice(text).thac0(Edition.SECOND)) == (first, second)


def test_the_dice_that_stand_in_for_a_thac0_save_as_the_true_ones_do():
    assert fewest_hit_dice(13) == HitDice("6") and HitDice("6").saving_throws == HitDice("5+5").saving_throws


async def test_a_new_foe_gets_that_thac0_and_two_strikes(table, dm):
    await dm("/fight start")
    card = await dm("/fight add creature:Brute ac:5 hd:5+5 damage:bite 2x1d6")
    assert "THAC0 13" in card and await table.stored("Brute", "routine[1].name") == "Bite"


@pytest.mark.parametrize("typed", ["bite 2x1d6", "bite: 2 x 1d6", "bite:2xd6", "bites 2×1-6", "bite (2x1d6)"])
def test_a_count_between_a_name_and_its_dice_is_of_strikes(typed):
    assert [(strike.name, str(strike.damage)) for strike in parse_routine(typed)] == [("Bite", "1d6")] * 2

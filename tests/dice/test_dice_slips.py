"""An x typed for a d, and rolls as long as a roll can be."""

import pytest

from bot.cogs.dice.roll import parse_roll
from bot.readers.routines import parse_routine
from rules import Dice, RulesError


@pytest.mark.parametrize(
    ("command", "option", "typed", "meant"),
    [
        ("/damage on:Garth", "amount", "2x6", "2d6"),
        ("/heal on:Garth", "amount", "2 X 4+1", "2d4+1"),
        ("/character weapon character:Garth weapon:trident", "damage", "1x6", "1d6"),
        ("/fight add creature:Beast ac:2 hp:10", "damage", "2x6", "2d6"),
        ("/roll", "dice", "2×6 fire", "2d6"),
    ],
)
async def test_an_x_for_a_d_is_refused(dm, fight, command, option, typed, meant):
    await dm.refused(dm(command, **{option: typed}), f"Did you mean {meant}?")


async def test_an_x_for_a_d_is_refused_in_a_sheet(dm):
    assert "Did you mean 1d6?" in await dm.upload("name,thac0,weapons\nPip,20,Trident [1x6]")


@pytest.mark.parametrize(
    ("read", "typed"),
    [
        *[(parse_roll, typed) for typed in ("2x6", "2x 6", "3x 2x6", "２ｘ６", "2x6 # fire")],
        *[(parse_routine, typed) for typed in ("2 x 6", "bite 2x6", "bite:2x6", "2 claws 2x6/bite 1d8", "2x6 (bite)")],
    ],
)
def test_every_spelling_of_the_slip_is_refused(read, typed):
    with pytest.raises(ValueError, match=r"Did you mean 2d6\?"):
        read(typed)


def test_what_is_plainly_multiplied_or_counted_is_still_read():
    assert [str(parse_roll(typed).dice) for typed in ("2*6", "2x1d6", "2x1-6")] == ["12", "1d6×2", "1d6×2"]
    assert [len(parse_routine(typed)) for typed in ("tentacle 1 x8", "1d6+1x2", "2x1-6")] == [8, 2, 2]
    assert Dice("2x6") == Dice("12")


@pytest.mark.parametrize(
    ("typed", "highest"),
    [("d6+" * 33 + "1", 199), ("1d6+" * 24 + "1d10", 154), ("(" + "d%+" * 31 + "d4)x10", 31_040)],
)
async def test_a_roll_of_exactly_100_characters_is_read(bob, typed, highest):
    dice = Dice(typed)
    assert len(typed) == 100 and Dice(str(dice)) == dice
    assert (await bob("/roll", *dice.roll(lambda sides: sides), dice=typed)).headline.endswith(f"= {highest}")
    await bob.refused(bob("/roll", dice=f"{typed}0"), "at most 100 characters")


def test_multipliers_in_and_after_brackets_share_one_limit():
    with pytest.raises(RulesError, match="1 to 10000"):
        Dice("(d6x200)x200")

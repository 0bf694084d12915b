"""When an effect ends, whatever is undone."""

import pytest

pytestmark = pytest.mark.usefixtures("fight")


async def test_the_last_in_the_order_gives_everyone_else_a_turn_under_a_one_round_spell(table, ann, dm):
    for _ in range(2):
        await dm("/fight next")
    await ann("/cast spell:Chant kind:combat rounds:1")
    calls = [await dm("/fight next") for _ in range(3)]
    assert ["has ended" in call for call in calls] == [False, False, True] and "Garth is up" in calls[2]


async def test_undoing_a_removal_does_not_revive_what_has_since_run_out(table, dm):
    await dm("/cast spell:Chant kind:combat rounds:9")
    removal = await dm("/effect remove name:Chant")
    await dm("/dm time minutes:10")
    assert "Chant would have run out by now" in await dm(f"/dm undo roll:{removal.number}")
    assert "Chant" not in table.board


async def test_undoing_earlier_time_neither_revives_nor_lengthens_a_later_spell(table, dm):
    earlier = await dm("/dm time minutes:10")
    await dm("/cast spell:Chant kind:combat rounds:9")
    await dm("/cast spell:Drone kind:combat rounds:18")
    await dm("/dm time minutes:2")
    await dm(f"/dm undo roll:{earlier.number}")
    assert "Chant" not in table.board and "Drone: 60 seconds left" in table.board


async def test_a_spell_follows_a_foe_that_is_renumbered(table, dm):
    await dm("/cast spell:Chant kind:combat rounds:9 on:Shark")
    await dm("/fight add creature:Shark")
    assert "Chant on Shark 1" in table.board

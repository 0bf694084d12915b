"""Damage each round, durations in dice, immunities, and what the tracker says of them."""

import pytest

pytestmark = pytest.mark.usefixtures("fight")


async def test_damage_comes_at_the_start_of_each_turn_for_as_long_as_the_dice_say(table, ann, dm):
    for _ in range(3):
        await dm("/fight next")
    added = await dm("/effect add name:Acid on:Vladimir each_round:1d6 duration:1d4 rounds", 2)
    assert added.headline == "Acid is on Vladimir for 20 seconds" and "Rolled 2 on 1d4" in added
    for shown in (table.board, (await ann("/effect list")).text):
        assert "Acid on Vladimir (1d6 damage each round): 20 seconds left" in shown
    assert "Vladimir takes 4 from Acid · 12/16 hp" in await dm("/fight next", 4)
    for dice in ((), (), (3,), (), (), ()):
        await dm("/fight next", *dice)
    assert await table.stored("Vladimir", "wounds") == 7 and "Acid" not in table.board


@pytest.mark.parametrize("command", ["/effect add name:Bless", "/cast spell:Bless"])
@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("duration:2 rounds rounds:2", "not both"),
        ("duration:2 rounds turns:2", "not both"),
        ("duration:2d4", "2d4 rounds"),
        ("duration:0 rounds", "more than nothing"),
    ],
)
async def test_a_duration_that_could_mean_two_things_is_refused(ann, command, options, saying):
    await ann.refused(f"{command} {options}", saying)


@pytest.mark.parametrize(
    ("kind", "unit", "lasts"),
    [("combat", "rounds", "30 seconds"), ("utility", "rounds", "3 minutes"), ("utility", "turns", "30 minutes")],
)
async def test_a_spells_rounds_follow_its_kind(bob, kind, unit, lasts):
    assert f"It lasts {lasts}" in await bob(f"/cast spell:Drone kind:{kind} duration:1d4 {unit}", 3)


async def test_a_player_deals_no_damage_by_an_effect_and_takes_over_no_affliction(ann, dm):
    await ann.refused("/effect add name:Bless each_round:1", "Only the DM")
    await ann.refused("/effect add name:Bleeding on:Vladimir", "their own player")
    await dm.refused("/effect add name:Poisond on:Garth each_round:1", "Did you mean Poisoned")
    await dm("/effect add name:Poisoned on:Garth")
    await ann("/effect add name:Poisoned")
    await ann.refused("/effect remove name:Poisoned", "Only the DM")


async def test_free_action_keeps_off_a_players_hold_but_not_the_dms(table, ann, dm):
    await ann("/effect add name:Free action")
    await ann.refused("/effect add name:Held", "Garth is immune to Held, so it does nothing")
    await dm("/character lend character:Vladimir", player=ann.member)
    slowed = await ann("/effect add name:Slow on:party")
    assert slowed.headline == "Slow is on Vladimir" and "Garth is immune" in slowed
    assert "the DM's word overrides" in await dm("/effect add name:Held on:Garth")
    assert "Held on Garth" in table.board


async def test_only_the_dm_is_told_of_a_hidden_foes_overridden_immunity(table, ann, dm):
    await dm("/fight edit creature:Shark powers:immune to sleep")
    assert "Shark is immune to Asleep" in await dm("/effect add name:Asleep on:Shark")
    assert "Asleep on Shark" in table.board and "immune" not in table.seen_by(ann)


@pytest.mark.parametrize(
    "command", ["/effect remove name:Bleeding", "/heal amount:1 on:Garth", "/cast spell:Cure light wounds on:Garth"]
)
async def test_any_player_stops_bleeding_even_without_a_wound(table, dm, command):
    await table.cy("/character add name:Odile class:cleric level:3", 1)
    await dm("/effect add name:Bleeding on:Garth")
    assert "Bleeding on Garth (1 damage each round)" in table.board
    assert not (await table.cy(command)).private and "Bleeding" not in table.board
    await dm("/dm undo")
    assert "stops Bleeding" in await dm("/heal amount:1 on:Garth")


async def test_the_tracker_names_the_holder_of_a_grab_and_hides_its_dice(table, ann, dm):
    await dm("/fight edit creature:Shark powers:hit: Grabbed 3d7")
    await dm("/effect add name:Bless on:party")
    await dm("/attack character:Shark target:Garth die:20")
    assert "Grabbed on Garth (held by Shark, cannot dodge, damage each round)" in table.board
    assert "3d7" not in table.seen_by(ann) + (await ann("/effect list")).text
    await dm("/effect add name:Dead on:Shark")
    assert "Grabbed" not in table.board


async def test_a_delayed_death_is_on_the_tracker_and_comes_when_it_runs_out(table, ann, dm):
    await dm("/fight edit creature:Shark powers:hit: save poison or die in 2 turns")
    await dm("/attack character:Shark target:Garth die:20", 1, 1)
    assert "on Garth (kills when it runs out): 20 minutes left" in table.board
    assert "Garth dies, as Dying was not removed in time" in await dm("/dm time hours:1")


async def test_regeneration_is_told_without_its_figure(dm):
    await dm("/fight edit creature:Shark powers:regenerates 3")
    await dm("/damage amount:8 on:Shark")
    calls = [await dm("/fight next") for _ in range(3)]
    assert calls[-1].headline == "Shark regenerates."

"""The rear rank, and foes who hold or flee."""

import pytest

from tests.understudy import details

pytestmark = pytest.mark.usefixtures("fight")


@pytest.fixture
async def eels(dm):
    """Four, who hold on 60 or less."""
    await dm("/fight add creature:Eel count:4 ac:7 hd:2 hp:5 damage:1")


async def test_the_rear_is_marked_and_left_alone(table, bob, dm):
    assert "[Attack Garth]" in (moved := await bob("/character position rank:rear"))
    assert moved.headline == "Vladimir is in the rear"
    assert "Vladimir · rear" in table.board and "rear" in await bob("/status")
    await bob.refused("/character position rank:rear", "already in the rear")
    await dm("/dm undo")
    assert "rear" not in table.board


async def test_the_call_warns_that_attacking_leaves_the_rear(bob, dm):
    async def his_call():
        while "Vladimir is up" not in (call := await dm("/fight next")):
            pass
        return call

    warning = "Attacking leaves the rear"
    assert warning not in await his_call()
    await bob("/character position rank:rear")
    call = await his_call()
    assert warning in call
    await bob.press(call, "Attack Shark", 1)
    assert warning not in await his_call(), "he has come forward already"
    assert warning in await his_call()
    await dm("/damage amount:50 on:Garth")
    assert warning not in await his_call(), "there is no front to stay behind"


async def test_a_rehearsal_names_those_whom_it_keeps_in_the_rear(bob, dm, understudy):
    note = "In the rear, and making no attacks while the front stands"
    assert note not in await details(dm, "/fight rehearse")
    await bob("/character position rank:rear")
    assert f"{note}: Vladimir." in await details(dm, "/fight rehearse")
    await bob("/fight ready weapon:light crossbow")
    assert note not in await details(dm, "/fight rehearse")


async def test_several_move_in_one_action(table, ann, dm):
    await ann.refused("/character position", "Give a place or a rank")
    await ann.refused("/character position character:party rank:rear", "Vladimir is not your character")
    await dm.refused("/character position character:Garth, Shark rank:rear", "/fight edit")
    moved = await dm("/character position character:Garth, Vladimir place:dry rank:rear")
    assert moved.headline == "Garth, Vladimir are out of the water and in the rear"
    await ann("/character position place:water")
    assert await table.stored("Garth", "rank") == "rear"
    await dm(f"/dm undo roll:{moved.number}")
    assert "rear" not in table.board and "out of the water" not in table.board


async def test_half_losses_offer_the_dm_one_check(table, eels, ann, dm):
    assert "[Morale]" not in await dm("/damage amount:5 on:Eel 1")
    halved = await dm("/damage amount:5 on:Eel 2")
    assert "The eels have lost half their number" in halved
    await ann.refused(ann.press(halved, "Morale"), "Only the DM")
    card = await dm.press(halved, "Morale", 60, 61)
    assert card.text.splitlines()[:3] == ["Morale", "Eel 3 holds.", "Eel 4 flees."]
    assert not card.private and "60" not in card and "61" not in card and "Eel 4" not in table.board
    await dm.refused(dm.press(halved, "Morale"), f"already been made, as #{card.number}")
    assert "[Morale]" not in await dm("/damage amount:1 on:Eel 3")
    assert "Fled: Eel 4." in await dm("/fight end")


async def test_the_button_does_nothing_once_the_losses_are_undone(eels, dm):
    halved = await dm("/damage amount:5 on:Eel 1-2")
    await dm("/dm undo")
    await dm.refused(dm.press(halved, "Morale"), "no longer due")


async def test_each_group_has_its_own_button(eels, dm):
    await dm("/fight add creature:Crab count:2 ac:7 hd:2 hp:5")
    halved = await dm("/damage amount:5 on:Eel 1-2, Crab 1")
    assert "Crab 2 holds" in await dm.press(halved, "Morale: crabs", 1)
    assert "Eel 4 holds" in await dm.press(halved, "Morale: eels", 1, 1)


async def test_with_no_creature_it_checks_the_shaken_or_asks(table, eels, ann, dm):
    await ann.refused("/fight morale creature:eels", "Only the DM")
    await dm.refused("/fight morale", "Whose morale?")
    await dm.refused("/fight morale creature:Garth", "checks no morale")
    await dm("/damage amount:5 on:Eel 1-2")
    await dm.refused("/fight morale creature:Eel 1", "Eel 1 is dead")
    card = await dm("/fight morale bonus:-10", 50, 51)
    assert "Eel 3 holds" in card and "Eel 4 flees" in card and "Shark" not in card
    await dm.refused("/fight morale creature:Eel 4", "Eel 4 has fled")


async def test_one_undo_brings_back_all_who_fled(table, eels, dm):
    await dm("/damage amount:2 on:Eel 1")
    before = table.board
    card = await dm("/fight morale creature:eels", 100, 100, 100, 1)
    assert "[Morale]" not in card and table.board.count("Eel") == 1
    await dm("/dm undo")
    assert table.board == before and "Fled" not in await dm("/fight end")


async def test_the_fearless_hold_and_another_scale_is_left_to_the_dm(table, eels, ann, dm):
    await dm("/fight edit creature:Shark powers:fearless")
    await dm("/fight edit creature:eels powers:ML 8")
    await dm.refused("/fight morale creature:eels", "another scale")
    card = await dm("/fight morale creature:foes bonus:-50")
    public, private = map(table.text_of, card.messages)
    assert "Shark holds" in public and "Eel" not in public and "8" in private
    assert "another scale" not in table.seen_by(ann) and "fearless" not in table.seen_by(ann)


@pytest.mark.parametrize("effect", ["Asleep", "Held", "Paralysed", "Charmed", "Netted", "Grabbed"])
async def test_one_that_cannot_flee_rolls_nothing_and_stays(table, eels, dm, effect):
    await dm(f"/effect add name:{effect} on:Eel 3")
    card = await dm.press(await dm("/damage amount:5 on:Eel 1-2"), "Morale", 100)
    assert card.text.splitlines()[:3] == ["Morale", f"Eel 3 cannot flee ({effect}).", "Eel 4 flees."]
    await dm(f"/effect remove name:{effect}")
    assert "Eel 3 flees." in await dm("/fight morale creature:Eel 3", 100)


async def test_a_sleeper_is_not_left_to_the_dm_whatever_its_score(eels, dm):
    await dm("/fight edit creature:eels powers:ML 8")
    await dm("/effect add name:Asleep on:Eel 3")
    card = await dm("/fight morale creature:eels")
    assert "Eel 3 cannot flee (Asleep)." in card and "Eel 1, 2, 4: morale 8" in card


async def test_the_surprised_can_flee(dm):
    await dm("/fight end")
    await dm("/fight add creature:Eel ac:7 hd:2 hp:5 encounter:Reef")
    await dm("/fight start name:Reef surprised:foes")
    assert "Eel flees." in await dm("/fight morale creature:Eel", 100)


async def test_the_dead_do_not_leave_with_the_living(table, eels, dm):
    await dm("/damage amount:5 on:Eel 1")
    card = await dm("/fight remove name:Eel 1-4")
    assert card.headline == "Eel 2-4 leave the fight" and "Eel 1 is already dead." in card and "Eel 1" in table.board
    assert (await dm("/fight remove name:Eel 1")).headline == "Eel 1 is taken off the tracker"
    assert "Eel" not in table.board and "Slain: Eel 1." in await dm("/fight end")


async def test_two_attackers_both_miss_and_three_all_miss(eels, dm):
    assert (await dm("/attack character:Eel 1-2 target:Garth", 1, 1)).headline.endswith(" both miss")
    assert (await dm("/attack character:Eel 1-3 target:Garth", 1, 1, 1)).headline.endswith(" all miss")

"""A fight shows the characters learning the water, and ends when its foes are gone."""

import pytest

pytestmark = pytest.mark.usefixtures("fight")


async def call_odile(table, *weapons, ac=6):
    """A new fight, in which a cleric with a mace is up."""
    await table.dm("/fight end")
    await table.cy("/character add name:Odile class:cleric level:5 weapon:mace")
    for weapon in weapons:
        await table.cy(f"/character weapon weapon:{weapon}")
    await table.cy("/attack ac:3 weapon:mace", 1)
    await table.dm(f"/fight add creature:Eel ac:{ac} hp:9 encounter:Reef")
    await table.ann("/character position place:away")
    await table.bob("/character position place:away")
    await table.dm("/effect add name:Free action on:Odile")
    await table.dm("/fight start name:Reef", 10, 1)
    await table.dm("/effect remove name:Free action")
    await table.dm("/fight next")
    return await table.dm("/fight next")


async def test_each_strike_at_a_hidden_foe_says_what_it_would_hit_here_and_on_land(ann, dm):
    one = await ann("/attack target:Shark", 10)
    assert "Miss. On land it would have hit AC 4" in one
    assert "which would hit AC 12. On land it would be 10, which would hit AC 4: a hit." in await ann.press(one, "Why?")
    two = await ann("/attack times:2", 2, 9)
    assert "Rolled 2: a miss\nRolled 9" in two
    assert "Rolled 9: a miss, but learns\n↳ On land it would have hit AC 5" in two
    together = await dm("/attack character:party target:Shark", 11, 2)
    assert "Garth rolled 11: a miss, but learns\n↳ On land it would have hit AC 3" in together
    await ann("/effect add name:Free action")
    assert "ould h" not in await ann("/attack", 2)
    assert "Miss. Would hit AC 9\n" in await ann("/attack", 5)


@pytest.mark.parametrize("ac", [10, -3])
async def test_a_call_warns_of_a_weapon_that_cannot_hit_whatever_the_foes_ac(table, ac):
    call = await call_odile(table, "quarterstaff +1", "dagger", ac=ac)
    assert "The footman's mace cannot hit even AC 10 on a 20." in call
    assert "The quarterstaff +1 would do best: it hits AC 10 on 15+." in call and "[Attack Eel]" in call


async def test_a_call_says_when_no_carried_weapon_can_hit(table, dm):
    call = await call_odile(table)
    assert "They carry no weapon that can hit it.\nA roll that would hit on land still earns a swing." in call
    await dm("/dm setup natural20:true")
    await dm("/fight next")
    call = await dm("/fight next")
    assert "Odile is up" in call and "cannot hit" not in call


async def test_the_end_of_a_fight_lists_the_unhurt_in_a_range(dm):
    await dm("/fight add creature:Sahuagin count:13")
    assert "Unhurt: Shark, Sahuagin 1-13." in await dm("/fight end")


async def test_the_end_of_a_fight_begins_with_what_was_learned(table, ann, bob, dm):
    await table.cy("/character add name:Rufus class:mariner level:6")
    await dm("/dm swings character:Garth set:9")
    await dm("/dm swings character:Vladimir set:31")
    await ann("/attack target:Shark times:3", 10, 10, 10)
    await ann("/attack", 10)
    await dm("/dm undo")
    await bob("/attack target:Shark", 15)
    ending = await dm("/fight end")
    assert ending.text.splitlines()[1:3] == [
        "Garth: +3 successful swings, 12 of 32, adaptation -5",
        "Vladimir: +1 successful swing, 32 of 32, fully adapted",
    ]
    assert "Rufus" not in ending
    await dm("/fight start")
    ending = await dm("/fight end")
    assert "Garth: 12 of 32" in ending and "Vladimir" not in ending


@pytest.mark.parametrize("line", ["/damage amount:99 on:Shark", "/fight remove name:Shark"])
async def test_when_the_last_foe_is_gone_nobody_is_pinged_and_the_dm_can_end_it(table, ann, dm, line):
    await dm("/fight add creature:Dolphin ac:5 hp:9 ally:true", 1)
    await dm("/fight next")
    offer = await dm(line)
    assert "No foes are left" in offer and "[End fight]" in table.board
    for _ in range(3):
        call = await dm("/fight next")
        assert "[End fight]" in call and "<@" not in call.message.content and not call.message.mentions
    await ann.refused(ann.press(offer, "End fight"), "Only the DM")
    assert (await dm.press(offer, "End fight")).headline == "The fight ends in round 2" and not table.trackers
    await dm.refused(dm.press(offer, "End fight"), "That fight is over")


async def test_new_foes_bring_the_pings_back_and_outdate_the_offer(table, dm):
    offer = await dm("/damage amount:99 on:Shark")
    await dm("/fight add creature:Eel ac:9 hp:5", 1)
    await dm.refused(dm.press(offer, "End fight"), "/fight end")
    assert "Garth is up, @Player1" in await dm("/fight next") and "End fight" not in table.board


async def test_a_fight_that_has_had_no_foes_is_not_over(table, dm):
    await dm("/dm undo")
    call = await dm("/fight next")
    assert " is up, @Player" in call and "End fight" not in call and "End fight" not in table.board


async def test_a_call_warns_of_drag_that_another_weapon_would_escape(table, dm):
    await dm("/dm setup natural20:true")
    assert "The footman's mace is at -14 for drag. The dagger hits more often." in await call_odile(table, "dagger")

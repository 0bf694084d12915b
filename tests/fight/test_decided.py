"""Fights that are decided while foes are still in them."""

import pytest

pytestmark = pytest.mark.usefixtures("fight")


async def test_a_charmed_foe_is_no_target_and_guards_no_rear(table, bob, dm):
    await dm("/fight add creature:Eel ac:9 hp:5 rank:rear", 1)
    await bob.press(await dm("/fight next"), "Attack Shark", 1)
    assert "[Attack Eel]" in await dm("/effect add name:Charmed on:Shark") and "End fight" not in table.board
    while "Vladimir is up" not in (call := await dm("/fight next")):
        pass
    assert "[Attack Eel]" in call
    assert "[Attack Shark]" in await dm("/effect remove name:Charmed")
    await dm("/effect add name:Charmed on:Shark")
    assert "Vladimir misses Shark" in await bob("/attack target:Shark", 1)


async def test_only_charmed_foes_are_left(table, dm):
    offer = await dm("/effect add name:Charmed on:Shark")
    assert "Only charmed foes are left." in offer and "[End fight]" in table.board
    call = await dm("/fight next")
    assert "[End fight]" in call and "[Attack" not in call and not call.message.mentions
    await dm("/effect remove name:Charmed")
    await dm.refused(dm.press(offer, "End fight"), "has gone on")
    await dm("/dm undo")
    assert "ends in round 1" in await dm.press(offer, "End fight")


@pytest.mark.usefixtures("few_plays")
async def test_a_rehearsal_is_won_when_only_charmed_foes_are_left(dm):
    await dm("/effect add name:Charmed on:Shark")
    card = await dm("/fight rehearse")
    assert "Today: wins 100% · someone falls in 0%" in card and "about 1 round" in await dm.press(card, "Details")


async def test_helpless_foes_can_be_attacked_or_the_fight_ended(table, dm):
    await dm("/fight next")
    offer = await dm("/effect add name:Asleep on:Shark")
    assert "No foe can fight." in offer and "@Player" not in offer and "[End fight]" in table.board
    call = await dm("/fight next")
    assert "Garth is up, @Player1" in call and "[Attack Shark] [My turn] [Next] [End fight]" in call
    assert "ends in round 1" in await dm.press(call, "End fight")


async def test_a_net_decides_nothing(table, dm):
    assert "End fight" not in await dm("/effect add name:Netted on:Shark") and "End fight" not in table.board


async def test_the_whole_party_is_down(table, dm):
    assert "End fight" not in await dm("/effect add name:Dead on:Vladimir")
    offer = await dm("/damage amount:50 on:Garth")
    assert "The whole party is down." in offer and "[End fight]" in table.board
    assert not (await dm("/fight next")).message.mentions
    await dm("/fight add creature:Dolphin ac:5 hp:9 ally:true", 1)
    assert "End fight" not in table.board
    assert "ends in round" in await dm.press(await dm("/damage amount:9 on:Dolphin"), "End fight")


async def test_a_helpless_party_can_still_be_attacked(table, dm):
    await dm("/damage amount:16 on:Vladimir")
    offer = await dm("/effect add name:Paralysed on:Garth")
    assert "Nobody in the party can fight." in offer and "[Attack Garth]" in offer and "[End fight]" in offer

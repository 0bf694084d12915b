"""The spells of a list are crossed off as they are cast, and come back with rest."""

import pytest

from tests.released.playing import campaign_file
from tests.spells.test_spell_lists import offered


@pytest.fixture
async def ilse(table):
    await table.cy("/character add name:Ilse class:mage level:5 hp:12 spells:shield x2, web, blur")
    return table.cy


async def test_each_casting_is_crossed_off_and_one_too_many_is_still_cast(ilse):
    assert "Ilse has 1 more Shield." in await ilse("/cast spell:shield")
    assert "Spells · Shield · Web · Blur\nCast since the last rest: Shield" in await ilse("/status")
    assert "That was Ilse's last Shield." in await ilse("/cast spell:shield")
    extra = await ilse("/cast spell:shield")
    assert extra.headline == "Ilse casts Shield on Ilse" and "Ilse had no Shield left." in extra
    assert "Spells · Web · Blur\nCast since the last rest: Shield ×2" in await ilse("/status")


async def test_an_undo_gives_back_just_that_casting(ilse, dm):
    web = await ilse("/cast spell:web")
    await ilse("/cast spell:blur")
    await dm(f"/dm undo roll:{web.number}")
    assert "Spells · Shield ×2 · Web\nCast since the last rest: Blur" in await ilse("/status")


async def test_a_night_of_rest_brings_them_back_and_heals_nothing(ilse, dm):
    web = await ilse("/cast spell:web")
    await ilse("/damage amount:3 on:me")
    await dm("/dm time hours:8")
    assert "Cast since" in await ilse("/status")
    await dm.refused("/dm time rest:true", "how long the rest is")
    night = await dm("/dm time hours:8 rest:true")
    assert "Spells are back for Ilse." in night
    status = await ilse("/status")
    assert "Spells · Shield ×2 · Web · Blur" in status and "Cast since" not in status and "9/12" in status
    await dm.refused("/dm time hours:8 rest:true", "heals nothing")
    assert "later change" not in await dm(f"/dm undo roll:{web.number}")
    await dm("/dm redo")
    await dm(f"/dm undo roll:{night.number}")
    assert "Cast since the last rest: Web" in await ilse("/status")


async def test_what_was_cast_moves_with_the_campaign(table, ilse, dm):
    await ilse("/cast spell:web")
    other, *_ = await table.another_server()
    await other.press(await other.upload(await campaign_file(dm), "campaign.json"), "Apply")
    assert "Cast since the last rest: Web" in await other("/status character:Ilse")


async def test_the_menu_counts_them_and_an_unknown_spell_falls_on_nobody(table, ilse, dm):
    await dm("/fight start", 5)
    panel = await ilse.pick(await ilse.press(table.tracker, "My turn"), "Cast Web")
    card = await ilse.press(panel, "Cast")
    assert card.headline == "Ilse casts Web" and "last Web" in card
    assert offered(await ilse.press(table.tracker, "My turn")) == ["Shield (2 left)", "Blur", "Web (none left)"]


async def test_a_foe_s_spells_are_crossed_off_in_secret(table, fight, dm):
    await dm("/fight edit creature:Shark spells:web x2, blur")
    card = await dm("/cast spell:blur character:Shark")
    assert "last Blur" not in card and "list" not in card
    assert offered(await dm.press(table.tracker, "My turn")) == ["Web (2 left)", "Blur (none left)"]
    assert "hp · Blur: 0 left" in await dm.press(table.tracker, "DM")


async def test_a_spell_that_the_dm_casts_may_be_that_of_whoever_is_up(table, ilse, dm):
    await dm("/fight start", 5)
    asked = await dm.refused("/cast spell:web", "Ilse is up, and has Web")
    assert (await dm.press(asked, "Nobody casts it")).headline == "The DM casts Web"
    assert (await dm.press(await dm("/cast spell:web"), "Ilse casts it")).headline == "Ilse casts Web"
    assert "is up" not in await dm("/cast spell:darkness")


async def test_correcting_a_list_gives_no_spell_back(ilse):
    await ilse("/cast spell:web")
    await ilse("/character edit character:Ilse spells:shield, web x2, sleep")
    assert "Spells · Shield · Web · Sleep\nCast since the last rest: Web" in await ilse("/status")


@pytest.mark.parametrize("initials", ["MM", "m.m."])
async def test_two_initials_are_asked_about(ilse, initials):
    await ilse.refused(f"/cast spell:{initials}", "Did you mean Magic missile?")
    await ilse.refused(f"/character edit character:Ilse spells:{initials}, web", "Did you mean Magic missile?")

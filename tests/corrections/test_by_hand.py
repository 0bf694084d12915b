"""A group that rolls its own dice, and wants only the tally."""

import pytest


@pytest.fixture
async def ann(table):
    card = await table.ann("/character add name:Garth")
    assert "/swing" in card and "THAC0" not in card
    return table.ann


async def test_swings_are_counted_once_undone_and_recapped(table, ann, dm):
    card = await ann("/swing count:3")
    assert "+3 successful swings" in card and card.labels == ["+1", "Undo"] and not card.private
    await table.redeliver()
    more = await ann.press(card, "+1")
    assert "+1 successful swing" in more and "Garth's penalty drops to -7" in more
    await ann.refused(ann.press(card, "+1"), "was counted as")
    await dm.press(more, "Undo")
    assert "3 of 32" in await ann("/status")
    await dm("/dm redo")
    assert "Earned 4 swings" in await dm("/dm recap")
    assert "+3 successful swings, by hand" in await ann("/history character:Garth")


async def test_swings_by_hand_travel_in_an_export(table, ann, dm):
    await ann("/swing count:5")
    files = await (await dm("/dm export")).files()
    assert b",Garth,,,,,,,,5," in files["history.csv"]
    other, *_ = await table.another_server()
    preview = await other.upload(files["campaign.json"], "campaign.json")
    await other.press(preview, preview.labels[0])
    assert "Earned 5 swings" in await other("/dm recap")


@pytest.mark.parametrize("setting", ["table_dice:dm", "credit:fights"])
async def test_who_may_count(ann, bob, dm, setting):
    card = await ann("/swing")
    await bob.refused(bob.press(card, "+1"), "not your character")
    await dm(f"/dm setup {setting}")
    await ann.refused("/swing", "Only the DM")
    assert "2 of 32" in await dm("/swing character:Garth")


async def test_the_dm_names_several(ann, dm):
    assert "/swing" not in await ann("/character add name:Hedda")
    await ann.refused("/swing character:party", "Only the DM")
    assert (await dm("/swing character:party count:2")).text.count("2 of 32") == 2
    assert (await dm("/dm swings character:Garth, Hedda add:7")).text.count("9 of 32") == 2
    assert (await dm("/dm undo")).text.count("2 of 32") == 2


async def test_whatever_needs_a_thac0_asks_for_it(table, ann, dm):
    for line in ("/attack ac:3 weapon:trident", "/odds ac:3", "/save kind:poison"):
        await ann.refused(line, "Garth needs a THAC0")
    await dm("/fight start", 1)
    await dm("/fight add creature:Shark", 8, 8, 4, 10)
    await ann.refused("/attack target:Shark", "Garth needs a THAC0")
    assert "Garth" in await ann("/party")
    await ann("/character edit character:Garth class:fighter level:7")
    assert "THAC0 14" in await ann("/status")


async def test_a_pasted_tally_brings_new_names_but_no_slips(ann, dm):
    for slip in ("Grath 3", "Gar 3"):
        assert "Did you mean Garth?" in await dm.paste(slip)
    preview = await dm.paste("Garth 3\nHedda 11")
    assert preview.text.count("(new)") == 1
    await dm.press(preview, "Apply")
    assert "12 of 32" in await dm("/swing character:Hedda")

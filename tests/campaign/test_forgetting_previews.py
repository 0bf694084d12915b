import pytest

from tests.released.playing import campaign_file


async def forget(person):
    assert "You are forgotten" in await person.press(await person("/forget"), "Confirm")


@pytest.mark.parametrize("cell", ["<@{id}>", "{id}", "Player1", "@player1"])
async def test_only_a_sheet_that_names_them_is_dropped(ann, bob, dm, cell):
    theirs = await dm.upload(f"name,player,thac0\nPip,{cell.format(id=ann.id)},20")
    other = await dm.upload("name,thac0\nHob,20")
    await forget(bob)
    await forget(ann)
    await dm.refused(dm.press(theirs, "Apply"), "Run /dm import again")
    assert "Imported 1 character" in await dm.press(other, "Apply")


@pytest.mark.parametrize(("who", "outcome"), [("bob", "is imported"), ("ann", "its preview was dropped")])
async def test_only_a_campaign_that_names_them_is_dropped(table, ann, dm, who, outcome):
    data, channel = await campaign_file(dm), table.server.guild.create_text_channel("elsewhere")
    await dm("/campaign new name:Second", channel=channel)
    preview = await dm("/dm import", file=("campaign.json", data), channel=channel)
    await forget(getattr(table, who))
    assert outcome in await dm.press(preview, "Apply")

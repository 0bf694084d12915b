"""A display name in the player's column."""

import pytest

PASSED_OVER = "is not a Discord id, and is passed over, in row 2"


def sheet(player):
    return f"name,thac0,player,master\nOrla,16,{player},\nWat,20,,Orla"


@pytest.mark.parametrize("cell", ["Player1", "@player1", " PLAYER1 "])
async def test_one_known_name_is_taken(table, ann, dm, cell):
    preview = await dm.upload(sheet(cell))
    assert "player @Player1" in preview and PASSED_OVER not in preview
    await dm.press(preview, "Apply")
    assert [await table.stored(name, "player") for name in ("Orla", "Wat")] == [ann.id, ann.id]


async def test_the_importer_is_known_before_their_first_action(table, dm):
    await dm.press(await dm.upload(sheet("DM")), "Apply")
    assert await table.stored("Orla", "player") == dm.id


async def test_one_who_has_only_acted_or_only_been_given_a_character_is_known(ann, dm):
    await dm("/character edit character:Garth player:Player2")
    for name in ("Player1", "Player2"):
        assert f"player @{name}" in await dm.upload(sheet(name))


@pytest.mark.parametrize("cell", ["Player", "Player2", "Player1 and Player2", "@@Player1"])
async def test_any_other_name_is_passed_over(ann, dm, cell):
    assert PASSED_OVER in await dm.upload(sheet(cell))


async def test_a_name_that_two_share_is_passed_over(table, ann, bob, dm):
    await bob("/character add name:Brin thac0:18")
    await table.sql("UPDATE members SET name = 'player1' WHERE user_id = ?", bob.id)
    assert PASSED_OVER in await dm.upload(sheet("Player1"))


async def test_a_role_is_never_a_player(dm):
    for setting in ("dm_role:Managers", "no_dm_role:true"):
        await dm(f"/dm setup {setting}")
        assert PASSED_OVER in await dm.upload(sheet("@Managers"))


async def test_apply_never_gives_another_person_than_was_shown(table, ann, bob, dm):
    await bob("/character add name:Brin thac0:18")
    preview = await dm.upload(sheet("Player1"))
    await table.sql("UPDATE members SET name = iif(user_id = ?, 'Player1', 'Ann')", bob.id)
    await dm.refused(dm.press(preview, "Apply"), "Run /dm import again")


async def test_nobody_is_known_from_another_server_or_once_forgotten(table, ann, dm):
    other, *_ = await table.another_server()
    assert PASSED_OVER in await other.upload(sheet("Player1"))
    await dm("/character edit character:Garth player:Player2")
    await ann.press(await ann("/forget"), "Confirm")
    assert PASSED_OVER in await dm.upload(sheet("Player1"))
    assert "player someone → @Player2" in await dm("/history")

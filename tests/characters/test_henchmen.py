"""A henchman who has no player takes their master's."""

import pytest

CREW = "name,thac0,master\nOde,18,\nTam,20,Ode\nUlf,20,Tam\nNan,20,\nJory,20,Nan"
NAMES = ("Ode", "Tam", "Ulf", "Nan", "Jory")


@pytest.fixture(autouse=True)
async def crew(dm):
    await dm.press(await dm.upload(CREW), "Apply")


async def players(table):
    return [await table.stored(name, "player") for name in NAMES]


async def test_one_who_is_given_a_master_takes_that_player_and_brings_their_own_henchmen(table, ann, dm):
    answer = await dm("/character edit character:Nan henchman_of:Garth")
    assert "player none → @Player1" in answer and "takes their master's: Jory." in answer
    assert await players(table) == [None, None, None, ann.id, ann.id]


async def test_a_master_brings_henchmen_along_in_one_action(table, bob, dm):
    answer = await dm("/character edit character:Ode player:Player2")
    assert "takes their master's: Tam, Ulf." in answer
    assert await players(table) == [bob.id, bob.id, bob.id, None, None]
    assert "Ulf: player none → @Player2" in await dm("/history character:Ulf")
    await dm("/dm undo")
    assert await players(table) == [None] * 5


async def test_a_henchman_with_a_player_keeps_them(table, bob, dm):
    await dm("/character edit character:Tam player:Player3")
    assert "master's" not in await dm("/character edit character:Ode player:Player2")
    await dm("/character edit character:Tam henchman_of:Ode ac:5")
    assert await players(table) == [bob.id, table.cy.id, table.cy.id, None, None]


async def test_a_loan_ends_only_if_it_was_to_the_new_player(table, dm):
    await dm("/character lend character:Tam player:Player2")
    await dm("/character lend character:Ulf player:Player3")
    await dm("/character edit character:Ode player:Player2")
    assert [await table.stored(name, "lent_to") for name in ("Tam", "Ulf")] == [None, table.cy.id]


async def test_an_import_brings_along_those_whom_it_leaves_out(table, bob, dm):
    preview = await dm.upload(f"name,player\nOde,<@{bob.id}>\nTam,\nNan,<@{bob.id}>\nJory,nobody")
    assert "takes their master's: Ulf." in preview and "Jory" not in preview
    assert "Imported 4 characters" in await dm.press(preview, "Apply")
    assert await players(table) == [bob.id, bob.id, bob.id, bob.id, None]


async def test_nobody_is_only_a_word_of_the_file(table, ann, dm):
    preview = await dm.upload("name,player,thac0,master\nNan,nobody,,Garth\nWat,nobody,20,Garth")
    await dm.press(preview, "Apply")
    await dm("/character edit character:Nan ac:5")
    exported = (await (await dm("/dm export")).files())["party.csv"]
    assert b"Nan,nobody," in exported and b"Jory,," in exported
    other, *_ = await table.another_server()
    await other.press(await other.upload(exported), "Apply")
    assert (await (await other("/dm export")).files())["party.csv"] == exported
    edit = await dm("/character edit character:Wat player:Player2")
    assert "player none → @Player2" in edit
    assert not any("nobody" in answer for answer in (preview, edit, await dm("/history")))


async def test_a_master_is_found_by_whole_words_of_one_name(table, dm):
    sheet = "name,thac0,master\nFather Bede,18,\nFather Odo,18,\nBede's mule,20,\nEdda,20,{}"
    assert "henchman_of Father Bede" in await dm.upload(sheet.format("bede"))
    await dm.refused(dm.upload(sheet.format("Father")), "could be Father Bede, Father Odo")
    await dm.refused(dm.upload(sheet.format("Bed")), "no character called")
    assert "henchman_of Bede" in await dm.upload(sheet.format("Bede") + "\nBede,20,")

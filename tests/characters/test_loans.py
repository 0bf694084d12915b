import pytest


@pytest.fixture
async def lent(ann):
    await ann("/character lend character:Garth player:Player2")


@pytest.mark.parametrize(
    "ending",
    [
        "/character lend character:Garth",
        "/character lend character:Garth player:Player3",
        "/character edit character:Garth player:Player3",
    ],
)
async def test_a_weapon_that_is_not_carried_goes_with_the_loan(lent, bob, dm, ending):
    await bob("/attack character:Garth ac:5 weapon:halberd")
    assert "Halberd" in await bob("/status character:Garth")
    await dm(ending)
    assert "Halberd" not in await dm("/status character:Garth")
    assert "Trident · rolled" in await dm("/attack character:Garth")


async def test_so_does_a_bonus_that_the_borrower_typed(lent, ann, bob):
    await bob("/attack character:Garth ac:5 weapon:trident +5")
    await ann("/character lend character:Garth")
    assert "Trident · rolled" in await ann("/attack")


async def test_the_owners_own_choice_comes_back(ann, bob):
    await ann("/attack ac:5 weapon:spear")
    await ann("/character lend character:Garth player:Player2")
    await bob("/attack character:Garth ac:5 weapon:halberd")
    await ann("/character lend character:Garth")
    assert "Spear · rolled" in await ann("/attack")


async def test_a_sheet_names_people_and_a_character_who_is_not_the_default(lent, ann, dm):
    sheet = (await dm("/status character:Garth")).message.embeds[0].description
    assert r"Played by \@Player1 · Lent to \@Player2" in sheet
    card = await ann("/character add name:Dan thac0:20 class:pirate")
    assert "so it is only a label" in card.message.embeds[0].description.splitlines()[-1]
    assert card.message.embeds[0].footer.text is None, "The example was shown under her first character."


async def test_a_player_whose_name_is_not_known_is_mentioned(dm):
    await dm.press(await dm.upload("name,thac0,player\nDan,20,<@123456789012345678>\n"), "Apply")
    assert "Played by <@123456789012345678>" in (await dm("/status character:Dan")).message.embeds[0].description

"""What happens between actions counts as surely as what happens in them."""

import pytest


@pytest.fixture(autouse=True)
async def started(ann, dm):
    await dm("/dm setup experience:true")
    await dm("/fight start", 10)


async def test_a_grabs_damage_counts_as_taken_and_survives_a_fix(table, dm):
    await dm("/fight add creature:Leech ac:5 hd:1 hp:5 damage:bite 1 powers:bite: Grabbed 3", 10)
    await dm("/fight next")
    tap = await dm.press(await dm("/fight next"), "Attack Garth", 19)
    assert await table.stored("Garth", "wounds") == 1 + 3
    listed = await dm("/effect list")
    assert "· Leech" in listed and "The DM" not in listed
    await dm(f"/dm fix roll:{tap.number} bonus:1")
    await dm("/fight end")
    assert "took 4" in await dm("/dm recap")


async def test_rest_does_not_heal_one_whom_a_poison_kills_first(table, dm):
    await dm("/fight add creature:Snake ac:5 hd:3 hp:9 damage:bite 1 powers:bite: save poison or die after 9 turns")
    await dm("/attack character:Snake target:Garth die:19", 1)
    await dm("/fight end")
    rest = await dm("/dm time days:1 rest:true")
    assert "Garth dies" in rest and "healed" not in rest and await table.stored("Garth", "wounds") == 1


async def test_the_odds_recommend_no_weapon_that_does_no_harm(ann, dm):
    await ann("/character weapon weapon:dagger")
    await dm("/fight add creature:Wraith ac:5 hd:3 powers:needs +3")
    odds = await dm("/odds character:Garth target:Wraith")
    assert "None of these weapons harms it." in odds and "Best" not in odds

"""A trident +1, +3 against sahuagin."""

import re

import pytest

from tests.understudy import details


@pytest.fixture
async def garth(ann, dm):
    """THAC0 14 and -8 in the water, against foes of AC 5."""
    await ann("/character weapon weapon:trident magic:1 against:sahuagin +3")
    await dm("/fight start")
    for creature in ("Sahuagin guard", "Shark", "Lacedon"):
        await dm(f"/fight add creature:{creature} ac:5 hp:90")
    return ann


async def party_of(dm):
    return (await (await dm("/dm export")).files())["party.csv"]


async def test_the_second_bonus_replaces_the_first_to_hit_and_to_damage(table, garth):
    guard = await garth("/attack target:Sahuagin guard", 14, 4)
    assert guard.headline == "Garth hits Sahuagin guard for 8" and "\n+3 magic against sahuagin\n" in guard
    shark = await garth("/attack target:Shark", 14)
    assert shark.headline.startswith("Garth misses Shark") and "\n+1 magic\n" in shark
    assert (await garth("/attack", 16, 4)).headline == "Garth hits Shark for 6"


async def test_it_counts_in_the_verdict_for_dry_land(table, garth):
    await garth("/attack target:Shark", 6)
    assert await table.stored("Garth", "swings") == 0
    await garth("/attack target:Sahuagin guard", 6)
    assert await table.stored("Garth", "swings") == 1


async def test_it_may_be_against_a_type_and_can_be_taken_off(garth):
    assert "Trident +1, +3 vs undead" in await garth("/character weapon weapon:+1 trident (+3 vs. undead)")
    assert "+3 magic against undead" in await garth("/attack target:Lacedon", 1)
    assert "\n+1 magic\n" in await garth("/attack target:Sahuagin guard", 1)
    assert (await garth("/character weapon weapon:trident against:none")).headline == "Garth carries Trident +1"
    assert "\n+1 magic\n" in await garth("/attack target:Lacedon", 1)


async def test_the_odds_count_it(garth, dm):
    assert "Hits on 14+ (35%) · learns on 6+" in await dm("/odds character:Garth target:Sahuagin guard")
    assert "Hits on 16+ (25%) · learns on 8+" in await dm("/odds character:Garth target:Shark")


async def test_a_fix_gives_it_and_takes_it_away(table, garth, dm):
    card = await garth("/attack target:Shark", 20, 4)
    await dm(f"/dm fix roll:{card.number} target:Sahuagin guard")
    assert card.headline == "Garth hits Sahuagin guard for 8"
    await dm(f"/dm fix roll:{card.number} target:Shark")
    assert card.headline == "Garth hits Shark for 6"


async def test_an_attack_may_name_the_sheets_second_bonus_and_no_other(garth):
    typed = "trident +1/+3 against Sahuagins"
    assert "+3 magic against sahuagin" in await garth("/attack target:Sahuagin guard", 1, weapon=typed)
    for typed in ("trident +1, +4 vs sahuagin", "spear +2 vs undead", "trident (specialised)"):
        refusal = await garth.refused(garth("/attack target:Shark", weapon=typed), "Put it on the sheet first")
        await garth(re.search("/character .*", refusal.text)[0])
        assert not (await garth("/attack target:Shark", 1, weapon=typed)).private
    await garth.refused("/attack target:Shark weapon:2 daggers", "/attack takes times")


@pytest.mark.parametrize(("slip", "meant"), [("sahaugin", "sahuagin"), ("shraks", "shark"), ("undaed", "undead")])
async def test_a_likely_slip_is_asked_about_wherever_it_is_typed(ann, dm, slip, meant):
    for deed in (
        f"/character weapon character:Garth weapon:trident against:{slip} +3",
        f"/character edit character:Garth weapon:trident +3 vs {slip}",
        f"/character add name:Ash thac0:20 weapon:trident +3 vs {slip}",
        dm.upload(f"name,weapons\nGarth,trident +3 vs {slip}"),
    ):
        await dm.refused(deed, f"Did you mean {meant}?")


async def test_a_new_kind_is_kept_with_a_note(garth, dm):
    note = "counts against any foe with that in its name"
    assert note in await garth("/character weapon weapon:trident against:orcs +2")
    assert note in await dm.upload("name,weapons\nGarth,spear +2 vs orcs")
    await dm("/fight add creature:Reef orc ac:5 hd:1")
    assert "+2 magic against orcs" in await garth("/attack target:Reef orc", 1)
    assert note not in await garth("/character weapon weapon:dagger against:orcs +2")


async def test_a_player_is_not_told_the_name_of_the_dms_creature(ann, dm):
    await dm("/fight add creature:Morkoth ac:3 hd:7 encounter:The spiral")
    await dm.refused("/character weapon character:Garth weapon:trident against:morkath +3", "Did you mean morkoth?")
    assert "orkoth" not in await ann("/character weapon weapon:trident against:morkath +3")


async def test_both_new_figures_travel_in_the_partys_sheet(table, ann, dm):
    await ann("/character weapon weapon:trident magic:1 against:sahuagin +3 damage:1d8/4d4")
    await ann("/character weapon weapon:dagger", against='"sahaugin" -1')
    exported = await party_of(dm)
    assert b'"Trident +1, +3 vs sahuagin [1d8/4d4]; Dagger, -1 vs ""sahaugin"""' in exported
    other, *_ = await table.another_server()
    await other.press(await other.upload(exported), "Apply")
    here, there = await table.sql("SELECT json_extract(data, '$.weapons') FROM records WHERE kind = 'character'")
    assert here == there and '"foe":"sahaugin"' in here[0]


async def test_a_slip_in_a_foes_second_bonus_is_refused_as_on_a_sheet(dm):
    await dm("/fight start")
    await dm("/fight add creature:Triton ac:5 hd:3")
    for line in (
        "/fight add creature:Merman ac:7 hd:1 damage:trident +1, +3 vs sahaugin",
        "/fight add creature:Merman: AC 7; HD 1; D trident +1, +3 vs sahaugin",
        "/fight edit creature:Triton damage:trident +1, +3 vs sahaugin",
    ):
        await dm.refused(line, "Did you mean sahuagin?")


async def test_a_new_name_counts_as_well_as_the_old(garth, dm):
    await dm("/fight add creature:High priestess ac:5 hp:90")
    assert "\n+1 magic\n" in await garth("/attack target:High priestess", 1)
    await dm("/fight edit creature:High priestess name:Sahuagin high priestess")
    assert "+3 magic against sahuagin" in await garth("/attack", 1)
    await dm("/fight edit creature:Sahuagin guard name:Scaly thing")
    assert "+3 magic against sahuagin" in await garth("/attack target:Scaly thing", 1)


async def test_a_name_given_to_prepared_foes_counts_in_a_rehearsal(garth, dm, understudy):
    await dm("/fight add creature:High priestess ac:5 hp:90 powers:needs +2 encounter:Temple")
    assert "Harmed by nobody's weapon in hand" in await details(dm, "/fight rehearse name:Temple")
    await dm("/fight edit creature:High priestess name:Sahuagin high priestess encounter:Temple")
    assert "Harmed by nobody's weapon in hand" not in await details(dm, "/fight rehearse name:Temple")

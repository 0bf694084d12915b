"""Bleeding to death, being dead, being raised, and resting."""

import pytest

pytestmark = pytest.mark.usefixtures("fight")


async def next_round(dm):
    return "\n".join([(await dm("/fight next")).text for _ in range(2)])


async def test_by_default_nobody_bleeds_or_dies(table, dm):
    await dm("/damage amount:40 on:Vladimir")
    await next_round(dm)
    assert "-24/16 hp, down" in table.board and "Bleeding" not in table.board


async def test_at_minus_8_and_untended_for_two_turns_is_dead(table, dm):
    await dm("/dm setup dying:bleed")
    for _ in range(2):
        await dm("/fight next")
    assert "is Bleeding" in await dm("/damage amount:24 on:Vladimir")
    assert "⚠️ Vladimir takes 1 from Bleeding · -9/16 hp, down" in await next_round(dm)
    await dm("/fight next")
    assert "☠️ Vladimir takes 1 from Bleeding, and dies." in await dm("/fight next")
    assert table.board.split("Dead")[1].split()[:2] == ["Party:", "Vladimir"] and "Bleeding" not in table.board
    assert "Vladimir: -9/16 hp, down" in await dm("/dm undo")
    assert "Dead" not in table.board and "Bleeding on Vladimir" in table.board


@pytest.mark.parametrize("tending", ["/effect remove name:Bleeding", "/heal amount:1 on:Vladimir"])
async def test_one_who_is_tended_lives(table, ann, dm, tending):
    await dm("/dm setup dying:bleed")
    await dm("/damage amount:24 on:Vladimir")
    await ann(tending)
    assert "Bleeding" not in await next_round(dm) + await next_round(dm)
    assert not await table.stored("Vladimir", "dead")


async def test_only_the_dm_kills_and_raises(table, ann, dm):
    await ann.refused("/effect add name:Dead", "Only the DM")
    await dm.refused("/effect add name:Dead", "Who dies?")
    await dm.refused("/effect add name:Dead on:Garth duration:3 rounds", "Leave out duration")
    await dm.refused("/effect remove name:Dead", "No character is dead")
    assert (await dm("/effect add name:dead on:party")).headline == "Garth, Vladimir die"
    await ann.refused("/effect remove name:Dead on:Garth", "Only the DM")
    await dm.refused("/effect remove name:Dead", "Who is raised?")
    assert await dm.suggested("effect remove", "name") == ["Dead on Garth", "Dead on Vladimir"]
    assert "Dead" not in await ann.suggested("effect add", "name", "Dea")
    raised = await dm("/effect remove", name="Dead on Garth")
    assert "Garth rejoins the fight" in raised and "still down" not in raised
    assert [await table.stored(name, "dead") for name in ("Garth", "Vladimir")] == [False, True]


async def test_on_a_foe_it_slays(table, dm):
    assert "No foes are left" in await dm("/effect add name:Dead on:Shark")
    assert await table.stored("Shark", "wounds") == 0
    assert "Shark rejoins the fight" in await dm("/effect remove name:Dead on:Shark")
    await dm("/dm undo")
    await dm("/heal amount:3 on:Shark")
    assert [await table.stored("Shark", field) for field in ("killed", "wounds")] == [False, 0]
    await dm("/damage amount:20 on:Shark")
    await dm.refused("/effect remove name:Dead on:Shark", "/heal")


async def test_the_dead_do_nothing_and_nothing_is_done_to_them(table, ann, bob, dm):
    await dm("/damage amount:5 on:Garth")
    await dm("/effect add name:Dead on:Garth")
    for line in ("/attack target:Shark", "/cast spell:Bless", "/save kind:spell", "/odds ac:3", "/heal amount:1"):
        await ann.refused(line, "Garth is dead")
    for line in (
        "/attack character:Shark target:Garth",
        "/heal amount:full on:Garth",
        "/damage amount:1 on:Garth",
        "/heal amount:3 on:Garth",
        "/cast spell:Cure light wounds on:Garth",
        "/cast spell:Magic missile character:Vladimir on:Garth",
        "/effect add name:Bless on:Garth",
        "/effect add name:Dead on:Garth",
        "/fight add creature:Garth",
    ):
        await dm.refused(line, "Garth is dead")
    assert (await dm("/effect add name:Bless on:party")).headline == "Bless is on Vladimir"
    assert "Left out: Garth (dead)" in await dm("/odds")
    assert "Garth · dead" in await bob("/party") and "dead" in await ann("/status")
    assert "Garth" not in await next_round(dm) + await next_round(dm)


async def test_a_new_character_takes_over_as_the_default(ann, dm):
    await dm("/effect add name:Dead on:Garth")
    await ann("/character add name:Hedda thac0:20")
    assert (await ann("/status")).headline == "Hedda"
    await ann.refused("/character use character:Garth", "Garth is dead")


async def test_the_dead_earn_nothing_and_are_mourned_once(ann, dm):
    await dm("/dm setup experience:true")
    await dm("/damage amount:2 on:party")
    await dm("/effect add name:Dead on:Garth")
    ending = await dm("/fight end")
    assert "Garth: dead" in ending and "Garth earns no XP" in ending and "Vladimir earns 120 XP" in ending
    recap = await dm("/dm recap")
    assert "Garth · dead" in recap and recap.text.count("XP") == 1
    assert "Garth" not in await dm("/fight start", 5) and "Garth" not in await dm("/fight end")


async def test_one_who_died_earlier_is_raised_into_the_present_fight_still_down(table, dm):
    await dm("/damage amount:20 on:Vladimir")
    await dm("/effect add name:Dead on:Vladimir")
    await dm("/fight end")
    await dm("/fight start", 5)
    raised = await dm("/effect remove name:Dead", 7)
    assert "Vladimir is still down, at -4/16 hp" in raised and "Vladimir joins the fight" in raised
    assert "Vladimir: dead" in await dm("/dm undo") and "Vladimir" not in table.board
    assert "Vladimir: -4/16 hp, down" in await dm("/dm redo") and "Vladimir" in table.board


async def test_a_spreadsheet_keeps_the_dead_and_raises_nobody(table, dm):
    await dm("/effect add name:Dead on:Garth")
    assert b"Garth" in (await (await dm("/dm export")).files())["party.csv"]
    preview = await dm.upload("name,hp\nGarth,60/60")
    assert "still dead" in preview
    await dm.press(preview, "Apply")
    assert await table.stored("Garth", "dead")


async def test_it_all_travels_in_campaign_json(table, dm):
    await dm("/effect add name:Dead on:Garth")
    await dm("/character position character:Vladimir rank:rear")
    await dm("/effect add name:Acid on:Vladimir each_round:1d6 duration:9 turns")
    await dm("/fight add creature:Lurker ac:7 hp:5")
    await dm("/fight morale creature:Lurker", 100)
    archive = (await (await dm("/dm export")).files())["campaign.json"]
    there, *_ = await table.another_server()
    await there.press(await there.upload(archive, "campaign.json"), "Apply")
    party = await there("/party")
    assert "Garth · dead" in party and "rear" in party
    assert "1d6 damage each round" in await there("/effect list")
    assert "Lurker flees" in await there("/history")


@pytest.mark.parametrize(("time", "wounds"), [("days:1", 39), ("hours:71", 38), ("days:27", 13), ("days:28", 0)])
async def test_a_day_of_rest_heals_one_and_28_heal_all(table, dm, time, wounds):
    await dm("/damage amount:40 on:party")
    await dm("/effect add name:Dead on:Vladimir")
    await dm("/fight end")
    rested = await dm(f"/dm time {time} rest:true")
    assert f"Garth is healed by {40 - wounds}" in rested and "nothing for the dead: Vladimir" in rested
    assert [await table.stored(name, "wounds") for name in ("Garth", "Vladimir")] == [wounds, 40]
    await dm("/dm undo")
    assert await table.stored("Garth", "wounds") == 40
    await dm.refused("/dm time", "0:00:00")


async def test_rest_says_why_it_does_nothing(table, dm):
    await dm.refused("/dm time days:2 rest:true", "while a fight is running")
    await dm("/fight end")
    assert "Nobody has wounds" in await dm("/dm time days:2 rest:true")
    await dm("/damage amount:4 on:Garth")
    await dm.refused("/dm time hours:23 rest:true", "Less than a day")
    assert "to day 6" in await dm("/dm time days:3") and await table.stored("Garth", "wounds") == 4

import re

import pytest

from tests.released.playing import campaign_file, import_campaign


@pytest.fixture
async def skirmish(fight, ann, dm):
    """Garth has dealt 12 and taken 5, and Vladimir has taken 10."""
    await ann("/attack target:Shark times:2", 20, 5, 20, 5)
    await dm("/attack character:Shark target:Garth", 20, 4)
    await dm("/damage amount:10 on:Vladimir")


@pytest.fixture
def closing(dm):
    async def end():
        return [line for line in (await dm("/fight end")).text.splitlines() if "XP" in line]

    return end


async def test_there_is_none_until_it_is_turned_on(skirmish, ann, dm, closing):
    assert "XP" not in await ann("/status")
    assert "XP" not in await dm("/dm recap") and await closing() == []


async def test_the_worked_example_leaves_out_sparring_and_the_undone(skirmish, table, ann, dm, closing):
    await dm("/dm setup experience:true")
    await table.cy("/character add name:Tom thac0:15 weapon:dagger")
    await table.cy("/attack target:Garth", 20)
    await dm.press(await ann("/attack target:Shark", 20, 1), "Undo")
    assert await closing() == ["Garth earns 370 XP.", "Vladimir earns 350 XP."]
    recap = await dm("/dm recap")
    assert "took 5 · 370 XP" in recap and "took 10 · 350 XP" in recap and recap.text.count("XP") == 2


async def test_one_who_was_only_missed_has_a_share(skirmish, table, dm):
    await dm("/dm setup experience:true")
    await table.cy("/character add name:Tom thac0:15 ac:0")
    await dm("/attack character:Shark target:Tom", 1)
    await dm("/fight end")
    assert "Tom · no attacks\nDealt no damage and took none · 100 XP" in await dm("/dm recap")


async def test_a_fight_counts_only_its_own_attacks(skirmish, dm, closing):
    await dm("/dm setup experience:true")
    assert await closing() == ["Garth earns 370 XP.", "Vladimir earns 350 XP."]
    await dm("/fight start")
    assert await closing() == ["No character attacked or was attacked, so nobody earns XP."]


async def test_a_spell_and_a_trap_earn_experience_too(bob, dm, fight, closing):
    await dm("/dm setup experience:true")
    await bob("/cast spell:magic missile on:Shark", 1, 1, 1)
    await dm("/damage amount:2 on:Garth")
    earned = " ".join(await closing())
    assert re.search(r"Vladimir\D+80", earned) and re.search(r"Garth\D+60", earned), earned


async def test_a_private_attack_costs_its_victim_no_experience(dm, fight, closing):
    await dm("/dm setup experience:true")
    await dm("/attack character:Shark target:Garth private:true", 20, 1)
    assert await closing() == ["Garth earns 80 XP."]


@pytest.fixture
async def two_eels(ann, dm):
    """They have 26 hit points between them."""
    await dm("/dm setup experience:true")
    await ann("/character position place:dry")
    await ann("/character weapon weapon:trident damage:1d30")
    await dm("/fight start")
    await dm("/fight add creature:Eel ac:9 hp:13 count:2 thac0:10 damage:60")


async def test_the_worked_example_counts_only_the_hit_points_that_were_left(two_eels, table, ann, dm, closing):
    await ann("/attack target:Eel 1", 20, 30)
    await ann("/attack target:Eel 2", 20, 27)
    assert await closing() == ["Garth earns 260 XP."]
    assert "Dealt 26 damage and took none · 260 XP" in await dm("/dm recap")
    status = await ann("/status")
    assert "260 XP earned in all" in status and "260 XP" in await ann.press(status, "Share")
    other, *_ = await table.another_server()
    await import_campaign(other, await campaign_file(dm))
    assert "260 XP earned in all" in await other("/status character:Garth")


@pytest.mark.parametrize(
    ("deed", "experience"),
    [
        ("/attack character:Eel 1 target:Garth die:20", 2000),
        ("/attack character:Eels target:Garth bonus:50", 2000),
        ("/damage amount:70 on:Garth", 2000),
        ("/cast spell:burning hands level:70 on:Garth", 2000),
        ("/cast spell:cone of cold level:100 character:Garth on:Eels", 260),
    ],
)
async def test_every_kind_of_harm_stops_counting_at_0_hit_points(two_eels, dm, closing, deed, experience):
    await dm(deed)
    assert await closing() == [f"Garth earns {experience:,} XP."]


async def test_the_total_follows_a_fix_and_an_undo(two_eels, ann, dm):
    card = await ann("/attack target:Eel 1", 20, 30)
    await dm("/fight add creature:Whale ac:9 hp:20")
    await dm(f"/dm fix roll:{card.number} target:Whale")
    await dm("/fight end")
    assert "200 XP earned" in await ann("/status")
    await dm(f"/dm undo roll:{card.number}")
    assert "0 XP earned" in await ann("/status") and "200" not in await ann("/status")


async def test_nobody_shares_in_a_fight_that_they_missed_or_died_in(skirmish, ann, bob, dm, closing):
    await dm("/dm setup experience:true")
    await closing()
    await bob("/character position place:away")
    await dm("/fight start")
    await dm("/damage amount:10 on:Garth")
    assert await closing() == ["Garth earns 400 XP."]
    await bob("/character position place:water")
    await dm("/fight start")
    await dm("/damage amount:1 on:party")
    await dm("/effect add name:Dead on:Garth")
    assert await closing() == ["Garth earns no XP.", "Vladimir earns 60 XP."]
    await dm("/effect remove name:Dead")
    recap = await dm("/dm recap")
    assert "took 16 · 770 XP" in recap and "took 11 · 410 XP" in recap
    assert "770 XP earned" in await ann("/status") and "410 XP earned" in await bob("/status")


async def test_each_evening_outside_a_fight_is_shared_out_by_itself(table, ann, bob, dm):
    await dm("/dm setup experience:true")
    await bob("/character add name:Vladimir thac0:20")
    await dm("/damage amount:10 on:Garth")
    await table.restart(days=7)
    await dm("/damage amount:1 on:Vladimir")
    assert "400 XP earned" in await ann("/status") and "40 XP earned" in await bob("/status")


async def test_a_player_gets_the_recap_in_private(skirmish, ann, dm):
    theirs, posted = await ann("/dm recap"), await dm("/dm recap")
    assert theirs.private and not posted.private and theirs.text == posted.text and "Dealt 12" in theirs


async def test_a_running_fight_gives_away_no_hit_points(two_eels, ann, dm, closing):
    await ann("/attack target:Eel 2", 20, 3)
    # This blow is exactly the foe's 13, which must look no different from overkill.
    assert "for 13" in await ann("/attack target:Eel 1", 20, 13)
    recap = await ann("/dm recap")
    assert "Dealt 3 damage and took none\n" in recap and "\n0 XP earned" in await ann("/status")
    assert "so the damage of its killing blows and its XP will be counted when it ends" in recap
    await closing()
    recap = await ann("/dm recap")
    assert "Dealt 16 damage and took none · 160 XP" in recap and "still running" not in recap


async def test_the_recap_counts_overkill_by_a_spell_and_on_a_character_only_to_0(two_eels, dm):
    await dm("/fight edit creature:Eel 2 reveal:true")
    await dm("/cast spell:cone of cold level:100 character:Garth on:Eel 1")
    await dm("/cast spell:cone of cold level:100 character:Garth on:Eel 2")
    await dm("/damage amount:70 on:Garth")
    assert "Dealt 13 damage and took 50" in await dm("/dm recap")
    await dm("/fight end")
    assert "Dealt 26 damage and took 50" in await dm("/dm recap")

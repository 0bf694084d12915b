"""Nobody has two turns in a round, and a turn in progress is kept."""

import pytest

pytestmark = pytest.mark.usefixtures("fight")


async def test_one_who_is_removed_and_brought_back_has_had_their_turn(dm):
    for _ in range(2):
        await dm("/fight next")
    await dm("/fight remove name:Vladimir")
    await dm("/fight add creature:Vladimir", 10)
    assert "Round 2" in await dm("/fight next")


async def test_a_faster_foe_does_not_take_a_turn_in_which_a_spell_was_cast(table, bob, dm):
    await dm("/fight remove name:Shark")
    await bob("/cast spell:alter self rounds:1")
    await dm("/fight add creature:Barracuda hp:5", 10)
    assert "▶ Vladimir" in table.board


async def test_undoing_a_death_takes_no_turn_from_one_who_has_begun(table, ann, bob, dm):
    await dm("/attack target:Garth", 1)
    await dm("/damage amount:18 on:Shark")
    kill = await ann("/attack target:Shark", 20, 6)
    await bob("/attack ac:3", 1)
    await dm.press(kill, "Undo")
    assert "▶ Vladimir" in table.board and "Shark ✓" in table.board
    assert "Garth is up" in await dm("/fight next")


async def test_only_the_dm_brings_back_one_who_was_removed(table, ann, dm):
    await dm("/fight remove name:Garth")
    told = "The DM can bring them back"
    for line in ("/character position place:water", "/fight ready weapon:dagger"):
        await ann.refused(line, told)
    assert told in await ann("/character position place:dry") and told in await ann("/attack target:Shark", 1)
    assert "Garth" not in table.board


async def test_an_attack_given_to_a_home_made_foe_is_remembered(dm):
    await dm("/fight add creature:Door ac:9 hp:30 count:2")
    assert "from now on" in await dm("/fight edit creature:Door 1 thac0:12 damage:3")
    assert "from now on" not in await dm("/fight edit creature:Door 1 damage:9")
    assert (await dm("/attack character:Door 2 target:Garth", 8)).headline == "Door 2 hits Garth for 3"
    for line in ("/fight end", "/fight start", "/fight add creature:Door"):
        await dm(line)
    assert (await dm("/attack character:Door target:Garth", 8)).headline == "Door hits Garth for 3"


async def test_the_end_of_a_fight_accounts_for_everyone(dm):
    for name in ("Eel", "Ray", "Gar", "Mistake"):
        await dm(f"/fight add creature:{name} ac:9 hp:5")
    for line in (
        *("/dm undo", "/damage amount:5 on:Eel", "/fight remove name:Eel", "/fight remove name:Ray"),
        *(
            "/damage amount:1 on:Shark",
            "/damage amount:7 on:Garth",
            "/character position character:Garth place:away",
        ),
    ):
        await dm(line)
    assert [line for line in (await dm("/fight end")).text.splitlines()[1:-1] if line] == [
        *("Garth: 0 of 32, adaptation -8", "Vladimir: 0 of 32, adaptation -8"),
        *("Slain: Eel.", "Left the fight: Ray.", "Unhurt: Gar.", "Shark: hurt", "Garth: 43/50 hp"),
    ]

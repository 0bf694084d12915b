import pytest


@pytest.mark.parametrize(
    ("options", "lasts"),
    [
        ("spell:hold person rounds:6", "60 seconds: 6 combat rounds"),
        ("spell:Alter Self rounds:6", "6 minutes: 36 combat rounds"),
        ("spell:Monster summoning (utility) rounds:2 turns:1", "12 minutes"),
        ("spell:dimension door", "no duration"),
    ],
)
async def test_the_two_clocks(ann, options, lasts):
    cast = await ann(f"/cast {options}")
    assert cast.headline.startswith("Garth casts") and lasts in cast and not cast.private


async def test_a_new_spells_kind_is_asked_once(ann, bob, dm):
    asked = await ann.refused("/cast spell:Bubble rounds:2", "[Babble]")
    asked = await ann.refused(ann.press(asked, "A new spell"), "[Combat: 10-second rounds] [Utility: 1-minute rounds]")
    await ann.press(asked, "Utility: 1-minute rounds")
    assert "2 minutes" in await ann("/cast spell:bubble rounds:2")
    await ann.refused("/cast spell:bubble rounds:2 kind:combat", "Only the DM can make Bubble anything but")
    assert await bob.suggested("cast", "spell", "bub") == ["Bubble (utility)"]
    assert "Remembered as a combat spell" in await dm("/cast spell:bubble kind:combat")
    assert await bob.suggested("cast", "spell", "bub") == ["Bubble (combat)"]


async def test_a_long_spell_outlasts_the_fight_and_warns_once(ann, dm, fight):
    await ann("/cast spell:water breathing turns:6 on:garth")
    assert "Water breathing on Garth: 1 hour left" in await dm("/fight end")
    assert "ends in" not in await dm("/dm time minutes:49")
    assert "Water breathing on Garth ends in 9 minutes" in await dm("/dm time minutes:2")
    assert "ends in" not in await dm("/dm time minutes:2")
    assert "7 minutes left" in await ann("/status")
    assert "Water breathing on Garth has ended" in await dm("/dm time hours:1")
    await dm("/dm undo")
    assert "7 minutes left" in await ann("/status")
    await dm("/effect remove name:water")
    assert "Water breathing" not in await ann("/status")


async def test_real_time_does_not_move_the_game_clock(table, ann, dm):
    await ann("/cast spell:alter self rounds:1")
    await table.restart(days=7)
    assert "60 seconds left" in await ann("/status")
    await dm.refused("/dm time", "The game time is 0:00:00")
    await dm.refused("/dm time minutes:-5", "minutes: use a number from 0")


async def test_the_melee_rule(bob, dm, fight):
    await dm("/fight edit creature:Shark hp:99")
    assert "melee" not in await bob("/cast spell:fireball on:Shark")
    await dm("/attack target:Vladimir", 1)
    await bob.refused("/cast spell:fireball", "only a 1-segment spell")
    await bob.refused("/cast spell:fireball segments:1", "Fireball takes 3")
    await bob.refused("/cast spell:Zap kind:combat", "Add segments")
    for quick in ("magic missile", "dimension door", "power word stun", "Zap kind:combat segments:1", "zap"):
        assert "cannot be interrupted" in await bob(f"/cast spell:{quick} on:Shark")
    assert "DM's leave" in await dm("/cast spell:fireball character:Vladimir on:Shark")
    for _ in range(3):
        await dm("/fight next")
    await bob.refused("/cast spell:fireball", "in melee")
    for _ in range(3):
        await dm("/fight next")
    assert "melee" not in await bob("/cast spell:fireball on:Shark")


async def test_a_missile_or_an_undone_attack_is_no_melee(bob, dm, fight):
    await bob("/attack target:Shark weapon:dart", 1)
    await dm.press(await bob("/attack weapon:staff", 1), "Undo")
    assert "melee" not in await bob("/cast spell:fireball on:Shark")


async def test_an_effect_follows_its_character(ann, dm):
    assert "on Garth" in await dm("/cast spell:water breathing turns:6 on:gar")
    await ann("/character edit character:Garth name:Gareth")
    assert "Water breathing" in await ann("/status")

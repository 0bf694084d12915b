"""/save, /damage and /heal."""

import pytest


@pytest.mark.parametrize(
    ("sheet", "kind", "needed"),
    [
        ("class:fighter level:7", "poison", 10),
        ("class:paladin level:7", "poison", 8),
        ("class:Fighter 4/Mage 5", "poison", 13),
        ("class:Fighter 4/Mage 5", "spell", 12),
        ("class:fighter level:7 saves:10/12/11/17/13", "breath", 17),
    ],
)
async def test_the_figure_that_a_character_saves_on(bob, sheet, kind, needed):
    await bob(f"/character add name:Dan {sheet}")
    saved, failed = await bob(f"/save kind:{kind}", needed), await bob(f"/save kind:{kind}", needed - 1)
    assert (saved.headline, failed.headline) == (f"Dan saves against {kind}", f"Dan fails to save against {kind}")
    assert f"saves on {needed}+" in saved and not saved.private


async def test_a_foe_saves_by_its_hit_dice_or_its_thac0_and_hides_the_figure(ann, dm, fight):
    await dm("/fight add creature:Sahuagin")
    await dm("/fight add creature:Thing ac:5 hp:9 thac0:13")
    card = await dm("/save kind:poison character:Sahuagin, Thing", 13, 10)
    assert "Sahuagin saves against poison" in card and "Thing fails to save against poison" in card
    assert "saves on" not in card and "figure is" not in await ann.press(card, "Why?")
    await dm("/fight edit creature:Sahuagin reveal:true")
    assert "saves on 13+" in await dm("/save kind:poison character:Sahuagin", 12)


async def test_a_save_takes_effects_a_bonus_and_natural20_but_earns_no_swing(table, ann, dm):
    await ann("/effect add name:Protection from evil")
    card = await ann("/save kind:poison bonus:-1 die:9")
    assert (
        card.headline == "Garth saves against poison" and "+2 Protection from evil" in card and "at the table" in card
    )
    assert "for a total of 10. The figure is 10." in await ann.press(card, "Why?")
    await dm("/dm setup natural20:true")
    assert "a natural 1 always fails" in await ann("/save kind:poison bonus:20", 1)
    assert await table.stored("Garth", "swings") == 0


async def test_a_private_save_is_in_the_history_of_its_roller_and_the_dm_alone(table, ann, bob, dm):
    assert (await ann("/save kind:wand private:true", 1)).private
    for line in ("/history", "/history character:Garth"):
        assert ["against wand" in await person(line) for person in (ann, dm, bob)] == [True, True, False]
    assert (await dm("/dm undo")).private and "wand" not in await bob("/history") and "wand" not in table.seen_by(bob)


async def test_damage_is_rolled_once_and_a_save_halves_it(table, dm, fight):
    card = await dm("/damage amount:2d6 on:party save:breath reason:Steam vent", 6, 3, 20, 1)
    assert "Garth saves and takes 4" in card and "Vladimir fails and takes 9" in card
    assert not card.private and [await table.stored(name, "wounds") for name in ("Garth", "Vladimir")] == [4, 9]
    await dm.press(card, "Undo")
    assert "is void" in card.headline and await table.stored("Vladimir", "wounds") == 0


async def test_healing_reports_what_was_really_healed(table, ann, dm, fight):
    await dm("/damage amount:3 on:party")
    assert (await ann("/heal amount:1d8", 7)).headline == "Garth is healed by 3"
    rest = await dm("/heal amount:full on:party")
    assert "Garth is unhurt already" in rest and "Vladimir is healed by 3" in rest
    await dm("/dm undo")
    assert await table.stored("Vladimir", "wounds") == 3


@pytest.mark.parametrize(
    ("who", "line", "saying"),
    [
        ("ann", "/save kind:poison character:Vladimir", "not your character"),
        ("ann", "/save kind:poison character:Shark", "Only the DM"),
        ("ann", "/save kind:poison die:21", "from 1 to 20"),
        ("dm", "/save kind:poison", "Who saves?"),
        ("dm", "/save kind:poison character:party die:5", "one d20 for one save"),
        ("dm", "/save kind:poison character:Blob", "no saving throws yet"),
        ("dm", "/damage amount:5 on:foes save:spell", "no saving throws yet"),
        ("ann", "/damage amount:5 on:Vladimir", "Only the DM, or their own player"),
        ("dm", "/damage amount:lots on:Garth", "amount: That is not a roll"),
        ("dm", "/damage amount:-4 on:Garth", "between 1 and 9999"),
        ("dm", "/damage amount:4 on:Grath", "Did you mean Garth"),
        ("ann", "/heal amount:full", "Only the DM"),
        ("ann", "/heal amount:5 on:Shark", "Only the DM"),
        ("ann", "/heal amount:5", "nothing to heal"),
    ],
)
async def test_bad_saves_damage_and_healing(table, fight, who, line, saying):
    await table.dm("/fight add creature:Blob ac:9 hp:5")
    await getattr(table, who).refused(line, saying)


@pytest.mark.parametrize(("thac0", "level"), [(14, 7), (20, 1), (-5, 17)])
async def test_one_with_no_class_saves_as_the_lowest_warrior_of_their_thac0(dm, thac0, level):
    await dm(f"/character add name:Dan thac0:{thac0}")
    await dm(f"/character add name:Fay class:fighter level:{level}")
    dan, fay = [await dm(f"/save kind:poison character:{name}", 1) for name in ("Dan", "Fay")]
    assert dan.text.splitlines()[1] == fay.text.splitlines()[1] and "saves on" in dan

"""An exact name wins, a doubtful one is asked about, and an option that does nothing says so."""

import pytest


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Bastard sword (two-hnaded)", "Bastard sword (two-handed)"),
        ("long bow (sheaf)", "Long bow (sheaf arrow)"),
        ("bastard sword (2h)", "Bastard sword (two-handed)"),
        ("dagger (silver)", "Dagger"),
    ],
)
async def test_brackets_are_never_dropped_from_a_weapon(ann, typed, offered):
    for command in ("/attack ac:3", "/character weapon", "/character edit character:Garth"):
        assert offered in await ann.refused(ann(command, weapon=typed), "Did you mean")


@pytest.mark.parametrize("typed", ["long sword +1", "+1 long sword", "long sword (+1)", "longsword+1"])
async def test_a_bonus_in_a_weapons_name_is_read_and_kept_for_the_next_attack(table, ann, typed):
    card = await ann("/attack ac:3", 18, 4, weapon=typed)
    assert card.headline == "Garth hits AC 3 for 5" and "Long sword +1" in card
    assert "Long sword +1" in await ann.press(card, "Again", 1) and "Long sword +1" in await ann("/attack", 1)
    assert "Long sword" not in await table.stored("Garth", "weapons")


async def test_one_who_has_retired_is_never_taken_for_part_of_another_name(ann, dm):
    await ann.refused("/character retire character:Garth (old)", "no character called")
    for name in ("Tom", "Tomas"):
        await ann(f"/character add name:{name} thac0:20")
    await ann("/character retire character:Tom")
    for line in ("/character retire character:Tom", "/attack ac:3 character:tom", "/attack target:Tom"):
        await ann.refused(line, "Tom has retired")
    await dm.refused("/damage amount:1 on:Tom", "Tom has retired")
    assert "Tom's history" in await ann("/history character:Tom (retired)")


async def test_a_foe_that_has_left_is_never_taken_for_part_of_another_name(ann, dm, fight):
    await dm("/fight add creature:Shark god ac:0 hp:9")
    await dm("/fight remove name:Shark")
    for line in ("/fight remove name:Shark", "/fight edit creature:Shark ac:1", "/damage amount:1 on:Shark"):
        await dm.refused(line, "Shark has left the fight")
    await ann.refused("/attack target:Shark", "Shark has left the fight")


async def test_a_creature_with_brackets_is_another_creature(dm, fight):
    await dm("/fight add creature:Behemoth ac:0 hp:90")
    assert "Behemoth (young) · AC 4 · 30/30" in await dm("/fight add creature:Behemoth (young) ac:4 hp:30")
    assert "Behemoth 2 · AC 0 · 90/90" in await dm("/fight add creature:Behemoth")


async def test_a_second_weapon_never_changes_the_first(table, ann):
    await ann("/character weapon weapon:composite long bow")
    assert "Long bow (flight arrow) +1" in await ann("/character weapon weapon:long bow magic:1")
    assert "It was Long bow (flight arrow) +1." in await ann("/character weapon weapon:long bow magic:2")
    assert "Composite long bow (flight arrow) +" not in await ann("/status")
    await ann("/character weapon weapon:horseman's mace")
    await ann.refused("/character weapon weapon:mace magic:1", "could be Horseman's mace, Footman's mace")
    await ann("/character weapon weapon:footman's mace")
    await ann.refused("/attack ac:3 weapon:mace", "could be Horseman's mace, Footman's mace")


async def test_me_is_the_caster_and_a_fragment_of_a_creature_is_pointed_out(ann, dm, fight):
    await dm("/fight add creature:Merman")
    assert (await ann("/cast spell:alter self rounds:2 on:me")).headline == "Garth casts Alter self on Garth"
    await dm.refused("/cast spell:alter self rounds:2 on:me", "Who is casting?")
    asked = await dm("/fight add creature:Guard ac:8")
    assert 'Does "Guard" mean Sahuagin guard?' in asked and "give ac and hp" in asked
    assert "Sahuagin guard · AC 8" in await dm.press(asked, "Sahuagin guard")
    assert 'I took "Guard" to mean Sahuagin guard' in await dm("/fight add creature:Guard")
    assert "I took" not in await dm("/fight add creature:sahuagin guard")


async def test_the_dm_attacks_as_whoever_is_up(dm, fight):
    await dm("/character add name:Deckhand thac0:20 weapon:club", 1)
    await dm("/fight add creature:Shark hp:9", 1)
    await dm("/fight next")
    assert (await dm("/attack target:Shark 2", 1)).headline == "Vladimir misses Shark 2"
    await dm.refused("/attack target:Garth", "Who attacks Garth?")
    await dm("/character use character:Deckhand")
    assert (await dm("/attack target:Shark 2", 1)).headline == "Deckhand misses Shark 2"


async def test_a_foe_is_never_taken_to_attack_its_own_side(dm, fight):
    await dm("/fight add creature:Shark hp:9", 1)
    await dm.refused("/attack target:Shark 2", "Who attacks Shark 2?")


async def test_a_label_that_is_a_foes_name_is_asked_about_once(table, ann, fight):
    await ann.press(await ann("/attack target:Shark ac:6"), "Only a label", 20, 1)
    for line in ("/attack", "/attack target:Shark (AC 6)"):
        assert not (await ann(line, 20, 1)).private
    assert await table.stored("Shark", "wounds") == 0
    assert "No wound" not in await ann("/attack target:Shark", 20, 1) and await table.stored("Shark", "wounds") == 2


async def test_again_never_uses_a_dropped_weapon_or_an_old_depth(ann):
    for weapon in ("trident +1", "spear"):
        await ann(f"/character weapon weapon:{weapon}")
        card = await ann(f"/attack ac:3 weapon:{weapon.split()[0]}", 1)
        await ann(f"/character weapon weapon:{weapon} drop:true")
        await ann.refused(ann.press(card, "Again"), "no longer carries")
    await ann("/character position place:dry")
    shot = await ann("/attack ac:3 weapon:daikyu depth:30", 1)
    await ann("/character position place:water")
    assert "30 ft" in shot and "30 ft" not in await ann.press(shot, "Again", 1)


@pytest.mark.parametrize(
    ("lines", "note"),
    [
        (["/character add name:Rufus class:marnier thac0:14"], "only a label. Did you mean mariner"),
        (["/character edit character:Garth class:mariner style:underwater"], "superior style anyway"),
        (["/attack ac:3 depth:20"], "counts as a throw"),
        (["/attack ac:3 stab:true"], "stab does nothing in the water"),
        (["/character weapon weapon:short bow missile:false"], "missile:false does nothing"),
    ],
)
async def test_an_option_that_does_nothing_gets_a_note(ann, lines, note):
    assert note in [await ann(line) for line in lines][-1]


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("/character weapon character:Garth weapon:trident", "already carries"),
        ("/character weapon character:Garth weapon:trident drop:true magic:1", "magic would do nothing"),
        ("/character weapon character:Garth weapon:trident +1 magic:2", "the name says +1 and magic says +2"),
        ("/character weapon character:Garth weapon:trident +2 drop:true", "does carry Trident"),
        ("/fight add creature:Garth ac:2 hp:5", "Garth is a character"),
        ("/character edit character:Garth hp:9 clear:hp", "both sets hp and clears it"),
        ("/character position character:Garth place:water", "already in the water"),
        ("/dm setup natural20:false", "would change nothing"),
        ("/dm setup dm_role:Managers no_dm_role:true", "both sets a DM role and removes it"),
        ("/dm swings character:Garth add:0", "does nothing"),
        ("/heal amount:5 on:Garth", "nothing to heal"),
        ("/fight edit creature:Shark ac:6", "would change nothing"),
    ],
)
async def test_a_command_that_would_do_nothing_is_refused(dm, fight, line, saying):
    await dm.refused(line, saying)


async def test_a_borrower_cannot_change_the_sheet(ann, bob):
    await ann("/character lend character:Garth player:Player2")
    for options in ("magic:5", "drop:true"):
        await bob.refused(f"/character weapon character:Garth weapon:trident {options}", "own player")


async def test_a_name_that_looks_like_a_mention_stays_text(table, bob, dm):
    name = f"<@{bob.id}>"
    await dm("/character add thac0:20", name=name)
    edit = await dm("/character edit player:Player3", character=name)
    answers = [
        edit,
        await dm("/dm undo"),
        await dm.upload(f"name,swings,player\n{name},3,{name}"),
        await bob("/history"),
    ]
    assert all(name in answer and "<@" not in str(answer.message.embeds[0].to_dict()) for answer in answers)
    assert "player @DM → @Player3" in edit and "player @DM → @Player3" in answers[-1]


async def test_a_slip_in_a_foes_name_is_pointed_out_even_with_an_ac(ann, dm, fight):
    asked = await ann("/attack target:Shrak ac:6")
    assert "Do you mean Shark" in asked
    card = await ann.press(asked, "Only a label", 20, 1)
    await dm.refused(f"/dm fix roll:{card.number} target:Sharkk ac:9", "Did you mean Shark?")
    assert "Did you mean Shark?" in await dm("/cast spell:alter self rounds:1 on:Shrak")


async def test_the_sheet_wins_over_a_bonus_that_was_typed_with_an_attack(ann):
    await ann("/attack ac:3 weapon:trident +5", 1)
    await ann("/character weapon weapon:trident magic:0")
    assert "+5" not in await ann("/attack", 1)


async def test_an_edit_shows_the_thac0_that_follows_from_it(ann):
    assert "THAC0 by the table 14 → 8" in await ann("/character edit character:Garth level:13")

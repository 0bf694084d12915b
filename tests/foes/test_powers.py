"""Creatures' powers through the real cogs: on a hit, in place of attacks, as defences, and after a fix."""

import pytest

from tests.released.playing import campaign_file, import_campaign

LACEDON = "hit: save poison or Paralysed 3d4 turns"
BREATH = "Steam (action, 2/day): 3d6 damage, save breath for half"


@pytest.fixture(autouse=True)
async def party(ann, bob, dm):
    """Round 1: Vladimir, then Garth. A foe added with `add` goes first."""
    await bob("/character add name:Vladimir class:mage level:7 ac:4 hp:16 dexterity:17 weapon:staff")
    await dm("/fight start", 9, 9)


@pytest.fixture
def add(dm):
    async def add(name, powers, **options):
        figures = {"ac": 6, "hd": "2", "hp": 30, "damage": "bite 1d6", "style": "superior"} | options
        added = await dm("/fight add", 10, creature=name, powers=powers, **figures)
        assert "not applied" not in added and "joins the fight" in added.text.replace("join the", "joins the"), added
        return added

    return add


async def test_a_lacedon_that_hits_three_times_brings_two_saves_and_paralyses_once(table, ann, dm, add):
    await add("Lacedon", LACEDON, damage="2 claws 1d3, bite 1d6")
    card = await dm("/attack character:Lacedon target:Garth", 20, 1, 19, 20, 1, 2, 1, 2, 3, 20, 1)
    assert "1 poison save made (19)\n1 poison save failed (2)" in card and card.text.count("is Paralysed") == 1
    assert table.board.count("Paralysed on Garth") == 1
    why = await ann.press(card, "Why?")
    assert "Garth fails to save against poison: rolled 2, needed 10" in why and "3d4" not in table.seen_by(ann)


async def test_a_troll_at_10_takes_8_and_regenerates_to_5_and_is_at_13_when_the_8_is_undone(table, ann, dm, add):
    await add("Troll", "regenerates 3")
    await dm("/damage amount:20 on:Troll")
    await dm("/fight next")
    blow = await dm("/damage amount:8 on:Troll")
    await dm("/fight next")
    assert "Troll regenerates" in await dm("/fight next")
    assert await table.stored("Troll", "wounds") == 30 - 5
    await dm.press(blow, "Undo")
    assert await table.stored("Troll", "wounds") == 30 - 13


async def test_three_arms_squeeze_once_and_let_go_when_the_octopus_dies(table, ann, dm, add):
    await add("Octopus", "tentacle: Grabbed 2d4", damage="3 tentacles 1d4")
    card = await dm("/attack character:Octopus target:Garth", 20, 1, 20, 1, 20, 1)
    assert card.text.count("Garth is Grabbed") == 1 and "however many arms" in await ann.press(card, "Why?")
    await dm("/fight next")
    assert "Garth takes 7" in await dm("/fight next", 3, 4)
    assert "Grabbed on Garth has ended" in await dm("/damage amount:30 on:Octopus")
    for _ in range(2):
        await dm("/fight next")
    assert await table.stored("Garth", "wounds") == 3 + 7 and "Grabbed" not in table.board


async def test_a_plain_trident_hits_for_nothing_and_earns_a_swing(table, ann, add):
    await add("Wight", "needs +1", ac=3)
    card = await ann("/attack target:Wight", 19, 4)
    assert "Garth hits Wight" in card.headline and "does it no harm" in card and "+1 successful swing" in card
    assert [await table.stored("Wight", "wounds"), await table.stored("Garth", "swings")] == [0, 1]
    assert "our ruling" in await ann.press(card, "Why?") and "+1 weapon" not in table.seen_by(ann)


@pytest.mark.parametrize(("d100", "resisted"), [(70, True), (71, False)])
async def test_magic_resistance_of_50_stops_a_level_7_caster_up_to_70(table, bob, add, d100, resisted):
    await add("Demon", "magic resistance 50%")
    card = await bob("/cast spell:Magic missile on:Demon", 1, 1, 1, 1, d100)
    assert ("Demon resists the spell" in card) == resisted
    assert await table.stored("Demon", "wounds") == (0 if resisted else 8)
    assert ("Magic resistance" in await bob.press(card, "Why?")) == resisted and "%" not in table.seen_by(bob)


@pytest.mark.parametrize(("kind", "needed"), [("spell", 16), ("poison", 10)])
async def test_a_shark_of_8_hit_dice_saves_as_the_mindless_do(dm, kind, needed):
    await dm("/fight add creature:Shark hd:8")
    assert "Shark saves" in await dm(f"/save kind:{kind} character:Shark", needed)
    assert "Shark fails" in await dm(f"/save kind:{kind} character:Shark", needed - 1)


async def test_an_immunity_rolls_no_save(table, bob, add):
    await add("Lacedon", "immune to sleep, hold")
    assert "Lacedon is not affected" in await bob("/cast spell:Hold monster on:Lacedon")
    assert "Hold" not in table.board


async def test_a_power_is_cast_in_place_of_attacks_until_its_uses_run_out(table, ann, dm, add):
    await add("Turtle", BREATH)
    await dm.refused("/cast spell:Steam character:Turtle", "Whom does Turtle use Steam on?")
    await dm.refused("/cast spell:Steam character:Turtle on:party level:3", "Leave out level")
    await ann.refused("/cast spell:Steam character:Turtle on:Vladimir", "Only the DM")
    assert "Steam" in await dm.suggested("cast", "spell", character="Turtle")
    assert "Steam" not in await ann.suggested("cast", "spell", "Ste", character="Turtle")
    card = await dm("/cast spell:steam on:party", 3, 3, 3, 20, 1)
    assert card.headline == "Turtle uses Steam on Garth, Vladimir" and "[Next]" in card
    assert [await table.stored(name, "wounds") for name in ("Garth", "Vladimir")] == [4, 9]
    await ann.press(card, "Why?")
    assert "3d6" not in table.seen_by(ann)
    await dm("/cast spell:Steam character:Turtle on:Garth")
    await dm.refused("/cast spell:Steam character:Turtle on:Garth", "no use of Steam left")
    await dm.press(card, "Undo")
    assert not (await dm("/cast spell:Steam character:Turtle on:Garth")).private


async def test_the_panel_uses_a_power_counts_its_uses_and_ends_the_turn(table, dm, add):
    await add("Turtle", BREATH)
    panel = await dm.press(table.tracker, "My turn")
    assert "Steam: 2 uses left" in panel
    await dm.pick(panel, "Cast Steam")
    await dm.pick(panel, "On the whole party")
    card = await dm.press(panel, "Cast", 1, 1, 1, 1, 1)
    assert card.headline == "Turtle uses Steam on Garth, Vladimir" and "Vladimir is up" in card
    panel = await dm.press(table.tracker, "My turn")
    await dm.pick(panel, "Play Turtle")
    assert "Steam: 1 use left" in panel


async def test_an_aimed_net_rolls_to_hit_and_is_not_thrown_again_by_habit(table, dm, add):
    await add("Netter", "Net (aimed, 2/day): Netted")
    await dm.refused("/cast spell:Net character:Netter on:party", "name one target")
    await dm.refused("/attack character:Netter weapon:Net target:Garth times:3", "once at a time")
    miss = await dm("/cast spell:Net character:Netter on:Garth", 1)
    assert "misses" in miss.headline and "Netted" not in table.board
    hit = await dm.press(miss, "Again", 20)
    assert "Garth is Netted" in hit and "Netted on Garth" in table.board
    assert await table.stored("Garth", "wounds") == 0
    await dm.refused(dm.press(hit, "Again"), "no use of Net left")
    await dm.refused("/attack character:Netter weapon:Net target:Garth", "no use of Net left")
    assert "bite" in (await dm("/attack character:Netter target:Vladimir", 20, 1)).text.lower()


async def test_a_characters_net_nets(table, ann, add):
    await add("Eel", "none")
    await ann("/character weapon weapon:net")
    assert "Eel is Netted" in await ann("/attack target:Eel weapon:net bonus:20", 20)
    assert "Netted on Eel" in table.board


async def test_a_foes_spells_and_level_are_on_the_dms_panel(table, ann, dm, add):
    await add("Priestess", "casts as a level 6 cleric", spells="hold person, bless")
    panel = await dm.press(table.tracker, "My turn")
    assert "Casts as a level 6 cleric" in panel and "Cast Bless" in panel and "Cast Prayer" not in panel
    await dm.pick(panel, "Cast Hold person")
    await dm.pick(panel, "On Garth")
    card = await dm.press(panel, "Cast", 1)
    assert card.headline == "Priestess casts Hold person on Garth" and "Hold person on Garth" in table.board
    assert "1 minute 40 seconds" in table.board
    assert "Priestess" not in (await ann.press(table.tracker, "My turn")).headline
    assert "level 6" not in table.seen_by(ann)


async def test_a_groups_attack_with_its_saves_is_one_tap_one_card_and_one_undo(table, dm, add):
    call = await add("Lacedon", LACEDON, count=2)
    board = table.board
    card = await dm.press(call, "Attack", 20, 1, 1, 1, 1, 1, 20, 2, 20)
    assert len([message for message in card.messages if message.embeds]) == 1
    assert "poison save failed (1)" in card and "poison save made (20)" in card
    assert table.board.count("Paralysed") == 1
    await dm.press(card, "Undo")
    assert table.board == board


async def test_a_hit_made_a_miss_lifts_the_paralysis_and_undoing_the_fix_brings_it_back(table, dm, add):
    await add("Lacedon", LACEDON)
    card = await dm("/attack character:Lacedon target:Garth", 18, 1, 1, 1, 1, 1)
    assert "Paralysed is lifted from Garth" in await dm(f"/dm fix roll:{card.number} bonus:-15")
    assert "Paralysed" not in table.board and "Paralysed" not in card and "save" not in card
    await dm("/dm undo")
    assert "Paralysed on Garth" in table.board and "Garth is Paralysed" in card


async def test_a_hit_made_a_miss_lifts_the_death(table, dm, add):
    await add("Snake", "bite: save poison or die")
    card = await dm("/attack character:Snake target:Garth", 18, 1, 1)
    assert "Garth dies" in card and await table.stored("Garth", "dead")
    assert "not dead after all" in await dm(f"/dm fix roll:{card.number} bonus:-15")
    assert not await table.stored("Garth", "dead") and await table.stored("Garth", "wounds") == 0
    await dm("/fight next")
    assert "Garth is up" in await dm("/fight next")


async def test_a_hit_made_a_miss_lifts_a_death_that_has_come_since(table, dm, add):
    await add("Snake", "bite: save poison or die in 1 round")
    card = await dm("/attack character:Snake target:Garth", 18, 1, 1)
    for _ in range(5):
        await dm("/fight next")
    assert await table.stored("Garth", "dead")
    assert "not dead after all" in await dm(f"/dm fix roll:{card.number} bonus:-15")
    assert not await table.stored("Garth", "dead")


@pytest.mark.parametrize(
    ("power", "dice", "saying"), [(LACEDON, (1, 1, 1), "is Paralysed"), ("bite: save poison or die", (), "dies")]
)
async def test_a_miss_made_a_hit_rolls_the_save_and_goes_with_the_attacks_undo(table, dm, add, power, dice, saying):
    await add("Horror", power)
    board = table.board
    card = await dm("/attack character:Horror target:Garth", 2)
    assert f"Garth {saying}" in await dm(f"/dm fix roll:{card.number} bonus:30", 1, 3, *dice)
    assert "poison save failed (3)" in card
    assert "Paralysed on Garth" in table.board or await table.stored("Garth", "dead")
    await dm.press(card, "Undo")
    assert table.board == board


async def test_a_fix_keeps_the_saves_die_for_the_right_victim(table, dm, add):
    await add("Lacedon", LACEDON)
    card = await dm("/attack character:Lacedon target:Garth", 20, 1, 4, 1, 1, 1)
    await dm(f"/dm fix roll:{card.number} target:Vladimir")
    assert "failed (4)" in card and "Paralysed on Vladimir" in table.board and "on Garth" not in table.board


async def test_a_fix_leaves_the_grab_of_an_earlier_hit(table, dm, add):
    await add("Octopus", "hit: Grabbed 2d4")
    await dm("/attack character:Octopus target:Garth", 18, 1)
    again = await dm("/attack character:Octopus target:Garth", 18, 1)
    fixed = await dm(f"/dm fix roll:{again.number} bonus:-15")
    assert "Grabbed on Garth" in table.board and "lifted" not in fixed


async def test_a_fix_lifts_one_holders_grab_and_leaves_the_others(table, dm, add):
    await add("Octopus", "hit: Grabbed 2d4", count=2)
    card = await dm("/attack character:foes target:Garth", 18, 1, 18, 1)
    await dm(f"/dm fix roll:{card.number} character:Octopus 1 bonus:-15")
    await dm("/damage amount:30 on:Octopus 2")
    assert "Grabbed" not in table.board


async def test_a_fix_that_spares_a_bleeding_victim_leaves_them_bleeding(table, dm, add):
    await add("Snake", "bite: save poison or die")
    await dm("/effect add name:Bleeding on:Garth")
    card = await dm("/attack character:Snake target:Garth", 18, 1, 1)
    await dm(f"/dm fix roll:{card.number} bonus:-15")
    assert "Bleeding on Garth" in table.board


async def test_a_fix_leaves_the_regeneration_of_the_turn_that_the_tap_began(table, ann, dm, add):
    await add("Troll", "regenerates 3")
    await dm("/damage amount:10 on:Troll")
    await dm("/fight next")
    card = await ann.press(await dm("/fight next"), "Attack Troll", 19, 1, 1)
    assert "regenerates" in card
    await dm(f"/dm fix roll:{card.number} bonus:-15")
    assert await table.stored("Troll", "wounds") == 10 - 3


async def test_a_fix_to_a_magic_weapon_gets_past_the_defence(table, ann, dm, add):
    await add("Wight", "needs +1")
    await ann("/character weapon weapon:spear magic:1")
    card = await ann("/attack target:Wight weapon:trident", 20, 4)
    await dm(f"/dm fix roll:{card.number} weapon:spear")
    assert await table.stored("Wight", "wounds") > 0 and "no harm" not in card


@pytest.mark.parametrize(("defence", "saying"), [("needs +1", "Only a +1 weapon"), ("half from pierce", "half damage")])
async def test_odds_count_a_defence_for_the_dm_and_give_none_to_a_player(ann, dm, add, defence, saying):
    await add("Wight", "none")
    asked = [(who, f"/odds target:Wight{more}") for who in (ann, dm) for more in ("", " character:Garth")]
    before = [(await who(line)).text for who, line in asked]
    await dm("/fight edit creature:Wight", powers=defence)
    after = [(await who(line)).text for who, line in asked]
    assert after[:2] == before[:2]
    for plain, defended in zip(before[2:], after[2:], strict=True):
        assert saying in defended
        assert [line for line in defended.splitlines() if saying not in line] != plain.splitlines()


async def test_reminders_reach_only_the_dm(table, ann, dm, add):
    await add("Wight", "bite: note: drains a level; hates bright light")
    panel = await dm.press(table.tracker, "My turn")
    assert "drains a level" in panel and "hates bright light" in panel
    assert "drains" not in await dm("/attack character:Wight target:Garth", 1)
    hit = await dm("/attack character:Wight target:Garth", 20, 1)
    assert "drains a level" in hit and "bright" not in hit
    await ann.press(hit, "Why?")
    await ann("/history")
    assert "drains" not in table.seen_by(ann) and "bright" not in table.seen_by(ann)


async def test_a_reminder_names_the_effect_that_it_is_about(dm, add):
    await add("Lacedon", f"{LACEDON}, note: Never on elves.")
    assert "Lacedon · Paralysed: Never on elves." in await dm("/attack character:Lacedon target:Garth", 20, 1, 20)


async def test_a_dm_makes_invisible_worth_8(table, bob, dm, add):
    await add("Eel", "none")
    await dm("/effect add name:Invisible on:Garth armour:8")
    await bob("/cast spell:Invisibility on:Vladimir")
    assert "8 better" in await bob.press(await dm("/attack character:Eel target:Vladimir", 1), "Why?")


async def test_powers_and_what_they_did_survive_an_export_and_an_import(table, dm, add):
    await add("Horror", f"{LACEDON}; {BREATH}; needs +1; casts as a level 6 cleric; hates bright light")
    card = await dm("/attack character:Horror target:Garth", 18, 1, 1, 1, 1, 1)
    await dm("/cast spell:Steam character:Horror on:Vladimir", 1, 1, 1, 1)
    archive = await campaign_file(dm)
    there, *_ = await table.another_server()
    await import_campaign(there, archive)
    assert await campaign_file(there) == archive
    assert "Paralysed on Garth" in await there("/effect list")
    assert "Paralysed is lifted from Garth" in await there(f"/dm fix roll:{card.number} bonus:-15")
    panel = await there.press(await there("/fight show"), "My turn")
    await there.pick(panel, "Play Horror")
    assert all(words in panel for words in ("Steam: 1 use left", "level 6 cleric", "hates bright light"))
    assert "Only a +1 weapon" in await there("/odds target:Horror")


@pytest.mark.parametrize(
    ("leaving", "returning"),
    [
        ("/fight morale creature:Octopus bonus:-50", "/fight add creature:Octopus (fled)"),
        ("/damage amount:30 on:Octopus", "/heal amount:5 on:Octopus"),
    ],
)
async def test_a_holder_that_comes_back_has_lost_its_grab(table, dm, add, leaving, returning):
    await add("Octopus", "hit: Grabbed 2d4; morale 10%")
    await dm("/attack character:Octopus target:Garth", 18, 1)
    assert "Grabbed on Garth has ended" in await dm(leaving)
    await dm(returning)
    assert "Octopus ·" in table.board.replace(" ✓", "") and "Grabbed" not in table.board
    for _ in range(2):
        await dm("/dm undo")
    assert "Grabbed on Garth" in table.board

"""Foes that act together, allies, foes out of the water, and surprise."""

import re

import pytest

pytestmark = pytest.mark.usefixtures("fight")

PATROL = "/fight add creature:Sahuagin hp:10 count:"


@pytest.fixture
async def patrol(dm):
    """Three sahuagin who are up, in place of the shark."""
    await dm("/fight remove name:Shark")
    return await dm(f"{PATROL}3", 10)


async def test_a_group_has_one_turn_and_one_tap_rolls_them_all(table, ann, dm, patrol):
    assert "The sahuagin are up, @DM" in patrol and table.board.count("▶") == 3
    board = table.board
    await ann.refused(ann.press(patrol, "Attack"), "Only the DM")
    card = await dm.press(patrol, "Attack", 20, 1, 2, 19, 3)
    assert card.headline == "The sahuagin hit 2 of 3 times, for 6" and "Vladimir is up" in card
    assert "Vladimir takes 6 · 10/16 hp" in card and "Garth is not hit" in card
    assert "Sahuagin 3 at Vladimir" in await ann.press(card, "Why?")
    await dm.press(card, "Undo")
    assert table.board == board and "is void" in card.headline


async def test_each_keeps_its_last_target_and_the_rest_are_spread(table, ann, dm, patrol):
    await dm("/attack character:Sahuagin 1 target:Garth", 1)
    await dm("/attack character:Sahuagin 3 target:Garth", 1)
    card = await dm("/attack character:sahuagin target:party", 1, 1, 1)
    assert re.findall(r"Sahuagin \d at (\w+)", (await ann.press(card, "Why?")).text) == ["Garth", "Vladimir", "Garth"]


async def test_the_group_goes_on_without_its_dead_and_its_held(table, ann, dm, patrol):
    await dm("/damage amount:10 on:Sahuagin 1")
    await dm("/effect add name:Held on:Sahuagin 2")
    card = await dm.press(patrol, "Attack", 1)
    assert "Sahuagin 2 cannot act (Held)" in card and "Vladimir is up" in card
    await dm("/fight next")
    assert "Sahuagin 2 is passed over (Held).\nRound 2. Sahuagin 3 is up" in await dm("/fight next")


async def test_those_whose_target_falls_turn_to_another(table, dm, patrol):
    await dm("/damage amount:15 on:Vladimir")
    card = await dm.press(patrol, "Attack", 20, 1, 20, 1, 20, 1)
    assert "Vladimir takes 2" in card and "Garth takes 4" in card


async def test_a_group_rerolls_as_one(table, dm, patrol):
    await dm("/dm setup initiative:each_round")
    await dm("/fight next")
    await dm("/fight next")
    await dm("/fight next", 3, 10, 10)
    assert table.board.count(" 3 Sahuagin") == 3


async def test_foes_added_apart_have_a_turn_each(table, dm):
    await dm(f"{PATROL}2 apart:true", 9, 8)
    assert "Sahuagin 1 is up" in await dm("/fight next") and "Sahuagin 2 is up" in await dm("/fight next")


async def test_thirty_foes_make_one_short_card_and_a_short_tracker(table, ann, dm):
    await dm("/character edit character:Vladimir hp:500")
    await dm("/character edit character:Garth hp:500")
    await dm(f"{PATROL}30")
    card = await dm("/attack character:Sahuagin")
    assert len(card.message.embeds[0].description.splitlines()) <= 12 and "Sahuagin 1-30 ✓ · unhurt" in table.board
    dealt = int(re.search(r"for (\d+)", card.headline)[1])
    assert dealt == await table.stored("Garth", "wounds") + await table.stored("Vladimir", "wounds") > 0
    assert (await (await dm("/dm export")).files())["history.csv"].count(b"Trident") == 30


async def test_a_routine_is_split_among_targets(table, dm):
    await dm("/fight add creature:Lizard man", 4, 4, 1)
    card = await dm("/attack character:Lizard man target:Garth,Vladimir", 20, 1, 20, 8, 20, 2)
    assert "Garth takes 9" in card and "Vladimir takes 2" in card
    await dm(f"/dm fix roll:{card.number} character:Vladimir bonus:-20")
    assert "Vladimir is not hit" in card and await table.stored("Vladimir", "wounds") == 0


async def test_one_attack_of_a_group_can_be_fixed_and_the_fix_undone(table, dm, patrol):
    card = await dm.press(patrol, "Attack", 20, 1, 2, 19, 3)
    await dm.refused(f"/dm fix roll:{card.number} target:Garth", "Name one with the character option")
    await dm(f"/dm fix roll:{card.number} character:Sahuagin 1 target:Garth")
    assert "Garth takes 2 · 48/50 hp" in card and "Vladimir takes 4 · 12/16 hp" in card
    await dm("/dm undo")
    assert [await table.stored(name, "wounds") for name in ("Garth", "Vladimir")] == [0, 6]


@pytest.mark.parametrize(
    ("who", "line", "saying"),
    [
        ("ann", "/attack target:Sahuagin", "could be Sahuagin 1, Sahuagin 2"),
        ("ann", "/attack character:party target:Sahuagin 1", "Only the DM"),
        ("dm", "/attack character:Sahuagin target:Garth die:5", "die is for one attacker"),
        ("dm", "/attack character:Sahuagin target:Sahuagin 1", "own side"),
        ("dm", "/attack character:Sahuagin 1 target:party", "has one strike"),
        ("dm", "/attack character:Sahuagin 1, Nobody target:party", "no character or foe called"),
    ],
)
async def test_bad_group_attacks(table, patrol, who, line, saying):
    await getattr(table, who).refused(line, saying)


async def test_an_ally_fights_the_foes_and_shares_the_partys_spells(table, ann, dm):
    await dm("/fight add creature:Triton hp:20 ally:true", 9)
    assert "Triton · ally" in table.board and "Triton" in (await ann("/effect add name:Bless on:party")).headline
    card = await dm.press(await dm("/fight next"), "Attack Shark", 1)
    assert card.headline == "Triton misses Shark" and "+1 Bless" in card
    assert "Triton" not in await ann.press(table.tracker, "My turn")


async def test_a_foe_out_of_the_water_has_no_drag_and_can_burn(table, bob, dm):
    await dm("/fight add creature:Pirate ac:8 hp:30 thac0:19 damage:mace style:none place:dry", 1)
    assert "Pirate · out of the water" in table.board
    assert "drag" not in await dm("/attack character:Pirate target:Garth", 1)
    assert "Pirate fails and takes 5" in await bob("/cast spell:fireball on:foes", 1, 1, 1, 1, 1, 1)


@pytest.mark.parametrize(("side", "first", "surprised"), [("party", "Shark", "Garth"), ("foes", "Vladimir", "Shark")])
async def test_surprise_costs_one_side_the_first_round(table, dm, side, first, surprised):
    await dm("/fight end")
    await dm(f"/fight start surprised:{side}", 9, 9)
    await dm("/fight add creature:Shark hp:9", 10)
    assert f"▶ {first}" in table.board and f"{surprised} ✓" in table.board and table.board.count("Surprised") == 1
    while "Round 2" not in (call := await dm("/fight next")):
        assert f"{surprised} is up" not in call
    assert "Shark is up" in call and "Surprised" not in table.board


async def test_a_fight_is_ended_by_name_from_another_channel(table, dm):
    elsewhere = table.server.guild.create_text_channel("elsewhere")
    await dm("/fight start name:The wreck", channel=elsewhere)
    assert await dm.suggested("fight end", "name") == ["Fight #3", "The wreck"]
    await dm.refused("/fight end name:The reef", "These are running")
    assert "The wreck ends" in await dm("/fight end name:wreck") and "▶" in table.board


async def test_the_short_names_that_cards_print_can_be_typed(table, dm, patrol):
    await dm(f"{PATROL}2", 1)
    assert "4 misses" in await dm("/attack character:Sahuagin 1-3, 5 target:Garth", 1, 1, 1, 1)
    await dm.refused("/fight remove name:Sahuagin 4-6", "Sahuagin 6")
    assert "Sahuagin 1-3 leave the fight" in await dm("/fight remove name:Sahuagin 1-3")
    assert "Sahuagin 4, 5 leave the fight" in await dm("/fight remove name:the sahuagin")
    assert "Sahuagin" not in table.board


async def test_depth_counts_only_against_those_in_the_water(ann, dm):
    await dm("/fight add creature:Pirate count:2 ac:8 hp:9 thac0:19 damage:light crossbow place:dry style:superior", 10)
    await ann("/character position place:dry")
    card = await dm("/attack character:pirates target:Garth, Vladimir")
    assert card.private and "How deep is Vladimir?" in card
    card = await dm("/attack character:pirates target:Garth, Vladimir depth:10", 1, 1)
    at_garth, _, at_vladimir = (await dm.press(card, "Why?")).text.partition("at Vladimir")
    assert "10 ft of water" not in at_garth and "10 ft of water" in at_vladimir


async def test_a_blow_across_the_waterline_is_pointed_out(ann, dm, patrol):
    await ann("/character position place:dry")
    assert "Garth is out of the water" in await dm("/attack character:sahuagin target:party", 1, 1, 1)


async def test_a_second_spell_in_a_round_is_pointed_out(ann):
    assert "already" not in await ann("/cast spell:Bless")
    assert "already cast a spell in this round" in await ann("/cast spell:Bless")


async def test_a_lines_number_of_attacks_outranks_the_bestiary(dm):
    added = await dm("/fight add creature:Giant crab: AC 3; hp 40; #AT 1", 1)
    assert "does not fit" in added and "Missing: damage" in added


async def test_dexterity_among_ability_scores_is_not_damage(dm):
    line = "Sanbalet (AC 6; hp 11; #AT 1; D 1-4; S 9, I 17, W 12, D 18, C 10, Ch 11)"
    assert "AC 6; hp 11; attack 1d4" in await dm(f"/fight add creature:{line}", 1)


async def test_part_of_a_name_drops_no_encounter(dm):
    await dm("/fight add creature:Shark hp:9 encounter:Hull")
    await dm.refused("/fight prepared drop:Hul", "Did you mean Hull")

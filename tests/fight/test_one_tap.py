"""The turn's call, the panel, and acting out of order."""

import pytest

pytestmark = pytest.mark.usefixtures("fight")


@pytest.fixture
async def garths_call(dm):
    await dm("/fight next")
    return await dm("/fight next")


async def test_one_tap_makes_every_attack_and_ends_the_turn_and_one_undo_takes_it_back(
    table, ann, bob, dm, garths_call
):
    board = table.board
    await bob.refused(bob.press(garths_call, "Attack Shark"), "not your character")
    await table.restart(days=2)
    card = await ann.press(garths_call, "Attack Shark", 20, 1, 10)
    assert (
        "attacks 1 to 2 of 2" in card and "Round 2. Shark is up" in card and await table.stored("Garth", "swings") == 2
    )
    assert [tap.private for tap in await table.repeat_at_once(2)] == [True, True]
    await dm("/dm undo")
    assert table.board == board and await table.stored("Garth", "swings") == 0
    assert "attacks 1 to 2 of 2" in await ann.press(garths_call, "Attack Shark", 1, 1)


async def test_the_turn_stays_open_when_the_target_dies_with_attacks_left(table, ann, dm):
    await dm("/fight add creature:Eel ac:9 hp:30 thac0:20 damage:1", 1)
    await dm("/damage amount:19 on:Shark")
    await dm("/fight next")
    call = await dm("/fight next")
    kill = await ann.press(call, "Attack Shark", 20, 1)
    assert "Garth has 1 attack left.\n[Attack Eel]" in kill and "▶ Garth" in table.board
    await ann.refused(ann.press(call, "Attack Shark"), "Shark is dead")
    assert "Eel is up" in await ann.press(kill, "Attack Eel", 1)


async def test_the_call_names_the_last_target_else_the_last_attacker_else_the_first(table, ann, dm):
    await dm("/fight add creature:Eel ac:9 hp:30 thac0:20 damage:1", 1)

    async def next_call_to_garth():
        while "Garth is up" not in (call := await dm("/fight next")):
            pass
        return call

    assert "[Attack Shark]" in await next_call_to_garth()
    await dm("/attack character:Eel target:Garth", 1)
    assert "[Attack Eel]" in await next_call_to_garth()
    await ann("/attack target:Shark", 1)
    assert "[Attack Shark]" in await next_call_to_garth()


async def test_the_panel_changes_weapon_and_bonus(table, ann, garths_call):
    await ann("/character weapon weapon:dagger")
    panel = await ann.press(garths_call, "My turn")
    await ann.pick(panel, "With Dagger")
    for label in ("Bonus -1", "Bonus -1", "Bonus +1"):
        await ann.press(panel, label)
    card = await ann.press(panel, "Attack", 1, 1, 9)
    assert all(part in card for part in ("Dagger", "-1 for the situation", "readies it", "Round 2"))


async def test_the_panel_casts_a_spell_once_and_ends_the_turn(table, bob, dm):
    panel = await bob.press(await dm("/fight next"), "My turn")
    await bob.pick(panel, "Cast Magic missile")
    card = await bob.press(panel, "Cast", 1, 1, 1)
    assert card.headline == "Vladimir casts Magic missile on Shark" and "Garth is up" in card
    await bob.refused(bob.press(panel, "Cast"), "already rolled")
    await bob.pick(panel, "Cast Haste")
    await bob.pick(panel, "On the whole party")
    assert (await bob.press(panel, "Cast")).headline == "Vladimir casts Haste on Garth, Vladimir"


async def test_a_shot_into_the_water_asks_for_its_depth_once(table, ann, dm):
    for line in (
        "/character position place:dry",
        "/character weapon weapon:daikyu",
        "/character weapon weapon:trident drop:true",
    ):
        await ann(line)
    await dm("/fight next")
    call = await dm("/fight next")
    assert "pick the depth" in call and "[Attack" not in call
    panel = await ann.press(call, "My turn")
    await ann.refused(ann.press(panel, "Attack"), "Pick the depth first")
    await ann.pick(panel, "Through 20 ft")
    assert "-2 for 20 ft of water" in await ann.press(panel, "Attack", 1, 1)
    await dm("/fight next")
    assert "-2 for 20 ft of water" in await ann.press(await dm("/fight next"), "Attack Shark", 1)


async def test_a_panel_with_every_menu_fits_discord(table, dm):
    await dm("/character add name:Brin class:Cleric 9/Mage 9 weapon:short bow")
    await dm("/character position character:Brin place:dry")
    panel = await dm.press(table.tracker, "My turn")
    await dm.pick(panel, "Play Brin")
    assert len(panel.message.components) == 5 and "Through 10 ft" in panel
    await dm.pick(panel, "Cast Bless")
    assert "Bless on the whole party" in panel


async def test_a_whole_turn_out_of_order_is_ticked_and_not_asked_for_again(table, bob, dm):
    card = await bob("/attack target:Shark", 1)
    assert "That was Vladimir's turn" in card and "Vladimir ✓" in table.board
    await bob.refused("/fight next", "ticked already")
    assert (await dm("/fight next")).text.startswith("Garth is up")
    await dm.press(card, "Undo")
    assert "Vladimir is up" in await dm("/fight next")


async def test_part_of_a_turn_out_of_order_can_be_ended_early(table, ann, dm):
    await ann.refused("/fight next", "not your turn")
    await ann("/attack target:Shark", 1)
    assert "Garth ✓" not in table.board
    assert "ends early" in await ann.press(table.tracker, "Next") and "▶ Shark" in table.board
    await dm("/fight next")
    assert "Round 2" in await dm("/fight next")

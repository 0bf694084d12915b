"""Turns, undos and fixes that depend on there being one model of a fight, played through the cogs."""

import pytest

from bot import limits
from tests.released.playing import campaign_file, import_campaign

pytestmark = pytest.mark.usefixtures("fight")


async def moves(table):
    other, *_ = await table.another_server()
    data = await campaign_file(table.dm)
    await import_campaign(other, data)
    return await campaign_file(other) == data


@pytest.mark.parametrize(
    ("line", "why"), [("/damage amount:30 on:Vladimir", "down"), ("/effect add name:Netted on:Vladimir", "Netted")]
)
async def test_one_who_is_stopped_on_their_turn_passes_it_and_an_undo_gives_it_back(table, dm, line, why):
    call = await dm("/fight next")
    assert f"Vladimir is passed over ({why}).\nGarth is up" in await dm(line)
    await table.bob.refused(table.bob.press(call, "Attack Shark"), "already ended")
    assert "Vladimir is up" in await dm("/dm undo")


@pytest.mark.parametrize("line", ["/cast spell:Shield", "/cast spell:Magic missile on:Shark", "/attack target:Shark"])
async def test_a_typed_action_that_uses_up_the_turn_carries_next(bob, dm, line):
    call = await dm("/fight next")
    card = await bob(line)
    await bob.refused(bob.press(call, "Attack Shark"), "No attack is left")
    assert "Garth is up" in await bob.press(card, "Next")


async def test_an_action_that_leaves_some_of_the_turn_or_is_out_of_order_carries_no_next(ann, bob, dm):
    assert "[Next]" not in await bob("/attack target:Shark", 1)
    await dm("/fight next")
    assert "[Next]" not in await ann("/attack target:Shark", 1)
    assert "already attacked" in await ann("/cast spell:Shield level:1")
    assert "already cast a spell" in await ann("/attack", 1)


@pytest.mark.parametrize("last_in_the_round", [False, True])
async def test_a_panel_does_not_spend_a_turn_that_has_ended(table, bob, dm, last_in_the_round):
    if last_in_the_round:
        await dm("/fight remove name:Garth")
    call = await dm("/fight next")
    panel = await bob.press(call, "My turn")
    await dm.press(call, "Attack Shark", 1)
    await bob.refused(bob.press(panel, "Attack"), "That turn has already ended")


@pytest.mark.parametrize("who", ["Vladimir", "Garth", "Shark"])
async def test_one_who_acted_in_round_2_stays_ticked_when_the_end_of_round_1_is_undone(table, dm, who):
    for _ in range(3):
        await dm("/fight next")
    ((skip,),) = await table.sql("SELECT max(number) FROM actions")
    await dm(f"/attack character:{who} target:{'Garth' if who == 'Shark' else 'Shark'}", 1)
    await dm(f"/dm undo roll:{skip}")
    assert "Round 1" in table.board and "▶ Garth" in table.board
    await dm("/fight next")
    assert "Round 2" in table.board and f"{who} ✓" in table.board


async def test_an_undone_tap_gives_the_turn_back_although_someone_acted_out_of_order(table, ann, bob, dm):
    card = await bob.press(await dm("/fight next"), "Attack Shark", 1)
    await dm("/attack character:Shark target:Garth", 1)
    assert "Vladimir is up" in await dm.press(card, "Undo")


async def test_an_undone_tap_gives_the_turn_back_after_one_that_is_under_way(table, ann, bob, dm):
    card = await bob.press(await dm("/fight next"), "Attack Shark", 1)
    await ann("/attack target:Shark", 1)
    await dm.press(card, "Undo")
    assert "▶ Garth" in table.board and "Vladimir is up" in await dm("/fight next")


async def test_an_undo_says_so_when_the_round_of_the_turn_is_over(bob, dm):
    card = await bob.press(await dm("/fight next"), "Attack Shark", 1)
    await dm("/fight next")
    assert "Round 1 is over, so that turn is not played again." in await dm.press(card, "Undo")


@pytest.mark.parametrize("undone", [0, 1])
async def test_undoing_either_of_two_attacks_out_of_order_gives_that_attack_back(table, ann, dm, undone):
    cards = [await ann("/attack target:Shark", 1) for _ in range(2)]
    assert "Garth ✓" in table.board
    await dm.press(cards[undone], "Undo")
    await dm("/fight next")
    assert "attack 2 of 2" in await ann.press(await dm("/fight next"), "Attack Shark", 1)


async def test_undoing_the_attack_of_one_of_a_group_gives_it_back(table, dm):
    await dm("/fight add creature:Sahuagin hp:10 count:2", 9)
    first, _ = [await dm(f"/attack character:Sahuagin {n} target:Garth", 1) for n in (1, 2)]
    await dm.press(first, "Undo")
    assert "Sahuagin 1 is up" in await dm("/fight next") and "Sahuagin 2 ✓" in table.board


async def test_a_redo_does_not_double_a_turn_that_was_taken_again(bob, dm):
    await dm.press(await bob("/attack target:Shark", 1), "Undo")
    await bob("/attack target:Shark", 2)
    await dm.refused("/dm redo", "what has changed since")


async def test_the_call_is_brought_up_to_date_when_its_target_dies(bob, dm):
    await dm("/fight add creature:Eel ac:9 hp:9", 1)
    await dm("/fight next")
    killed = await dm("/damage amount:20 on:Shark")
    assert (await bob.press(killed, "Attack Eel", 1)).headline == "Vladimir misses Eel"


async def test_the_call_gains_its_button_when_foes_are_added(table, bob, dm):
    await dm("/fight end")
    assert "[Attack" not in await dm("/fight start", 10, 9)
    assert "Vladimir has 1 attack left.\n[Attack Eel]" in await dm("/fight add creature:Eel ac:9 hp:9", 1)


async def test_undoing_and_redoing_the_last_of_the_round_leaves_effects_as_they_were(table, dm):
    await dm("/dm setup rules:adaptation")
    await dm("/fight next")
    await dm("/fight add creature:Eel ac:9 hp:9", 1)
    ((added,),) = await table.sql("SELECT max(number) FROM actions")
    await dm("/cast spell:Chant kind:combat rounds:9")
    while "Eel is up" not in await dm("/fight next"):
        pass
    board = table.board
    for _ in range(2):
        assert "Round 2" in await dm(f"/dm undo roll:{added}")
        await dm("/dm redo")
        assert table.board == board


async def test_any_invisibility_ends_with_an_attack_or_a_harmful_spell(table, ann, bob):
    await ann("/effect add name:Ring of invisibility")
    await bob("/cast spell:Invisibility")
    assert "The spell ends Vladimir's Invisibility" in await bob("/cast spell:Magic missile on:Shark")
    assert "The attack ends Garth's Invisible" in await ann("/attack target:Shark", 1)
    assert "Invisib" not in table.board


async def test_a_cure_on_a_foe_is_the_dms_and_harm_to_the_party_says_whom_it_caught(bob, dm):
    await dm("/damage amount:20 on:Shark")
    await bob.refused("/cast spell:Cure light wounds on:Shark", "Only the DM can heal a foe")
    assert "It catches Garth, on the caster's own side." in await bob("/cast spell:Magic missile on:Garth")


async def test_a_fix_uses_the_tally_that_the_corrected_history_gives(table, ann, dm):
    await dm("/dm swings character:Garth set:3")
    first, second = await ann("/attack ac:0", 11), await ann("/attack", 12)
    await dm(f"/dm fix roll:{first.number} ac:9")
    await dm(f"/dm fix roll:{second.number} ac:9", 1)
    assert second.headline == "Garth hits AC 9 for 2" and "-7 new to the water" in second


async def test_a_group_cannot_attack_a_dead_foe(dm):
    await dm("/damage amount:20 on:Shark")
    await dm.refused("/attack character:party target:Shark", "Shark is dead")


async def test_twelve_attacks_in_one_tap_export_and_import(table, ann, dm):
    await dm("/fight edit creature:Shark hp:999")
    await ann("/character edit character:Garth attacks:6")
    await ann("/effect add name:Haste")
    await dm("/fight next")
    assert "of 12 strikes" in await ann.press(await dm("/fight next"), "Attack Shark")
    assert await moves(table)


async def test_undos_bring_back_no_more_foes_than_can_be_imported(table, dm):
    removals = [await dm("/fight remove name:foes")]
    for _ in range(limits.LEEWAY + 1):
        await dm(f"/fight add creature:Nixie hp:1 count:{limits.FOES_IN_A_FIGHT}")
        removals.append(await dm("/fight remove name:foes"))
    for removal in removals[1:-1]:
        assert "is void" in await dm(f"/dm undo roll:{removal.number}")
    await dm.refused(f"/dm undo roll:{removals[-1].number}", "far more than a campaign can hold")
    assert await moves(table)


async def test_removing_one_effect_of_an_action_leaves_its_others(table, dm):
    await dm("/dm setup stun:true")
    await dm("/cast spell:Lightning bolt level:3 character:Garth on:Vladimir rounds:5", 3, 3, 3, 1)
    await dm("/effect remove name:Reeling")
    assert "Lightning bolt on Vladimir" in table.board and "Reeling" not in table.board


async def test_a_miss_that_changes_nothing_on_the_tracker_does_not_edit_it(table, ann, dm):
    await dm("/attack target:Garth", 1)
    sent = len(table.env.http_requests)
    await ann("/attack target:Shark", 1)
    assert [request.method for request in table.env.http_requests[sent:]] == ["POST"]


@pytest.mark.parametrize("line", ["/effect add name:Netted on:Vladimir", "/damage amount:30 on:Vladimir"])
async def test_undoing_what_cost_someone_their_turn_gives_it_back(table, dm, line):
    cause = await dm(line)
    assert "Vladimir is passed over" in await dm("/fight next")
    await dm(f"/dm undo roll:{cause.number}")
    assert "▶ Garth" in table.board and "Vladimir ✓" not in table.board
    await dm("/dm redo")
    assert "Vladimir ✓" in table.board


async def test_a_hold_on_one_who_has_used_their_turn_costs_the_next_and_says_so(dm):
    await dm("/attack target:Garth", 1)
    assert "passed over" not in await dm("/effect add name:Held on:Shark rounds:1")
    await dm("/fight next")
    assert "Shark is passed over (Held).\n⌛ Held on Shark has ended.\nRound 2. Vladimir" in await dm("/fight next")


async def test_surprise_in_another_fight_takes_no_turn_from_this_one(table, dm):
    await dm("/fight next")
    await dm("/fight start surprised:party", channel=table.server.guild.create_text_channel("elsewhere"))
    assert "▶ Vladimir" in table.board


async def test_the_call_goes_to_the_fights_channel_when_the_turn_is_passed_from_another(table, ann, dm):
    await dm("/fight next")
    elsewhere = table.server.guild.create_text_channel("elsewhere")
    netted = await dm("/effect add name:Netted on:Vladimir", channel=elsewhere)
    assert len(elsewhere.history()) == 1 and "Garth misses" in await ann.press(netted, "Attack Shark", 1, 1)

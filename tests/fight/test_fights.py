import re

import discord
import pytest

pytestmark = pytest.mark.usefixtures("fight")


def order(table):
    return re.findall(r"^ ?-?\d+ ((?:▶ )?[\w ]+?(?: ✓)?)(?: ·|$)", table.board, re.MULTILINE)


async def next_turns(dm, count):
    return [await dm("/fight next") for _ in range(count)][-1]


async def test_one_tracker_is_edited_and_each_turn_pings_one_user(table, bob, dm):
    tracker = table.tracker
    assert order(table) == ["▶ Shark", "Vladimir", "Garth"]
    call = await dm.press(tracker, "Next")
    assert call.text == "Vladimir is up, @Player2.\n[Attack Shark] [My turn] [Next]"
    sent = [request.json["data"] for request in table.env.http_requests if request.path.endswith("/callback")][-1]
    assert sent["allowed_mentions"] == {"parse": [], "users": [bob.id]}
    assert table.tracker.id == tracker.id and order(table) == ["Shark ✓", "▶ Vladimir", "Garth"]


async def test_a_player_ends_only_their_own_turn_and_only_once(table, ann, bob, dm):
    await ann.refused("/fight next", "not your turn: Shark is up")
    call = await dm("/fight next")
    await ann.refused(ann.press(call, "Next"), "not your turn")
    await bob.press(call, "Next")
    await dm.refused(dm.press(call, "Next"), "already ended")
    await dm.press(table.tracker, "Next")
    assert [tap.private for tap in await table.repeat_at_once(2)] == [True, True]
    assert "Round 2" in table.board and order(table)[0] == "▶ Shark"


@pytest.mark.parametrize(
    "line",
    [
        "/fight start",
        "/fight add creature:Shark",
        "/fight edit creature:Shark ac:1",
        "/fight remove name:Shark",
        "/fight end",
    ],
)
async def test_the_dm_runs_the_fight(table, ann, line):
    await ann.refused(line, "Only the DM")
    await ann.refused("/attack character:Shark target:Garth", "Only the DM")
    await ann.refused(ann.press(table.tracker, "DM"), "Only the DM")


async def test_a_thread_uses_its_parents_fight_unless_it_has_its_own(table, ann, dm):
    parent = table.env.bot.get_channel(table.server.channel.id)
    await parent.create_thread(name="aside", type=discord.ChannelType.public_thread)
    (thread,) = table.server.channel.threads
    assert "1 of 32" in await ann("/attack target:Shark", 10, channel=thread)
    assert "▶ Shark" in await ann("/fight show", channel=thread) and len(table.trackers) == 1
    await dm.refused("/fight start", "already running")
    await dm("/fight start", channel=thread)
    await ann.refused(ann("/attack", channel=thread), "in another channel")
    elsewhere = table.server.guild.create_text_channel("elsewhere")
    await ann.refused(ann("/fight show", channel=elsewhere), "no fight in this channel")


async def test_several_foes_are_numbered_and_labels_are_understood(table, ann, dm):
    added = await dm("/fight add creature:Shark (5 HD) count:11 hp:9")
    assert added.private and "Shark 1 · AC 6 · 20/20 hp" in added and "Shark 12 · AC 6 · 9/9 hp" in added
    await ann("/attack target:shark2", 20, 1)
    assert "Shark 2 (hurt)" in await ann.suggested("attack", "target", "sha")
    assert (await ann("/attack target:Shark 2 (hurt)", 1)).headline == "Garth misses Shark 2"
    await ann.refused("/attack target:Shark", "could be Shark 1, Shark 2")
    await dm("/fight remove name:Shark 1")
    await ann.refused("/attack target:Shark 1", "Shark 1 has left the fight")


async def test_a_foes_routine_is_one_command(table, dm):
    await dm("/fight add creature:lizard man")
    card = await dm("/attack character:Lizard man target:Garth", 13, 2, 12, 13, 8)
    assert card.headline == "Lizard man hits Garth for 10" and "2 of 3 strikes hit." in card
    assert "Claw\nHits on 13+\n-1 claw drag" in card and "Garth: 40/50 hp" in card
    assert "Claw · rolled 3" in await dm("/attack character:Lizard man die:3")
    assert "Bite · rolled 3" in await dm("/attack character:Lizard man weapon:bite", 3)
    await dm("/fight add creature:giant squid")
    longest = await dm("/attack character:squid target:Garth times:10")
    public = [message for message in longest.messages if not message.flags.ephemeral]
    assert len(public) == 1 and len(re.findall("^Rolled", longest.text, re.MULTILINE)) == 90


async def test_a_dms_bare_attack_is_whoever_is_up_or_the_last_played(dm):
    card = await dm("/attack target:Garth", 1)
    assert (await dm("/attack", 1)).headline == "Shark misses Garth"
    await dm("/fight next")
    await dm.refused("/attack", "Vladimir has no target yet")
    await dm("/fight end")
    await dm.refused(dm.press(card, "Again"), "The fight with Shark is over")
    await dm.refused("/attack", "The fight with Shark is over")


async def test_undo_never_gives_anyone_two_places(ann, dm):
    removal = await dm("/fight remove name:Garth")
    await dm("/attack character:Garth target:Shark")
    await dm.refused(f"/dm undo roll:{removal.number}", "put Garth in the fight twice")


async def test_a_new_creature_is_remembered(table, ann, dm):
    await dm.refused("/fight add creature:Krakling", "give ac and hp")
    await dm("/fight add creature:Krakling ac:0 hp:90 thac0:9 damage:tentacle 1d6/tentacle 1d6/bite 2d8 large:true")
    await dm("/fight end")
    await dm("/fight start")
    again = await dm("/fight add creature:krakling")
    assert "Krakling · AC 0 · 90/90 hp\nTHAC0 9, 2 × tentacle 1d6, bite 2d8, large" in again
    assert (await dm.suggested("fight add", "creature"))[0] == "Krakling"
    assert await ann.suggested("fight add", "creature") == []
    assert "3d4 rolled 3" in await ann.press(await ann("/attack target:Krakling bonus:5", 20, 1, 1, 1), "Why?")


async def test_a_foe_is_asked_for_its_attack_when_it_needs_one(dm):
    await dm("/fight add creature:Door ac:9 hp:30")
    await dm.refused("/attack character:Door target:Garth", "/fight edit")
    assert (await dm("/fight edit creature:Door thac0:20 damage:3")).private
    assert (await dm("/attack character:Door target:Garth", 20)).headline == "Door hits Garth for 3"


async def test_a_dead_foe_leaves_the_order_and_asks_for_a_new_target(table, ann, dm):
    await dm("/fight add creature:Barracuda hp:5", 1)
    card = await ann("/attack target:Barracuda times:5", 20, 2, 20, 6)
    assert "2 of 2 strikes" in card and "Barracuda: dead" in card and "Barracuda" not in order(table)
    await ann.refused(ann.press(card, "Again"), "Barracuda is dead")
    asked = await ann.refused("/attack", "Name a target: Shark")
    assert "Trident against Shark" in await ann.press(asked, "Pick a target")


async def test_a_character_at_zero_is_down_and_the_rest_is_the_dms_call(table, bob, dm):
    await dm("/damage amount:13 on:Vladimir")
    assert "Vladimir: -2/16 hp, down" in await dm("/attack target:Vladimir", 20, 4)
    assert "Vladimir · -2/16 hp, down" in table.board
    assert not (await bob("/attack target:Shark", 1)).private
    assert "16/16 hp" in await dm("/heal amount:99 on:Vladimir")


async def test_a_sheet_without_numbers_plays_until_one_is_needed(table, dm):
    assert "3 Dan joins the fight" in await table.cy("/character add name:Dan thac0:20 weapon:dagger", 5)
    assert "Dan misses Shark" in await table.cy("/attack target:Shark", 1)
    await dm.refused("/attack character:Shark target:Dan", "What is Dan's AC?")
    await table.cy("/character edit character:Dan ac:9")
    assert "Dan: 5 damage taken" in await dm("/attack character:Shark target:Dan", 20, 4)
    await table.cy("/character edit character:Dan hp:12")
    assert "Dan ✓ · 7/12 hp" in table.board


async def test_a_latecomer_does_not_take_over_a_turn_that_has_begun(table, ann, dm):
    await dm("/fight next")
    await dm("/fight remove name:Garth")
    assert "Garth" not in table.board
    assert "1 Garth joins the fight" in await dm("/attack character:Garth target:Shark", 1, 8)
    await dm("/fight add creature:Barracuda hp:5", 10)
    assert order(table) == ["Shark ✓", "Barracuda", "▶ Vladimir", "Garth"]
    assert "Barracuda is up" in await dm("/fight next")
    await dm("/fight remove name:Garth")
    assert "Garth joins" in await dm("/fight add creature:Garth")


async def test_one_who_is_away_joins_on_their_return(table, ann, dm):
    await dm("/fight end")
    await ann("/character position place:away")
    assert "Garth" not in await dm("/fight start", 5)
    assert "10 Garth joins the fight" in await ann("/character position place:dry", 10)


async def test_too_slow_carries_over_and_is_not_rerolled(table, ann, dm):
    await dm("/dm setup initiative:each_round")
    assert "now -6. That is too slow" in await ann("/fight ready weapon:long sword", 4)
    assert "Too slow this round\n-6 Garth" in table.board
    await dm("/fight next")
    assert "Round 2. Vladimir is up" in await dm("/fight next", 1, 10)
    assert order(table) == ["▶ Vladimir", "Garth", "Shark"]
    assert "4 Garth · 50/50 hp\nRolled 4; -5 readying the long sword; -5 long sword speed; +10 for" in await ann.press(
        table.tracker, "Why?"
    )


async def test_a_round_in_which_nobody_can_act(table, ann, dm):
    await dm("/fight end")
    await dm("/character position character:Vladimir place:away")
    await ann("/attack ac:3 weapon:2h sword", 1)
    assert "Nobody can act this round" in await dm("/fight start", 10)
    assert "Round 2. Garth is up" in await dm("/fight next")


async def test_nobody_acts_twice_for_a_reroll(table, ann, bob, dm):
    await dm("/fight next")
    await bob("/attack target:Shark", 1)
    await bob("/fight ready weapon:dagger", 4)
    assert order(table) == ["Shark ✓", "Garth", "▶ Vladimir"]
    await bob("/fight next")
    await bob("/fight ready weapon:knife")
    assert "No reroll" in await bob("/fight ready weapon:knife")
    assert "Round 2" in await ann("/fight next")


async def test_readying_before_acting_gives_up_the_turn_until_the_new_count(table, bob, dm):
    await dm("/fight next")
    assert "Garth is up" in await bob("/fight ready weapon:dagger", 4)
    assert "Vladimir is up" in await dm("/fight next")


@pytest.mark.parametrize("leaving", ["/fight remove name:Garth", "/character position character:Garth place:away"])
async def test_removing_the_last_on_their_turn_advances_one_round(table, dm, leaving):
    await dm("/cast spell:Chant kind:combat rounds:3 on:Shark")
    await next_turns(dm, 2)
    assert "Round 2. Shark is up" in await dm(leaving)
    assert all(part in table.board for part in ("Round 2", "0:00:10", "20 seconds left"))
    await dm("/dm undo")
    assert order(table)[-1] == "▶ Garth" and "30 seconds left" in table.board


async def test_undo_brings_back_the_dead_and_their_turn(table, ann, dm):
    await dm("/damage amount:18 on:Shark")
    kill = await ann("/attack target:Shark", 20, 6)
    assert "Vladimir is up" in kill
    undone = await dm("/dm undo")
    assert "Shark: badly hurt" in undone and "Garth: 0 of 32" in undone and "is void" in kill.headline
    assert order(table)[0] == "▶ Shark"


async def test_undoing_an_old_kill_leaves_the_turn_where_it_is(table, ann, dm):
    await dm("/damage amount:18 on:Shark")
    kill = await ann("/attack target:Shark", 20, 6)
    await next_turns(dm, 3)
    await dm.press(kill, "Undo")
    assert order(table) == ["Shark", "Vladimir ✓", "▶ Garth"] and "Round 2" in table.board


async def test_undoing_a_turn_brings_back_the_effect_and_the_clock(table, dm):
    await dm("/cast spell:Chant kind:combat rounds:1 on:Shark")
    assert "Chant on Shark has ended" in await next_turns(dm, 3)
    assert "Chant" not in table.board
    assert "Chant on Shark is running again" in await dm("/dm undo")
    assert all(part in table.board for part in ("Round 1", "0:00:00", "10 seconds left", "▶ Garth"))
    await dm.refused("/dm undo roll:6", "newest first")


async def test_undoing_the_end_and_the_start(table, dm):
    ending = await dm("/fight end")
    await dm("/fight start")
    await dm.refused(f"/dm undo roll:{ending.number}", "a channel that has another. Use /fight end")
    await dm("/dm undo")
    await dm("/dm undo")
    assert order(table) == ["▶ Shark", "Vladimir", "Garth"]
    await dm("/dm undo")
    assert order(table) == ["▶ Vladimir", "Garth"]


async def test_the_panel_attacks_without_typing(table, ann, dm):
    await ann("/character add name:Pip thac0:20 weapon:dagger")
    await dm("/fight add creature:Barracuda")
    await table.cy.refused(table.cy.press(table.tracker, "My turn"), "no character")
    panel = await ann.press(table.tracker, "My turn")
    assert panel.private and "Vladimir" not in panel
    await ann.pick(panel, "Play Pip")
    await ann.pick(panel, "At Barracuda")
    card = await ann.press(panel, "Attack", 1)
    assert card.headline == "Pip misses Barracuda" and not card.private
    await ann.refused(ann.press(panel, "Attack"), "already rolled")


async def test_the_dms_panel_plays_the_foe_who_is_up(table, dm):
    panel = await dm.press(table.tracker, "My turn")
    await dm.pick(panel, "At Vladimir")
    assert (await dm.press(panel, "Attack", 1)).headline == "Shark misses Vladimir"
    assert "Vladimir is up" in await dm.press(panel, "End turn")


async def test_a_deleted_tracker_is_posted_again(table, dm):
    await table.tracker.delete()
    await dm("/fight next")
    assert "▶ Vladimir" in table.board
    shown = await table.ann("/fight show")
    await dm("/fight next")
    assert table.tracker.id == shown.message.id and "▶ Garth" in shown


async def test_a_missing_permission_is_named(table, dm):
    guild = table.server.guild
    closed = guild.create_text_channel("quiet", overwrites={guild.me: discord.PermissionOverwrite(send_messages=False)})
    start = await dm("/fight start", channel=closed)
    assert start.messages[-1].flags.ephemeral and "I need Send Messages" in start
    shown = await dm("/fight show", channel=closed)
    await dm("/fight next", channel=closed)
    assert "✓" in shown or "Round 2" in shown


async def test_a_fight_survives_a_restart_and_a_weeks_pause(table, ann, dm):
    card = await ann("/attack target:Shark", 20, 6)
    board, panel = table.board, await ann.press(table.tracker, "My turn")
    await table.restart(days=7)
    assert (await ann("/fight show")).text == board
    assert "Vladimir is up" in await dm.press(table.tracker, "Next")
    assert "▶ Vladimir" in table.board
    assert "Garth misses Shark" in await ann.press(panel, "Attack", 1)
    call = await dm("/fight next")
    await dm("/fight end")
    for old, label in ((call, "Next"), (call, "My turn"), (panel, "Attack"), (card, "Again")):
        await ann.refused(ann.press(old, label), "is over")


async def test_forty_foes_and_twenty_characters_fit(table, ann, dm):
    names = [f"{'Long ' * 7}{n:05}" for n in range(18)]
    sheet = "name,thac0,hp,weapons\n" + "".join(f"{name},20,100,dart\n" for name in names)
    await dm.press(await dm.upload(sheet), "Apply")
    foe = "Abyssal devourer of the drowned kingdoms"
    secrets = await dm(
        f"/fight add creature:{foe} count:39 apart:true ac:1 hp:999 thac0:5 damage:1d4/1d4/2d8 reveal:true"
    )
    everyone = [*names, *(f"{foe} {n}" for n in range(1, 40))]
    why = await ann.press(table.tracker, "Why?")
    assert all(name in why for name in everyone) and all(name in secrets for name in names) and "▶" in table.board
    assert sum(name in table.board for name in everyone) > 50
    panel = await ann.press(table.tracker, "My turn")
    await ann.pick(panel, "More")
    await ann.pick(panel, f"At {foe} 39")
    assert (await ann.press(panel, "Attack", 1)).headline == f"Garth misses {foe} 39"
    assert len(await ann.suggested("attack", "target")) == 25


async def test_a_revealed_foe_shows_its_numbers(table, ann, dm):
    assert "Miss. On land it would have hit AC 4" in await ann("/attack target:Shark", 10)
    await dm("/fight edit creature:Shark reveal:true")
    assert "Hits on 16+ · learns on 8+" in await ann("/attack", 10) and "Shark · AC 6 · 20/20 hp" in table.board
    assert "Shark (AC 6)" in await ann("/odds")


async def test_a_turn_that_an_undo_moved_does_not_block_undoing_further(table, dm):
    await dm("/fight next")
    await dm("/fight add creature:Barracuda", 4, 4, 9)
    await dm("/fight next")
    await dm("/dm undo roll:6")
    assert order(table)[-1] == "▶ Garth"
    await dm("/dm undo")
    assert order(table) == ["Shark ✓", "▶ Vladimir", "Garth"]
    await dm("/dm undo")
    assert order(table)[0] == "▶ Shark"


async def test_a_spell_is_an_action_too_when_rerolling(table, bob, dm):
    await dm("/fight next")
    await bob("/cast spell:magic missile on:Shark", 1, 1, 1)
    await bob("/fight ready weapon:dagger", 4)
    assert "Garth is up" in await bob("/fight next")
    assert "Round 2" in await dm("/fight next")


async def test_readying_that_ends_the_round_shows_the_roll_as_made(ann, dm):
    await next_turns(dm, 2)
    readied = await ann("/fight ready weapon:dagger", 1)
    assert "now -3. That is too slow for this round" in readied and "Round 2" in readied


async def test_a_foe_uses_the_weapon_that_it_readied(dm):
    await dm("/fight add creature:Sahuagin")
    await dm("/fight ready character:Sahuagin weapon:dagger")
    assert "Dagger · rolled" in await dm("/attack character:Sahuagin target:Garth", 1)
    await dm("/fight ready character:Sahuagin weapon:trident")
    assert "Trident · rolled" in await dm("/attack character:Sahuagin", 1)


@pytest.mark.parametrize(
    ("options", "line"), [("stab:true", "-3 for only stabbing"), ("depth:20", "-2 for 20 ft of water")]
)
async def test_the_panel_keeps_range_and_stabbing(table, ann, options, line):
    await ann("/character position place:dry")
    await ann(f"/attack target:Shark {options}", 1)
    assert line in await ann.press(await ann.press(table.tracker, "My turn"), "Attack", 1)


async def test_healing_a_dead_foe_starts_from_zero(table, dm):
    await dm("/damage amount:40 on:Shark")
    await dm("/heal amount:10 on:Shark")
    assert "Shark · AC 6 · 10/20 hp" in await dm.press(table.tracker, "DM")


async def test_damage_as_old_stat_blocks_write_it(dm):
    added = await dm("/fight add creature:Beast ac:2 hp:10 damage:1-8/2–12/2-7/3-1")
    assert "attack 1d8, attack 2d6, attack 1d6+1, attack 3-1" in added

import re

import pytest


async def test_two_commands_make_the_first_roll(table):
    await table.ann("/character add name:Garth class:fighter level:7 weapon:trident")
    card = await table.ann("/attack ac:3", 15)
    assert not card.private
    assert card.text.splitlines() == [
        "Garth misses AC 3, but learns from it",
        "Trident · rolled 15",
        "Hits on 19+ · learns on 11+",
        "-8 new to the water",
        "",
        "□□□□□□□□ 1 of 32 · 3 more swings to the next step",
        "#2 · +1 successful swing",
        "[Again] [Why?] [Undo]",
    ]
    why = await table.ann.press(card, "Why?")
    assert "The trident's drag of -4 is not added." in why
    assert "rolled 15 - 8 = 7, needed 11. On land it would be 15, a hit." in why


@pytest.mark.parametrize(
    ("dice", "headline", "swings"),
    [
        ((10,), "Garth misses Giant Crab", 0),
        ((11,), "Garth misses Giant Crab, but learns from it", 1),
        ((19, 5), "Garth hits Giant Crab for 6", 1),
    ],
)
async def test_the_three_verdicts(table, ann, dice, headline, swings):
    assert (await ann("/attack ac:3 target:Giant Crab", *dice)).headline == headline
    assert await table.stored("Garth", "swings") == swings


async def test_the_printed_lines_add_up(ann):
    await ann("/character edit character:Garth strength:18/76 skill_hit:2")
    await ann("/character weapon weapon:trident magic:1 specialised:true")
    card = await ann("/attack ac:3 bonus:-2 depth:15", 12)
    lines = [int(value) for value in re.findall(r"^([+-]\d+) ", card.text, re.MULTILINE)]
    assert lines == [2, 1, -2, 1, -8, -2]
    assert f"Hits on {11 - sum(lines)}+ · learns on 7+" in card
    why = await ann.press(card, "Why?")
    assert [int(value) for value in re.findall(r"^([+-]\d+) ", why.text, re.MULTILINE)] == [2, 1, -2, 2, 1, -2, -8, -2]
    assert f"= {12 + sum(lines)}, needed 11. On land it would be 16, a hit." in why


async def test_a_step_and_full_adaptation_are_events(table, ann, dm):
    await dm("/dm swings character:Garth set:11")
    step = await ann("/attack ac:3 die:11")
    assert "Garth's penalty drops to -5\n■■■□□□□□ 12 of 32" in step and "-6 new to the water" in step
    assert "penalty drops" not in await ann("/attack die:11")
    await dm("/dm swings character:Garth set:31")
    assert "found their sea legs" in await ann("/attack die:11")
    past = await ann("/attack die:11")
    assert past.headline == "Garth misses AC 3" and "32 of 32" in past and "sea legs" not in past
    await dm("/dm setup swings_per_step:8")
    assert "33 of 64" in await ann("/status")


async def test_what_bare_attack_and_again_keep(ann):
    first = await ann("/attack ac:0 target:Crab weapon:spear large:true depth:10 bonus:2 times:2", 1, 2)
    again = await ann.press(first, "Again", 3, 4)
    assert all(part in again for part in ("Crab", "Spear", "+2 for the situation", "10 ft", "2 strikes", "needs 21"))
    assert "needed 14" in await ann.press(again, "Why?")
    bare = await ann("/attack", 5)
    assert all(part in bare for part in ("Crab", "Spear", "10 ft", "learns on 14+")) and "situation" not in bare
    assert "8 damage: 1d8 rolled 8" in await ann.press(await ann("/attack bonus:10", 20, 8), "Why?")
    assert "ft of water" not in await ann("/attack weapon:dagger", 1)
    assert "learns on 14+" in await ann("/attack target:crab", 1)
    assert (await ann("/attack ac:5", 1)).text.startswith("Garth misses AC 5\nDagger")


async def test_a_table_die_is_marked_and_not_kept(ann):
    card = await ann("/attack ac:3 die:7 weapon:fists")
    assert "rolled 7 at the table" in card and "strikes" not in card
    again = await ann.press(card, "Again", 2, 3)
    assert "at the table" not in again and "2 strikes" in again


async def test_a_step_applies_from_the_next_strike(table, ann, dm):
    await dm("/dm swings character:Garth set:3")
    card = await ann("/attack ac:3 times:3", 18, 18, 4, 2)
    assert card.headline == "Garth hits AC 3 for 5"
    assert re.findall(r"^(?:Rolled|Hits|-\d) .*", card.text, re.MULTILINE) == [
        "Hits on 19+ · learns on 11+",
        "-8 new to the water",
        "Rolled 18: a miss, but learns",
        "Hits on 18+ · learns on 11+",
        "-7 new to the water",
        "Rolled 18: a hit for 5",
        "Rolled 2: a miss",
    ]
    assert await table.stored("Garth", "swings") == 5


async def test_ten_attacks_with_fists_fit_one_card(ann, dm):
    await dm("/dm setup swings_per_step:1 start_penalty:20")
    card = await ann("/attack ac:30 weapon:fists times:10 bonus:50")
    assert len(card.messages) == 1 and len(re.findall(r"^Rolled ", card.text, re.MULTILINE)) == 20
    assert len(re.findall(r"^Hit: rolled ", (await ann.press(card, "Why?")).text, re.MULTILINE)) == 20


@pytest.mark.parametrize(("options", "needed"), [("ac:0", 14), ("ac:-2", 16), ("ac:3 bonus:0 depth:0", 11)])
async def test_zero_and_negative_numbers_are_real(ann, options, needed):
    await ann("/attack ac:9 depth:10", 1)
    card = await ann(f"/attack {options}", 1)
    assert f"= -7, needed {needed}." in await ann.press(card, "Why?")


@pytest.mark.parametrize(
    ("typed", "weapon"),
    [
        *[("longsword", "Long sword"), ("mace", "Footman's mace"), ("hammer", "Warhammer"), ("staff", "Quarterstaff")],
        *[("daikyuu", "Daikyu"), ("fist", "Punch"), ("2h sword", "Two-handed sword"), ("scim", "Scimitar")],
        *[("footman’s FLAIL", "Footman's flail"), ("Trident (carried)", "Trident")],
    ],
)
async def test_other_spellings_of_a_weapon(ann, typed, weapon):
    assert f"\n{weapon} · rolled" in await ann("/attack ac:3 die:1", weapon=typed)


async def test_a_short_name_means_the_weapon_carried(ann):
    await ann("/character weapon weapon:horseman's mace +1")
    assert "Horseman's mace +1 · rolled" in await ann("/attack ac:3 die:1 weapon:mace")


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("/attack", "no target yet"),
        ("/attack target:Kraken", "/attack ac:3"),
        ("/attack ac:3 weapon:tridnet", "Did you mean Trident"),
        ("/attack ac:3 weapon:sword", "could be Short sword, Long sword"),
        ("/attack ac:3 die:21", "die: use a number from 1 to 20"),
        ("/attack ac:3 die:0", "die: use a number from 1 to 20"),
        ("/attack ac:3 times:11", "times: use a number from 1 to 10"),
        ("/attack ac:3 die:5 times:2", "one d20 for one strike"),
        ("/attack ac:999", "ac: use a number from -30 to 30"),
        ("/attack ac:3 depth:-1", "depth: use a number from 0"),
        ("/attack ac:3 weapon:mace stab:true", "can stab"),
        ("/attack target:Garth ac:3", "cannot attack themselves"),
        ("/attack ac:3 character:Nobody", "no character called"),
    ],
)
async def test_bad_attacks_roll_nothing(ann, line, saying):
    await ann.refused(line, saying)


async def test_the_bot_asks_for_what_it_lacks(bob):
    await bob.refused("/attack ac:3", "/character add")
    await bob("/character add name:Dan thac0:20")
    await bob.refused("/attack ac:3", "weapon:trident")
    await bob("/character position place:away")
    await bob.refused("/attack ac:3 weapon:dagger", "is away")


async def test_out_of_the_water(table, ann):
    await ann("/character position place:dry")
    assert "rolled 11\nHits on 11+\n" in await ann("/attack ac:3", 11, 1)
    assert "-3 for only stabbing" in await ann("/attack stab:true", 11)
    assert "-3 for only stabbing" in await ann("/attack", 11)
    shot = await ann("/attack ac:3 weapon:daikyu depth:10", 12, 5)
    assert shot.headline == "Garth hits AC 3 for 4" and "of 32" not in shot
    assert await table.stored("Garth", "swings") == 0


async def test_sparring(table, ann, bob, dm):
    await bob("/character add name:Dan thac0:20 ac:5 hp:10 dexterity:17")
    unearned = await ann("/attack target:Dan ac:3", 15)
    assert unearned.headline == "Garth misses Dan" and "no more than this campaign allows" in unearned
    await dm("/dm setup sparring:2")
    card = await ann("/attack target:Dan times:3", 20, 20, 20)
    assert (
        card.headline == "Garth hits Dan"
        and "Dan is AC 7 in the water" in card
        and "no more than this campaign allows" in card
    )
    assert (await table.stored("Garth", "swings"), await table.stored("Dan", "wounds")) == (2, 0)
    assert "2 of 32" in await ann("/attack", 20)
    await dm(f"/dm undo roll:{card.number}")
    assert "1 of 32" in await ann("/attack", 20)


async def test_a_label_that_is_only_part_of_a_name_is_not_sparring(ann, bob):
    await bob("/character add name:Crab Killer thac0:20")
    assert "learns" in await ann("/attack target:Crab ac:3", 15)


async def test_credit_only_in_fights(table, ann, dm, fight):
    await dm("/dm setup credit:fights")
    typed = await ann.press(await ann("/attack ac:3 target:Shark"), "Only a label", 15)
    assert typed.headline == "Garth misses Shark" and "not a typed AC" in typed
    assert "learns" in await ann("/attack target:Shark", 15)
    assert await table.stored("Garth", "swings") == 1


async def test_settings_reach_the_roll(ann, dm):
    await dm("/dm setup rules:stacked natural20:true start_penalty:-6 table_dice:dm")
    await ann.refused("/attack ac:3 die:20", "Only the DM")
    card = await dm("/attack character:Garth ac:-10 die:20", 1)
    assert all(part in card for part in ("hits", "-6 new to the water\n-4 trident drag", "natural 20", "1 of 24"))
    await dm("/dm setup rules:drag tables:2e")
    await ann("/character edit character:Garth level:8")
    card = await ann("/attack ac:3", 12)
    assert "rolled 12\nHits on 14+\n-4 trident drag" in card and "learns" not in card and " of " not in card


async def test_why_explains_the_roll_as_it_was_made(ann, bob, dm):
    card = await ann("/attack ac:3 weapon:mace bonus:20", 15, 4)
    await dm("/dm setup rules:adaptation")
    await ann("/character edit character:Garth level:20")
    why = await bob.press(card, "Why?")
    assert why.private
    assert all(part in why for part in ("THAC0 14", "-14 footman's mace drag", "-3 half damage", "our ruling"))


async def test_again_is_the_controllers_and_works_once(table, ann, bob, dm):
    card = await ann("/attack ac:3", 11)
    await bob.refused(bob.press(card, "Again"), "not your character")
    second = await ann.press(card, "Again", 11)
    await ann.refused(ann.press(card, "Again"), f"already been used on this card, for #{second.number}")
    third = await dm.press(second, "Again", 11)
    await dm.press(third, "Undo")
    assert "3 of 32" in await ann.press(second, "Again", 11)


async def test_two_taps_at_once_are_one_action(table, ann, bob):
    card = await ann("/attack ac:3", 11)
    await bob.press(card, "Again")
    await ann("/character lend character:Garth player:Player2")
    await bob.press(await ann("/attack", 11), "Again", 11)
    taps = await table.repeat_at_once(3)
    assert [tap.private for tap in taps] == [True] * 3
    assert await table.stored("Garth", "swings") == 3


async def test_two_rolls_at_once(table, ann, dm):
    await dm("/dm swings character:Garth set:3")
    await ann("/attack ac:3", 1)
    cards = await table.repeat_at_once(2, 11, 11)
    assert [re.search(r"(-\d) new to the water", card.text)[1] for card in cards] == ["-8", "-7"]
    assert ["penalty drops" in card for card in cards] == [True, False]
    assert await table.stored("Garth", "swings") == 5


async def test_two_hundred_rolls_at_once_count_once_each(table, ann):
    await ann("/attack ac:3 die:11")
    cards = await table.repeat_at_once(200)
    assert len({card.number for card in cards}) == 200
    assert await table.stored("Garth", "swings") == 201


async def test_a_redelivered_roll_does_nothing(table, ann):
    await ann("/attack ac:3", 11)
    before = await table.dump(), table.seen_by(ann)
    await table.redeliver()
    assert (await table.dump(), table.seen_by(ann)) == before


async def test_old_buttons_work_days_later_after_a_restart(table, ann, dm):
    card = await ann("/attack ac:3", 11)
    await table.restart(days=3)
    assert "THAC0 14" in await ann.press(card, "Why?")
    assert "2 of 32" in await ann.press(card, "Again", 11)
    await dm.press(card, "Undo")
    assert card.headline == "#2 is void"
    assert await table.stored("Garth", "swings") == 1


@pytest.mark.parametrize(
    ("dice", "faces", "headline"),
    [("", (7,), "1d20 = 7"), ("dice:1D8 + 1", (8,), "1d8+1 = 9"), ("dice:d20−3", (2,), "1d20-3 = -1")],
)
async def test_roll_changes_no_tally(table, ann, dice, faces, headline):
    before = await table.dump()
    assert (await ann(f"/roll {dice}", *faces)).headline == f"🎲 {headline}"
    assert await table.dump() == before


@pytest.mark.parametrize(("dice", "limit"), [("5000000d8", "1 to 100 dice"), ("2d0", "1 to 1000 sides")])
async def test_huge_or_empty_dice(ann, dm, fight, dice, limit):
    await ann.refused(f"/roll dice:{dice}", limit)
    await ann.refused(f"/character weapon weapon:trident damage:{dice}", limit)
    await dm.refused(f"/fight add creature:Shark damage:1d4/{dice}", limit)

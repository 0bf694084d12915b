"""A correction takes back all that followed from an action, and a redo brings it back."""

import pytest

from tests.released.playing import campaign_file, import_campaign

GRAB = "hit: Grabbed 2d4"
MISS = "bonus:-20"


@pytest.fixture(autouse=True)
async def party(table, dm):
    """Round 1: Garth (35 hit points), then Odile (16). A foe added with `add` goes first."""
    await table.ann("/character add name:Garth class:fighter level:7 ac:4 hp:35 weapon:trident")
    await table.bob("/character add name:Odile class:cleric level:3 ac:4 hp:16 weapon:trident")
    await dm("/fight start", 9, 8)


@pytest.fixture
def add(dm):
    async def add(name, powers="none", *dice, **options):
        figures = {"ac": 6, "hd": "2", "hp": 30, "damage": "bite 1d6", "style": "superior"} | options
        return await dm("/fight add", *dice or (10,), creature=name, powers=powers, **figures)

    return add


@pytest.fixture(params=["undo", "fix"])
def take_back(request, dm):
    return lambda card: dm(f"/dm {request.param} roll:{card.number} {MISS if request.param == 'fix' else ''}")


@pytest.fixture
def put_back(take_back, request, dm):
    return lambda: dm("/dm redo" if "undo" in request.node.callspec.id else "/dm undo")


async def turns(dm, count):
    return [await dm("/fight next") for _ in range(count)][-1]


async def test_a_grabs_damage_goes_with_the_hit_and_returns_with_it(table, dm, add, take_back, put_back):
    await add("Octopus", GRAB)
    hit = await dm("/attack character:Octopus target:Garth", 20, 3)
    await dm("/fight next", 2, 3)
    await turns(dm, 2)
    await dm("/fight next", 1, 4)
    await turns(dm, 1)
    assert await table.stored("Garth", "wounds") == 13
    assert "These go with it: Garth takes 5 from Grabbed; Garth takes 5 from Grabbed." in await take_back(hit)
    assert await table.stored("Garth", "wounds") == 0 and "Grabbed" not in table.board
    assert "from Grabbed" not in await dm("/history character:Garth")
    assert await table.sql("SELECT sum(taken) FROM shares JOIN actions ON number = action AND voided_by IS NULL") == [
        (0,)
    ]
    assert "These stand again" in await put_back()
    assert await table.stored("Garth", "wounds") == 13 and "Grabbed on Garth" in table.board
    assert (await dm("/history character:Garth")).text.count("Garth takes 5 from Grabbed") == 2


async def test_a_tap_that_is_moved_to_another_victim_leaves_the_first_unhurt(table, dm, add):
    call = await add("Leech", GRAB)
    tap = await dm.press(call, "Attack Garth", 20, 3, 2, 2)
    assert await table.stored("Garth", "wounds") == 7
    await dm(f"/dm fix roll:{tap.number} target:Odile")
    assert [await table.stored(name, "wounds") for name in ("Garth", "Odile")] == [0, 3]
    assert "Grabbed on Odile" in table.board and "Grabbed on Garth" not in table.board


async def test_damage_stays_while_any_hit_that_held_the_victim_stands(table, dm, add):
    await add("Octopus", GRAB)
    first, second = [await dm("/attack character:Octopus target:Garth", 20, 1) for _ in range(2)]
    await dm("/fight next", 2, 3)
    await dm(f"/dm undo roll:{second.number}")
    assert await table.stored("Garth", "wounds") == 6
    await dm(f"/dm undo roll:{first.number}")
    assert await table.stored("Garth", "wounds") == 0
    await dm(f"/dm redo roll:{second.number}")
    assert await table.stored("Garth", "wounds") == 6


async def test_a_redo_brings_back_no_damage_of_a_turn_that_is_void(table, dm, add):
    await add("Octopus", GRAB)
    hit = await dm("/attack character:Octopus target:Garth private:true", 20, 1)
    await dm("/fight next", 2, 3)
    await dm(f"/dm undo roll:{hit.number}")
    await dm(f"/dm undo roll:{hit.number + 1}")
    await dm(f"/dm redo roll:{hit.number}")
    assert await table.stored("Garth", "wounds") == 1


async def test_a_death_by_slow_poison_goes_with_the_bite(table, dm, add, take_back, put_back):
    await add("Serpent", "bite: save poison or die in 2 rounds")
    bite = await dm("/attack character:Serpent target:Odile", 20, 1, 1)
    await turns(dm, 8)
    assert await table.stored("Odile", "dead")
    assert "Odile dies, as Dying runs out" in await dm("/history character:Odile")
    assert "Odile is not dead after all" in await take_back(bite)
    assert not await table.stored("Odile", "dead")
    await put_back()
    assert await table.stored("Odile", "dead")


async def test_causes_travel_in_an_export(table, dm, add):
    await add("Octopus", GRAB)
    hit = await dm("/attack character:Octopus target:Garth", 20, 3)
    await dm("/fight next", 2, 3)
    other, *_ = await table.another_server()
    await import_campaign(other, await campaign_file(dm))
    assert "Garth: 35/35 hp" in await other(f"/dm undo roll:{hit.number}")


async def test_of_two_doses_the_earlier_kills_and_the_later_once_that_is_undone(table, dm, add):
    await add("Serpent", "bite: save poison or die in 2 rounds")
    first = await dm("/attack character:Serpent target:Odile", 20, 1, 1)
    await turns(dm, 3)
    await dm("/attack character:Serpent target:Odile", 20, 1, 1)
    assert table.board.count("Dying on Odile") == 1
    assert "Odile dies" in (await turns(dm, 3)) and "round 3" in table.board.lower()
    await dm(f"/dm undo roll:{first.number}")
    assert not await table.stored("Odile", "dead")
    assert "Odile dies" in await turns(dm, 3)


async def test_a_short_paralysis_does_not_cure_a_long_one(table, dm):
    await dm("/effect add name:Paralysed on:Odile turns:12")
    await dm.refused("/effect add name:Paralysed on:Odile rounds:1", "stays as it is")
    await dm("/fight add creature:Lacedon ac:6 hd:2 hp:9 damage:1d2 powers:hit: Paralysed 1 round", 10)
    await dm("/attack character:Lacedon target:Odile", 20, 1)
    await turns(dm, 6)
    assert table.board.count("Paralysed on Odile") == 1 and "hours" in table.board


async def test_bleeding_to_death_goes_with_the_blow(table, dm, add, take_back, put_back):
    await dm("/dm setup dying:bleed")
    await add("Troll", damage="bite 24")
    blow = await dm("/attack character:Troll target:Odile", 20)
    await turns(dm, 6)
    assert await table.stored("Odile", "dead")
    await take_back(blow)
    assert [await table.stored("Odile", field) for field in ("dead", "wounds")] == [False, 0]
    assert "Bleeding" not in table.board
    await put_back()
    assert [await table.stored("Odile", field) for field in ("dead", "wounds")] == [True, 26]


@pytest.mark.parametrize("turns_between", [0, 4, 12])
async def test_nobody_bleeds_once_the_first_of_two_blows_is_undone(table, dm, turns_between):
    await dm("/dm setup dying:bleed")
    first = await dm("/damage amount:10 on:Odile")
    assert "Bleeding" in await dm("/damage amount:8 on:Odile")
    for _ in range(turns_between):
        await dm("/fight next")
    assert "Odile: 8/16 hp" in await dm(f"/dm undo roll:{first.number}")
    assert "Bleeding" not in table.board and not await table.stored("Odile", "dead")


async def test_one_who_is_still_down_without_the_blow_that_felled_them_still_bleeds(table, dm):
    await dm("/dm setup dying:bleed")
    _, felling, _ = [await dm(f"/damage amount:{amount} on:Odile") for amount in (15, 2, 3)]
    assert "Odile is Bleeding" in await dm(f"/dm undo roll:{felling.number}")
    assert table.board.count("Bleeding on Odile") == 1


@pytest.mark.parametrize("binding", ["/effect remove name:Bleeding", "/heal amount:1 on:Odile"])
async def test_bound_wounds_stay_bound_when_a_later_blow_is_undone(table, dm, binding):
    for line in ("/dm setup dying:bleed", "/damage amount:19 on:Odile", binding, "/damage amount:2 on:Odile"):
        await dm(line)
    assert "Bleeding" in table.board
    await dm("/dm undo")
    assert "Bleeding" not in table.board


async def test_bleeding_and_death_follow_an_edit(table, dm):
    await dm("/dm setup dying:bleed")
    await dm("/damage amount:15 on:Odile")
    assert "Odile is Bleeding" in await dm("/character edit character:Odile hp:12")
    assert "Odile stops Bleeding" in await dm("/character edit character:Odile hp:20")
    assert "Odile dies" in await dm("/character edit character:Odile hp:4")
    assert await table.stored("Odile", "dead")
    assert "That leaves 25/40 hp" in await dm("/character edit character:Odile hp:40")
    assert not await table.stored("Odile", "dead") and "Bleeding" not in table.board


@pytest.mark.parametrize(("now", "saying"), [(-3, "Odile is Bleeding"), (-11, "Odile dies")])
async def test_bleeding_and_death_follow_an_import(dm, now, saying):
    await dm("/dm setup dying:bleed")
    assert saying in await dm.press(await dm.paste(f"name,hp\nOdile,{now}/16"), "Apply")


async def test_one_who_is_raised_below_minus_ten_stays_alive_until_hurt_again(table, dm):
    scratch = await dm("/damage amount:1 on:Odile")
    for line in ("/dm setup dying:bleed", "/damage amount:30 on:Odile", "/effect remove name:Dead"):
        await dm(line)
    await dm(f"/dm undo roll:{scratch.number}")
    assert not await table.stored("Odile", "dead")
    assert "dies" in await dm("/damage amount:1 on:Odile")


@pytest.mark.parametrize("death", ["/effect add name:Dead on:Eel", "/attack character:Adder target:Eel"])
async def test_a_declared_death_outlasts_the_undoing_of_a_scratch(table, dm, add, death):
    await add("Eel")
    await add("Adder", "bite: save poison or die", ally=True)
    scratch = await dm("/damage amount:5 on:Eel")
    await dm(death, *(20, 1, 1) * death.startswith("/attack"))
    assert "Eel: dead" in await dm(f"/dm undo roll:{scratch.number}")
    assert "Slain: Eel" in (ending := await dm("/fight end")) and "Unhurt" not in ending


async def test_a_grab_hurts_one_who_lost_the_lead_to_its_holder(table, dm, add):
    await dm("/effect add name:Acid on:Odile each_round:1")
    call = await add("Leech", GRAB)
    assert "Garth takes 4 from Grabbed" in await dm.press(call, "Attack Garth", 20, 3, 2, 2)


async def test_a_group_turns_on_the_rear_when_the_last_of_the_front_falls(table, dm, add):
    await dm("/character position character:Odile rank:rear")
    await dm("/damage amount:34 on:Garth")
    card = await dm.press(await add("Lacedon", count=3), "Attack", 20, 1, 20, 2, 20, 3)
    assert [await table.stored(name, "wounds") for name in ("Garth", "Odile")] == [35, 5] and "nobody" not in card


async def test_a_command_still_costs_a_turn_when_the_last_tap_of_the_round_before_is_made_again(table, dm, add):
    await add("Shark", "none", 1, hd="1")
    await dm("/fight edit creature:Garth initiative:30")
    await dm("/fight edit creature:Odile initiative:29")
    call = await turns(dm, 2)
    tap = await dm.press(call, "Attack Garth", 1)
    await dm("/cast spell:Command character:Odile on:Shark")
    again = await dm(f"/dm undo roll:{tap.number}")
    await dm.press(again, "Attack Garth", 1)
    assert "Shark is passed over (Commanded)" in await turns(dm, 1)


async def test_a_fix_plays_by_the_rules_of_its_time(table, dm, add):
    await add("Troll", damage="bite 12")
    miss = await dm("/attack character:Troll target:Odile", 2)
    await dm("/dm setup stun:true")
    assert "Reeling" not in await dm(f"/dm fix roll:{miss.number} bonus:20")
    assert await table.stored("Odile", "wounds") == 12 and "Reeling" not in table.board


async def test_a_wounded_sleeper_wakes_and_sleeps_on_if_the_hit_is_taken_back(table, dm, add, take_back):
    await add("Shark")
    await dm("/effect add name:Asleep on:Shark")
    hit = await dm("/attack character:Garth target:Shark weapon:light crossbow", 20, 1)
    assert "Shark wakes" in hit and "Asleep" not in table.board
    await take_back(hit)
    assert "Asleep on Shark" in table.board


async def test_a_helpless_holder_does_not_crush(table, dm, add):
    await add("Octopus", GRAB)
    await dm("/attack character:Octopus target:Garth", 20, 3)
    await dm("/effect add name:Asleep on:Octopus")
    assert await table.stored("Garth", "wounds") == 3 and "Grabbed on Garth" in table.board


async def test_a_fix_gives_back_the_turn_that_its_paralysis_cost(table, dm, add, take_back):
    await add("Lacedon", "hit: Paralysed 3 rounds")
    hit = await dm("/attack character:Lacedon target:Garth", 20, 1)
    assert "Garth is passed over" in await turns(dm, 1)
    await dm("/attack character:Odile target:Lacedon", 1)
    await take_back(hit)
    assert "Garth ✓" not in table.board


async def test_a_sleeper_is_awake_while_any_blow_stands(table, dm, add, take_back):
    await add("Shark")
    await dm("/effect add name:Asleep on:Shark")
    first, second = [await dm("/attack character:Garth target:Shark weapon:light crossbow", 20, 1) for _ in range(2)]
    assert f"#{second.number} wakes Shark" in await take_back(first) and "Asleep" not in table.board
    await take_back(second)
    assert "Asleep on Shark" in table.board


async def test_healing_a_foe_that_was_declared_dead_leaves_no_wounds_behind(table, dm, add):
    await add("Eel")
    death = await dm("/effect add name:Dead on:Eel")
    await dm("/heal amount:1 on:Eel")
    await dm(f"/dm undo roll:{death.number}")
    assert await table.stored("Eel", "wounds") == 0


async def test_a_foe_that_was_renamed_while_it_waited_keeps_its_kind(dm):
    await dm("/character weapon character:Garth weapon:Trident +1, +3 vs sahuagin")
    await dm("/fight add creature:Sahuagin encounter:Cave hp:50")
    await dm("/fight edit creature:Sahuagin encounter:Cave name:Shape")
    await dm("/fight add creature:Cave")
    assert "+3 magic against sahuagin" in await dm.press(await dm("/attack character:Garth target:Shape", 20), "Why?")

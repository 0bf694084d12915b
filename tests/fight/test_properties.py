"""Seeded random fights, checked from what the channel was shown."""

import random
import re
from collections import Counter

import pytest

PARTY = ("Garth", "Vladimir", "Rufus")


def who_is_up(table):
    up = re.search(r"▶ ([\w ]+?)(?: ·|$)", table.board, re.MULTILINE)
    return int(re.search(r"Round (\d+)", table.board)[1]), up and up[1]


async def begin(table, chance):
    for name in PARTY:
        await table.dm(f"/character add name:{name} thac0:10 ac:5 hp:900 style:superior weapon:dagger")
    await table.dm(f"/dm setup initiative:{chance.choice(['once', 'each_round'])}")
    await table.dm("/fight start")
    await table.dm("/fight add creature:Eel ac:9 hp:6 thac0:10 damage:1d4")


async def disturb(table, chance, undoable, leavers):
    """One add, removal, death or attack, or the undoing of an earlier one."""
    name, foe = chance.choice(leavers), chance.choice(["Eel", "Ray", "Carp"])
    line = chance.choice(
        [
            f"/fight add creature:{foe} ac:9 hp:6 thac0:10 damage:1d4",
            f"/fight add creature:{foe} ac:9 hp:6 thac0:10 damage:1d4 count:2",
            f"/fight remove name:{chance.choice([name, foe])}",
            f"/fight add creature:{name}",
            chance.choice([f"/damage amount:9 on:{foe}", f"/heal amount:3 on:{foe}"]),
            f"/attack character:{name} target:{foe}",
            f"/character position character:{name} place:{chance.choice(['away', 'water'])}",
            *[f"/dm undo roll:{chance.choice(undoable[-4:])}" for _ in range(2) if undoable],
        ]
    )
    ((before,),) = await table.sql("SELECT max(number) FROM actions")
    assert "went wrong" not in await table.dm(line)
    ((after,),) = await table.sql("SELECT max(number) FROM actions")
    if after > before and "undo" not in line:
        undoable.append(after)


@pytest.mark.parametrize("seed", range(8))
async def test_nobody_has_two_turns_in_a_round(table, seed):
    chance, turns, undoable = random.Random(seed), Counter(), []
    await begin(table, chance)
    for _ in range(60):
        if chance.random() < 0.6:
            await disturb(table, chance, undoable, PARTY)
            continue
        ((_, up),) = await table.sql("SELECT 1, json_extract(data, '$.current') FROM records WHERE kind = 'fight'")
        turns[who_is_up(table)[0], up] += 1
        await table.dm("/fight next")
    assert len(turns) > 10 and {turn: count for turn, count in turns.items() if count > 1 and turn[1]} == {}


@pytest.mark.parametrize("seed", range(8))
async def test_an_effect_of_n_rounds_gives_everyone_n_turns(table, seed):
    """Garth and Vladimir stay throughout, while Rufus and the foes come, go and are undone around them."""
    chance, undoable, stayers = random.Random(seed), [], PARTY[:2]
    await begin(table, chance)
    await table.dm("/fight next")
    for _ in range(chance.randrange(8)):
        await (disturb(table, chance, [], ["Rufus"]) if chance.random() < 0.4 else table.dm("/fight next"))
    rounds, under_it = chance.randint(1, 3), Counter()
    for name in stayers:
        await table.dm(f"/cast spell:Chant kind:combat rounds:{rounds} on:{name}")
    last_round = who_is_up(table)[0] + rounds + 1
    while (turn := who_is_up(table))[0] <= last_round:
        if chance.random() < 0.5:
            await disturb(table, chance, undoable, ["Rufus"])
            continue
        if turn[1] in stayers:
            under_it[turn[1]] += "Chant" in await table.dm(f"/status character:{turn[1]}")
        await table.dm("/fight next")
    assert under_it == dict.fromkeys(stayers, rounds)


@pytest.mark.parametrize("seed", range(6))
async def test_the_damage_that_standing_cards_announce_is_the_wounds_recorded(table, seed):
    chance, cards, foes = random.Random(seed), [], ("Eel", "Ray", "Carp")
    await begin(table, chance)
    for name in foes[1:]:
        await table.dm(f"/fight add creature:{name} ac:5 hp:{chance.randint(5, 40)} thac0:10 damage:1d4/1d6")
    for _ in range(40):
        attacker, victim = chance.sample([chance.choice(PARTY), chance.choice(foes)], 2)
        number = chance.choice(cards).number if cards else 999
        line = chance.choice(
            [
                *[f"/attack character:{attacker} target:{victim} times:{chance.randint(1, 3)}"] * 3,
                f"/attack character:{attacker} target:{victim} ac:9",
                f"/dm fix roll:{number} target:{victim}{chance.choice(['', ' ac:10', ' ac:-9'])}",
                f"/dm fix roll:{number} bonus:{chance.choice([-20, 20])}",
                f"/dm undo roll:{chance.choice([number, number + 1])}",
            ]
        )
        answer = await table.dm(line)
        if line.startswith("/attack") and not answer.private:
            cards.append(answer)
    announced = Counter()
    for card in cards:
        hit = re.fullmatch(r"\w+ hits (\w+) for (\d+)", card.headline)
        if hit and "No wound was recorded" not in card:
            announced[hit[1]] += int(hit[2])
    assert announced and announced == +Counter({name: await table.stored(name, "wounds") for name in PARTY + foes})

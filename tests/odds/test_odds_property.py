"""The faces on which /odds says that an attack hits and learns are those on which the real /attack does."""

import json
import random
import re

import pytest

FACES = range(1, 21)
WEAPONS = ("Trident", "Dagger", "Long sword", "Long bow", "Spear")
FOES = {"Eel": 7, "Ray": 3}


def from_face(word):
    if word in (None, "-"):
        return set()
    return set(range(1 if word == "any" else int(word.rstrip("+")), 21))


def promised(odds, weapon):
    """The faces that hit and that learn, with that weapon or else with the first on the card."""
    start = rf"^{weapon or '(?:' + '|'.join(WEAPONS) + ')'}(?: \(flight arrow\))?(?: [+-]\d)?(?: · .*)?$"
    block = re.split(start, odds.text, maxsplit=1, flags=re.MULTILINE)[1].strip()
    if "is a secret" in odds:
        rows = dict(re.findall(r"^(AC|Hits on|Learns on) +(.*)", block.partition("Damage")[0], re.MULTILINE))
        column = rows["AC"].split().index(str(FOES[odds.headline.split()[-1]]))
        return [from_face(rows[row].split()[column] if row in rows else None) for row in ("Hits on", "Learns on")]
    found = [re.search(rf"{verb} on (\S+)", block.splitlines()[0]) for verb in ("Hits", "learns")]
    return [from_face(match and match[1]) for match in found]


async def answered(person, line):
    """A command, with 20 ft as the answer if it asks for a depth."""
    if "How deep" in (first := await person(line)):
        return await person.press(first, "20 ft")
    return first


async def rolled(table, line, faces, swings_to_adapt):
    hit, learned = set(), set()
    for face in faces:
        card = await table.ann(line, face)
        assert not card.private, card
        ((payload,),) = await table.sql("SELECT payload FROM actions ORDER BY number DESC LIMIT 1")
        (strike,) = json.loads(payload)["strikes"]
        if strike["verdict"]["hit"]:
            hit.add(face)
        if strike["earned"] and strike["swings"] < swings_to_adapt:
            learned.add(face)
        await table.dm("/dm undo")
    return [hit, learned]


def every_kind_of_aim(rng):
    targets = ["target:Eel", "target:Ray", "target:Pal", rng.choice([f"ac:{rng.randint(0, 9)}", "target:Buoy ac:6"])]
    return [target + rng.choice(["", "", " depth:25"]) for target in rng.sample(targets, len(targets))]


async def check_the_edges(table, odds, weapon, line, swings_to_adapt):
    """Only the faces on each side of a promise, which keeps the test quick."""
    sets = promised(odds, weapon)
    edges = {20} | {face for faces in sets if faces for face in (min(faces), min(faces) - 1) if face}
    assert [faces & edges for faces in sets] == await rolled(table, line, sorted(edges), swings_to_adapt), odds


@pytest.mark.parametrize("seed", range(8))
async def test_odds_describe_the_attack_that_is_rolled(table, seed):
    rng, ann, dm = random.Random(seed), table.ann, table.dm
    step, carried = rng.randint(2, 5), rng.sample(WEAPONS, 3)
    await dm(
        f"/dm setup rules:{rng.choice(['combined', 'combined', 'stacked', 'adaptation', 'drag'])}"
        f" swings_per_step:{step} natural20:{rng.choice(['true', 'false'])}"
        f" credit:{rng.choice(['anywhere', 'fights'])} sparring:{rng.choice([0, 1, 9])}"
    )
    await dm(
        f"/character add name:Hero player:Player1 class:{rng.choice(['fighter', 'fighter', 'thief', 'mariner'])}"
        f" level:{rng.randint(5, 14)} strength:{rng.randint(6, 18)} dexterity:{rng.randint(6, 18)}"
        f" swings:{rng.randint(0, 9 * step)}"
    )
    for weapon in carried:
        await ann(f"/character weapon weapon:{weapon} magic:{rng.randint(0, 2)}")
    await table.bob("/character add name:Pal class:thief level:3 ac:4 dexterity:18 hp:20")
    await dm("/fight start")
    for name, ac in FOES.items():
        await dm(f"/fight add creature:{name} ac:{ac} hp:900 reveal:{rng.choice(['true', 'false'])}")
    await ann("/attack target:Eel")
    for aim in every_kind_of_aim(rng):
        await answered(ann, f"/attack {aim} weapon:{rng.choice(carried)} bonus:{rng.randint(-3, 3)}")
        await ann(f"/character position place:{rng.choice(['water', 'water', 'water', 'dry'])}")
        if rng.random() < 0.3:
            await ann(f"/fight ready weapon:{rng.choice(carried)}")
        options = rng.choice(["", "", "", "depth:10", every_kind_of_aim(rng)[0]])
        odds, other = await ann(f"/odds {options}"), rng.choice(carried)
        if "How deep" in odds:
            options += " depth:20"
            odds = await ann(f"/odds {options}")
        assert odds.headline.startswith("Hero against"), odds
        first = f"/attack {options}"
        if "only missiles reach" in odds and " · in hand" not in odds:
            first, other = f"{first} weapon:Long bow", "Long bow"
        elif re.search(f"only missiles reach.*{other}", odds.text):
            other = "Long bow"
        await check_the_edges(table, odds, None, first, 8 * step)
        await check_the_edges(table, odds, other, f"/attack {options} weapon:{other}", 8 * step)
    assert promised(odds, None) == await rolled(table, first, FACES, 8 * step), odds
